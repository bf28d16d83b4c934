use uuid::Uuid;

use super::connection::Connection;
use super::games::{appends, set_aside};
use super::players;
use super::players::skeletons::{self, Skeleton};
use super::{Append, NewGame, Pack, PackLevel, Player, PlayerChange, Postponement, Result, packs, ranks};
use crate::engine::Finish;

/// Something to store, whole or not at all.
#[derive(Clone, Debug)]
pub(crate) enum Write {
    Append(Append),
    NewGame(Box<NewGame>),
    NewPlayer(Player),
    Player(Uuid, PlayerChange),
    Skeletons(Vec<Skeleton>),
    /// The next step in hiding, showing or deleting a player's entries.
    RankUpdate(Uuid),
    PutPack(Box<Pack>, Vec<PackLevel>),
    DeletePack(String),
    /// Takes a finished game's entries off their leaderboards.
    Strike(Uuid, Vec<Finish>),
    Postpone(Postponement),
    /// Takes a game out of its room.
    FreeRoom(Uuid),
}

impl From<Append> for Write {
    fn from(append: Append) -> Self {
        Self::Append(append)
    }
}

impl Write {
    pub(crate) fn append(&self) -> Option<&Append> {
        match self {
            Self::Append(append) => Some(append),
            Self::NewGame(new) => Some(&new.first),
            _ => None,
        }
    }

    /// What it adds to a game that exists already.
    pub(super) fn addition(&self) -> Option<&Append> {
        match self {
            Self::Append(append) => Some(append),
            _ => None,
        }
    }

    pub(super) fn changes_ranks(&self) -> bool {
        matches!(
            self,
            Self::Strike(..)
                | Self::RankUpdate(_)
                | Self::Player(_, PlayerChange::Edit { banned: Some(_), .. } | PlayerChange::Leave)
        ) || self.append().is_some_and(|append| !append.finishes.is_empty())
    }

    /// Runs inside its group's transaction. After a refusal, nothing has changed.
    pub(super) async fn apply(&self, connection: &mut Connection) -> Result<()> {
        match self {
            Self::Append(append) => appends::append(connection, append, None).await,
            Self::NewGame(new) => appends::create(connection, new).await,
            Self::NewPlayer(player) => players::create(connection, player).await,
            Self::Player(id, change) => players::change(connection, *id, change).await,
            Self::Skeletons(computed) => skeletons::put(connection, computed).await,
            Self::RankUpdate(player) => ranks::updates::step(connection, *player).await,
            Self::Postpone(postponement) => set_aside::postpone(connection, postponement).await,
            Self::FreeRoom(game) => set_aside::free_room(connection, *game).await,
            Self::PutPack(pack, levels) => packs::put(connection, pack, levels).await,
            Self::DeletePack(pack) => packs::delete(connection, pack).await,
            Self::Strike(game, finishes) => ranks::strike(connection, *game, finishes).await,
        }
    }
}
