//! Serving reads from a disk that is too full even for the index that a writer needs.

use std::sync::Arc;
use std::time::Duration;

use sqlx::Sqlite;
use sqlx::pool::PoolConnection;

use super::file::DatabaseFile;
use super::readers::Readers;
use super::writer::Writer;
use super::{SqliteState, schema};
use crate::store::queue::Groups;
use crate::store::{Result, StoreError};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// Refuses writes until the disk has room, and then hands them to a [`Writer`].
pub(super) async fn run(file: DatabaseFile, shared: Arc<SqliteState>, mut groups: Groups) {
    while let Some(group) = groups.next_within(RETRY_INTERVAL).await {
        match connect(&file, &shared).await {
            Ok(connection) => {
                let mut writer = Writer::new(connection, shared);
                writer.write_group(group).await;
                return writer.run(groups).await;
            }
            Err(error) => group.into_iter().for_each(|job| job.complete(Err(error.clone()))),
        }
    }
}

async fn connect(file: &DatabaseFile, shared: &SqliteState) -> Result<PoolConnection<Sqlite>> {
    file.check_room().map_err(|error| StoreError::Unavailable(format!("the database cannot be written: {error}")))?;
    // All of a process's connections share one index, so those that cannot write it must go first.
    let mut readers = shared.readers.write().await;
    readers.close().await;
    let connection = schema::prepare(file).await;
    *readers = match connection {
        Ok(_) => Readers::plain(file),
        Err(_) => Readers::open(file).await.unwrap_or_else(|_| Readers::plain(file)),
    };
    Ok(connection?)
}
