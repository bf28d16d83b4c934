//! A connection that runs the shared statements, whose parameters are written `$1`, `$2` and so on.

mod arg;
mod batches;
pub(super) mod postgres;

use std::fmt::Write;

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, Sqlite};
use uuid::Uuid;

use super::Result;
pub(super) use arg::Arg;
pub(super) use batches::Inserts;
use postgres::PostgresConnection;

/// An array of [`Arg`]s.
macro_rules! args {
    ($($value:expr),* $(,)?) => { [$($crate::store::connection::Arg::from($value)),*] };
}
pub(super) use args;

/// Declares a struct whose fields are a row's columns, in their order.
macro_rules! row {
    ($(#[$note:meta])* struct $name:ident { $($field:ident: $type:ty,)* }) => {
        $(#[$note])*
        struct $name { $($field: $type,)* }
        row!($name from sqlx::sqlite::SqliteRow: $($field)*);
        row!($name from sqlx::postgres::PgRow: $($field)*);
    };
    ($name:ident from $row:ty: $($field:ident)*) => {
        impl sqlx::FromRow<'_, $row> for $name {
            fn from_row(row: &$row) -> sqlx::Result<Self> {
                let mut columns = 0..;
                Ok(Self { $($field: sqlx::Row::try_get(row, columns.next().unwrap_or(0_usize))?,)* })
            }
        }
    };
}
pub(super) use row;

/// What a row can be read into.
pub(super) trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

pub(super) enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(Box<PostgresConnection>),
}

/// Binds [`Arg`]s to a query of either database.
macro_rules! bound {
    ($query:expr, $args:expr) => {
        $args.iter().fold($query, |query, arg| match *arg {
            Arg::Flag(value) => query.bind(value),
            Arg::Number(value) => query.bind(value),
            Arg::Real(value) => query.bind(value),
            Arg::Text(value) => query.bind(value),
            Arg::Bytes(value) => query.bind(value),
            Arg::Id(value) => query.bind(value),
        })
    };
}

// `sql` is put together from this module's own text alone; what users send is always a parameter.
impl Connection {
    pub(super) async fn all<T: Row>(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Vec<T>> {
        let sql = AssertSqlSafe(sql);
        match self {
            Self::Sqlite(connection) => Ok(bound!(sqlx::query_as(sql), args).fetch_all(&mut **connection).await?),
            Self::Postgres(postgres) => postgres.all(bound!(sqlx::query_as(sql), args)).await,
        }
    }

    pub(super) async fn first<T: Row>(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Option<T>> {
        Ok(self.all(sql, args).await?.into_iter().next())
    }

    /// The values of a query with one column.
    pub(super) async fn column<T>(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Vec<T>>
    where
        (T,): Row,
    {
        Ok(self.all(sql, args).await?.into_iter().map(|(value,)| value).collect())
    }

    /// The rows of `select` whose `id` is one of `ids`.
    pub(super) async fn all_by_id<T: Row>(&mut self, select: &str, ids: &[impl Into<Uuid> + Copy]) -> Result<Vec<T>> {
        let ids: Vec<Uuid> = ids.iter().map(|&id| id.into()).collect();
        if let Self::Postgres(postgres) = self {
            return postgres
                .all(sqlx::query_as(AssertSqlSafe(format!("{select} WHERE id = ANY ($1)"))).bind(ids))
                .await;
        }
        let (list, padded) = id_list(&ids);
        self.all(&format!("{select} WHERE id IN {list}"), &padded).await
    }

    /// Runs a statement in which `{ids}` stands for a list of these ids.
    pub(super) async fn run_for_ids(&mut self, sql: &str, ids: &[impl Into<Uuid> + Copy]) -> Result<()> {
        let (list, padded) = id_list(&ids.iter().map(|&id| id.into()).collect::<Vec<_>>());
        self.run(&sql.replace("{ids}", &list), &padded).await.map(drop)
    }

    /// Whether a query gives any row. It starts at `FROM`.
    pub(super) async fn exists(&mut self, from: &str, args: &[Arg<'_>]) -> Result<bool> {
        Ok(self.column(&format!("SELECT EXISTS (SELECT 1 {from})"), args).await?.pop().unwrap_or(false))
    }

    /// Runs a statement, and says whether it changed any row.
    pub(super) async fn run(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<bool> {
        let sql = AssertSqlSafe(sql);
        let changed = match self {
            Self::Sqlite(connection) => {
                bound!(sqlx::query(sql), args).execute(&mut **connection).await?.rows_affected()
            }
            Self::Postgres(postgres) => postgres.run(bound!(sqlx::query(sql), args)).await?,
        };
        Ok(changed > 0)
    }

    /// For the PostgreSQL backend's own statements, which take arrays.
    pub(super) fn postgres(&mut self) -> &mut PostgresConnection {
        match self {
            Self::Postgres(postgres) => postgres,
            Self::Sqlite(_) => unreachable!("a backend gets only connections to its own database"),
        }
    }
}

/// `$first,$first+1,…`
fn placeholders(first: usize, count: usize) -> String {
    (first..first + count).fold(String::new(), |mut text, number| {
        let _ = write!(text, "{}${number}", if number == first { "" } else { "," });
        text
    })
}

/// Padded, so that a few prepared statements serve every count.
fn id_list(ids: &[Uuid]) -> (String, Vec<Arg<'static>>) {
    let padded: Vec<_> = (0..ids.len().next_power_of_two()).map(|index| Arg::Id(ids.get(index).copied())).collect();
    (format!("({})", placeholders(1, padded.len())), padded)
}

/// The least text that is greater than all that start with `prefix`, near enough.
pub(super) fn past_prefix(prefix: &str) -> String {
    format!("{prefix}{}", char::MAX)
}
