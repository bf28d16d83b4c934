//! Copies of a database, each in one file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use time::format_description::BorrowedFormatItem;
use time::macros::format_description;
use time::{OffsetDateTime, PrimitiveDateTime};

use super::file::DatabaseFile;
use super::readers::Readers;
use super::temporary::TemporaryFile;
use crate::store::{Location, OpenError};

/// The format of the UTC time in a backup's name. It has no colon, which some systems do not allow there.
const TIME_IN_NAME: &[BorrowedFormatItem] =
    format_description!("[year]-[month]-[day]T[hour][minute][second].[subsecond digits:3]Z");

pub(super) fn name_of_now() -> String {
    OffsetDateTime::now_utc().format(TIME_IN_NAME).expect("the format needs only a date and a time")
}

/// Copies a database as of one moment, even beside a server.
///
/// Any schema will do, so a newer build can make the backup that comes before its own upgrade.
pub(crate) struct Backups {
    source: DatabaseFile,
    /// Whether this process serves the database, so that closing a handle of its file would drop SQLite's locks.
    is_served_here: bool,
}

impl Backups {
    pub(crate) fn of(location: &Location, is_served_here: bool) -> Result<Self, OpenError> {
        let Location::Sqlite(path) = location else {
            return Err(OpenError("backup and --backup-dir copy an SQLite file; for PostgreSQL, use pg_dump".into()));
        };
        let source = DatabaseFile::at(path)?;
        if !is_served_here {
            source.check_ours()?;
        }
        Ok(Self { source, is_served_here })
    }

    /// Writes a backup to a new file, and gives its size.
    pub(crate) async fn write_file(&self, out: &Path) -> Result<u64, OpenError> {
        let failure = |cause: &dyn Display| {
            OpenError(format!(
                "cannot write {}: {cause}; name a file in a writable folder that has room",
                out.display()
            ))
        };
        // SQLite would replay a log of that name into the copy.
        let stray_log = format!("{}-wal", out.display());
        if let Some(existing) = [out, Path::new(&stray_log)].into_iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(OpenError(format!(
                "{} exists, and a backup overwrites nothing; name another file",
                existing.display()
            )));
        }
        let out = std::path::absolute(out).map_err(|error| failure(&error))?;
        // Under another name until it is whole, so that no half of a backup can pass for one.
        let partial = self.copy_in(out.parent().unwrap_or(&out), failure).await?;
        partial.keep_as(&out).map_err(|error| failure(&error))
    }

    pub(crate) async fn write_to(&self, mut out: impl Write) -> Result<(), OpenError> {
        let failure = |cause: &dyn Display| {
            OpenError(format!("cannot make a temporary copy: {cause}; set TMPDIR to a folder with room for it"))
        };
        let copy = self.copy_in(&std::env::temp_dir(), failure).await?;
        let sent = File::open(copy.path()).and_then(|mut copy| io::copy(&mut copy, &mut out)).and_then(|_| out.flush());
        sent.map_err(|error| OpenError(format!("cannot write the backup: {error}")))
    }

    async fn copy_in(
        &self,
        folder: &Path,
        failure: impl Fn(&dyn Display) -> OpenError,
    ) -> Result<TemporaryFile, OpenError> {
        let copy = TemporaryFile::new_in(folder).map_err(|error| failure(&error))?;
        let readers =
            if self.is_served_here { Readers::plain(&self.source) } else { Readers::open(&self.source).await? };
        readers.write_copy(&copy, failure).await.map(|()| copy)
    }

    /// The path in `folder` for a backup made now. `suffix` follows the time in its name, and is empty or starts with
    /// `_`.
    pub(crate) fn dated_file_in(&self, folder: &Path, suffix: &str) -> PathBuf {
        folder.join(format!("{}{}{suffix}.db", self.prefix(), name_of_now()))
    }

    /// This database's dated backups in `folder`, oldest first.
    pub(crate) fn dated_files_in(&self, folder: &Path) -> io::Result<Vec<(OffsetDateTime, PathBuf)>> {
        let dated = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let time = name.strip_prefix(&self.prefix())?.strip_suffix(".db")?.split('_').next()?;
            let time = PrimitiveDateTime::parse(time, TIME_IN_NAME);
            Some((time.ok()?.assume_utc(), entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(dated).collect();
        files.sort();
        Ok(files)
    }

    fn prefix(&self) -> String {
        format!("{}-", self.source.beside("").file_stem().unwrap_or_default().display())
    }
}
