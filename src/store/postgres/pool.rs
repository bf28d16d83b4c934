//! Connections that may be lost at any time, and that must never be waited on for ever.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgArguments, PgDatabaseError, PgPoolOptions, PgRow};
use sqlx::query::{Query, QueryAs};
use sqlx::{AssertSqlSafe, Executor, FromRow, PgPool, Postgres};
use tokio::time::timeout;

use super::database::{Database, configure};
use crate::store::connection::Connection;
use crate::store::{Access, Result, StoreError};

/// The writers and the look-ups hold four of them. The listener has one more of its own.
const CONNECTIONS: u32 = 11;
/// How long a request waits for a database that is away.
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(2);
/// Nobody waits on `verify`, whose own queries keep every connection busy.
const COMMAND_WAIT_FOR_CONNECTION: Duration = Duration::from_secs(60);
/// A held connection that has been quiet for longer is exchanged for one that the pool has tested.
const TRUSTED_FOR: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct Pool {
    pub(super) pool: PgPool,
    max_wait: Duration,
    /// Connections are seldom lost alone, so each loss retires all that were in use at the time.
    losses: Arc<AtomicU64>,
}

impl Pool {
    pub(crate) fn new(database: &Database, max_wait: Duration, access: Access) -> Self {
        let target = database.target;
        let wait = if access == Access::Serve { WAIT_FOR_CONNECTION } else { COMMAND_WAIT_FOR_CONNECTION };
        let pool = PgPoolOptions::new()
            .max_connections(CONNECTIONS)
            .acquire_timeout(wait)
            .after_connect(move |connection, _| {
                Box::pin(async move {
                    configure(connection, target).await?;
                    connection.execute(AssertSqlSafe(format!("SET {}", time_limit(max_wait)))).await.map(drop)
                })
            })
            // Also a test with a time limit. The pool's own has none, and a silent connection would keep its place.
            .after_release(|connection, _| {
                Box::pin(async {
                    let reset = timeout(WAIT_FOR_CONNECTION, connection.execute("RESET plan_cache_mode")).await;
                    reset.map_err(std::io::Error::from)?.map(|_| true)
                })
            });
        Self { pool: pool.connect_lazy_with(database.options.clone()), max_wait, losses: Arc::default() }
    }

    pub(super) async fn connection(&self) -> Result<Connection> {
        let connection = self.pool.acquire().await.map_err(|error| match error {
            sqlx::Error::PoolTimedOut => StoreError::Unavailable("the database is away, or too busy".into()),
            other => other.into(),
        })?;
        let (max_wait, losses) = (self.max_wait, self.losses.clone());
        Ok(Connection::Postgres(Box::new(PostgresConnection {
            connection,
            max_wait,
            losses_before: losses.load(Relaxed),
            losses,
        })))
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
    pub(super) async fn connection(&mut self) -> Result<&mut Connection> {
        let is_good = |(connection, used): &(Connection, Instant)| {
            used.elapsed() < TRUSTED_FOR && matches!(connection, Connection::Postgres(session) if !session.is_retired())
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

pub(in crate::store) struct PostgresConnection {
    connection: PoolConnection<Postgres>,
    max_wait: Duration,
    losses: Arc<AtomicU64>,
    losses_before: u64,
}

impl PostgresConnection {
    pub(in crate::store) async fn all<T>(&mut self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let answer = timeout(self.max_wait, query.fetch_all(&mut *self.connection)).await;
        self.note_losses(answer.ok())
    }

    /// Gives the number of rows changed.
    pub(in crate::store) async fn run(&mut self, query: Query<'_, Postgres, PgArguments>) -> Result<u64> {
        let answer = timeout(self.max_wait, query.execute(&mut *self.connection)).await;
        Ok(self.note_losses(answer.ok())?.rows_affected())
    }

    /// Begins a transaction whose statements get this session's patience.
    pub(super) async fn begin(&mut self) -> Result<()> {
        let sql = AssertSqlSafe(format!("BEGIN; SET LOCAL {}", time_limit(self.max_wait)));
        let answer = timeout(self.max_wait, self.connection.execute(sql)).await;
        self.note_losses(answer.ok()).map(drop)
    }

    fn note_losses<T>(&self, answer: Option<sqlx::Result<T>>) -> Result<T> {
        let silence =
            || StoreError::Unavailable(format!("the database did not answer in {} s", self.max_wait.as_secs()));
        let result = answer.map_or_else(|| Err(silence()), |answer| Ok(answer?));
        if matches!(result, Err(StoreError::Unavailable(_))) && !self.is_retired() {
            self.losses.fetch_add(1, Relaxed);
        }
        result
    }

    fn is_retired(&self) -> bool {
        self.losses.load(Relaxed) != self.losses_before
    }
}

impl Drop for PostgresConnection {
    fn drop(&mut self) {
        // It may be in the middle of a transaction.
        if self.is_retired() {
            self.connection.close_on_drop();
        }
    }
}

/// The database gives up first. A statement that only this end had given up on would keep its
/// connection there, and could commit long after its 503.
fn time_limit(max_wait: Duration) -> String {
    format!("statement_timeout = {}", max_wait.as_millis() * 4 / 5)
}

/// Whether an error is of the machine rather than of the statement. Only the classes listed here
/// prove that nothing was committed, so only they let a write be tried again.
pub(in crate::store) fn is_transient(error: &PgDatabaseError) -> bool {
    const OF_THE_STATEMENT: [&str; 8] = ["0A", "21", "22", "23", "40", "42", "54", "P0"];
    !OF_THE_STATEMENT.iter().any(|class| error.code().starts_with(class))
}
