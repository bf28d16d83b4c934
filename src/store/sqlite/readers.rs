//! Connections that change nothing, to a database in any state that a crash or a full disk can leave.
//!
//! Even to read, SQLite writes an index of the log to the `-shm` file, and undoes what a `-journal` file holds.

use std::fmt::Display;
use std::time::SystemTime;
use std::{fs, io};

use sqlx::SqlitePool;
use sqlx::sqlite::SqliteConnectOptions;

use super::file::{DatabaseFile, pool_options, schema_version};
use super::schema;
use super::temporary::TemporaryFile;
use crate::store::connection::Connection;
use crate::store::sqlite_codes::{self, DAMAGED, NO_ROOM, UNWRITABLE, cause_of};
use crate::store::{OpenError, Result, StoreError};

/// The page cache of each reading connection, 512 KiB. Every commit empties it, and the system caches the same pages.
const READER_CACHE: &str = "-512";

pub(super) struct Readers {
    file: DatabaseFile,
    pool: SqlitePool,
    /// When the database file was last changed, if it is read without SQLite's locks.
    modified: Option<SystemTime>,
    /// The temporary copy that is read in place of the database file, if one is needed.
    _copy: Option<TemporaryFile>,
}

impl Readers {
    /// Opens ordinary readers, for a database whose `-shm` file can be written.
    pub(super) fn plain(file: &DatabaseFile) -> Self {
        Self::with(file, file.options())
    }

    /// Finds a way to read a database file, whatever its schema and even if its folder cannot be written.
    pub(super) async fn open(file: &DatabaseFile) -> Result<Self, OpenError> {
        for options in [Some(file.options()), file.options_with_private_index()].into_iter().flatten() {
            match schema_version(&options).await {
                Ok(_) => return Ok(Self::with(file, options)),
                Err(error) if sqlite_codes::is(&error, UNWRITABLE) => {}
                Err(error) => return Err(file.unreadable(&error)),
            }
        }
        if file.is_self_contained() { Ok(Self::without_locks(file)) } else { Self::of_copied_files(file).await }
    }

    /// Opens readers that put no files beside the database, which must [be
    /// self-contained](DatabaseFile::is_self_contained).
    pub(super) fn without_locks(file: &DatabaseFile) -> Self {
        Self { modified: file.modified(), ..Self::with(file, file.options().immutable(true)) }
    }

    /// Opens readers of a temporary copy of the database's files, where SQLite may write to recover it.
    async fn of_copied_files(file: &DatabaseFile) -> Result<Self, OpenError> {
        let failure = |cause: &dyn Display| copy_failed(file, "its folder cannot be written to", cause);
        let original = Self::without_locks(file);
        let temporary = TemporaryFile::new_in(&std::env::temp_dir()).map_err(|error| failure(&error))?;
        let copy = DatabaseFile::temporary(&temporary);
        for suffix in ["", "-wal", "-journal"] {
            match fs::File::open(file.beside(suffix)) {
                Ok(mut part) => {
                    let copied = copy.create(suffix).and_then(|mut target| io::copy(&mut part, &mut target));
                    copied.map_err(|error| failure(&error))?;
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(file.error(format!("cannot read its {suffix} file: {error}"))),
            }
        }
        original.check_unchanged().map_err(|error| file.error(error))?;
        copy.roll_back().await;
        Ok(Self { _copy: Some(temporary), ..Self::with(file, copy.options()) })
    }

    fn with(file: &DatabaseFile, options: SqliteConnectOptions) -> Self {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        let pool =
            pool_options(cores.clamp(4, 16) as u32).connect_lazy_with(options.pragma("cache_size", READER_CACHE));
        Self { file: file.clone(), pool, modified: None, _copy: None }
    }

    /// Whether migrations are pending. Refuses a schema that is too new.
    pub(super) async fn is_outdated(&self) -> Result<bool, OpenError> {
        let stored =
            schema_version(&self.pool.connect_options()).await.map_err(|error| self.file.unreadable(&error))?;
        schema::is_outdated(stored).map_err(|cause| self.file.error(cause))
    }

    /// Has SQLite read every page of the database, and compare each index with its table.
    pub(super) async fn check_integrity(&self) -> Result<(), OpenError> {
        match sqlx::query_scalar::<_, String>("PRAGMA integrity_check(1)").fetch_one(&self.pool).await {
            Ok(verdict) if verdict == "ok" => Ok(()),
            Ok(fault) => Err(self.file.error(format!("it is damaged ({})", fault.replace('\n', " ")))),
            Err(error) => Err(self.file.unreadable(&error)),
        }
    }

    /// Gives readers of the current schema: these, or those of a migrated temporary copy.
    pub(super) async fn migrated(self) -> Result<Self, OpenError> {
        if !self.is_outdated().await? {
            return Ok(self);
        }
        let failure = |cause: &dyn Display| copy_failed(&self.file, "it has an older schema", cause);
        let temporary = TemporaryFile::new_in(&std::env::temp_dir()).map_err(|error| failure(&error))?;
        self.write_copy(&temporary, failure).await?;
        let copy = DatabaseFile::temporary(&temporary);
        let migrated = async { schema::prepare(&copy).await?.close().await };
        migrated.await.map_err(|error| failure(&cause_of(&error)))?;
        Ok(Self { _copy: Some(temporary), ..Self::with(&self.file, copy.options()) })
    }

    /// Copies the database as of one moment, and closes these readers. `unwritable` makes the error for a fault of the
    /// target.
    pub(super) async fn write_copy(
        &self,
        target: &TemporaryFile,
        unwritable: impl Fn(&dyn Display) -> OpenError,
    ) -> Result<(), OpenError> {
        let copied = sqlx::query("VACUUM INTO $1").bind(target.path().to_string_lossy()).execute(&self.pool).await;
        self.close().await;
        self.check_unchanged().map_err(|error| self.file.error(error))?;
        match copied {
            Ok(_) => Ok(()),
            Err(error) if sqlite_codes::is(&error, DAMAGED) => Err(self.file.unreadable(&error)),
            Err(error) if sqlite_codes::is(&error, NO_ROOM) => {
                Err(unwritable(&format!("the disk is full or failing ({})", cause_of(&error))))
            }
            Err(error) => Err(unwritable(&cause_of(&error))),
        }
    }

    pub(super) async fn connection(&self) -> Result<Connection> {
        self.check_unchanged()?;
        Ok(Connection::Sqlite(self.pool.acquire().await?))
    }

    fn check_unchanged(&self) -> Result<()> {
        if self.modified.is_some() && self.modified != self.file.modified() {
            return Err(StoreError::Unavailable("a server began to write to the database while it was read".into()));
        }
        Ok(())
    }

    pub(super) async fn close(&self) {
        self.pool.close().await;
    }
}

fn copy_failed(file: &DatabaseFile, reason: &str, cause: &dyn Display) -> OpenError {
    file.error(format!(
        "{reason}, so it is read from a copy, which cannot be made in {}: {cause}; set TMPDIR to a folder with room for it",
        std::env::temp_dir().display()
    ))
}
