//! When the server acts in a game by itself, and what it does: expiry, turn clocks and bots' moves. Every
//! deadline is stored with its game, so a restart forgets none.

use std::time::Duration;

use super::draft::Draft;
use super::outages::Outages;
use super::server_moves::Choice;
use super::{Games, Placement};
use crate::engine::{Action, By, Chance, Position, Status, Timestamp};
use crate::service::{Error, Result};
use crate::store::{Seating, Summary};

/// Long enough for people to follow what a bot does.
const BOT_PAUSE: Duration = Duration::from_millis(400);
/// How long a game waits for its seats to be taken.
const WAITING_TIME: Duration = Duration::from_secs(3600);

/// What the server next does in a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TimerAction {
    Abandon,
    Forfeit,
    Move(By),
}

#[derive(Default)]
pub(crate) struct Deadlines {
    pub(in crate::service) outages: Outages,
}

impl Deadlines {
    pub(super) fn summary(&self, position: &Position, next_lapse: Option<Timestamp>) -> Summary {
        let next_lapse = next_lapse.filter(|_| position.status() == Status::Waiting);
        let wake_at = self.next(position).map(|(time, _)| time).into_iter().chain(next_lapse).min();
        Summary { status: position.status(), wake_at }
    }

    /// The end of the turn under way.
    pub(super) fn end_of_turn(&self, position: &Position) -> Option<Timestamp> {
        let length = position.turn().and(position.game().setup.turn_time())?;
        Some(self.outages.end_of_turn(position.updated_at(), length))
    }

    pub(super) fn is_past_forfeit(&self, position: &Position, now: impl FnOnce() -> Timestamp) -> bool {
        matches!(self.next(position), Some((_, TimerAction::Forfeit))) && self.due(position, now()).is_some()
    }

    pub(super) fn due(&self, position: &Position, now: Timestamp) -> Option<TimerAction> {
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

/// The end of a position's turn, by its history alone.
pub(super) fn turn_deadline(position: &Position) -> Option<Timestamp> {
    position.turn().and(position.game().setup.turn_time()).map(|time| position.updated_at() + time)
}

impl Games {
    /// Does what is due, which may be nothing, since the game may have moved on after the sweep found it.
    pub(super) async fn tick(
        &self,
        mut draft: Draft,
        place: &Placement,
        idle_since: Timestamp,
        choice: Option<&Choice>,
    ) -> Result<Draft> {
        let (before, now) = (draft.position.fork(), self.clock.now());
        let (seat, is_scripted) = (before.turn(), before.game().is_scripted());
        let duty = if before.updated_at() <= idle_since {
            Some(TimerAction::Abandon)
        } else {
            self.deadlines.due(&before, now)
        };
        let (step, by) = match (duty, choice) {
            (None, _) if matches!(place.seating, Seating::Match(_)) => return self.free_lapsed_seats(draft).await,
            (Some(TimerAction::Abandon), _) => return Ok(draft.abandon().map(|()| draft)?),
            (Some(TimerAction::Forfeit), _) => (None, By::Timeout),
            (Some(TimerAction::Move(by)), _) if !is_scripted => {
                (before.random_move(&mut Chance::new(rand::random(), 0)), by)
            }
            (Some(TimerAction::Move(by)), Some(choice)) if choice.version == before.version() => {
                (choice.step.clone(), by)
            }
            _ => return Ok(draft),
        };
        if let Some(step) = step {
            match self.run_rules(draft, move |draft| draft.record(Action::Move(step), seat, by, None)).await {
                Err(Error::Refused(_) | Error::ScriptFailed(_)) => {}
                played => return played,
            }
        }
        // A script's seat forfeits. In Rust, a game in which no move can be made is nobody's loss.
        let mut draft = Draft::new(before, now);
        if is_scripted { draft.record(Action::Resign, seat, By::Timeout, None) } else { draft.abandon() }?;
        Ok(draft)
    }
}
