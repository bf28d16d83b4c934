//! A whole database as of one moment, read as if its journal were folded. Nothing in it is changed.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::path::Path;

use sqlx::SqliteConnection;

use super::file::DatabaseFile;
use super::journal;
use super::readers::Readers;
use crate::store::connection::{Connection, args};
use crate::store::{OpenError, Result};

pub(in crate::store) struct Snapshot {
    file: DatabaseFile,
    connection: Connection,
    /// The snapshot's readers, which keep a migrated copy of the database alive if it reads one.
    _readers: Readers,
    /// The database's lock file, or `None` if no server has left one.
    lock: Option<File>,
}

impl Snapshot {
    /// Takes a snapshot of an SQLite file. Refuses one that is being served, whose later moves the snapshot would miss.
    pub(in crate::store) async fn of(path: &Path) -> Result<Self, OpenError> {
        let file = DatabaseFile::at(path)?;
        let lock = File::open(file.beside("-lock")).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return Err(
                file.error("a server is using this file, and its next moves would be left behind; stop it first")
            );
        }
        file.check_ours()?;
        let readers =
            if file.is_self_contained() { Readers::without_locks(&file) } else { Readers::open(&file).await? };
        let readers = readers.migrated().await?;
        let connection = begin(&readers).await.map_err(|error| file.error(error))?;
        Ok(Self { file, connection, _readers: readers, lock })
    }

    pub(in crate::store) fn may_have_been_served(&self) -> bool {
        self.lock.is_none() && self.file.beside("-lock").exists()
    }

    pub(in crate::store) fn error(&self, cause: impl Display) -> OpenError {
        self.file.error(cause)
    }

    pub(in crate::store) fn connection(&mut self) -> &mut SqliteConnection {
        match &mut self.connection {
            Connection::Sqlite(connection) => connection,
            Connection::Postgres(_) => unreachable!("a snapshot is of an SQLite file"),
        }
    }

    /// The query for all rows of a table, as they would be if the journal were folded.
    pub(in crate::store) fn select(table: &str, columns: &[&str]) -> String {
        let column = |&name| match (table, name) {
            ("games", "version") => "coalesce((SELECT last_version FROM tails WHERE game = id), version)",
            _ => name,
        };
        let select = format!("SELECT {}", columns.iter().map(column).collect::<Vec<_>>().join(", "));
        match table {
            "chunks" => {
                format!("{select} FROM chunks UNION ALL {select} FROM tails WHERE last_version >= first_version")
            }
            _ => format!("{select} FROM {table}"),
        }
    }
}

async fn begin(readers: &Readers) -> Result<Connection> {
    let mut connection = readers.connection().await?;
    connection.run("PRAGMA temp_store = memory", &[]).await?;
    connection.run("BEGIN", &[]).await?;
    connection.run("CREATE TEMP TABLE tails (game PRIMARY KEY, first_version, last_version, entries)", &[]).await?;
    let tails = journal::read_rows(&mut connection).await?;
    for (game, tail) in tails.games().into_iter().filter_map(|game| Some((game, tails.get(game)?))) {
        let sql = "INSERT INTO tails VALUES ($1, $2, $3, $4)";
        connection.run(sql, &args![game, tail.first_version(), tail.last_version(), &tail.seal()]).await?;
    }
    Ok(connection)
}
