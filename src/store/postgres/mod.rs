//! The PostgreSQL backend, for any number of servers. Each checks its caches against the database.

mod database;
mod folding;
mod locks;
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

pub(super) use database::Database;

use super::connection::Connection;
use super::queue::{self, Queue};
use super::{Access, Append, Backend, Newer, OpenError, Result, Write};
use crate::engine::{GameId, PlayerId, Version};
use crate::model::Player;
use lookups::{EntriesAfter, LookupQueue, PlayerById};
use notifications::Notifications;
use pool::Pool;

/// How long a statement may take before its connection counts as lost.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a statement in a transaction may take, since it may wait behind those of every other server.
const TRANSACTION_TIMEOUT: Duration = Duration::from_secs(60);
const OFFLINE_TIMEOUT: Duration = Duration::from_hours(6);

pub(super) struct Postgres {
    connections: Pool,
    /// The queue of writes that are one chunk. They have a writer of their own, so that they wait for no lock.
    moves: Queue,
    other_writes: Queue,
    players: LookupQueue<PlayerById>,
    entries: LookupQueue<EntriesAfter>,
    revision: LookupQueue<lookups::Revision>,
    notifications: Arc<Notifications>,
    tasks: Mutex<JoinSet<()>>,
}

impl Postgres {
    pub(super) async fn open(url: &str, access: Access, connections: u32) -> Result<Self, OpenError> {
        let mut database = Database::at(url)?;
        let _ = sqlx::Connection::close(database.prepare(access).await?).await;
        let max_wait = if access == Access::Serve { STATEMENT_TIMEOUT } else { OFFLINE_TIMEOUT };
        let connections = Pool::new(&database, max_wait, access, connections);
        let (notifications, mut tasks) = (Arc::<Notifications>::default(), JoinSet::new());
        let ((moves, move_groups), (other_writes, other_groups)) = (queue::channel(), queue::channel());
        if access == Access::Serve {
            for (groups, max_wait) in [(move_groups, STATEMENT_TIMEOUT), (other_groups, TRANSACTION_TIMEOUT)] {
                tasks.spawn(writer::run(groups, connections.held_connection(max_wait), notifications.clone()));
            }
            tasks.spawn(folding::run(connections.clone()));
            tasks.spawn(notifications.clone().run(connections.clone()));
        }
        let players = LookupQueue::start(connections.held_connection(max_wait), &mut tasks);
        let entries = LookupQueue::start(connections.held_connection(max_wait), &mut tasks);
        let revision = LookupQueue::start(connections.held_connection(max_wait), &mut tasks);
        Ok(Self { connections, moves, other_writes, players, entries, revision, notifications, tasks: tasks.into() })
    }
}

#[async_trait]
impl Backend for Postgres {
    async fn connection(&self) -> Result<Connection> {
        self.connections.connection().await
    }

    fn queue_for(&self, write: &Write) -> &Queue {
        if one_chunk(write).is_some() { &self.moves } else { &self.other_writes }
    }

    async fn player(&self, id: PlayerId) -> Result<Option<Arc<Player>>> {
        self.players.submit(PlayerById(id)).await
    }

    fn unfolded(&self, _: GameId) -> Option<super::games::chunk::Chunk> {
        None
    }

    async fn newer(&self, game: GameId, (rules, version): (u32, Version)) -> Result<Newer> {
        self.entries.submit(EntriesAfter(game, version, rules)).await
    }

    async fn wait_for_newer(&self, game: GameId, version: Version) {
        self.notifications.wait_for_newer(game, version).await;
    }

    fn waiters(&self) -> &super::waiters::Waiters {
        &self.notifications.waiters
    }

    async fn revision(&self) -> Result<u64> {
        self.revision.submit(lookups::Revision).await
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
    let Write::Append(append) = write else { return None };
    append.is_one_chunk().then_some(append)
}
