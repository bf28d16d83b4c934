//! `turnkeep backup` and `turnkeep restore`: an SQLite database to a file, and back.

use std::io::{IsTerminal, stdin, stdout};
use std::path::{self, Path, PathBuf};

use super::{CliResult, Database, verify};
use crate::engine::Catalog;
use crate::store::{self, Backups, Location};

#[derive(clap::Args)]
pub(super) struct Backup {
    #[command(flatten)]
    database: Database,
    /// Where to write the backup: a file that does not exist yet, a folder for a dated file, or - for standard output
    out: PathBuf,
}

impl Backup {
    pub(super) async fn run(self) -> CliResult {
        let (backups, mut out) = (Backups::of(&self.database.location()?, false)?, self.out);
        if out == Path::new("-") {
            if stdout().is_terminal() {
                return Err("a backup is not written to a terminal; send it to a file with >".into());
            }
            return Ok(backups.write_to(stdout()).await?);
        }
        if out.is_dir() || out.to_string_lossy().ends_with(path::is_separator) {
            std::fs::create_dir_all(&out).map_err(|error| format!("cannot create {}: {error}", out.display()))?;
            out = backups.dated_file_in(&out, "");
        }
        let bytes = backups.write_file(&out).await?;
        say!("Wrote {} ({}).", out.display(), indicatif::HumanBytes(bytes));
        Ok(())
    }
}

#[derive(clap::Args)]
pub(super) struct Restore {
    #[command(flatten)]
    database: Database,
    /// The backup to restore, or - for standard input
    file: PathBuf,
}

impl Restore {
    pub(super) async fn run(self, catalog: Catalog) -> CliResult {
        let restore = store::Restore::begin(&self.database.location()?)?;
        let checked: CliResult = async {
            let copy = if self.file == Path::new("-") {
                restore.copy_stream(stdin()).await?
            } else {
                restore.copy_file(&self.file).await?
            };
            verify::database::verify(catalog, &Location::Sqlite(copy.into())).await
        }
        .await;
        checked.map_err(|cause| format!("nothing is restored or changed: {cause}"))?;
        if let Some(folder) = restore.finish()? {
            say!("The old database is now in {}.", folder.display());
        }
        say!("Restored {}. Start the server.", self.database.database);
        Ok(())
    }
}
