//! Single values that all servers share.

use super::connection::{Connection, args};
use super::{Access, OpenError, Result, Store, StoreError, Write, is_postgres_url, sqlite};

impl Store {
    /// The random key with this name, which is made when it is first needed.
    pub(crate) async fn secret(&self, name: &'static str) -> Result<Vec<u8>> {
        if let Some(secret) = self.server_value(name).await? {
            return Ok(secret);
        }
        self.write(Write::ServerValue(name, rand::random::<[u8; 32]>().into())).await?;
        self.server_value(name).await?.ok_or(StoreError::Missing)
    }

    pub(crate) async fn server_value(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.first("SELECT value FROM server_values WHERE name = $1", &args![name]).await
    }
}

/// Says whether it was the first value with that name.
pub(super) async fn put(connection: &mut Connection, name: &str, value: &[u8]) -> Result<bool> {
    connection
        .run("INSERT INTO server_values (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING", &args![name, value])
        .await
}

/// Writes a value by a connection of its own, whether or not a server has the database.
pub(crate) async fn replace_server_value(location: &str, name: &str, value: &[u8]) -> Result<(), OpenError> {
    let failure = |error: StoreError| OpenError(format!("cannot write to the database: {error}"));
    let mut connection = if is_postgres_url(location) {
        Store::open(location, Access::Inspect).await?.connection().await.map_err(failure)?
    } else {
        sqlite::writer_beside_server(location).await?
    };
    let sql = "INSERT INTO server_values (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
    connection.run(sql, &args![name, value]).await.map(drop).map_err(failure)
}
