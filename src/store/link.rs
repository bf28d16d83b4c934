//! A connection that runs the shared statements, whose parameters are written `$1`, `$2` and so on.

use std::fmt::Write;

use sqlx::pool::PoolConnection;
use sqlx::sqlite::SqliteRow;
use sqlx::{Arguments, AssertSqlSafe, FromRow, Sqlite};
use uuid::Uuid;

use super::Result;
use crate::engine::Timestamp;

/// Enough to spread the cost of a statement, and few enough that its variants stay prepared.
const ROWS_PER_STATEMENT: usize = 32;

/// A statement's parameter. Even a null has its type.
#[derive(Clone, Copy, Debug)]
pub(super) enum Arg<'a> {
    Flag(Option<bool>),
    Number(Option<i64>),
    Text(Option<&'a str>),
    Bytes(Option<&'a [u8]>),
    Id(Option<Uuid>),
}

macro_rules! arg_from {
    ($($source:ty => $variant:ident $convert:expr;)*) => {$(
        impl<'a> From<$source> for Arg<'a> {
            fn from(value: $source) -> Self {
                Some(value).into()
            }
        }

        impl<'a> From<Option<$source>> for Arg<'a> {
            fn from(value: Option<$source>) -> Self {
                Self::$variant(value.map($convert))
            }
        }
    )*};
}

arg_from! {
    bool => Flag bool::from;
    i64 => Number i64::from;
    u32 => Number i64::from;
    usize => Number |count| count as i64;
    Timestamp => Number |time| time.0;
    &'a str => Text |text| text;
    &'a String => Text String::as_str;
    &'a [u8] => Bytes |bytes| bytes;
    &'a Vec<u8> => Bytes Vec::as_slice;
    &'a [u8; 32] => Bytes |bytes| &bytes[..];
    Uuid => Id Uuid::from;
}

/// An array of [`Arg`]s.
macro_rules! args {
    ($($value:expr),* $(,)?) => { [$($crate::store::link::Arg::from($value)),*] };
}
pub(super) use args;

/// What a row can be read into.
pub(super) trait Row: for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

pub(super) enum Link {
    Sqlite(PoolConnection<Sqlite>),
}

/// Evaluates `$body` with the connection and bound parameters of whichever database this is.
macro_rules! with_driver {
    ($link:expr, $args:expr, |$connection:ident, $bound:ident| $body:expr) => {
        match $link {
            Link::Sqlite($connection) => {
                let $bound = with_driver!(@bind sqlx::sqlite::SqliteArguments, $args);
                $body
            }
        }
    };
    (@bind $arguments:ty, $args:expr) => {{
        let mut bound = <$arguments>::default();
        for arg in $args {
            match *arg {
                Arg::Flag(value) => bound.add(value),
                Arg::Number(value) => bound.add(value),
                Arg::Text(value) => bound.add(value),
                Arg::Bytes(value) => bound.add(value),
                Arg::Id(value) => bound.add(value),
            }
            .map_err(sqlx::Error::Encode)?;
        }
        bound
    }};
}

// `sql` is put together from this module's own text alone; what users send is always a parameter.
impl Link {
    pub(super) async fn all<T: Row>(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Vec<T>> {
        Ok(with_driver!(self, args, |connection, bound| {
            sqlx::query_as_with(AssertSqlSafe(sql), bound).fetch_all(&mut **connection).await?
        }))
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
    pub(super) async fn all_by_id<T: Row>(&mut self, select: &str, ids: &[Uuid]) -> Result<Vec<T>> {
        // Padded, so that a few prepared statements serve every count.
        let padded: Vec<_> = (0..ids.len().next_power_of_two()).map(|index| Arg::Id(ids.get(index).copied())).collect();
        self.all(&format!("{select} WHERE id IN ({})", placeholders(1, padded.len())), &padded).await
    }

    /// Runs a statement, and says whether it changed any row.
    pub(super) async fn run(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<bool> {
        Ok(with_driver!(self, args, |connection, bound| {
            sqlx::query_with(AssertSqlSafe(sql), bound).execute(&mut **connection).await?.rows_affected() > 0
        }))
    }

    /// Runs a statement for many rows at once; they take the place of `{rows}` in it.
    pub(super) async fn run_rows<const N: usize>(&mut self, sql: &str, rows: &[[Arg<'_>; N]]) -> Result<()> {
        for rows in rows.chunks(ROWS_PER_STATEMENT) {
            let tuples: Vec<_> = (0..rows.len()).map(|row| format!("({})", placeholders(row * N + 1, N))).collect();
            self.run(&sql.replace("{rows}", &tuples.join(",")), rows.as_flattened()).await?;
        }
        Ok(())
    }
}

/// `$first,$first+1,…`
pub(super) fn placeholders(first: usize, count: usize) -> String {
    (first..first + count).fold(String::new(), |mut text, number| {
        let _ = write!(text, "{}${number}", if number == first { "" } else { "," });
        text
    })
}
