//! When the server next acts in a game by itself: expiry, turn clocks and bots' moves. Every deadline is stored with
//! its game, so a restart forgets none.

use std::time::Duration;

use super::outages::Outages;
use crate::engine::{By, LONGEST_TURN, Position, Seat, Status, Timestamp};
use crate::store::{Summary, Turn};

/// The pause before a bot's move, which lets people follow what it does.
const BOT_PAUSE: Duration = Duration::from_millis(400);
/// How long a game waits for its seats to be taken, unless its turns are long.
const WAITING_TIME: Duration = Duration::from_secs(3600);
/// A game with long turns waits for its seats as long as this many turns take.
const WAITING_TURNS: u32 = 7;

/// What the server next does in a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TimerAction {
    Abandon,
    /// A game for one ends at its time limit, which is this time.
    TimeUp(Timestamp),
    Forfeit(Seat),
    Move(Seat, By),
}

#[derive(Default)]
pub(crate) struct Deadlines {
    pub(crate) outages: Outages,
}

impl Deadlines {
    pub(crate) fn summary(&self, position: &Position, next_lapse: Option<Timestamp>) -> Summary {
        let next_lapse = next_lapse.filter(|_| position.status() == Status::Waiting);
        let wake_at = self.timers(position).map(|(time, _)| time).chain(next_lapse).min();
        let turn_of = |seat| {
            let player = position.occupants().nth(seat)?.filter(|_| !position.retired().contains(&seat))?;
            let deadline = self.out_of_time(position, seat).map(|(time, _)| time);
            Some(Turn { player, since: position.on_turn_since(seat), deadline })
        };
        let turns = (position.game().seats() > 1).then(|| position.turns().iter().filter_map(turn_of).collect());
        Summary { status: position.status(), wake_at, turns }
    }

    /// The time that the server was away since a game's last entry, if a bank or a time limit has to get that back.
    pub(crate) fn unrecorded_pause(&self, position: &Position) -> Option<Duration> {
        position.end_of_bank(position.turn()?)?;
        Some(self.outages.time_since(position.updated_at())).filter(|pause| !pause.is_zero())
    }

    /// When a seat on turn runs out of time, with the server's outages given back, and what happens then.
    pub(crate) fn out_of_time(&self, position: &Position, seat: Seat) -> Option<(Timestamp, TimerAction)> {
        let of_bank = position.end_of_bank(seat).map(|end| {
            let end = end + self.unrecorded_pause(position).unwrap_or_default();
            (end, if position.game().seats() == 1 { TimerAction::TimeUp(end) } else { TimerAction::Forfeit(seat) })
        });
        let of_turn = position.game().setup.turn_time().map(|length| {
            let end = self.outages.end_of_turn(position.on_turn_since(seat), length);
            (
                end,
                if position.forfeits_if_late(seat) {
                    TimerAction::Forfeit(seat)
                } else {
                    TimerAction::Move(seat, By::Timeout)
                },
            )
        });
        of_bank.into_iter().chain(of_turn).min_by_key(|&(end, _)| end)
    }

    /// What is due at `now`: the earliest end on time, or else the earliest move.
    pub(crate) fn due(&self, position: &Position, now: Timestamp) -> Option<TimerAction> {
        let is_due = |&(time, action): &(Timestamp, TimerAction)| {
            time <= now
                && (matches!(action, TimerAction::Abandon | TimerAction::Move(_, By::Bot))
                    || self.outages.are_known(now))
        };
        let order = |&(time, action): &(Timestamp, TimerAction)| (matches!(action, TimerAction::Move(..)), time);
        let (time, action) = self.timers(position).filter(is_due).min_by_key(order)?;
        // If all seats run out of time together, the order of their numbers must not make one a winner.
        let is_out_too = |&(other, action): &(Timestamp, TimerAction)| {
            other == time && (matches!(action, TimerAction::Forfeit(_)) || position.game().is_in_round_robin())
        };
        let in_play = position.game().seats() - position.retired().len();
        let are_all_late = in_play > 1 && self.timers(position).filter(is_out_too).count() == in_play;
        Some(if are_all_late { TimerAction::Abandon } else { action })
    }

    /// Whether the server will act in the game by itself, so that it cannot lie idle.
    pub(crate) fn has_timer(&self, position: &Position) -> bool {
        self.timers(position).next().is_some()
    }

    /// The end of a waiting table, or for each seat on turn when the server acts for it.
    fn timers(&self, position: &Position) -> impl Iterator<Item = (Timestamp, TimerAction)> {
        let of_seat = |seat| match position.occupants().nth(seat)? {
            _ if position.retired().contains(&seat) => {
                Some((position.on_turn_since(seat), TimerAction::Move(seat, By::Bot)))
            }
            None => Some((position.on_turn_since(seat) + BOT_PAUSE, TimerAction::Move(seat, By::Bot))),
            Some(_) => self.out_of_time(position, seat),
        };
        let expiry = expires_at(position).map(|time| (time, TimerAction::Abandon));
        expiry.into_iter().chain(position.turns().iter().filter_map(of_seat))
    }
}

/// When a table that waits for players is given up.
pub(crate) fn expires_at(position: &Position) -> Option<Timestamp> {
    let game = Some(position.game()).filter(|_| position.status() == Status::Waiting)?;
    // Beside a bank, the longest turn is the default, and says nothing of how slow the game is.
    let turn = game.setup.turn_time().filter(|&turn| turn < LONGEST_TURN || game.setup.bank_and_increment().is_none());
    Some(game.origin.created_at + WAITING_TIME.max(turn.unwrap_or_default().saturating_mul(WAITING_TURNS)))
}
