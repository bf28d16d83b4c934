//! What anyone may know of a position, and what the server itself needs to play on from it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::position::Position;
use crate::engine::{GameSize, MoveText, Outcome, PlayerId, Seat};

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

    pub(crate) fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        self.occupants().position(|occupant| occupant == Some(player))
    }

    /// The seat on turn, while the game is active.
    pub(crate) fn turn(&self) -> Option<Seat> {
        self.state().filter(|_| self.outcome().is_none()).map(|state| state.turn())
    }

    pub(crate) fn score(&self) -> Option<i64> {
        self.state()?.score()
    }

    /// For a finished game of several players: each seat's place, from 1. Seats that tie share the better number.
    pub(crate) fn places(&self) -> Option<Vec<usize>> {
        let seats = self.game().seats();
        self.outcome().filter(|&outcome| seats > 1 && outcome != Outcome::Abandoned)?;
        let order = match self.resigner() {
            Some(resigner) => (0..seats).map(|seat| u64::from(seat == resigner)).collect(),
            None => self.state()?.places().filter(|order| order.len() == seats)?,
        };
        Some(order.iter().map(|own| 1 + order.iter().filter(|other| *other < own).count()).collect())
    }

    pub(crate) fn size(&self) -> GameSize {
        self.state().and_then(|state| state.size()).unwrap_or(self.game().size)
    }

    pub(crate) fn legal_moves(&self) -> Vec<MoveText> {
        self.state().filter(|_| self.outcome().is_none()).map_or_else(Vec::new, |state| state.legal_moves())
    }
}
