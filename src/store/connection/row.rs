//! Reads the rows of either database by the names of their columns.

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{ColumnIndex, Decode, Postgres, Row as _, Sqlite, Type};
use uuid::Uuid;

use crate::engine::ratings::Unrated;
use crate::engine::{
    ActId, GameId, NoticeId, PlayerId, RulesHash, Seed, SessionId, Status, Timestamp, Version, interned,
};
use crate::model::{Admission, ContestFormat, ContestStage, LevelPlace, Repeat};
use crate::store::{Result, StoreError};

/// One row of a statement's result.
pub(in crate::store) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    /// Reads the named column. A value that is no `T` counts as damage.
    pub(in crate::store) fn get<T: Column>(
        &self,
        column: impl ColumnIndex<SqliteRow> + ColumnIndex<PgRow> + Copy,
    ) -> Result<T> {
        let stored = match self {
            Self::Sqlite(row) => row.try_get(column),
            Self::Postgres(row) => row.try_get(column),
        };
        T::from_stored(stored.map_err(|error| StoreError::Damaged(error.to_string()))?)
            .ok_or_else(|| StoreError::Damaged(format!("the stored column {column:?} cannot be read")))
    }
}

/// A type that a whole row can be read into. A [`Column`] is read from a row that has only one.
pub(in crate::store) trait FromRow: Sized + Send + Unpin {
    fn from_row(row: Row) -> Result<Self>;
}

impl FromRow for Row {
    fn from_row(row: Row) -> Result<Self> {
        Ok(row)
    }
}

impl<T: Column> FromRow for T {
    fn from_row(row: Row) -> Result<Self> {
        row.get(0)
    }
}

impl FromRow for (GameId, Version) {
    fn from_row(row: Row) -> Result<Self> {
        Ok((row.get("id")?, row.get("version")?))
    }
}

/// Implements [`FromRow`] for a struct. Each field is read from the column of its name, unless `|row|` gives a value.
macro_rules! from_row {
    ($name:ident { $($field:ident),* } $(|$row:ident| { $($other:ident: $value:expr),* $(,)? })?) => {
        impl $crate::store::connection::FromRow for $name {
            fn from_row(row: $crate::store::connection::Row) -> $crate::store::Result<Self> {
                $(let $row = &row;)?
                Ok(Self { $($field: row.get(stringify!($field))?,)* $($($other: $value,)*)? })
            }
        }
    };
}
pub(in crate::store) use from_row;

/// A type that one column can be read into.
pub(in crate::store) trait Column: Sized + Send + Unpin {
    type Stored: for<'r> Decode<'r, Sqlite> + Type<Sqlite> + for<'r> Decode<'r, Postgres> + Type<Postgres>;

    fn from_stored(stored: Self::Stored) -> Option<Self>;
}

impl<T: Column> Column for Option<T> {
    type Stored = Option<T::Stored>;

    fn from_stored(stored: Self::Stored) -> Option<Self> {
        stored.map_or(Some(None), |stored| T::from_stored(stored).map(Some))
    }
}

macro_rules! columns {
    ($($stored:ty => $($target:ty),+: $convert:expr;)*) => {$($(
        impl Column for $target {
            type Stored = $stored;

            fn from_stored(stored: $stored) -> Option<Self> {
                let convert: fn($stored) -> Option<Self> = $convert;
                convert(stored)
            }
        }
    )+)*};
}

columns! {
    bool => bool: Some;
    f64 => f64: Some;
    i64 => i64: Some;
    i64 => u32, u64, usize: |number| number.try_into().ok();
    i64 => Timestamp: |millis| Some(Self(millis));
    String => String: Some;
    String => &'static str: |text| Some(interned::text(&text));
    String => Admission, ContestFormat, ContestStage, Repeat, Status, Unrated: |word| serde_json::from_value(word.into()).ok();
    String => LevelPlace: |json| serde_json::from_str(&json).ok();
    Vec<u8> => Vec<u8>: Some;
    Vec<u8> => [u8; 16], [u8; 32]: |bytes| bytes.try_into().ok();
    Vec<u8> => RulesHash, Seed: |bytes| bytes.try_into().ok().map(Self);
    Uuid => ActId, GameId, NoticeId, PlayerId, SessionId: |id| Some(Self(id));
}
