//! The flags of `turnkeep serve` that may be left blank, and how they make its settings.

use std::path::Path;

use clap::ValueEnum;

use super::CliResult;
use super::values::{given, read, read_secret, read_switch, size, time};
use crate::engine::text::quoted;
use crate::{Assists, Settings, Signups};

#[derive(clap::Args)]
pub(super) struct SettingFlags {
    /// Who can become a player: open, signed-in or closed [default: open]
    #[arg(long, env = "TURNKEEP_SIGNUPS", value_name = "WHO")]
    signups: Option<String>,
    /// An OpenID Connect provider, which adds "Sign in" to the pages
    #[arg(long, env = "TURNKEEP_OIDC_ISSUER", value_name = "URL")]
    oidc_issuer: Option<String>,
    /// This server's client id at the OpenID Connect provider
    #[arg(long, env = "TURNKEEP_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// This server's client secret at the OpenID Connect provider
    #[arg(long, env = "TURNKEEP_OIDC_CLIENT_SECRET", hide_env_values = true, value_name = "SECRET")]
    oidc_client_secret: Option<String>,
    /// A file that holds the OpenID Connect client secret; it overrides --oidc-client-secret
    #[arg(long, env = "TURNKEEP_OIDC_CLIENT_SECRET_FILE", value_name = "FILE")]
    oidc_client_secret_file: Option<String>,
    /// How long a finished game that is on no leaderboard is kept, such as 30d [default: for ever]
    #[arg(long, env = "TURNKEEP_KEEP_UNRANKED", value_name = "TIME")]
    keep_unranked: Option<String>,
    /// The most room that one player's packs take [default: 64MiB]
    #[arg(long, env = "TURNKEEP_PACK_QUOTA", value_name = "SIZE")]
    pack_quota: Option<String>,
    /// The kinds that take new games, with commas between [default: all]
    #[arg(long, env = "TURNKEEP_KINDS", value_delimiter = ',', value_name = "KIND")]
    kinds: Vec<String>,
    /// When the server gives hints, solves levels and seats a script's bots: fair, all or none [default: fair]
    #[arg(long, env = "TURNKEEP_ASSISTS", value_name = "WHEN")]
    assists: Option<String>,
    /// What the pages call the site [default: turnkeep]
    #[arg(long, env = "TURNKEEP_SITE_NAME", value_name = "NAME")]
    site_name: Option<String>,
    /// A link at the foot of every page; repeat it, or put commas between
    #[arg(long, env = "TURNKEEP_FOOTER_LINK", value_name = "TEXT=URL")]
    footer_link: Vec<String>,
    /// Where people reach the server, such as https://example.org/games; the proxy strips its path
    #[arg(long, env = "TURNKEEP_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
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
    /// Where events such as a game's finish are posted
    #[arg(long, env = "TURNKEEP_WEBHOOK_URL", hide_env_values = true, value_name = "URL")]
    webhook_url: Option<String>,
    /// The secret that signs webhooks: whsec_ and base64
    #[arg(long, env = "TURNKEEP_WEBHOOK_SECRET", hide_env_values = true, value_name = "SECRET")]
    webhook_secret: Option<String>,
    /// A file that holds the secret for webhooks; it overrides --webhook-secret
    #[arg(long, env = "TURNKEEP_WEBHOOK_SECRET_FILE", value_name = "FILE")]
    webhook_secret_file: Option<String>,
    /// The events to post, with commas between: game.finished, game.turn, contest.closed [default: all]
    #[arg(long, env = "TURNKEEP_WEBHOOK_EVENTS", value_delimiter = ',', value_name = "TYPE")]
    webhook_events: Vec<String>,
    /// How long a player is on turn before the webhook and their browsers are told [default: 2m]
    #[arg(long, env = "TURNKEEP_NOTICE_AFTER", value_name = "TIME")]
    notice_after: Option<String>,
    /// Push services beside the browsers' known ones, with commas between
    #[arg(long, env = "TURNKEEP_PUSH_HOSTS", value_delimiter = ',', value_name = "HOST")]
    push_hosts: Vec<String>,
    /// Let anyone read /metrics
    #[arg(long, env = "TURNKEEP_PUBLIC_METRICS", value_parser = read_switch)]
    public_metrics: bool,
}

