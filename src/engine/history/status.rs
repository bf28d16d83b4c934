//! What anyone may know of a position, and what the server itself needs to play on from it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::position::Position;
use crate::engine::{GameSize, Outcome, PlayerId, Seat, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Waiting,
    Active,
    Finished,
}

impl Position {
    pub(crate) fn status(&self) -> Status {
        match self.outcome() {
            Some(_) => Status::Finished,
            None if self.state().is_some() || self.progress.seats_taken() == self.game().seats() => Status::Active,
            None => Status::Waiting,
        }
    }

    /// The version of the game's rules, and its own. Of two positions of a stored game, the later has the greater pair.
    pub(crate) fn rules_and_version(&self) -> (u32, Version) {
        (self.game().about().version, self.version())
    }

    pub(crate) fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        self.occupants().position(|occupant| occupant == Some(player))
    }

    pub(crate) fn score(&self) -> Option<i64> {
        self.state()?.score()
    }

    /// For a finished game of several players: each seat's place, from 1. Seats that tie share the better number.
    pub(crate) fn places(&self) -> Option<Vec<usize>> {
        let seats = self.game().seats();
        self.outcome().filter(|&outcome| seats > 1 && outcome != Outcome::Abandoned)?;
        let gone = Vec::from_iter(self.retired().iter().copied().chain(self.resigner()));
        let order = match self.resigner().is_some() || self.outcome() == Some(Outcome::Resigned) && !gone.is_empty() {
            true => vec![0; seats],
            false => self.state()?.places().filter(|order| order.len() == seats)?,
        };
        // Seats that have gone come last whatever the result says, and the first to go is the very last.
        let key = |seat| gone.iter().position(|&other| other == seat).map_or((0, order[seat]), |at| (seats - at, 0));
        Some((0..seats).map(|seat| 1 + (0..seats).filter(|&other| key(other) < key(seat)).count()).collect())
    }

    /// Each seat's score in a finished game whose result has them.
    pub(crate) fn scores(&self) -> Option<Vec<i64>> {
        self.state()?.scores()
    }

    pub(crate) fn size(&self) -> GameSize {
        self.state().and_then(|state| state.size()).unwrap_or(self.game().size)
    }
}
