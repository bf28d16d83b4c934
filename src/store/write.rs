//! Every kind of write, and the statements that each runs.

use std::collections::HashSet;

use super::connection::Connection;
use super::games::chunk::Chunk;
use super::games::writing::{self, GameWrite};
use super::games::{deletion, endings, seating, unloadable};
use super::players;
use super::players::skeletons::{self, Skeleton};
use super::{
    Append, ContestChange, Deletion, GameEntry, Heartbeat, NewGame, PackChange, Postponement, Result, ScriptChange,
    Seating, UsedSignIn, packs, ranks, scripts,
};
use crate::engine::contests::board_id;
use crate::engine::{Entry, GameId, PlayerId, Timestamp};
use crate::model::{ExternalId, Name, Player, PlayerChange};

/// Something to store, whole or not at all.
#[derive(Clone, Debug)]
pub(crate) enum Write {
    Append(Append),
    NewGame(Box<NewGame>),
    NewPlayer(Player),
    NewSignedInPlayer(Box<(Player, ExternalId)>),
    UseSignIn(UsedSignIn),
    /// All that a ban, an erasure or, with `true`, a purge had left to do is done.
    EndErasure(PlayerId, bool),
    /// Changes nothing if there is a value of that name.
    ServerValue(&'static str, Vec<u8>),
    Player(PlayerId, PlayerChange),
    Skeletons(Vec<Skeleton>),
    /// The next step in hiding, showing, moving or deleting a player's entries.
    RankUpdate(PlayerId),
    /// Only what follows every change of ranks.
    SplitSpans,
    Pack(PackChange),
    /// Changes the contest with this id.
    Contest(String, ContestChange),
    DeleteGames(Deletion),
    /// Takes a finished game's entries off their leaderboards.
    Strike(GameId, Vec<GameEntry>),
    Postpone(Postponement),
    /// Keeps the last entry of a script's finished game, with the final snapshot that its history lacks.
    Ending(GameId, Box<Entry>),
    /// A matched player has asked again, at that time.
    RenewMatchSeat(GameId, PlayerId, Timestamp),
    /// Takes a game out of its room, its match or its rematch.
    DetachFromTable(GameId),
    /// Changes the script with this id.
    Script(String, ScriptChange),
    Heartbeat(Heartbeat),
    /// Deletes what the daily cap and the tables no longer need at this time.
    ForgetOpponents(Timestamp),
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

    /// The games whose history it adds to or deletes.
    pub(super) fn games(&self) -> &[GameId] {
        match self {
            Self::DeleteGames(deletion) => &deletion.games,
            _ => self.append().map_or(&[], |append| std::slice::from_ref(&append.game)),
        }
    }

    /// Whether it changes entries on leaderboards that are not known beforehand.
    fn changes_any_board(&self) -> bool {
        match self {
            Self::Strike(..) | Self::RankUpdate(_) | Self::SplitSpans | Self::Contest(..) => true,
            Self::DeleteGames(deletion) => !deletion.entries.is_empty(),
            Self::Player(_, change) => change.changes_listings(),
            _ => false,
        }
    }

    /// Whether it changes the [revision](super::Store::revision).
    pub(super) fn revises(&self) -> bool {
        match self {
            Self::Pack(_) | Self::Contest(..) => true,
            Self::NewGame(new) => new.entering.as_ref().is_some_and(|entering| entering.is_first),
            Self::Player(_, change) => change.changes_listings(),
            _ => false,
        }
    }

    /// Whether it stores a name that has to be compared with every other, on all servers. A guest's
    /// is random, so nobody can have imitated it beforehand.
    pub(super) fn claims_a_name(&self) -> bool {
        let name = match self {
            Self::NewPlayer(player) => Some(&player.name),
            Self::NewSignedInPlayer(new) => Some(&new.0.name),
            Self::Player(_, PlayerChange::Edit(edit)) => edit.name.as_ref(),
            _ => self.append().and_then(|append| Some(&append.new_player()?.name)),
        };
        name.is_some_and(|Name { shown, .. }| !(shown.is_ascii() && shown.starts_with(Name::GUEST_PREFIX)))
    }

    pub(super) fn new_game(&self) -> Option<&NewGame> {
        match self {
            Self::NewGame(new) => Some(new),
            _ => None,
        }
    }

    /// Whether it is a write to a game that neither checks nor changes what another such write checks.
    fn shares_statements(&self) -> bool {
        let depends_on_others = |new: &NewGame| matches!(new.record.seating, Seating::Match(_)) || self.revises();
        self.append().is_some() && !self.claims_a_name() && !self.new_game().is_some_and(depends_on_others)
    }

    /// After a refusal, nothing has changed.
    async fn apply_alone(&self, connection: &mut Connection) -> Result<()> {
        match self {
            Self::Append(_) | Self::NewGame(_) => unreachable!("writes to games are applied together"),
            Self::NewPlayer(player) => players::create(connection, player).await,
            Self::Player(id, change) => players::change(connection, *id, change).await,
            Self::Skeletons(computed) => skeletons::put(connection, computed).await,
            Self::RankUpdate(player) => ranks::updates::step(connection, *player).await,
            Self::Postpone(postponement) => unloadable::postpone(connection, postponement).await,
            Self::Ending(game, entry) => endings::put(connection, *game, entry).await,
            Self::RenewMatchSeat(game, player, at) => seating::renew_match_seat(connection, *game, *player, *at).await,
            Self::DetachFromTable(game) => unloadable::detach_from_table(connection, *game).await,
            Self::Script(kind, change) => scripts::change(connection, kind, change).await,
            Self::NewSignedInPlayer(new) => players::identities::create_player(connection, &new.0, &new.1).await,
            Self::UseSignIn(used) => players::identities::use_sign_in(connection, used).await,
            Self::EndErasure(player, purge) => players::erasure::end(connection, *player, *purge).await,
            Self::Heartbeat(heartbeat) => super::outages::beat(connection, *heartbeat).await,
            Self::ForgetOpponents(now) => ranks::opponents::forget(connection, *now).await,
            Self::ServerValue(name, value) => super::server_values::put(connection, name, value).await.map(drop),
            Self::Contest(id, change) => super::contests::changes::apply(connection, id, change).await,
            Self::SplitSpans => Ok(()),
            Self::Pack(change) => packs::changes::apply(connection, change).await,
            Self::DeleteGames(deleted) => deletion::apply(connection, deleted).await,
            Self::Strike(game, entries) => ranks::removal::strike(connection, *game, entries).await,
        }
    }
}

/// Runs a group's writes inside its transaction. Gives each one's result, or the error that must undo them all.
/// `unfolded` gives a game's entries that are in no chunk yet.
pub(super) async fn apply_all(
    connection: &mut Connection,
    writes: &[&Write],
    unfolded: &(dyn Fn(GameId) -> Option<Chunk> + Sync),
) -> Result<Vec<Result<()>>> {
    let mut results = Vec::with_capacity(writes.len());
    let runs: Vec<_> = writes.chunk_by(|one, next| one.shares_statements() && next.shares_statements()).collect();
    for run in runs {
        let mut to_games = Vec::new();
        for write in run {
            match write.append() {
                Some(append) => {
                    to_games.push(GameWrite { append, new: write.new_game(), unfolded: unfolded(append.game) });
                }
                None => results.push(match write.apply_alone(connection).await {
                    Err(error) if !error.is_refusal() => return Err(error),
                    result => result,
                }),
            }
        }
        results.extend(writing::write_all(connection, &to_games).await?);
    }
    let mut boards: HashSet<_> = writes.iter().filter_map(|write| write.append()).flat_map(Append::boards).collect();
    // A period's first entry gives its listed entrants their rows.
    let entered = writes.iter().filter_map(|write| write.new_game()?.entering.as_ref());
    boards.extend(entered.filter(|entering| entering.is_first).map(|first| board_id(&first.contest.id, None).into()));
    if writes.iter().any(|write| write.changes_any_board()) {
        ranks::counting::split_overfull(connection, None).await?;
    } else if !boards.is_empty() {
        ranks::counting::split_overfull(connection, Some(&boards)).await?;
    }
    Ok(results)
}
