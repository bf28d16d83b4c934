//! Who may move, and all that a game's rules are told about one move beside its text.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::MoveText;
use crate::engine::{Chance, Seat, Timestamp};

/// The most time for one move or in one bank. A table with banks has it for each move, unless it asks for less.
pub(crate) const LONGEST_TURN: Duration = Duration::from_hours(14 * 24);

/// A set of seats, such as those on turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seats(u16);

impl Seats {
    pub(crate) fn contains(self, seat: Seat) -> bool {
        seat < 16 && self.0 >> seat & 1 == 1
    }

    /// The seats of the set, from the lowest.
    pub(crate) fn iter(self) -> impl Iterator<Item = Seat> {
        (self.0.trailing_zeros() as Seat..16 - self.0.leading_zeros() as Seat).filter(move |&seat| self.contains(seat))
    }

    /// The set's only seat, if it has exactly one.
    pub(crate) fn single(self) -> Option<Seat> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().filter(|&seat| seat < 16).fold(0, |bits, seat| bits | 1 << seat))
    }
}

impl Serialize for Seats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// A move that is about to be played, with its seat and the time of its entry.
pub(crate) type NextMove = (Seat, MoveText, Timestamp);

/// The circumstances of one move or retirement.
pub(crate) struct Context {
    pub(crate) seat: Seat,
    pub(crate) chance: Chance,
    /// The stored time of the entry.
    pub(crate) at: Timestamp,
    /// When the game's last seat was taken, and play began.
    pub(crate) dealt_at: Timestamp,
    /// The seats that have left the game, with the one that is just leaving.
    pub(crate) retired: Seats,
}
