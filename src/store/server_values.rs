//! Values that are written once, and that all servers share.

use super::connection::{Connection, args};
use super::{Result, Store, StoreError, Write};

impl Store {
    /// The random key with this name, which is made when it is first needed.
    pub(crate) async fn secret(&self, name: &'static str) -> Result<Vec<u8>> {
        if let Some(secret) = self.server_value(name).await? {
            return Ok(secret);
        }
        self.write(Write::ServerValue(name, rand::random::<[u8; 32]>().into())).await?;
        self.server_value(name).await?.ok_or(StoreError::Missing)
    }

    pub(super) async fn server_value(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self
            .connection()
            .await?
            .column("SELECT value FROM server_values WHERE name = $1", &args![name])
            .await?
            .pop())
    }
}

/// Says whether it was the first value with that name.
pub(super) async fn put(connection: &mut Connection, name: &str, value: &[u8]) -> Result<bool> {
    connection
        .run("INSERT INTO server_values (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING", &args![name, value])
        .await
}
