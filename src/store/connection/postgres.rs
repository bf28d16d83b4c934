//! A PostgreSQL connection whose every statement has a time limit, since it may be lost without a word.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Executor, Postgres};
use tokio::time::timeout;

use super::row::{FromRow, Row};
use crate::store::{Result, StoreError};

pub(in crate::store) struct PostgresConnection {
    connection: PoolConnection<Postgres>,
    max_wait: Duration,
    losses: Arc<AtomicU64>,
    losses_before: u64,
}

impl PostgresConnection {
    /// Wraps a connection from a pool. `losses` counts that pool's lost connections.
    pub(in crate::store) fn new(
        connection: PoolConnection<Postgres>,
        max_wait: Duration,
        losses: Arc<AtomicU64>,
    ) -> Self {
        Self { connection, max_wait, losses_before: losses.load(Relaxed), losses }
    }

    pub(in crate::store) async fn all<T: FromRow>(
        &mut self,
        query: Query<'_, Postgres, PgArguments>,
    ) -> Result<Vec<T>> {
        let rows = query.map(|row| T::from_row(Row::Postgres(row))).fetch_all(&mut *self.connection);
        let answer = timeout(self.max_wait, rows).await;
        self.note_losses(answer.ok())?.into_iter().collect()
    }

    /// Runs a statement, and gives the number of rows that it changed.
    pub(in crate::store) async fn run(&mut self, query: Query<'_, Postgres, PgArguments>) -> Result<u64> {
        let answer = timeout(self.max_wait, query.execute(&mut *self.connection)).await;
        Ok(self.note_losses(answer.ok())?.rows_affected())
    }

    /// Begins a transaction whose statements get this connection's time limit. `first` shares its round trip.
    pub(in crate::store) async fn begin(&mut self, first: &str) -> Result<()> {
        let sql = AssertSqlSafe(format!("BEGIN; SET LOCAL {}; {first}", time_limit(self.max_wait)));
        let answer = timeout(self.max_wait, self.connection.execute(sql)).await;
        self.note_losses(answer.ok()).map(drop)
    }

    /// Rolls the open transaction back if `outcome` is an error, and passes `outcome` on.
    pub(in crate::store) async fn roll_back_if_failed<T>(&mut self, outcome: Result<T>) -> Result<T> {
        // After any other error the connection is closed, which rolls back too.
        if outcome.as_ref().is_err_and(|error| !matches!(error, StoreError::Unavailable(_))) {
            self.run(sqlx::query("ROLLBACK")).await?;
        }
        outcome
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

    /// Whether any connection of the pool has been lost since this one was taken.
    pub(in crate::store) fn is_retired(&self) -> bool {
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

/// The setting that makes PostgreSQL give up on a statement before the server does. Otherwise the statement could
/// commit long after its request got a 503.
pub(in crate::store) fn time_limit(max_wait: Duration) -> String {
    format!("statement_timeout = {}", max_wait.as_millis() * 4 / 5)
}
