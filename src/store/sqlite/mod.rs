//! The SQLite backend: one server, one writer, and a journal in which many moves share a page.

mod backup;
mod file;
mod journal;
mod readers;
mod restore;
mod schema;
mod snapshot;
mod standby;
mod tails;
mod temporary;
mod writer;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use async_trait::async_trait;
use parking_lot::Mutex;
use quick_cache::sync::Cache;
use tokio::sync::RwLock;

pub(crate) use backup::Backups;
pub(crate) use restore::Restore;
pub(super) use snapshot::Snapshot;

use super::connection::Connection;
use super::games::chunk::Chunk;
use super::queue::{self, Groups, Queue};
use super::sqlite_codes::{self, DAMAGED, NO_ROOM, cause_of};
use super::waiters::Waiters;
use super::{Access, Backend, Newer, OpenError, Result, StoreError, Write, players};
use crate::engine::{GameId, PlayerId, Version};
use crate::model::Player;
use file::{DatabaseFile, is_full, pool_options};
use readers::Readers;
use tails::Tails;
use writer::Writer;

const CACHED_PLAYERS: usize = 120_000;

/// The state that SQLite's writer shares with its readers.
struct SqliteState {
    /// The connections for reading, which are replaced only when a [`standby`] ends.
    readers: RwLock<Readers>,
    /// Each game's entries that are only in the journal. Beside a running server, they are those of this process's
    /// start.
    tails: Mutex<Tails>,
    players: Cache<PlayerId, Arc<Player>>,
    revision: AtomicU64,
    waiters: Waiters,
}

impl SqliteState {
    async fn load(file: &DatabaseFile, readers: Readers) -> Result<Arc<Self>, OpenError> {
        let tails = async { journal::read(&mut readers.connection().await?).await };
        let tails = tails.await.map_err(|error| match error {
            StoreError::Failed(_) => file.error(format!("{error}; restore a backup")),
            _ => file.error(error),
        })?;
        Ok(Arc::new(Self {
            readers: readers.into(),
            tails: tails.into(),
            players: Cache::new(CACHED_PLAYERS),
            revision: AtomicU64::new(0),
            waiters: Waiters::default(),
        }))
    }
}

pub(super) struct Sqlite {
    shared: Arc<SqliteState>,
    queue: Queue,
    file: DatabaseFile,
    /// The lock file that keeps a second server off the database.
    lock: Mutex<Option<File>>,
}

impl Sqlite {
    pub(super) async fn open(path: &Path, access: Access) -> Result<Self, OpenError> {
        let file = DatabaseFile::at(path)?;
        let (queue, groups) = queue::channel();
        let (lock, shared) = match access {
            Access::Serve => (Some(file.claim()?), start_writing(file.clone(), groups).await?),
            Access::Inspect => {
                file.check_ours()?;
                (None, SqliteState::load(&file, Readers::open(&file).await?.migrated().await?).await?)
            }
        };
        Ok(Self { shared, queue, file, lock: Mutex::new(lock) })
    }
}

/// Opens a connection that can write beside a running server. It suits only rows that no server keeps in memory.
pub(super) async fn writer_beside_server(path: &Path) -> Result<Connection, OpenError> {
    let file = DatabaseFile::at(path)?;
    file.check_ours()?;
    if Readers::open(&file).await?.is_outdated().await? {
        return Err(file.error("it has an older schema; run `turnkeep serve` on it once to migrate it"));
    }
    let connection = pool_options(1).connect_lazy_with(file.options().read_only(false)).acquire().await;
    connection.map(Connection::Sqlite).map_err(|error| file.unreadable(&error))
}

/// Sets the database up, and starts the task that takes its writes.
async fn start_writing(file: DatabaseFile, groups: Groups) -> Result<Arc<SqliteState>, OpenError> {
    file.roll_back().await;
    // Refuses a file that is too new or damaged, before anything writes to it.
    let is_new = file.is_blank();
    if !is_new && Readers::open(&file).await?.is_outdated().await? {
        super::migrations::announce();
    }
    match schema::prepare(&file).await {
        Ok(connection) => {
            if is_new {
                let path = file.beside("");
                tracing::info!(
                    ?path,
                    "made a new, empty database; if you expected one, stop and run `turnkeep restore`"
                );
            }
            let shared = SqliteState::load(&file, Readers::plain(&file)).await?;
            let mut writer = Writer::new(connection, shared.clone());
            writer.empty_journal().await.map_err(|error| file.error(error))?;
            tokio::spawn(writer.run(groups));
            Ok(shared)
        }
        Err(error) if sqlite_codes::is(&error, DAMAGED) => Err(file.unreadable(&error)),
        Err(error) if sqlite_codes::is(&error, NO_ROOM) || file.check_room().is_err_and(|error| is_full(&error)) => {
            start_without_room(file, groups, &cause_of(&error)).await
        }
        Err(error) => Err(file.error(format!("cannot set it up ({}); check that it is writable", cause_of(&error)))),
    }
}

async fn start_without_room(file: DatabaseFile, groups: Groups, cause: &str) -> Result<Arc<SqliteState>, OpenError> {
    let cannot = |verb| {
        file.error(format!(
            "cannot {verb} it, since its disk is full or failing ({cause}); nothing is lost, so make room and start again"
        ))
    };
    if file.is_blank() {
        return Err(cannot("create"));
    }
    let readers = Readers::open(&file).await?;
    if readers.is_outdated().await? {
        return Err(cannot("migrate"));
    }
    tracing::warn!(cause, "the database cannot be written; serving reads until its disk has room");
    let shared = SqliteState::load(&file, readers).await?;
    tokio::spawn(standby::run(file, shared.clone(), groups));
    Ok(shared)
}

#[async_trait]
impl Backend for Sqlite {
    async fn connection(&self) -> Result<Connection> {
        self.shared.readers.read().await.connection().await
    }

    fn queue_for(&self, _: &Write) -> &Queue {
        &self.queue
    }

    async fn player(&self, id: PlayerId) -> Result<Option<Arc<Player>>> {
        let vacancy = match self.shared.players.get_value_or_guard_async(&id).await {
            Ok(player) => return Ok(Some(player)),
            Err(vacancy) => vacancy,
        };
        let player = players::read(&mut self.connection().await?, &[id]).await?.pop().map(Arc::new);
        if let Some(player) = &player {
            // Refused if the player was changed meanwhile, so an old row is never cached.
            let _ = vacancy.insert(player.clone());
        }
        Ok(player)
    }

    fn unfolded(&self, game: GameId) -> Option<Chunk> {
        self.shared.tails.lock().get(game).cloned()
    }

    async fn newer(&self, _: GameId, _: (u32, Version)) -> Result<Newer> {
        Ok(Newer::Nothing)
    }

    async fn wait_for_newer(&self, _: GameId, _: Version) {
        std::future::pending().await
    }

    fn waiters(&self) -> &Waiters {
        &self.shared.waiters
    }

    async fn revision(&self) -> Result<u64> {
        Ok(self.shared.revision.load(SeqCst))
    }

    fn queued_writes(&self) -> usize {
        self.queue.len()
    }

    async fn close(&self) {
        self.queue.close().await;
        self.shared.readers.read().await.close().await;
        let lock = self.lock.lock().take();
        if lock.is_some() {
            // If it fails, the files are as a crash would leave them.
            let _ = self.file.end_log().await;
        }
    }
}
