//! What a player or a timer can ask of a game.

use std::sync::Arc;

use super::batch::Batch;
use super::note::Note;
use crate::engine::AnyKind;
use crate::engine::{MoveText, Seat, Version};
use crate::service::players::Identity;
use crate::store::Plan;

/// Any reason to write to a game that exists.
pub(crate) enum Command {
    /// Plays moves. The note goes on the last one that is played.
    Moves(Batch, Option<Note>),
    Undo(Count),
    Redo(Count),
    Resign,
    /// Resigns for a player who is banned or erased, even if the rules fail to deal with that.
    Expel,
    Join(Identity),
    AddBot,
    /// Frees the given seat at a waiting table, or with `None` the player's own.
    Leave(Option<u64>),
    /// Records a hint, with the solution that it comes from if that is new.
    Hint(Option<Plan>),
    Autoplay(Batch, Option<Plan>),
    /// Moves the game to this newer version of its script, and adds no entry.
    Upgrade(Arc<dyn AnyKind>),
    /// A timer's command, which does whatever the game's deadlines call for.
    Tick {
        /// The latest version at which the game is abandoned as expired; `None` if it has not expired.
        expires_at: Option<Version>,
        choice: Option<Choice>,
    },
}

/// The move that the server has chosen for a bot or a late seat, at one version of a game.
pub(crate) struct Choice {
    pub(super) seat: Seat,
    pub(super) version: Version,
    /// The move, or `None` if the script failed to give one.
    pub(super) step: Option<MoveText>,
}

impl Command {
    /// A timer's command that only enforces deadlines: it neither expires the game nor brings a bot's move.
    pub(crate) const DEADLINES: Self = Self::Tick { expires_at: None, choice: None };
}

/// How many moves an undo or redo covers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Count {
    Moves(u32),
    All,
}

impl Count {
    pub(super) fn of(self, available: u32) -> u32 {
        match self {
            Self::Moves(count) => count,
            Self::All => available,
        }
    }
}
