//! Every kind of write, and the statements that each runs.

use super::connection::Connection;
use super::games::{appends, seating, set_aside};
use super::players;
use super::players::skeletons::{self, Skeleton};
use super::{
    Append, Effect, Name, NewGame, Pack, PackLevel, Player, PlayerChange, Postponement, Result, ScriptChange, packs,
    ranks, scripts,
};
use crate::engine::{Finish, GameId, PlayerId, Timestamp};

/// Something to store, whole or not at all.
#[derive(Clone, Debug)]
pub(crate) enum Write {
    Append(Append),
    NewGame(Box<NewGame>),
    NewPlayer(Player),
    Player(PlayerId, PlayerChange),
    Skeletons(Vec<Skeleton>),
    /// The next step in hiding, showing or deleting a player's entries.
    RankUpdate(PlayerId),
    PutPack(Box<Pack>, Vec<PackLevel>),
    DeletePack(String),
    /// Takes a finished game's entries off their leaderboards.
    Strike(GameId, Vec<Finish>),
    Postpone(Postponement),
    /// A matched player has asked again, at that time.
    RenewMatchSeat(GameId, PlayerId, Timestamp),
    /// Takes a game out of its room, its match or its rematch.
    FreeRoom(GameId),
    /// Changes the script with this id.
    Script(String, ScriptChange),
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
        ) || self.append().is_some_and(|append| append.effects.iter().any(Effect::changes_ranks))
    }

    /// Whether it stores a name that has to be compared with every other, on all servers. A guest's
    /// is random, so nobody can have imitated it beforehand.
    pub(super) fn claims_a_name(&self) -> bool {
        let name = match self {
            Self::NewPlayer(player) => Some(&player.name),
            Self::Player(_, PlayerChange::Edit { name, .. }) => name.as_ref(),
            _ => self.append().and_then(|append| Some(&append.new_player()?.name)),
        };
        name.is_some_and(|Name { shown, .. }| !(shown.is_ascii() && shown.starts_with(Name::GUEST_PREFIX)))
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
            Self::RenewMatchSeat(game, player, at) => seating::renew_match_seat(connection, *game, *player, *at).await,
            Self::FreeRoom(game) => set_aside::free_room(connection, *game).await,
            Self::Script(kind, change) => scripts::change(connection, kind, change).await,
            Self::PutPack(pack, levels) => packs::put(connection, pack, levels).await,
            Self::DeletePack(pack) => packs::delete(connection, pack).await,
            Self::Strike(game, finishes) => ranks::strike(connection, *game, finishes).await,
        }
    }
}
