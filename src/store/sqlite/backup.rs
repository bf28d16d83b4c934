//! A copy of a database in one file.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;

use super::file::DatabaseFile;
use super::readers::Readers;
use super::temporary::TemporaryFile;
use crate::store::{OpenError, is_postgres_url};

/// Copies a database as of one moment, even beside a server, and gives the size of the copy.
///
/// Any schema will do, so a newer build can make the backup that comes before its own upgrade.
pub(crate) async fn back_up(location: &str, out: &Path) -> Result<u64, OpenError> {
    if is_postgres_url(location) {
        return Err(OpenError("backup copies an SQLite file; for PostgreSQL, use pg_dump".into()));
    }
    let source = DatabaseFile::at(location)?;
    source.check_ours()?;
    let failure = |cause: &dyn Display| {
        OpenError(format!("cannot write {}: {cause}; name a file in a writable folder that has room", out.display()))
    };
    // SQLite would replay a log of that name into the copy.
    let stray_log = format!("{}-wal", out.display());
    if let Some(existing) = [out, Path::new(&stray_log)].into_iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(OpenError(format!(
            "{} exists, and a backup overwrites nothing; name another file",
            existing.display()
        )));
    }
    // Under another name until it is whole, so that no half of a backup can pass for one.
    let out = std::path::absolute(out).map_err(|error| failure(&error))?;
    let folder = out.parent().unwrap_or(&out);
    let partial = TemporaryFile::new_in(folder).map_err(|error| failure(&error))?;
    Readers::open(&source).await?.write_copy(&partial, failure).await?;
    let kept = partial.keep_as(&out);
    // Not every system can sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    kept.map_err(|error| failure(&error))
}
