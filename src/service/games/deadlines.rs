//! When the server next acts in a game by itself: expiry, turn clocks and bots' moves. Every deadline is stored with
//! its game, so a restart forgets none.

use std::time::Duration;

use super::outages::Outages;
use crate::engine::{By, Position, Status, Timestamp};
use crate::store::Summary;

/// The pause before a bot's move, which lets people follow what it does.
const BOT_PAUSE: Duration = Duration::from_millis(400);
/// How long a game waits for its seats to be taken.
const WAITING_TIME: Duration = Duration::from_secs(3600);

/// What the server next does in a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TimerAction {
    Abandon,
    Forfeit,
    Move(By),
}

#[derive(Default)]
pub(crate) struct Deadlines {
    pub(crate) outages: Outages,
}

impl Deadlines {
    pub(crate) fn summary(&self, position: &Position, next_lapse: Option<Timestamp>) -> Summary {
        let next_lapse = next_lapse.filter(|_| position.status() == Status::Waiting);
        let wake_at = self.next(position).map(|(time, _)| time).into_iter().chain(next_lapse).min();
        Summary { status: position.status(), wake_at }
    }

    /// When the turn under way ends, with the time of the server's outages given back.
    pub(crate) fn end_of_turn(&self, position: &Position) -> Option<Timestamp> {
        let length = position.turn().and(position.game().setup.turn_time())?;
        Some(self.outages.end_of_turn(position.updated_at(), length))
    }

    pub(crate) fn is_past_forfeit(&self, position: &Position, now: impl FnOnce() -> Timestamp) -> bool {
        matches!(self.next(position), Some((_, TimerAction::Forfeit))) && self.due(position, now()).is_some()
    }

    pub(crate) fn due(&self, position: &Position, now: Timestamp) -> Option<TimerAction> {
        let (time, duty) = self.next(position)?;
        let is_by_clock = matches!(duty, TimerAction::Forfeit | TimerAction::Move(By::Timeout));
        (time <= now && (!is_by_clock || self.outages.are_known(now))).then_some(duty)
    }

    fn next(&self, position: &Position) -> Option<(Timestamp, TimerAction)> {
        if position.status() == Status::Waiting {
            return Some((position.game().origin.created_at + WAITING_TIME, TimerAction::Abandon));
        }
        match position.occupants().nth(position.turn()?)? {
            None => Some((position.updated_at() + BOT_PAUSE, TimerAction::Move(By::Bot))),
            Some(_) if position.game().about().forfeits_on_timeout => {
                Some((self.end_of_turn(position)?, TimerAction::Forfeit))
            }
            Some(_) => Some((self.end_of_turn(position)?, TimerAction::Move(By::Timeout))),
        }
    }
}

/// When a position's turn ends by its history alone, without the server's outages.
pub(crate) fn turn_deadline(position: &Position) -> Option<Timestamp> {
    position.turn().and(position.game().setup.turn_time()).map(|time| position.updated_at() + time)
}
