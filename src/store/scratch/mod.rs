//! Databases for tests.

mod postgres;

use tempfile::TempDir;

use super::{Access, Location, Store};
use postgres::{ScratchPostgres, test_server};

/// An empty database for a test, which is removed when this value is dropped.
pub(crate) enum Scratch {
    Sqlite(TempDir),
    Postgres(ScratchPostgres),
}

impl Scratch {
    pub(crate) fn new() -> Self {
        if test_server().is_some() { Self::postgres() } else { Self::sqlite() }
    }

    pub(crate) fn sqlite() -> Self {
        Self::Sqlite(TempDir::new().unwrap())
    }

    pub(crate) fn postgres() -> Self {
        Self::Postgres(ScratchPostgres::new())
    }

    pub(crate) async fn open(&self, access: Access) -> Store {
        let location = match self {
            Self::Sqlite(folder) => Location::Sqlite(folder.path().join("games.db")),
            Self::Postgres(database) => Location::Postgres(database.url.clone()),
        };
        Store::open(&location, access).await.unwrap()
    }
}
