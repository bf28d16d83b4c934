//! Storage, in the domain's words. This is the only place that holds SQL.
//!
//! The statements beside this file run on any database. A [`Backend`] adds what differs: how
//! writes are committed in groups, and what may be answered from memory.

mod admin_acts;
mod connection;
mod contests;
mod copy;
mod error;
mod games;
mod location;
mod migrations;
mod notices;
mod outages;
mod packs;
mod players;
mod postgres;
mod queue;
mod ranks;
mod scripts;
mod server_values;
mod sqlite;
mod sqlite_codes;
mod upgrades;
mod waiters;
mod write;

#[cfg(test)]
pub(crate) mod scratch;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::{Stream, StreamExt, stream};

pub(crate) use admin_acts::AdminAct;
pub(crate) use contests::ContestGame;
pub(crate) use contests::changes::{ContestChange, ContestEdit, Entering, NewContest};
pub(crate) use contests::pairings::{NewPairing, Pairing};
pub(crate) use copy::copy;
pub(crate) use error::{OpenError, StoreError};
pub(crate) use games::appends::{Append, NewGame};
#[cfg(any(fuzzing, test))]
pub(crate) use games::chunk::check_chunk;
pub(crate) use games::deletion::Deletion;
pub(crate) use games::effects::Effect;
pub(crate) use games::lingering::{Lingering, Telling};
pub(crate) use games::listing::GameOutline;
pub(crate) use games::notes::NewNote;
pub(crate) use games::plans::Plan;
pub(crate) use games::seating::{MatchKey, Seating};
pub(crate) use games::turns::{TableOnTurn, Turn};
pub(crate) use games::unloadable::Postponement;
pub(crate) use games::{GameRecord, OptionsHash, StoredOptions, Summary};
pub(crate) use location::Location;
pub(crate) use notices::outbox::{NewNotice, Notice, OutboxStep};
pub(crate) use outages::{Heartbeat, Outage};
pub(crate) use packs::changes::PackChange;
pub(crate) use packs::levels::LevelRef;
pub(crate) use players::identities::{IdentityOwner, UsedSignIn};
pub(crate) use players::search::PlayerSearch;
pub(crate) use ranks::opponents::AddressKey;
pub(crate) use ranks::ratings::RatingChange;
pub(crate) use ranks::removal::GameEntry;
pub(crate) use ranks::{List, PlacedBoard, RankRow, Standing};
pub(crate) use scripts::{Asset, AssetContent, Installed, MAX_ASSETS, NewVersion, ScriptChange};
pub(crate) use sqlite::{Backups, Restore};
pub(crate) use waiters::PlayerWatch;
pub(crate) use write::Write;

use crate::engine::{Entry, GameId, PlayerId, Timestamp, Version};
use crate::model::Player;
use connection::{Arg, Connection, FromRow};
use games::chunk;

pub(crate) const DEFAULT_CONNECTIONS: u32 = 12;
const FEWEST_CONNECTIONS: u32 = 4;
const ENTRIES_PER_PAGE: Version = 4096;

type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Creates and migrates the database, and writes to it.
    Serve,
    /// Only reads the database, and may do so beside a server.
    Inspect,
}

/// What a game has beyond the version that a server knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Newer {
    Nothing,
    Entries(Vec<Entry>),
    /// The game has reached this version, with too many new entries to send along.
    UpTo(Version),
    /// The game has moved to newer rules, and has to be loaded anew.
    Upgraded,
    /// The database does not even hold the version that the server knows, as after a restore.
    Lost,
    Deleted,
}

#[async_trait]
trait Backend: Send + Sync {
    /// Takes a connection for reading from the database.
    async fn connection(&self) -> Result<Connection>;
    /// The queue of the writer that takes this write.
    fn queue_for(&self, write: &Write) -> &queue::Queue;
    async fn player(&self, id: PlayerId) -> Result<Option<Arc<Player>>>;
    /// A game's newest history entries, which are on disk but not yet packed into its stored history.
    fn unfolded(&self, game: GameId) -> Option<games::chunk::Chunk>;
    async fn newer(&self, game: GameId, rules_and_version: (u32, Version)) -> Result<Newer>;
    async fn wait_for_newer(&self, game: GameId, version: Version);
    fn waiters(&self) -> &waiters::Waiters;
    async fn revision(&self) -> Result<u64>;
    fn queued_writes(&self) -> usize;
    /// Finishes the writes under way, and closes the database.
    async fn close(&self);
}

