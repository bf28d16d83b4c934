//! Every kind of write, and the statements that each runs.

use std::collections::HashSet;

use uuid::Uuid;

use super::connection::Connection;
use super::games::chunk::Chunk;
use super::games::writing::{self, GameWrite};
use super::games::{deletion, endings, lingering, notes, seating, unloadable};
use super::notices::outbox;
use super::players::skeletons::{self, Skeleton};
use super::{
    AdminAct, Append, ContestChange, Deletion, GameEntry, Heartbeat, NewGame, OutboxStep, PackChange, Postponement,
    Result, ScriptChange, Seating, Telling, UsedSignIn, packs, players, ranks, scripts,
};
use crate::engine::{BoardId, Entry, GameId, NoticeId, PlayerId, Timestamp};
use crate::model::{ExternalId, Name, Player, PlayerChange};

/// A change to the database, which is stored whole or not at all.
#[derive(Clone, Debug)]
pub(crate) enum Write {
    Append(Append),
    NewGame(Box<NewGame>),
    NewPlayer(Player),
    NewSignedInPlayer(Box<(Player, ExternalId)>),
    UseSignIn(UsedSignIn),
    /// Marks a player's ban or erasure, or with `true` their purge, as complete.
    EndErasure(PlayerId, bool),
    /// The next step in deleting an erased player's notes.
    EraseNotes(PlayerId),
    /// Stores a value that all servers share, unless one of that name exists.
    ServerValue(&'static str, Vec<u8>),
    Player(PlayerId, PlayerChange),
    Skeletons(Vec<Skeleton>),
    /// The next step in hiding, showing, moving or deleting a player's entries.
    RankUpdate(PlayerId),
    /// Splits the overfull ranges by which leaderboard entries are counted, and changes nothing else.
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
    /// Records that a player at a matched table has asked for a match again, at that time.
    RenewMatchSeat(GameId, PlayerId, Timestamp),
    /// Takes a game out of its room, its match or its rematch.
    DetachFromTable(GameId),
    /// Changes the script with this id.
    Script(String, ScriptChange),
    Heartbeat(Heartbeat),
    /// Deletes the rows of past days and finished games that the daily cap and the barring of players kept.
    ForgetOpponents(Timestamp),
    /// Stores the notices of turns that have lingered.
    TellTurns(Vec<Telling>),
    Outbox(Box<OutboxStep>),
    DropNotices(Vec<NoticeId>),
    AdminAct(AdminAct),
}

impl From<Append> for Write {
    fn from(append: Append) -> Self {
        Self::Append(append)
    }
}

/// What a write touches, from which a backend knows how to group it, what to lock, and what to drop from memory.
#[derive(Default)]
pub(super) struct Footprint<'a> {
    /// The games whose histories the write adds to or deletes.
    pub(super) games: &'a [GameId],
    pub(super) append: Option<&'a Append>,
    pub(super) new_game: Option<&'a NewGame>,
    /// The stored player whom the write changes.
    pub(super) player: Option<PlayerId>,
    /// Whether the write stores a name that must be compared with every other, on all servers.
    pub(super) claims_a_name: bool,
    /// Whether the write changes entries on leaderboards that are not known beforehand.
    pub(super) changes_any_board: bool,
    /// Whether the write changes the [revision](super::Store::revision).
    pub(super) revises: bool,
    pub(super) exclusion: Exclusion,
}

/// Which writes of other servers must wait for a write, beside those that share its leaderboards, names or tables.
#[derive(Default, PartialEq)]
pub(super) enum Exclusion {
    #[default]
    Nothing,
    /// The writes about the same player or game must wait, and so must those that exclude everything.
    Subject(Uuid),
    /// Every write that takes any lock must wait.
    Everything,
}

impl<'a> Footprint<'a> {
    fn of_append(append: &'a Append) -> Self {
        let claims_a_name = append.new_player().is_some_and(|player| player.name.is_chosen());
        Self { games: std::slice::from_ref(&append.game), append: Some(append), claims_a_name, ..Self::default() }
    }

    /// The players whose waiting requests must look again: those whom the write changes, or leaves on turn.
    pub(super) fn players_to_wake(&self) -> impl Iterator<Item = PlayerId> + use<'a> {
        let summary = self.new_game.map(|new| &new.summary).or(self.append.and_then(|append| append.summary.as_ref()));
        let turns = summary.and_then(|summary| summary.turns.as_ref());
        turns.into_iter().flatten().map(|turn| turn.player).chain(self.player)
    }

    /// Whether the write can share statements with its neighbours: it adds to a game, and depends on no other such
    /// write.
    fn shares_statements(&self) -> bool {
        let opens_a_match = self.new_game.is_some_and(|new| matches!(new.record.seating, Seating::Match(_)));
        self.append.is_some_and(|append| append.pairing().is_none())
            && !self.claims_a_name
            && !self.revises
            && !opens_a_match
    }
}

