//! When the server acts in a game by itself, and what it does: expiry, turn clocks and bots' moves. Every
//! deadline follows from the game's history and is stored with it, so a restart forgets none.

use std::time::Duration;

use super::Games;
use super::draft::Draft;
use crate::engine::{Action, By, Chance, Position, Refusal, Status, Timestamp};
use crate::service::{Error, Result};
use crate::store::Summary;

/// Long enough for people to follow what a bot does.
const BOT_PAUSE: Duration = Duration::from_millis(400);
/// How long a game waits for its seats to be taken.
const WAITING_TIME: Duration = Duration::from_secs(3600);

pub(super) fn summary(position: &Position) -> Summary {
    Summary { status: position.status(), wake_at: next_deadline(position).map(|(time, _)| time) }
}

/// When the server will act for the seat on turn, unless its player moves.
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

impl Games {
    /// Does what is due, which may be nothing, since the game may have moved on after the sweep found it.
    pub(super) async fn tick(&self, mut draft: Draft, idle_since: Timestamp) -> Result<Draft> {
        let (before, now) = (draft.position.fork(), self.clock.now());
        if before.updated_at() <= idle_since {
            return Ok(draft.abandon().map(|()| draft)?);
        }
        let Some((_, by)) = next_deadline(&before).filter(|&(time, _)| time <= now) else { return Ok(draft) };
        if by == By::Bot || !before.game().about().forfeits_on_timeout {
            match self.run_rules(draft, move |draft| play_for_seat(draft, by)).await {
                Err(Error::Refused(_) | Error::ScriptFailed(_)) => {}
                played => return played,
            }
        }
        // A script's seat forfeits. In Rust, a game in which no move can be made is nobody's loss.
        let forfeiter = before.turn().filter(|_| before.game().is_scripted());
        let mut draft = Draft::new(before, now);
        match forfeiter {
            Some(seat) => draft.record(Action::Resign, Some(seat), By::Timeout, None)?,
            None => draft.abandon()?,
        }
        Ok(draft)
    }
}

fn play_for_seat(draft: &mut Draft, by: By) -> Result<(), Refusal> {
    let step = draft.position.bot_move(&mut Chance::new(rand::random(), 0))?.ok_or(Refusal::Waiting)?;
    draft.record(Action::Move(step), draft.position.turn(), by, None)
}