#[derive(Clone)]
pub(crate) struct Store {
    backend: Arc<dyn Backend>,
    /// The lock that is held for each step of [`Store::fill_in_skeletons`].
    filling: Arc<tokio::sync::Mutex<()>>,
    /// When the next [`Store::find_players`] may begin. Each holds the lock, since it may read every player.
    searching: Arc<tokio::sync::Mutex<Option<tokio::time::Instant>>>,
}

impl Store {
    pub(crate) async fn open(location: &Location, access: Access) -> Result<Self, OpenError> {
        Self::open_with(location, access, DEFAULT_CONNECTIONS).await
    }

    /// Opens a database, with at most this many connections if it is PostgreSQL.
    pub(crate) async fn open_with(location: &Location, access: Access, connections: u32) -> Result<Self, OpenError> {
        if connections < FEWEST_CONNECTIONS {
            return Err(OpenError(format!("--database-connections must be {FEWEST_CONNECTIONS} or more")));
        }
        let backend: Arc<dyn Backend> = match location {
            Location::Sqlite(path) => Arc::new(sqlite::Sqlite::open(path, access).await?),
            Location::Postgres(url) => Arc::new(postgres::Postgres::open(url, access, connections).await?),
        };
        let store = Self { backend, filling: Arc::default(), searching: Arc::default() };
        if access == Access::Serve
            && let Err(error) = store.fill_in_skeletons().await
        {
            tracing::warn!(%error, "the stored names are not all indexed; the next new name will try again");
        }
        Ok(store)
    }

    /// Makes the whole write durable, or none of it.
    pub(crate) async fn write(&self, write: impl Into<Write>) -> Result<()> {
        let write = write.into();
        if write.footprint().claims_a_name {
            self.fill_in_skeletons().await?;
        }
        self.backend.queue_for(&write).submit(write).await
    }

    /// Stores appends, each of which holds or fails by itself. They are queued at once, so that they share their
    /// commits.
    pub(crate) async fn write_all(&self, appends: Vec<Append>) -> Vec<Result<()>> {
        let queued: Vec<_> =
            appends.into_iter().map(Write::from).map(|write| self.backend.queue_for(&write).submit(write)).collect();
        let mut results = Vec::with_capacity(queued.len());
        for committed in queued {
            results.push(committed.await);
        }
        results
    }

    /// The random key that all servers share under this name. It is made when it is first needed.
    pub(crate) async fn secret(&self, name: &'static str) -> Result<Vec<u8>> {
        if let Some(secret) = self.server_value(name).await? {
            return Ok(secret);
        }
        self.write(Write::ServerValue(name, rand::random::<[u8; 32]>().into())).await?;
        self.server_value(name).await?.ok_or(StoreError::Missing)
    }

    /// Deletes what the daily cap has kept of finished games and of past days.
    pub(crate) async fn forget_opponents(&self, now: Timestamp) -> Result<()> {
        if self.has_opponents_to_forget(now).await? { self.write(Write::ForgetOpponents(now)).await } else { Ok(()) }
    }

    pub(crate) async fn player(&self, id: PlayerId) -> Result<Option<Arc<Player>>> {
        self.backend.player(id).await
    }

    /// A number that changes with every write, on any server, to packs and contests. What is read of them after
    /// this was called can be cached under it.
    pub(crate) async fn revision(&self) -> Result<u64> {
        self.backend.revision().await
    }

    /// Reads a game's record and its current version.
    pub(crate) async fn game(&self, id: GameId) -> Result<Option<(GameRecord, Version)>> {
        // Memory first: if a fold comes in between, the row is the newer of the two.
        let unfolded = self.backend.unfolded(id).map_or(0, |tail| tail.last_version());
        let found = games::read(&mut self.connection().await?, id).await?;
        Ok(found.map(|(record, folded)| (record, folded.max(unfolded))))
    }

