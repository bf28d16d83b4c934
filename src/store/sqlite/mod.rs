//! SQLite: one server, one writer, and a journal that makes a move cost no page of its own.

mod backup;
mod file;
mod journal;
mod snapshot;
mod tails;
mod writer;

use std::fs::File;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use quick_cache::sync::Cache;
use sqlx::SqlitePool;
use sqlx::error::DatabaseError;
use uuid::Uuid;

pub(crate) use backup::back_up;
pub(super) use snapshot::Snapshot;

use super::chunk::Chunk;
use super::link::Link;
use super::queue::{self, Queue};
use super::{Access, Backend, Newer, OpenError, Player, Result, Write, players};
use crate::engine::Version;
use file::DatabaseFile;
use tails::Tails;
use writer::Writer;

const CACHED_PLAYERS: usize = 120_000;

/// What is kept in memory. It is never stale, since no other process writes.
struct Memory {
    tails: Mutex<Tails>,
    players: Cache<Uuid, Arc<Player>>,
}

pub(super) struct Sqlite {
    readers: SqlitePool,
    memory: Arc<Memory>,
    queue: Queue,
    /// Keeps a second server off the file.
    lock: Mutex<Option<File>>,
}

impl Sqlite {
    pub(super) async fn open(location: &str, access: Access) -> Result<Self, OpenError> {
        let file = DatabaseFile::at(location)?;
        // Locked first if it has been served, since the check would undo the locks of a server in this process.
        let lock = (access == Access::Serve && file.beside("-lock").exists()).then(|| file.lock()).transpose()?;
        file.check(access).await?;
        let (lock, writing) = match access {
            Access::Serve => (Some(lock.map_or_else(|| file.lock(), Ok)?), Some(file.prepare().await?)),
            Access::Inspect => (None, None),
        };
        let readers = file.readers();
        let tails = async { journal::read(&mut Link::Sqlite(readers.acquire().await?)).await };
        let tails = tails.await.map_err(|error| file.error(error))?;
        let memory = Arc::new(Memory { tails: Mutex::new(tails), players: Cache::new(CACHED_PLAYERS) });
        let (queue, groups) = queue::channel();
        if let Some(pool) = writing {
            let writer = Writer::recover(pool, memory.clone()).await.map_err(|error| file.error(error))?;
            tokio::spawn(writer.run(groups, readers.clone()));
        }
        Ok(Self { readers, memory, queue, lock: Mutex::new(lock) })
    }
}

#[async_trait]
impl Backend for Sqlite {
    async fn link(&self) -> Result<Link> {
        Ok(Link::Sqlite(self.readers.acquire().await?))
    }

    async fn write(&self, write: Write) -> Result<()> {
        self.queue.submit(write).await
    }

    async fn player(&self, id: Uuid) -> Result<Option<Arc<Player>>> {
        let vacancy = match self.memory.players.get_value_or_guard_async(&id).await {
            Ok(player) => return Ok(Some(player)),
            Err(vacancy) => vacancy,
        };
        let player = players::read(&mut self.link().await?, &[id]).await?.pop().map(Arc::new);
        if let Some(player) = &player {
            // Refused if the player was changed meanwhile, so an old row is never cached.
            let _ = vacancy.insert(player.clone());
        }
        Ok(player)
    }

    fn unfolded(&self, game: Uuid) -> Option<Chunk> {
        self.memory.tails.lock().get(game).cloned()
    }

    async fn newer(&self, _: Uuid, _: Version) -> Result<Newer> {
        Ok(Newer::Nothing)
    }

    async fn until_newer(&self, _: Uuid, _: Version) {
        std::future::pending().await
    }

    fn queued_writes(&self) -> usize {
        self.queue.len()
    }

    async fn close(&self) {
        self.queue.close().await;
        self.readers.close().await;
        self.lock.lock().take();
    }
}

/// Whether an error is of the machine rather than of the statement: a lock, no memory, no space.
pub(super) fn will_pass(error: &dyn DatabaseError) -> bool {
    use libsqlite3_sys::{
        SQLITE_BUSY, SQLITE_CANTOPEN, SQLITE_FULL, SQLITE_IOERR, SQLITE_LOCKED, SQLITE_NOMEM, SQLITE_PROTOCOL,
        SQLITE_READONLY,
    };
    let primary_code = error.code().and_then(|code| code.parse::<i32>().ok()).map(|code| code & 0xff);
    matches!(
        primary_code,
        Some(
            SQLITE_BUSY
                | SQLITE_LOCKED
                | SQLITE_NOMEM
                | SQLITE_READONLY
                | SQLITE_IOERR
                | SQLITE_FULL
                | SQLITE_CANTOPEN
                | SQLITE_PROTOCOL
        )
    )
}
