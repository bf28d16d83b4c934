//! Databases for tests.

use tempfile::TempDir;

use super::{Access, Store};

/// An empty database that is removed with this value.
pub(crate) struct Scratch {
    location: String,
    _folder: TempDir,
}

impl Scratch {
    pub(crate) async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { location: folder.path().join("games.db").to_str().unwrap().into(), _folder: folder }
    }

    pub(crate) async fn open(&self, access: Access) -> Store {
        Store::open(&self.location, access).await.unwrap()
    }
}
