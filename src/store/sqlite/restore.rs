//! Putting a backup in a database's place. Nothing is moved until its copy is whole, and nothing is deleted.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::backup::name_of_now;
use super::file::DatabaseFile;
use super::readers::Readers;
use super::temporary::TemporaryFile;
use crate::store::{Location, OpenError};

const SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];

/// A restore that has not changed its database yet.
pub(crate) struct Restore {
    target: DatabaseFile,
    folder: PathBuf,
    copy: TemporaryFile,
    /// The lock file that keeps a server from starting during the restore.
    _lock: File,
}

impl Restore {
    /// Locks a database for a restore, and refuses one that a server holds. The database may be damaged or missing.
    pub(crate) fn begin(location: &Location) -> Result<Self, OpenError> {
        let Location::Sqlite(path) = location else {
            return Err(OpenError("restore is for an SQLite file; for PostgreSQL, use pg_restore".into()));
        };
        let target = DatabaseFile::at(path)?;
        let path = target.beside("");
        let folder = path
            .parent()
            .filter(|_| !path.is_dir())
            .ok_or_else(|| target.error("this is a folder; name a file in it"))?;
        fs::create_dir_all(folder).map_err(|error| unwritable(&target, &error))?;
        let lock = target.lock()?;
        let copy = TemporaryFile::new_in(folder).map_err(|error| unwritable(&target, &error))?;
        Ok(Self { folder: folder.into(), target, copy, _lock: lock })
    }

    /// Copies a backup to beside the database, unless it is foreign, too new or damaged. Gives the copy's path.
    pub(crate) async fn copy_file(&self, backup: &Path) -> Result<&Path, OpenError> {
        let backup = DatabaseFile::at(backup)?;
        // The cures that follow those causes are for a database that is to be served.
        let cause_only = |OpenError(text)| OpenError(text.rsplit_once("; ").map_or(&*text, |(cause, _)| cause).into());
        backup.check_ours().map_err(cause_only)?;
        let readers = Readers::open(&backup).await.map_err(cause_only)?;
        readers.is_outdated().await?;
        readers.check_integrity().await.map_err(cause_only)?;
        readers.write_copy(&self.copy, |cause| unwritable(&self.target, cause)).await?;
        Ok(self.copy.path())
    }

    pub(crate) async fn copy_stream(&self, mut backup: impl Read) -> Result<&Path, OpenError> {
        let failure = |error| unwritable(&self.target, &error);
        let received = TemporaryFile::new_in(&self.folder).map_err(failure)?;
        File::create(received.path()).and_then(|mut file| io::copy(&mut backup, &mut file)).map_err(failure)?;
        let named = |OpenError(text)| OpenError(text.replace(&*received.path().to_string_lossy(), "standard input"));
        self.copy_file(received.path()).await.map_err(named)
    }

    /// Puts the backup in the database's place, and gives the folder to which any old files were moved.
    pub(crate) fn finish(self) -> Result<Option<PathBuf>, OpenError> {
        let (target, aside) = (&self.target, self.target.beside(&format!("-replaced-{}", name_of_now())));
        let move_aside = |suffix: &str| {
            let old = target.beside(suffix);
            let new = aside.join(old.file_name().unwrap_or_default());
            old.exists()
                .then(|| fs::create_dir_all(&aside).and_then(|()| fs::rename(&old, &new)).map(|()| new))
                .transpose()
        };
        // Run by root, it must not leave files that the server's user cannot open. Nobody else may give a file away.
        #[cfg(unix)]
        if let Ok(old) = fs::metadata(target.beside("")).or_else(|_| fs::metadata(&self.folder)) {
            use std::os::unix::fs::{MetadataExt, chown};
            for path in [self.copy.path(), &target.beside("-lock")] {
                let _ = chown(path, Some(old.uid()), Some(old.gid()));
            }
        }
        // The log goes last. If the power fails before that, a server refuses to start beside it.
        let old = move_aside("").map_err(|error| unwritable(target, &error))?;
        if let Err(error) = self.copy.keep_as(&target.beside("")) {
            let _ = old.map(|old| fs::rename(old, target.beside("")));
            return Err(unwritable(target, &error));
        }
        for suffix in SIDE_FILES {
            move_aside(suffix)
                .map_err(|error| target.error(format!("cannot move its old {suffix} file away: {error}")))?;
        }
        Ok(aside.exists().then_some(aside))
    }
}

fn unwritable(target: &DatabaseFile, cause: &dyn Display) -> OpenError {
    target.error(format!("cannot write to its folder: {cause}"))
}