impl Write {
    pub(super) fn footprint(&self) -> Footprint<'_> {
        let nothing = Footprint::default();
        let exclusive = Footprint { exclusion: Exclusion::Everything, ..nothing };
        match self {
            Self::Append(append) => Footprint::of_append(append),
            Self::NewGame(new) => {
                let revises = new.entering.as_ref().is_some_and(|entering| entering.is_first);
                Footprint { new_game: Some(new), revises, ..Footprint::of_append(&new.first) }
            }
            Self::NewPlayer(player) => Footprint { claims_a_name: player.name.is_chosen(), ..nothing },
            Self::NewSignedInPlayer(new) => Footprint { claims_a_name: new.0.name.is_chosen(), ..exclusive },
            Self::Player(id, PlayerChange::Session(_)) => {
                Footprint { player: Some(*id), exclusion: Exclusion::Subject(id.0), ..nothing }
            }
            Self::Player(id, change) => Footprint {
                player: Some(*id),
                claims_a_name: matches!(change, PlayerChange::Edit(edit) if edit.name.iter().any(Name::is_chosen)),
                changes_any_board: change.changes_listings(),
                revises: change.changes_listings(),
                ..exclusive
            },
            Self::DeleteGames(Deletion { games, entries, .. }) => {
                Footprint { games, changes_any_board: !entries.is_empty(), ..exclusive }
            }
            // The lock keeps out the game's deletion.
            Self::Ending(game, _) => Footprint { exclusion: Exclusion::Subject(game.0), ..nothing },
            Self::Contest(..) => Footprint { changes_any_board: true, revises: true, ..exclusive },
            Self::Pack(_) => Footprint { revises: true, ..exclusive },
            Self::Strike(..) | Self::RankUpdate(_) | Self::SplitSpans => {
                Footprint { changes_any_board: true, ..exclusive }
            }
            Self::EraseNotes(player) => Footprint { exclusion: Exclusion::Subject(player.0), ..nothing },
            // Two servers could lock the same rows in different orders.
            Self::TellTurns(_) | Self::Outbox(_) | Self::DropNotices(_) | Self::AdminAct(_) => {
                Footprint { exclusion: Exclusion::Subject(Uuid::max()), ..nothing }
            }
            Self::ServerValue(..) | Self::Skeletons(_) | Self::DetachFromTable(_) | Self::Script(..) => exclusive,
            Self::UseSignIn(_)
            | Self::EndErasure(..)
            | Self::Heartbeat(_)
            | Self::ForgetOpponents(_)
            | Self::Postpone(_)
            | Self::RenewMatchSeat(..) => nothing,
        }
    }

    /// Runs a write that adds to no game's history. After a refusal, nothing has changed.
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
            Self::EraseNotes(player) => notes::erase_some(connection, *player).await,
            Self::Heartbeat(heartbeat) => super::outages::record_heartbeat(connection, *heartbeat).await,
            Self::ForgetOpponents(now) => ranks::opponents::forget(connection, *now).await,
            Self::ServerValue(name, value) => super::server_values::put(connection, name, value).await.map(drop),
            Self::Contest(id, change) => super::contests::changes::apply(connection, id, change).await,
            Self::TellTurns(tellings) => lingering::tell(connection, tellings).await,
            Self::Outbox(step) => outbox::take_step(connection, step).await,
            Self::DropNotices(ids) => outbox::delete(connection, ids).await,
            Self::AdminAct(act) => super::admin_acts::add(connection, act).await,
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
    let writes: Vec<_> = writes.iter().map(|write| (write, write.footprint())).collect();
    let runs: Vec<_> =
        writes.chunk_by(|(_, one), (_, next)| one.shares_statements() && next.shares_statements()).collect();
    let mut boards = HashSet::new();
    for run in runs {
        let mut to_games = Vec::new();
        for &(write, Footprint { append, new_game, .. }) in run {
            let Some(append) = append else {
                results.push(match write.apply_alone(connection).await {
                    Err(error) if !error.is_refusal() => return Err(error),
                    result => result,
                });
                continue;
            };
            to_games.push(GameWrite { append, new: new_game, unfolded: unfolded(append.game) });
            // A period's first entry gives its listed entrants their rows.
            let first = new_game.and_then(|new| new.entering.as_ref()).filter(|entering| entering.is_first);
            boards.extend(append.boards().chain(first.map(|first| BoardId::of_contest(&first.contest.id, None))));
        }
        results.extend(writing::write_all(connection, &to_games).await?);
    }
    if writes.iter().any(|(_, footprint)| footprint.changes_any_board) {
        ranks::counting::split_overfull(connection, None).await?;
    } else if !boards.is_empty() {
        ranks::counting::split_overfull(connection, Some(&boards)).await?;
    }
    Ok(results)
}
