//! The operator's settings.

use std::time::Duration;

use crate::service::limits::LimitSettings;

/// How a [`Server`](crate::Server) runs. Start from [`Settings::new`], and change what you need.
///
/// ```
/// let mut settings = turnkeep::Settings::new("games.db");
/// settings.rate_limit = 50;
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// A path, a `sqlite:` URL or a `postgres://` URL.
    pub database: String,
    /// Requests a second for one player, or one address without a token. 0 lifts every rate limit,
    /// and lets one client use the whole of each bound instead of a quarter.
    pub rate_limit: u32,
    /// New players a minute from one address. 0 is no limit.
    pub signup_limit: u32,
    /// The addresses or CIDR ranges whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<String>,
    /// The origins whose pages may call the API. With none listed, any may.
    pub cors_origins: Vec<String>,
    /// The bearer token of the admin routes, of 16 characters or more. Without it there are none.
    pub admin_token: Option<String>,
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
            idle_expiry: Duration::from_hours(30 * 24),
            max_connections: Self::MAX_CONNECTIONS,
            max_connections_per_address: Self::MAX_CONNECTIONS_PER_ADDRESS,
            keep_alive: Duration::from_secs(75),
            max_streams: Self::MAX_STREAMS,
        }
    }

    pub(crate) fn limits(&self) -> LimitSettings {
        let Self { rate_limit, signup_limit, max_connections, max_connections_per_address, max_streams, .. } = *self;
        LimitSettings { rate_limit, signup_limit, max_connections, max_connections_per_address, max_streams }
    }
}
