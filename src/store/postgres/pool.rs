//! The pool of connections, and those that a busy task keeps for itself.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use sqlx::postgres::PgPoolOptions;
use sqlx::{AssertSqlSafe, Executor, PgPool};
use tokio::runtime::Handle;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::database::{Database, configure};
use crate::store::connection::Connection;
use crate::store::connection::postgres::{PostgresConnection, time_limit};
use crate::store::{Access, Result, StoreError};

/// The smallest pool in which tasks hold connections, since the writers and the lookups take up to five.
const SMALLEST_POOL_TO_HOLD: u32 = 8;
/// How long a request waits for a database that is away.
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(2);
/// How long an offline command waits for a connection, since `verify` keeps them all busy by itself.
const COMMAND_WAIT_FOR_CONNECTION: Duration = Duration::from_secs(60);
/// How long a held connection may be idle before it is exchanged for one that the pool has tested.
const TRUSTED_FOR: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct Pool {
    pub(super) pool: PgPool,
    /// The runtime that opens connections. It also serves their sockets, so it must not be the one of low priority.
    runtime: Handle,
    max_wait: Duration,
    /// The count of lost connections. They are seldom lost alone, so each loss retires all that were in use at the
    /// time.
    losses: Arc<AtomicU64>,
}

impl Pool {
    pub(crate) fn new(database: &Database, max_wait: Duration, access: Access, connections: u32) -> Self {
        let target = database.target;
        let wait = if access == Access::Serve { WAIT_FOR_CONNECTION } else { COMMAND_WAIT_FOR_CONNECTION };
        let pool = PgPoolOptions::new()
            // The listener has one of its own.
            .max_connections(connections - 1)
            .acquire_timeout(wait)
            .after_connect(move |connection, _| {
                Box::pin(async move {
                    configure(connection, target).await?;
                    connection.execute(AssertSqlSafe(format!("SET {}", time_limit(max_wait)))).await.map(drop)
                })
            })
            // Also a test with a time limit. The pool's own has none, and a silent connection would never leave the pool.
            .after_release(|connection, _| {
                Box::pin(async {
                    let reset = timeout(WAIT_FOR_CONNECTION, connection.execute("RESET plan_cache_mode")).await;
                    reset.map_err(std::io::Error::from)?.map(|_| true)
                })
            });
        Self {
            pool: pool.connect_lazy_with(database.options.clone()),
            runtime: Handle::current(),
            max_wait,
            losses: Arc::default(),
        }
    }

    pub(super) async fn connection(&self) -> Result<Connection> {
        let acquired = AbortOnDropHandle::new(self.runtime.spawn(self.pool.acquire())).await;
        let connection = acquired.map_err(|_| StoreError::closed())?.map_err(|error| match error {
            sqlx::Error::PoolTimedOut => StoreError::Unavailable("the database is away, or too busy".into()),
            other => other.into(),
        })?;
        Ok(Connection::Postgres(Box::new(PostgresConnection::new(connection, self.max_wait, self.losses.clone()))))
    }

    pub(super) fn held_connection(&self, max_wait: Duration) -> HeldConnection {
        HeldConnection { connections: Self { max_wait, ..self.clone() }, held: None }
    }
}

/// A connection that one task keeps while it is busy, which spares two round trips for each use.
pub(super) struct HeldConnection {
    connections: Pool,
    held: Option<(Connection, Instant)>,
}

impl HeldConnection {
    /// Gives the held connection back after a use, if the pool is too small to spare it.
    pub(super) fn release_if_scarce(&mut self) {
        self.held.take_if(|_| self.connections.pool.options().get_max_connections() < SMALLEST_POOL_TO_HOLD);
    }

    pub(super) async fn connection(&mut self) -> Result<&mut Connection> {
        let is_good = |(connection, used): &(Connection, Instant)| {
            used.elapsed() < TRUSTED_FOR
                && matches!(connection, Connection::Postgres(postgres) if !postgres.is_retired())
        };
        let connection = match self.held.take().filter(is_good) {
            Some((connection, _)) => connection,
            None => {
                let mut connection = self.connections.connection().await?;
                // Statements with arrays would be planned anew each time, at a third of their cost.
                connection.run("SET plan_cache_mode = force_generic_plan", &[]).await?;
                connection
            }
        };
        Ok(&mut self.held.insert((connection, Instant::now())).0)
    }
}
