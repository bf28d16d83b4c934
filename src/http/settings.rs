//! The operator's settings.

use std::path::PathBuf;
use std::time::Duration;

use crate::limits::LimitSettings;
use crate::service::help::Assists;
use crate::service::notices::{Events, NOTICE_AFTER, NoticeSettings, PushHosts, Webhook};
use crate::service::{DEFAULT_CONNECTIONS, ServiceSettings};

/// Who can become a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Signups {
    /// Anyone can become a player.
    #[default]
    Open,
    /// New players come only from the OpenID provider or the admin.
    SignedIn,
    /// Only the admin makes new players.
    Closed,
}

/// How a [`Server`](crate::Server) runs. Start from [`Settings::new`], and change what you need.
///
/// ```
/// let mut settings = turnkeep::Settings::new("games.db");
/// settings.rate_limit = 50;
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The database: a path, a `sqlite:` URL or a `postgres://` URL.
    pub database: String,
    /// Requests a second for one player, or one address without a token. 0 lifts every rate limit
    /// and the daily cap on rated games, and lets one client use the whole of each bound instead of a quarter.
    pub rate_limit: u32,
    /// New players a minute from one address. 0 is no limit.
    pub signup_limit: u32,
    /// The addresses or CIDR ranges whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<String>,
    /// The origins whose pages may call the API. With none listed, any may.
    pub cors_origins: Vec<String>,
    /// The bearer token of the admin routes, of 16 characters or more. `turnkeep admin-token` makes another.
    pub admin_token: Option<String>,
    /// A bearer token, of 16 characters or more, that opens `/metrics` and nothing else.
    pub metrics_token: Option<String>,
    /// Whether `/metrics` needs no token.
    pub public_metrics: bool,
    /// The most bytes that the guests of one address, or one other player, add to the database in a day. 0 is no limit.
    pub storage_limit: u64,
    /// The most connections to PostgreSQL, from 4.
    pub database_connections: u32,
    /// The folder for backups on a schedule, which only SQLite has.
    pub backup_dir: Option<PathBuf>,
    /// The time between scheduled backups.
    pub backup_every: Duration,
    /// How many scheduled backups are kept.
    pub backup_keep: u32,
    /// How long a game may lie idle before it finishes as abandoned.
    pub idle_expiry: Duration,
    /// The most open connections.
    pub max_connections: u32,
    /// The most open connections from one address, trusted proxies apart.
    pub max_connections_per_address: u32,
    /// How long an idle connection stays open.
    pub keep_alive: Duration,
    /// The most event streams and waiting requests together.
    pub max_streams: u32,
    /// Who can become a player.
    pub signups: Signups,
    /// The URL of an OpenID Connect provider, which adds "Sign in" to the pages.
    pub oidc_issuer: Option<String>,
    /// This server's client id at the OpenID provider.
    pub oidc_client_id: Option<String>,
    /// This server's client secret at the OpenID provider, unless it is a public client.
    pub oidc_client_secret: Option<String>,
    /// How long a finished game that is on no leaderboard is kept. `None` is for ever.
    pub keep_unranked: Option<Duration>,
    /// The most bytes of packs for one player.
    pub pack_quota: u64,
    /// The ids of the kinds that take new games. With none listed, all do.
    pub kinds: Vec<String>,
    /// When the server helps players.
    pub assists: Assists,
    /// What the pages call the site.
    pub site_name: String,
    /// The text and the URL of each link at the foot of the pages.
    pub footer_links: Vec<(String, String)>,
    /// Where people reach the server, such as `https://example.org/games`. A proxy has to strip its path.
    pub public_url: Option<String>,
    /// The URL to which events are posted. Without one, none is stored.
    pub webhook_url: Option<String>,
    /// The secret that signs webhooks: `whsec_`, and 24 or more bytes in base64.
    pub webhook_secret: Option<String>,
    /// The types of event that are posted. With none listed, all are.
    pub webhook_events: Vec<String>,
    /// How long a player is on turn before the webhook and their browsers are told.
    pub notice_after: Duration,
    /// The hosts that may take push messages beside the browsers' known services, as `HOST` or `HOST:PORT`.
    pub push_hosts: Vec<String>,
}

impl Settings {
    pub(crate) const RATE_LIMIT: u32 = 500;
    pub(crate) const SIGNUP_LIMIT: u32 = 300;
    pub(crate) const MAX_CONNECTIONS: u32 = 20_000;
    pub(crate) const MAX_CONNECTIONS_PER_ADDRESS: u32 = 2000;
    pub(crate) const MAX_STREAMS: u32 = 10_000;

    /// The defaults of `turnkeep serve`, with this database.
    pub fn new(database: impl Into<String>) -> Self {
        Self {
            database: database.into(),
            rate_limit: Self::RATE_LIMIT,
            signup_limit: Self::SIGNUP_LIMIT,
            trusted_proxies: Vec::new(),
            cors_origins: Vec::new(),
            admin_token: None,
            metrics_token: None,
            public_metrics: false,
            storage_limit: 256 << 20,
            database_connections: DEFAULT_CONNECTIONS,
            backup_dir: None,
            backup_every: Duration::from_hours(24),
            backup_keep: 7,
            idle_expiry: Duration::from_hours(30 * 24),
            max_connections: Self::MAX_CONNECTIONS,
            max_connections_per_address: Self::MAX_CONNECTIONS_PER_ADDRESS,
            keep_alive: Duration::from_secs(75),
            max_streams: Self::MAX_STREAMS,
            signups: Signups::Open,
            oidc_issuer: None,
            oidc_client_id: None,
            oidc_client_secret: None,
            keep_unranked: None,
            pack_quota: 64 << 20,
            kinds: Vec::new(),
            assists: Assists::Fair,
            site_name: "turnkeep".into(),
            footer_links: Vec::new(),
            public_url: None,
            webhook_url: None,
            webhook_secret: None,
            webhook_events: Vec::new(),
            notice_after: NOTICE_AFTER,
            push_hosts: Vec::new(),
        }
    }

    pub(crate) fn service(&self) -> Result<ServiceSettings, String> {
        let kinds = self.kinds.iter().map(|id| id.trim().to_lowercase()).filter(|id| !id.is_empty());
        let webhook =
            self.webhook_url.as_ref().map(|url| Webhook::new(url, self.webhook_secret.as_deref())).transpose()?;
        let events = Events::new(webhook.is_some(), &self.webhook_events, self.notice_after)?;
        Ok(ServiceSettings {
            kinds: kinds.collect(),
            pack_quota: self.pack_quota,
            assists: self.assists,
            caps_ratings: self.rate_limit > 0,
            seed: None,
            notices: NoticeSettings { events, webhook, push_hosts: PushHosts::new(&self.push_hosts)? },
        })
    }

    pub(crate) fn limits(&self) -> LimitSettings {
        let Self { rate_limit, signup_limit, max_connections, max_connections_per_address, max_streams, .. } = *self;
        LimitSettings {
            rate_limit,
            signup_limit,
            max_connections,
            max_connections_per_address,
            max_streams,
            storage_limit: self.storage_limit,
        }
    }
}
