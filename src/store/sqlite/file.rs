//! Finding, checking and locking the database file.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};

use super::temporary::TemporaryFile;
use crate::store::OpenError;
use crate::store::sqlite_codes::{self, DAMAGED, cause_of};

/// The application id that marks an SQLite file as turnkeep's: "tkep".
pub(super) const APPLICATION_ID: i32 = 0x746b_6570;
/// Where SQLite's file header has the application id.
const APPLICATION_ID_AT: Range<usize> = 68..72;
const JOURNAL_MODE_AT: usize = 18;
const WAL_MODE: u8 = 2;
const JOURNAL_MAGIC: &[u8] = b"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
/// Where a rollback journal has the number of pages that the file had before.
const JOURNAL_PAGES_AT: Range<usize> = 16..20;
const WAL_HEADER_BYTES: u64 = 32;
/// The free bytes that are enough for the index of SQLite's log and a first commit.
const ROOM_TO_WRITE: usize = 128 << 10;
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(super) struct DatabaseFile {
    path: PathBuf,
}

impl DatabaseFile {
    pub(super) fn at(path: &Path) -> Result<Self, OpenError> {
        // Resolved, so that a link to the file leads to the same lock.
        let resolved = fs::canonicalize(path).or_else(|_| std::path::absolute(path));
        Ok(Self { path: resolved.map_err(|error| OpenError(format!("{path:?} is no path for a database: {error}")))? })
    }

    pub(super) fn temporary(file: &TemporaryFile) -> Self {
        Self { path: file.path().into() }
    }

    pub(super) fn error(&self, cause: impl Display) -> OpenError {
        OpenError(format!("{}: {cause}", self.path.display()))
    }

    pub(super) fn unreadable(&self, error: &sqlx::Error) -> OpenError {
        let cause = cause_of(error);
        self.error(if sqlite_codes::is(error, DAMAGED) {
            format!("it is damaged ({cause}); if its -wal file was moved away, put that back, or else restore a backup")
        } else {
            format!("cannot read it: {cause}")
        })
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
            return self.check_owns_log(header.get(JOURNAL_MODE_AT) == Some(&WAL_MODE));
        };
        Err(self.error(format!("this is not a turnkeep database ({why}); give --database another path")))
    }

    /// Refuses a `-wal` file beside a database that is marked as having none, as a backup is. SQLite would replay it.
    fn check_owns_log(&self, has_log: bool) -> Result<(), OpenError> {
        if has_log || self.size_of("-wal") <= WAL_HEADER_BYTES {
            return Ok(());
        }
        Err(self.error(
            "the -wal file beside it belongs to another database; put that database back, \
             or move the -wal file away, as `turnkeep restore` does",
        ))
    }

    /// Marks the database as having no log, unless another process is reading it.
    pub(super) async fn end_log(&self) -> sqlx::Result<()> {
        let mut connection = self.options().read_only(false).busy_timeout(Duration::ZERO).connect().await?;
        let ended = sqlx::query("PRAGMA journal_mode = DELETE").execute(&mut connection).await;
        sqlx::Connection::close(connection).await.and(ended.map(drop))
    }

    /// Whether nothing was ever committed to the file: it is missing or empty, or its first write was cut off.
    pub(super) fn is_blank(&self) -> bool {
        let journal = first_bytes(&self.beside("-journal"), JOURNAL_PAGES_AT.end).unwrap_or_default();
        !fs::metadata(&self.path).is_ok_and(|found| found.is_dir() || found.len() > 0)
            || journal.starts_with(JOURNAL_MAGIC) && journal.get(JOURNAL_PAGES_AT) == Some(&[0; 4])
    }

    /// Whether the whole database is in the main file, and none of it in a `-wal` or `-journal` file.
    pub(super) fn is_self_contained(&self) -> bool {
        self.size_of("-wal") <= WAL_HEADER_BYTES && self.size_of("-journal") == 0
    }

    fn size_of(&self, suffix: &str) -> u64 {
        fs::metadata(self.beside(suffix)).map_or(0, |found| found.len())
    }

    pub(super) fn modified(&self) -> Option<SystemTime> {
        fs::metadata(&self.path).and_then(|found| found.modified()).ok()
    }

    /// The path of the database with `suffix` added, such as `-wal`.
    pub(super) fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    /// Opens the database or a file beside it for writing. It will hold secret seeds, so a new one is
    /// its owner's alone; the files that SQLite adds follow it.
    pub(crate) fn create(&self, suffix: &str) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).write(true).truncate(false).open(self.beside(suffix))
    }

    /// Checks and locks the database file for a server. The file need not exist yet.
    pub(super) fn claim(&self) -> Result<File, OpenError> {
        // The check would drop the locks of a server in this process, so the lock comes first, unless
        // that would put a lock file beside somebody else's database.
        let lock = self.beside("-lock").exists().then(|| self.lock()).transpose()?;
        if self.is_blank() { self.check_owns_log(false) } else { self.check_ours() }?;
        lock.map_or_else(|| self.lock(), Ok)
    }

    pub(super) fn lock(&self) -> Result<File, OpenError> {
        let unwritable = |error| {
            let cure = if is_full(&error) {
                "make room on its disk"
            } else {
                "create the folder, or give --database a path in one that is writable"
            };
            self.error(format!("cannot write to its folder ({error}); {cure}"))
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

    /// Has SQLite undo a write that was cut off before the log was turned on, which a reader may not.
    pub(super) async fn roll_back(&self) {
        if self.beside("-journal").exists() {
            // If this fails, so does the next connection, which says why.
            let _ = schema_version(&self.options().read_only(false)).await;
        }
    }

    /// Fails if not even a small file can be written beside the database.
    pub(super) fn check_room(&self) -> io::Result<()> {
        tempfile::tempfile_in(self.path.parent().unwrap_or(&self.path))?.write_all(&vec![1; ROOM_TO_WRITE])
    }

    pub(super) fn options(&self) -> SqliteConnectOptions {
        SqliteConnectOptions::new()
            .filename(&self.path)
            .read_only(true)
            .busy_timeout(BUSY_TIMEOUT)
            .disable_statement_logging()
    }

    /// Options for a connection that keeps the log's index in memory, unless a server has written one. `None` if the
    /// log is only a header, which SQLite would try to read for ten seconds, in vain.
    pub(super) fn options_with_private_index(&self) -> Option<SqliteConnectOptions> {
        let path = self.path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
        (self.size_of("-wal") != WAL_HEADER_BYTES)
            .then(|| self.options().filename(format!("file:{path}?readonly_shm=1")))
    }
}

pub(super) fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

fn first_bytes(path: &Path, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn pool_options(connections: u32) -> SqlitePoolOptions {
    let options = SqlitePoolOptions::new().max_connections(connections).test_before_acquire(false);
    options.idle_timeout(None).max_lifetime(None).acquire_timeout(BUSY_TIMEOUT * 2)
}

/// The last migration that a database has had, or 0.
pub(super) async fn schema_version(options: &SqliteConnectOptions) -> sqlx::Result<i64> {
    let mut connection = options.connect().await?;
    let mut number = async |sql: &'static str| sqlx::query_scalar(sql).fetch_one(&mut connection).await;
    let stored = match number("SELECT count(*) FROM sqlite_schema WHERE name = '_sqlx_migrations'").await {
        Ok(1) => number("SELECT coalesce(max(version), 0) FROM _sqlx_migrations").await,
        none => none,
    };
    sqlx::Connection::close(connection).await?;
    stored
}
