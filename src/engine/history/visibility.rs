//! What one viewer may see of a position. Every route and stream shows a game through these.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::engine::{MoveText, Position, Seat, Seed, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Waiting,
    Active,
    Finished,
}

/// Whose moves a viewer may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VisibleMoves {
    All,
    /// A spectator has no seat, and so reads none.
    OfSeat(Option<Seat>),
}

impl Position {
    pub(crate) fn status(&self) -> Status {
        match (self.outcome(), self.state()) {
            (Some(_), _) => Status::Finished,
            (None, Some(_)) => Status::Active,
            (None, None) => Status::Waiting,
        }
    }

    pub(crate) fn seat_of(&self, player: Uuid) -> Option<Seat> {
        self.occupants().position(|occupant| occupant == Some(player))
    }

    /// The seat on turn, while the game is active.
    pub(crate) fn turn(&self) -> Option<Seat> {
        self.state().filter(|_| self.outcome().is_none()).map(|state| state.turn())
    }

    pub(crate) fn score(&self) -> Option<i64> {
        self.state()?.score()
    }

    /// The seed, unless it is still secret.
    pub(crate) fn open_seed(&self) -> Option<Seed> {
        let origin = &self.game().origin;
        (origin.seed_chosen || self.outcome().is_some()).then_some(origin.seed)
    }

    /// Ask the game's latest position, since the finish uncovers the earlier moves too.
    pub(crate) fn visible_moves(&self, viewer: Option<Seat>) -> VisibleMoves {
        let are_secret = self.game().about().has_secret_moves && self.outcome().is_none();
        let made_them_all = self.game().seats() == 1 && viewer.is_some();
        if are_secret && !made_them_all { VisibleMoves::OfSeat(viewer) } else { VisibleMoves::All }
    }

    pub(crate) fn state_json(&self, viewer: Option<Seat>) -> Option<Box<RawValue>> {
        self.state().map(|state| state.view(viewer))
    }

    /// What the last entry did, if it was a move.
    pub(crate) fn events(&self, viewer: Option<Seat>) -> Box<RawValue> {
        self.state().map_or_else(|| json::raw(&[(); 0]), |state| state.events(viewer))
    }

    /// With several players, the list could betray a hand, so only the seat on turn gets it.
    pub(crate) fn legal_moves(&self, viewer: Option<Seat>) -> Vec<MoveText> {
        match (self.state(), self.turn()) {
            (Some(state), Some(turn)) if self.game().seats() == 1 || viewer == Some(turn) => state.legal_moves(),
            _ => Vec::new(),
        }
    }

    /// The board as plain text.
    pub(crate) fn drawing(&self, viewer: Option<Seat>, names: &[&str]) -> String {
        match self.state() {
            Some(state) => state.draw(viewer, names),
            None => format!("{} of {} seats taken: {}\n", names.len(), self.game().seats(), names.join(", ")),
        }
    }
}
