//! A connection that runs the shared statements, whose parameters are written `$1`, `$2` and so on.
//! A statement may also hold `$ids`, the `$rows` of [`batches`], and [`hints`].

mod arg;
pub(super) mod batches;
mod hints;
pub(super) mod postgres;
mod row;

use sqlx::Sqlite;
use sqlx::pool::PoolConnection;
use uuid::Uuid;

use super::{Result, StoreError};
pub(super) use arg::Arg;
pub(super) use batches::Inserts;
use postgres::PostgresConnection;
pub(super) use row::{FromRow, Row, from_row};

/// Converts values to an array of a statement's parameters.
macro_rules! args {
    ($($value:expr),* $(,)?) => { [$($crate::store::connection::Arg::from($value)),*] };
}
pub(super) use args;

pub(super) enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(Box<PostgresConnection>),
}

/// Binds [`Arg`]s to a query of either database.
macro_rules! bound {
    ($query:expr, $args:expr) => {
        $args.iter().fold($query, |query, arg| match arg {
            Arg::Flag(value) => query.bind(value),
            Arg::Number(value) => query.bind(value),
            Arg::Real(value) => query.bind(value),
            Arg::Text(value) => query.bind(value.as_deref()),
            Arg::Bytes(value) => query.bind(value.as_deref()),
            Arg::Id(value) => query.bind(value),
        })
    };
}

impl Connection {
    pub(super) async fn all<T: FromRow>(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Vec<T>> {
        let sql = hints::expand(sql);
        match self {
            Self::Sqlite(connection) => {
                let query = bound!(sqlx::query(sql), args).map(|row| T::from_row(Row::Sqlite(row)));
                query.fetch_all(&mut **connection).await?.into_iter().collect()
            }
            Self::Postgres(postgres) => postgres.all(bound!(sqlx::query(sql), args)).await,
        }
    }

    pub(super) async fn first<T: FromRow>(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Option<T>> {
        Ok(self.all(sql, args).await?.into_iter().next())
    }

    /// Runs a statement in which `$ids` stands for a list of these ids, and gives its rows.
    pub(super) async fn for_ids<T: FromRow>(&mut self, sql: &str, ids: &[impl Into<Uuid> + Copy]) -> Result<Vec<T>> {
        let ids: Vec<Uuid> = ids.iter().map(|&id| id.into()).collect();
        if let Self::Postgres(postgres) = self {
            return postgres.all(sqlx::query(hints::expand(sql.replace("IN $ids", "= ANY ($1)"))).bind(ids)).await;
        }
        // Padded, so that a few prepared statements serve every count.
        let padded: Vec<_> = (0..ids.len().next_power_of_two()).map(|index| Arg::Id(ids.get(index).copied())).collect();
        self.all(&sql.replace("$ids", &format!("({})", numbered("$", 1, padded.len()))), &padded).await
    }

    /// Whether a query gives any row. `from` is the query without its `SELECT` clause.
    pub(super) async fn exists(&mut self, from: &str, args: &[Arg<'_>]) -> Result<bool> {
        Ok(self.first(&format!("SELECT EXISTS (SELECT 1 {from})"), args).await? == Some(true))
    }

    /// Runs a statement, and says whether it changed any row.
    pub(super) async fn run(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<bool> {
        let sql = hints::expand(sql);
        let changed = match self {
            Self::Sqlite(connection) => {
                bound!(sqlx::query(sql), args).execute(&mut **connection).await?.rows_affected()
            }
            Self::Postgres(postgres) => postgres.run(bound!(sqlx::query(sql), args)).await?,
        };
        Ok(changed > 0)
    }

    /// Runs a statement, and fails with `refusal` if it changes no row.
    pub(super) async fn run_or(&mut self, sql: &str, args: &[Arg<'_>], refusal: StoreError) -> Result<()> {
        if self.run(sql, args).await? { Ok(()) } else { Err(refusal) }
    }

    /// The PostgreSQL connection inside this one, for statements that only that database runs.
    pub(super) fn postgres(&mut self) -> &mut PostgresConnection {
        match self {
            Self::Postgres(postgres) => postgres,
            Self::Sqlite(_) => unreachable!("a backend gets only connections to its own database"),
        }
    }
}

/// Lists `count` numbered names, such as `$3,$4,$5`.
fn numbered(prefix: &str, first: usize, count: usize) -> String {
    Vec::from_iter((first..first + count).map(|number| format!("{prefix}{number}"))).join(",")
}

/// An upper bound for the texts that start with `prefix`, for use in a range search.
pub(super) fn past_prefix(prefix: &str) -> String {
    format!("{prefix}{}", char::MAX)
}
