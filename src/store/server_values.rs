//! Single values that all servers share.

use super::connection::{Connection, args};
use super::{Result, Store, StoreError};
use crate::engine::SiteKey;

impl Store {
    pub(crate) async fn server_value(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.first("SELECT value FROM server_values WHERE name = $1", &args![name]).await
    }

    /// The key that signs the site's results. Keep it for one request only, since a copy into this database replaces it.
    pub(crate) async fn site_key(&self) -> Result<SiteKey> {
        SiteKey::new(&self.secret("site_key").await?)
            .ok_or_else(|| StoreError::Failed("the site's key is damaged".into()))
    }
}

/// Stores a value that all servers share, unless one of that name exists. Says whether it did.
pub(super) async fn put(connection: &mut Connection, name: &str, value: &[u8]) -> Result<bool> {
    let sql = "INSERT INTO server_values (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    connection.run(sql, &args![name, value]).await
}

pub(super) async fn replace(connection: &mut Connection, name: &str, value: &[u8]) -> Result<()> {
    let sql = "INSERT INTO server_values (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
    connection.run(sql, &args![name, value]).await.map(drop)
}
