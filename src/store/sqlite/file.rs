//! Finding, checking, locking and migrating the database file.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqlitePool};

use crate::store::{Access, OpenError, check_schema};

static MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");

/// Marks the file as ours: "tkep".
const APPLICATION_ID: i32 = 0x746b_6570;
/// Where SQLite's header has it.
const APPLICATION_ID_AT: Range<usize> = 68..72;
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// The size to which the write-ahead log shrinks again after a long reader has let it grow.
const WAL_BYTES_KEPT: u32 = 16 << 20;

pub(super) struct DatabaseFile {
    path: PathBuf,
    /// Promises SQLite that nothing writes to it, so that reading it leaves no files beside it.
    pub(super) is_immutable: bool,
}

impl DatabaseFile {
    pub(super) fn at(location: &str) -> Result<Self, OpenError> {
        let path = match location.split_once(':') {
            Some(("sqlite", _)) if !location.contains(":memory:") && !location.contains("mode=memory") => {
                let options: SqliteConnectOptions =
                    location.parse().map_err(|error| OpenError(format!("{location} is no SQLite URL: {error}")))?;
                options.get_filename().to_owned()
            }
            Some(("sqlite", _) | ("", "memory:")) => {
                return Err(OpenError("a database in memory would lose its games; give --database a path".into()));
            }

            // Never repeated in an error, since a mistyped URL may hold a password.
            _ if is_for_a_server(location) => {
                return Err(OpenError(
                    "a database is named by a path, a sqlite: URL or a postgres:// URL, and by no other".into(),
                ));
            }
            _ => location.into(),
        };
        // Resolved, so that a link to the file leads to the same lock.
        let path = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path));
        let path = path.map_err(|error| OpenError(format!("{location:?} is no path for a database: {error}")))?;
        Ok(Self { path, is_immutable: false })
    }

    pub(super) fn error(&self, cause: impl Display) -> OpenError {
        OpenError(format!("{}: {cause}", self.path.display()))
    }

    /// Refuses a file that is missing or not ours, without changing it.
    ///
    /// Call it before this process connects to the file: closing any handle drops all of SQLite's locks.
    pub(super) fn check_ours(&self) -> Result<(), OpenError> {
        if self.path.is_dir() {
            return Err(self.error("this is a folder; name a file in it"));
        }
        if self.is_blank() {
            return Err(self.error("there is no database here"));
        }
        // Not through SQLite, which would put files of its own beside somebody else's. Told to leave
        // the log alone, it takes a file in the middle of a checkpoint for a damaged one.
        let header = first_bytes(&self.path, APPLICATION_ID_AT.end)
            .map_err(|error| self.error(format!("cannot read it: {error}")))?;
        let why = if !header.starts_with(b"SQLite format 3\0") {
            "it is no SQLite file"
        } else if header.get(APPLICATION_ID_AT) != Some(&APPLICATION_ID.to_be_bytes()) {
            "it belongs to another program"
        } else {
            return Ok(());
        };
        Err(self.error(format!("this is not a turnkeep database ({why}); give --database another path")))
    }

    fn is_blank(&self) -> bool {
        !fs::metadata(&self.path).is_ok_and(|found| found.is_dir() || found.len() > 0)
    }

    /// Also refuses a file that is too new. A server may start from none at all.
    pub(super) async fn check(&self, access: Access) -> Result<(), OpenError> {
        if access == Access::Serve && self.is_blank() {
            return Ok(());
        }
        self.check_ours()?;
        let has_migrations = "SELECT count(*) FROM sqlite_schema WHERE name = '_sqlx_migrations'";
        let stored = match self.number(has_migrations).await.map_err(|error| self.error(error))? {
            0 => Ok(0),
            _ => self.number("SELECT coalesce(max(version), 0) FROM _sqlx_migrations").await,
        };
        check_schema(stored.map_err(|error| self.error(error))?, &MIGRATIONS, access).map_err(|cause| self.error(cause))
    }

    /// One of the files beside the database.
    pub(super) fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    pub(super) fn lock(&self) -> Result<File, OpenError> {
        let unwritable = |error| {
            self.error(format!("cannot write to its folder ({error}); create the folder, or give --database a path in one that is writable"))
        };
        let lock =
            File::options().create(true).write(true).truncate(false).open(self.beside("-lock")).map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => Ok(lock),
            Err(TryLockError::WouldBlock) => {
                Err(self.error("another turnkeep is serving this file; stop it, or give --database another path"))
            }
            Err(TryLockError::Error(error)) => Err(self.error(format!("cannot lock it: {error}"))),
        }
    }

    /// Creates or migrates the database, and gives a pool of the one connection that writes.
    pub(super) async fn prepare(&self) -> Result<SqlitePool, OpenError> {
        // It will hold secret seeds, so a new file is its owner's alone; SQLite's other files follow it.
        #[cfg(unix)]
        let _ = std::os::unix::fs::OpenOptionsExt::mode(File::options().write(true).create_new(true), 0o600)
            .open(&self.path);
        let options = self.options().read_only(false).create_if_missing(true).synchronous(SqliteSynchronous::Full);
        let options = options
            .pragma("journal_size_limit", WAL_BYTES_KEPT.to_string())
            .pragma("cache_size", "-8000")
            .pragma("temp_store", "memory");
        let pool = pool_options(1).connect_lazy_with(options.statement_cache_capacity(300));
        let prepared = async {
            // The mark goes in before the log is turned on, so that it is in the main file.
            let (mark,): (i32,) = sqlx::query_as("PRAGMA application_id").fetch_one(&pool).await?;
            if mark != APPLICATION_ID {
                sqlx::query(AssertSqlSafe(format!("PRAGMA application_id = {APPLICATION_ID}"))).execute(&pool).await?;
            }
            sqlx::query("PRAGMA journal_mode = WAL").execute(&pool).await?;
            MIGRATIONS.run(&pool).await.map_err(sqlx::Error::from)
        };
        prepared.await.map_err(|error| {
            self.error(format!("cannot set it up ({error}); check that it is writable and that the disk has room"))
        })?;
        Ok(pool)
    }

    pub(super) fn readers(&self) -> SqlitePool {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        pool_options(cores.clamp(4, 16) as u32).connect_lazy_with(self.options())
    }

    pub(super) fn options(&self) -> SqliteConnectOptions {
        SqliteConnectOptions::new()
            .filename(&self.path)
            .read_only(true)
            .immutable(self.is_immutable)
            .busy_timeout(BUSY_TIMEOUT)
            .disable_statement_logging()
    }

    async fn number(&self, sql: &'static str) -> sqlx::Result<i64> {
        let mut connection = self.options().connect().await?;
        let number = sqlx::query_scalar(sql).fetch_one(&mut connection).await;
        connection.close().await?;
        number
    }
}

fn first_bytes(path: &Path, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_for_a_server(location: &str) -> bool {
    // One letter before the colon is a drive.
    let has_credentials = location.split_once(':').is_some_and(|(user, rest)| user.len() > 1 && rest.contains('@'));
    has_credentials || ["://", "password=", "dbname="].iter().any(|sign| location.contains(sign))
}

fn pool_options(connections: u32) -> SqlitePoolOptions {
    let options = SqlitePoolOptions::new().max_connections(connections).test_before_acquire(false);
    options.idle_timeout(None).max_lifetime(None).acquire_timeout(BUSY_TIMEOUT * 2)
}
