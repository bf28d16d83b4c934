//! When the server acts in a game by itself, and what it does: expiry, turn clocks and bots' moves. Every
//! deadline follows from the game's history and is stored with it, so a restart forgets none.

use std::time::Duration;

use rand::seq::IndexedRandom;

use super::draft::Draft;
use crate::engine::{Action, By, Position, Refusal, Status, Timestamp};
use crate::store::Summary;

/// Long enough for people to follow what a bot does.
const BOT_PAUSE: Duration = Duration::from_millis(400);
/// How long a game waits for its seats to be taken.
const WAITING_TIME: Duration = Duration::from_secs(3600);

pub(super) fn summary(position: &Position) -> Summary {
    Summary { status: position.status(), wake_at: next_deadline(position).map(|(time, _)| time) }
}

/// When the server will move for the seat on turn, unless its player does.
pub(super) fn turn_deadline(position: &Position) -> Option<Timestamp> {
    position.turn().and(position.game().setup.turn_time()).map(|time| position.updated_at() + time)
}

/// When the server next acts in a game, and as whom.
fn next_deadline(position: &Position) -> Option<(Timestamp, By)> {
    if position.status() == Status::Waiting {
        return Some((position.game().origin.created_at + WAITING_TIME, By::Timeout));
    }
    match position.occupants().nth(position.turn()?)? {
        None => Some((position.updated_at() + BOT_PAUSE, By::Bot)),
        Some(_) => Some((turn_deadline(position)?, By::Timeout)),
    }
}

/// Does what is due at `now`, which may be nothing, since the game may have moved on after the sweep found it.
pub(super) fn tick(draft: &mut Draft, now: Timestamp, idle_since: Timestamp) -> Result<(), Refusal> {
    if draft.position.updated_at() <= idle_since {
        return draft.abandon();
    }
    let Some((_, by)) = next_deadline(&draft.position).filter(|&(time, _)| time <= now) else { return Ok(()) };
    let (seat, moves) = (draft.position.turn(), draft.position.legal_moves());
    match moves.choose(&mut rand::rng()).map(|step| draft.record(Action::Move(step.clone()), seat, by, None)) {
        Some(Ok(())) => Ok(()),
        _ => draft.abandon(),
    }
}