    /// What other servers had added to a game after `version`, when this was called.
    pub(crate) async fn newer(&self, game: GameId, rules_and_version: (u32, Version)) -> Result<Newer> {
        self.backend.newer(game, rules_and_version).await
    }

    /// Waits until another server has taken a game past `version`. It may end for this server's writes too.
    pub(crate) async fn wait_for_newer(&self, game: GameId, version: Version) {
        self.backend.wait_for_newer(game, version).await;
    }

    /// Starts to watch for a player's turns and for changes to their sessions, on any server.
    pub(crate) fn watch_player(&self, player: PlayerId) -> PlayerWatch<'_> {
        self.backend.waiters().watch(player)
    }

    /// Reads a range of a game's history entries. A version that is missing counts as damage.
    pub(crate) async fn entries(&self, game: GameId, versions: RangeInclusive<Version>) -> Result<Vec<Entry>> {
        let (first, last) = (*versions.start(), *versions.end());
        // A tail that ends too early was read beside a server, which has folded it since.
        let tail = self.backend.unfolded(game).filter(|tail| tail.last_version() >= last);
        let last_folded = tail.as_ref().map_or(last, |tail| last.min(tail.first_version() - 1));
        let mut entries = Vec::new();
        if first <= last_folded {
            for sealed in games::read_chunks(&mut self.connection().await?, game, first..=last_folded).await? {
                chunk::read(&sealed, first..=last_folded, &mut entries)?;
            }
        }
        if let Some(tail) = tail {
            tail.read(versions.clone(), &mut entries)?;
        }
        match versions
            .zip(0..)
            .find(|&(version, index)| entries.get(index).is_none_or(|entry: &Entry| entry.version != version))
        {
            Some((version, _)) => Err(StoreError::Damaged(format!("version {version} is missing"))),
            None => Ok(entries),
        }
    }

    /// A game's entries up to `version`, in pages of bounded size.
    pub(crate) fn entry_pages(&self, game: GameId, version: Version) -> impl Stream<Item = Result<Vec<Entry>>> {
        stream::iter((1..=version).step_by(ENTRIES_PER_PAGE as usize))
            .then(move |first| self.entries(game, first..=version.min(first + ENTRIES_PER_PAGE - 1)))
    }

    /// Succeeds if the database answers.
    pub(crate) async fn ping(&self) -> Result<()> {
        self.connection().await?.run("SELECT 1 FROM players LIMIT 1", &[]).await.map(drop)
    }

    pub(crate) fn queued_writes(&self) -> usize {
        self.backend.queued_writes()
    }

    pub(crate) async fn close(&self) {
        self.backend.close().await;
    }

    async fn connection(&self) -> Result<Connection> {
        self.backend.connection().await
    }

    async fn all<T: FromRow>(&self, sql: &str, args: &[Arg<'_>]) -> Result<Vec<T>> {
        self.connection().await?.all(sql, args).await
    }

    async fn first<T: FromRow>(&self, sql: &str, args: &[Arg<'_>]) -> Result<Option<T>> {
        self.connection().await?.first(sql, args).await
    }

    async fn exists(&self, from: &str, args: &[Arg<'_>]) -> Result<bool> {
        self.connection().await?.exists(from, args).await
    }
}

/// Replaces a value that all servers share, whether or not a server has the database open.
pub(crate) async fn replace_server_value(location: &Location, name: &str, value: &[u8]) -> Result<(), OpenError> {
    let failure = |error: StoreError| OpenError(format!("cannot write to the database: {error}"));
    let mut connection = match location {
        Location::Sqlite(path) => sqlite::writer_beside_server(path).await?,
        Location::Postgres(_) => Store::open(location, Access::Inspect).await?.connection().await.map_err(failure)?,
    };
    server_values::replace(&mut connection, name, value).await.map_err(failure)
}
