use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::engine::{Seat, Timestamp};

/// The number of entries in a game's history.
pub(crate) type Version = u32;

/// A move as its game displays it. Short ones need no allocation.
pub(crate) type MoveText = compact_str::CompactString;

/// Who made an entry.
// Chunks store the variants by number: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum By {
    Player,
    Autoplay,
    Bot,
    Timeout,
}

// Chunks store the variants by number: add new ones at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    Move(MoveText),
    Undo(u32),
    Redo(u32),
    /// A player takes the next seat, or with `None` a server bot does.
    Join(Option<Uuid>),
    Assist,
    Resign,
    Abandon,
}

/// Something done to a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Act {
    pub(crate) action: Action,
    /// `None` only when the server abandons the game.
    pub(crate) seat: Option<Seat>,
    pub(crate) by: By,
    pub(crate) at: Timestamp,
}

/// An act in its place in the history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) version: Version,
    pub(crate) act: Act,
    /// The position after the act. It can be derived again, and spares replaying from the start.
    pub(crate) snapshot: Option<Box<[u8]>>,
}
