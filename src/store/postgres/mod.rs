//! PostgreSQL: any number of servers, none of which trusts its memory without asking.

mod database;
mod lookups;
mod notifications;
mod parameters;
mod pool;
mod tls;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::task::JoinSet;
use uuid::Uuid;

pub(super) use database::{Database, is_url};
pub(super) use pool::{Session, will_pass};

use super::connection::Link;
use super::queue::{self, Queue};
use super::{Access, Append, Backend, Newer, OpenError, Player, Result, Write};
use crate::engine::Version;
use lookups::{EntriesAfter, Lookups, PlayerById};
use notifications::News;
use pool::Connections;

/// How long a statement may take before its connection counts as lost.
const PATIENCE: Duration = Duration::from_secs(10);
/// A transaction may wait behind those of every other server.
const PATIENCE_IN_TRANSACTIONS: Duration = Duration::from_secs(60);
const PATIENCE_WHEN_NOT_SERVING: Duration = Duration::from_hours(6);

pub(super) struct Postgres {
    connections: Connections,
    /// Writes that are one chunk. They have a writer of their own, so that they wait for no lock.
    moves: Queue,
    other_writes: Queue,
    players: Lookups<PlayerById>,
    entries: Lookups<EntriesAfter>,
    news: Arc<News>,
    tasks: Mutex<JoinSet<()>>,
}

impl Postgres {
    pub(super) async fn open(url: &str, access: Access) -> Result<Self, OpenError> {
        let mut database = Database::at(url)?;
        let _ = sqlx::Connection::close(database.prepare(access).await?).await;
        let patience = if access == Access::Serve { PATIENCE } else { PATIENCE_WHEN_NOT_SERVING };
        let (connections, news, mut tasks) =
            (Connections::new(&database, patience, access), Arc::<News>::default(), JoinSet::new());
        let ((moves, move_groups), (other_writes, other_groups)) = (queue::channel(), queue::channel());
        if access == Access::Serve {
            tasks.spawn(writer::run(move_groups, connections.line(PATIENCE), news.clone()));
            tasks.spawn(writer::run(other_groups, connections.line(PATIENCE_IN_TRANSACTIONS), news.clone()));
            tasks.spawn(news.clone().run(connections.clone()));
        }
        let players = Lookups::start(connections.line(patience), &mut tasks);
        let entries = Lookups::start(connections.line(patience), &mut tasks);
        Ok(Self { connections, moves, other_writes, players, entries, news, tasks: Mutex::new(tasks) })
    }
}

#[async_trait]
impl Backend for Postgres {
    async fn link(&self) -> Result<Link> {
        self.connections.link().await
    }

    async fn write(&self, write: Write) -> Result<()> {
        let queue = if one_chunk(&write).is_some() { &self.moves } else { &self.other_writes };
        queue.submit(write).await
    }

    async fn player(&self, id: Uuid) -> Result<Option<Arc<Player>>> {
        self.players.ask(PlayerById(id)).await
    }

    fn unfolded(&self, _: Uuid) -> Option<super::games::chunk::Chunk> {
        None
    }

    async fn newer(&self, game: Uuid, version: Version) -> Result<Newer> {
        self.entries.ask(EntriesAfter(game, version)).await
    }

    async fn until_newer(&self, game: Uuid, version: Version) {
        self.news.until_past(game, version).await;
    }

    fn queued_writes(&self) -> usize {
        self.moves.len() + self.other_writes.len()
    }

    async fn close(&self) {
        tokio::join!(self.moves.close(), self.other_writes.close());
        let mut tasks = std::mem::take(&mut *self.tasks.lock());
        tasks.shutdown().await;
        self.connections.pool.close().await;
    }
}

fn one_chunk(write: &Write) -> Option<&Append> {
    write.addition().filter(|append| append.is_one_chunk())
}
