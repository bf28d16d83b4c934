//! Backups on a schedule, beside the server.

use std::path::PathBuf;
use std::time::Duration;

use time::OffsetDateTime;

use crate::http::{App, Settings};
use crate::store::{Backups, Store};

/// How soon a backup that failed is tried again, unless the next is due before.
const RETRY_PAUSE: Duration = Duration::from_mins(15);

pub(crate) struct BackupSchedule {
    backups: Backups,
    folder: PathBuf,
    every: Duration,
    keep: usize,
}

impl BackupSchedule {
    pub(crate) fn new(settings: &Settings) -> Result<Option<Self>, String> {
        let Some(folder) = settings.backup_dir.clone() else { return Ok(None) };
        if settings.backup_every < Duration::from_secs(1) || settings.backup_keep == 0 {
            return Err("--backup-every must be a second or more, and --backup-keep 1 or more".into());
        }
        let backups = settings.database.parse().and_then(|database| Backups::of(&database, true));
        let backups = backups.map_err(|error| error.to_string())?;
        Ok(Some(Self { backups, folder, every: settings.backup_every, keep: settings.backup_keep as usize }))
    }

    /// Writes backups on the schedule, until the future is dropped.
    pub(crate) async fn run(self, app: App) {
        tokio::time::sleep(self.time_to_first()).await;
        loop {
            let pause = match self.back_up(&app.service.store).await {
                Ok(path) => {
                    tracing::info!(?path, "wrote a backup");
                    app.metrics.backups.inc();
                    self.every
                }
                Err(error) => {
                    tracing::error!(%error, folder = ?self.folder, "a backup failed, and the older ones are kept");
                    app.metrics.backup_failures.inc();
                    self.every.min(RETRY_PAUSE)
                }
            };
            tokio::time::sleep(pause).await;
        }
    }

    fn time_to_first(&self) -> Duration {
        let (now, files) = (OffsetDateTime::now_utc(), self.backups.dated_files_in(&self.folder).unwrap_or_default());
        let age = files.iter().rev().find_map(|(made_at, _)| Duration::try_from(now - *made_at).ok());
        age.map_or(Duration::ZERO, |age| self.every.saturating_sub(age))
    }

    /// Writes a backup, and deletes old ones of this same database only, so that an empty replacement cannot wipe them
    /// out.
    async fn back_up(&self, store: &Store) -> Result<PathBuf, Box<dyn std::error::Error + Send + Sync>> {
        let mark = format!("_{}", &hex::encode(store.secret("backup_mark").await?)[..8]);
        std::fs::create_dir_all(&self.folder)?;
        let files = self.backups.dated_files_in(&self.folder)?.into_iter().map(|(_, path)| path);
        let (mut own, others): (Vec<_>, Vec<_>) =
            files.partition(|path| path.to_string_lossy().ends_with(&format!("{mark}.db")));
        if let ([], Some(newest)) = (&own[..], others.last()) {
            tracing::warn!(
                ?newest,
                "this database has made none of the folder's backups; if the old one was lost, run `turnkeep restore`"
            );
        }
        let path = self.backups.dated_file_in(&self.folder, &mark);
        self.backups.write_file(&path).await?;
        own.truncate(own.len().saturating_sub(self.keep - 1));
        own.iter().try_for_each(std::fs::remove_file)?;
        Ok(path)
    }
}
