//! The store's errors, and which of a database's are transient.

use crate::engine::Damaged;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum StoreError {
    /// The game is not at the version that the write builds on, or the room has a game already.
    #[error("another write came first")]
    Conflict,
    #[error("the two entrants cannot meet now")]
    Unpaired,
    #[error("the name is taken")]
    NameTaken,
    #[error("the uploader's packs would be over their quota")]
    OverQuota,
    #[error("there is nothing to change")]
    Missing,
    #[error("this player is banned, or has been erased")]
    PlayerGone,
    /// The database cannot be used for now, as when its disk is full or it is locked.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Damaged(String),
    #[error("the database refused a statement: {0}")]
    Failed(String),
}

impl StoreError {
    pub(super) fn closed() -> Self {
        Self::Unavailable("the database is closed".into())
    }

    /// Whether the write was turned down cleanly, so that the rest of its group can go on.
    pub(super) fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::Conflict | Self::Unpaired | Self::NameTaken | Self::OverQuota | Self::Missing | Self::PlayerGone
        )
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{ColumnDecode, Database, Decode};
        match &error {
            Database(refusal) if !is_transient(&**refusal) => Self::Failed(refusal.message().to_owned()),
            Database(refusal) => Self::Unavailable(refusal.message().to_owned()),
            ColumnDecode { .. } | Decode(_) => Self::Damaged(error.to_string()),
            _ => Self::Unavailable(format!("the database does not answer: {error}")),
        }
    }
}

fn is_transient(error: &dyn sqlx::error::DatabaseError) -> bool {
    error.try_downcast_ref().map_or_else(|| super::sqlite_codes::is_transient(error), is_transient_in_postgres)
}

/// Whether an error is caused by the machine rather than by the statement. Only the classes listed here
/// prove that nothing was committed, so only they let a write be tried again.
fn is_transient_in_postgres(error: &sqlx::postgres::PgDatabaseError) -> bool {
    const OF_THE_STATEMENT: [&str; 8] = ["0A", "21", "22", "23", "40", "42", "54", "P0"];
    !OF_THE_STATEMENT.iter().any(|class| error.code().starts_with(class))
}

impl From<Damaged> for StoreError {
    fn from(Damaged(cause): Damaged) -> Self {
        Self::Damaged(cause)
    }
}

/// Why a database cannot be used, in one line that names it and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct OpenError(pub(super) String);
