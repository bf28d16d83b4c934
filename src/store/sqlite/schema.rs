//! Creating and migrating the database.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use libsqlite3_sys::SQLITE_BUSY;
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::pool::PoolConnection;
use sqlx::{AssertSqlSafe, Executor, Sqlite, SqliteConnection};

use super::file::{APPLICATION_ID, DatabaseFile, pool_options};
use crate::store::{migrations, sqlite_codes};

/// How long a start waits for another process's reader, which keeps SQLite from turning its log on.
const LONGEST_WAIT_FOR_READER: Duration = Duration::from_mins(10);

static MIGRATIONS: LazyLock<Migrator> = LazyLock::new(|| migrations::of("sqlite"));

/// The settings of SQLite's writing connection. Without `fullfsync`, macOS leaves a commit in the drive's cache.
/// `journal_size_limit` is the 16 MiB to which the log shrinks again after a long reader has let it grow. Checkpoints
/// wait until it is nearly that long, so that each copies a busy page only once. `secure_delete` overwrites what is
/// deleted wherever that costs no further write.
const WRITER_SETTINGS: &str = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 16777216;
    PRAGMA wal_autocheckpoint = 3500; PRAGMA cache_size = -8000;
    PRAGMA secure_delete = FAST";

pub(super) fn is_outdated(stored: i64) -> Result<bool, String> {
    migrations::is_outdated(stored, &MIGRATIONS)
}

/// Creates or migrates the database, and gives the one connection that writes.
pub(super) async fn prepare(file: &DatabaseFile) -> sqlx::Result<PoolConnection<Sqlite>> {
    if !file.beside("").exists() {
        file.create("")?;
    }
    let options = file.options().read_only(false).statement_cache_capacity(300);
    let mut connection = pool_options(1).connect_lazy_with(options).acquire().await?;
    if let Err(error) = set_up(&mut connection).await {
        // Closed before any other opens, which would share its way of reading the log's index.
        connection.close().await?;
        return Err(error);
    }
    // Only a throwaway database has such a name, as that of the Python library's private server does.
    if file.beside("").extension().is_some_and(|extension| extension == "unsynced") {
        connection.execute("PRAGMA synchronous = OFF").await?;
    }
    Ok(connection)
}

async fn set_up(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    connection.execute(WRITER_SETTINGS).await?;
    // The mark goes in before the log is turned on, so that it is in the main file.
    if sqlx::query_scalar::<_, i32>("PRAGMA application_id").fetch_one(&mut *connection).await? != APPLICATION_ID {
        connection.execute(AssertSqlSafe(format!("PRAGMA application_id = {APPLICATION_ID}"))).await?;
    }
    let deadline = Instant::now() + LONGEST_WAIT_FOR_READER;
    while let Err(error) = connection.execute("PRAGMA journal_mode = WAL").await {
        if !sqlite_codes::is(&error, &[SQLITE_BUSY]) || Instant::now() > deadline {
            return Err(error);
        }
        tracing::warn!("waiting for another process, such as a backup, to finish reading the database");
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    MIGRATIONS.run_direct(None, connection, false).await.map_err(|error| match error {
        MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error,
        other => other.into(),
    })?;
    // Only now, since a migration's temporary data grows with the database.
    connection.execute("PRAGMA temp_store = memory").await?;
    // Fails if the file is read-only, and needs no room.
    connection.execute("DELETE FROM journal WHERE FALSE").await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_a_database_that_is_named_for_it_is_not_synced() {
        let folder = tempfile::tempdir().unwrap();
        for (name, level) in [("games.db", 2), ("unsynced", 2), ("games.unsynced.db", 2), ("games.unsynced", 0)] {
            let mut writer = prepare(&DatabaseFile::at(&folder.path().join(name)).unwrap()).await.unwrap();
            let set: i32 = sqlx::query_scalar("PRAGMA synchronous").fetch_one(&mut *writer).await.unwrap();
            assert_eq!(set, level, "{name}");
        }
    }
}
