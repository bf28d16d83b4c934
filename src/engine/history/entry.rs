//! The entries of which a history is made.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{MoveText, NextMove, PlayerId, Seat, Timestamp};

/// The number of entries in a game's history.
pub(crate) type Version = u32;

pub(super) const MAX_ENTRIES: Version = 1_000_000;

/// Who made an entry of a game's history.
// Chunks store the variants by number: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum By {
    Player,
    Autoplay,
    Bot,
    Timeout,
}

/// What an entry of a game's history does.
// Chunks store the variants by number: add new ones at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    Move(MoveText),
    Undo(u32),
    Redo(u32),
    /// A player takes the next seat, or with `None` a server bot does.
    Join(Option<PlayerId>),
    Assist,
    Resign,
    Abandon,
    /// The entry's seat at a waiting table is freed, and the later ones move up.
    Leave,
    /// A player fills the table and the seats are rearranged. The list has the former seat of each seat's player.
    JoinAndReseat(Option<PlayerId>, Box<[Seat]>),
    /// The entry's seat leaves a game that the others play on.
    Retire,
    /// A game for one ends at its time limit.
    TimeUp,
    /// The server was away for this many milliseconds, which running banks and time limits get back.
    Pause(u64),
}

impl Action {
    pub(crate) fn is_rewind(&self) -> bool {
        matches!(self, Self::Undo(_) | Self::Redo(_))
    }
}

/// An action that calls no script, and so can be recorded on any thread.
#[derive(Clone, Copy)]
pub(crate) enum PlainAction {
    Undo(u32),
    Redo(u32),
    Assist,
    Resign,
    Abandon,
    Leave,
    TimeUp,
    Pause(u64),
}

impl From<PlainAction> for Action {
    fn from(action: PlainAction) -> Self {
        match action {
            PlainAction::Undo(count) => Self::Undo(count),
            PlainAction::Redo(count) => Self::Redo(count),
            PlainAction::Assist => Self::Assist,
            PlainAction::Resign => Self::Resign,
            PlainAction::Abandon => Self::Abandon,
            PlainAction::Leave => Self::Leave,
            PlainAction::TimeUp => Self::TimeUp,
            PlainAction::Pause(milliseconds) => Self::Pause(milliseconds),
        }
    }
}

/// One item of a game's history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) version: Version,
    pub(crate) action: Action,
    /// The seat that made the entry; `None` when the server abandons the game, ends it on time or records a pause.
    pub(crate) seat: Option<Seat>,
    pub(crate) by: By,
    pub(crate) at: Timestamp,
    /// The stored position after this entry, which spares replaying the game from its start.
    pub(crate) snapshot: Option<Box<[u8]>>,
}

impl Entry {
    /// An entry that gets its version and snapshot when a position records it.
    pub(crate) fn new(action: Action, seat: Option<Seat>, by: By, at: Timestamp) -> Self {
        Self { version: 0, action, seat, by, at, snapshot: None }
    }

    /// Splits a history into its runs of moves, and each other entry alone.
    pub(crate) fn runs_of_moves(entries: &[Self]) -> impl Iterator<Item = &[Self]> {
        entries.chunk_by(|one, next| matches!((&one.action, &next.action), (Action::Move(_), Action::Move(_))))
    }

    /// The seat, text and time of a move; `None` for any other entry.
    pub(crate) fn step(&self) -> Option<NextMove> {
        if let Action::Move(step) = &self.action { Some((self.seat?, step.clone(), self.at)) } else { None }
    }
}
