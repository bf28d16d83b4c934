//! A file for a copy of the database, which is removed even if its process is killed.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{NamedTempFile, TempDir};

const PREFIX: &str = ".turnkeep-partial-";

/// An empty file that only its owner can read. It has a folder to itself, for the files that SQLite adds.
pub(super) struct TemporaryFile {
    file: NamedTempFile,
    _folder: TempDir,
    /// The lock that shows other processes that the folder is in use. `None` where folders cannot be locked.
    _lock: Option<File>,
}

impl TemporaryFile {
    /// Creates a temporary file in `parent`, and removes those that killed processes have left there.
    pub(super) fn new_in(parent: &Path) -> io::Result<Self> {
        remove_abandoned(parent);
        loop {
            let folder = TempDir::with_prefix_in(PREFIX, parent)?;
            let lock = File::open(&folder).ok().filter(|lock| lock.lock().is_ok());
            // Until it was locked, another process could take it for abandoned.
            if folder.path().exists() {
                return Ok(Self { file: NamedTempFile::new_in(&folder)?, _folder: folder, _lock: lock });
            }
        }
    }

    pub(super) fn path(&self) -> &Path {
        self.file.path()
    }

    /// Syncs the file and moves it to `path`, unless that exists. Gives its size.
    pub(super) fn keep_as(self, path: &Path) -> io::Result<u64> {
        self.file.as_file().sync_all()?;
        let kept = self.file.persist_noclobber(path)?;
        // Not every system can sync a folder.
        let _ = File::open(path.parent().unwrap_or(path)).and_then(|folder| folder.sync_all());
        Ok(kept.metadata()?.len())
    }
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_file())
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            // One that belongs to another user stays.
            let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }
}