impl SettingFlags {
    pub(super) fn apply_to(&self, defaults: Settings) -> CliResult<Settings> {
        let text = |value: &Option<String>| given(value.as_deref()).map(String::from);
        let secret_file = given(self.oidc_client_secret_file.as_deref()).map(Path::new);
        let count = |value, flag: &str| read(value, &format!("{flag} takes a whole number"), |text| text.parse().ok());
        let token_file = given(self.metrics_token_file.as_deref()).map(Path::new);
        let webhook_file = given(self.webhook_secret_file.as_deref()).map(Path::new);
        let links = self.footer_link.iter().map(|links| read_links(links)).collect::<CliResult<Vec<_>>>()?;
        Ok(Settings {
            signups: read(&self.signups, "--signups takes open, signed-in or closed", |text| {
                Signups::from_str(&text.replace('_', "-"), true).ok()
            })?
            .unwrap_or_default(),
            oidc_issuer: text(&self.oidc_issuer),
            oidc_client_id: text(&self.oidc_client_id),
            oidc_client_secret: read_secret("--oidc-client-secret", self.oidc_client_secret.as_deref(), secret_file)?,
            keep_unranked: read(&self.keep_unranked, "--keep-unranked takes a time such as 12h or 30d", time)?,
            pack_quota: read(&self.pack_quota, "--pack-quota takes a size such as 500KiB or 64MiB", size)?
                .unwrap_or(defaults.pack_quota),
            kinds: self.kinds.clone(),
            assists: read(&self.assists, "--assists takes fair, all or none", |text| {
                Assists::from_str(text, true).ok()
            })?
            .unwrap_or_default(),
            site_name: text(&self.site_name).unwrap_or_else(|| defaults.site_name.clone()),
            footer_links: links.concat(),
            public_url: text(&self.public_url),
            storage_limit: read(&self.storage_limit, "--storage-limit takes a size such as 256MiB or 2GiB", size)?
                .unwrap_or(defaults.storage_limit),
            database_connections: count(&self.database_connections, "--database-connections")?
                .unwrap_or(defaults.database_connections),
            backup_dir: text(&self.backup_dir).map(Into::into),
            backup_every: read(&self.backup_every, "--backup-every takes a time such as 6h or 7d", time)?
                .unwrap_or(defaults.backup_every),
            backup_keep: count(&self.backup_keep, "--backup-keep")?.unwrap_or(defaults.backup_keep),
            metrics_token: read_secret("--metrics-token", self.metrics_token.as_deref(), token_file)?,
            webhook_url: text(&self.webhook_url),
            webhook_secret: read_secret("--webhook-secret", self.webhook_secret.as_deref(), webhook_file)?,
            webhook_events: self.webhook_events.clone(),
            notice_after: read(&self.notice_after, "--notice-after takes a time such as 90s or 5m", time)?
                .unwrap_or(defaults.notice_after),
            push_hosts: self.push_hosts.clone(),
            public_metrics: self.public_metrics,
            ..defaults
        })
    }
}

/// Reads `TEXT=URL` pairs with commas between. A link's text may hold commas, and its URL may hold equals signs.
fn read_links(mut text: &str) -> CliResult<Vec<(String, String)>> {
    let mut links = Vec::new();
    while !text.trim().is_empty() {
        let (words, rest) = text.split_once('=').ok_or_else(|| {
            format!("--footer-link takes TEXT=URL, not {}; write a comma in a URL as %2C", quoted(text))
        })?;
        let url;
        (url, text) = rest.split_once(',').unwrap_or((rest, ""));
        links.push((words.trim().into(), url.trim().into()));
    }
    Ok(links)
}
