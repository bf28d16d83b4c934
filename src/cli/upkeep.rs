//! The flags of `turnkeep serve` for the database, its backups and the metrics. An empty value is no value.

use std::path::Path;

use super::CliResult;
use super::values::{given, read, read_secret, size, time};
use crate::Settings;

#[derive(clap::Args)]
pub(super) struct UpkeepFlags {
    /// What one address's guests, or one other player, may add to the database in a day; 0 is no limit [default: 256MiB]
    #[arg(long, env = "TURNKEEP_STORAGE_LIMIT", value_name = "SIZE")]
    storage_limit: Option<String>,
    /// The most connections to PostgreSQL, from 4 [default: 12]
    #[arg(long, env = "TURNKEEP_DATABASE_CONNECTIONS", value_name = "COUNT")]
    database_connections: Option<String>,
    /// A folder for backups of an SQLite database, on a schedule
    #[arg(long, env = "TURNKEEP_BACKUP_DIR", value_name = "FOLDER")]
    backup_dir: Option<String>,
    /// The time between scheduled backups [default: 24h]
    #[arg(long, env = "TURNKEEP_BACKUP_EVERY", value_name = "TIME")]
    backup_every: Option<String>,
    /// How many scheduled backups are kept [default: 7]
    #[arg(long, env = "TURNKEEP_BACKUP_KEEP", value_name = "COUNT")]
    backup_keep: Option<String>,
    /// A bearer token that opens /metrics, and nothing else
    #[arg(long, env = "TURNKEEP_METRICS_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    metrics_token: Option<String>,
    /// A file that holds the token for /metrics; it overrides --metrics-token
    #[arg(long, env = "TURNKEEP_METRICS_TOKEN_FILE", value_name = "FILE")]
    metrics_token_file: Option<String>,
    /// Let anyone read /metrics
    #[arg(long, env = "TURNKEEP_PUBLIC_METRICS", value_parser = super::values::read_switch)]
    public_metrics: bool,
}

impl UpkeepFlags {
    pub(super) fn apply_to(&self, defaults: Settings) -> CliResult<Settings> {
        let count = |value, flag: &str| read(value, &format!("{flag} takes a whole number"), |text| text.parse().ok());
        let token_file = given(self.metrics_token_file.as_deref()).map(Path::new);
        Ok(Settings {
            storage_limit: read(&self.storage_limit, "--storage-limit takes a size such as 256MiB or 2GiB", size)?
                .unwrap_or(defaults.storage_limit),
            database_connections: count(&self.database_connections, "--database-connections")?
                .unwrap_or(defaults.database_connections),
            backup_dir: given(self.backup_dir.as_deref()).map(Into::into),
            backup_every: read(&self.backup_every, "--backup-every takes a time such as 6h or 7d", time)?
                .unwrap_or(defaults.backup_every),
            backup_keep: count(&self.backup_keep, "--backup-keep")?.unwrap_or(defaults.backup_keep),
            metrics_token: read_secret("--metrics-token", self.metrics_token.as_deref(), token_file)?,
            public_metrics: self.public_metrics,
            ..defaults
        })
    }
}
