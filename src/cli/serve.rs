//! `turnkeep serve`: its flags, and the server's start.

use std::path::PathBuf;
use std::time::Duration;

use super::author::GameFolder;
use super::listening::{Bind, reachable, shutdown_signal};
use super::logging::Logging;
use super::values::{AdminToken, read_duration};
use super::{CliResult, Database};
use crate::{Catalog, Server, Settings};

/// How many of the process's open files are kept from connections, for the database and for refusals.
const SPARE_FILES: u64 = 400;

#[derive(clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    bind: Bind,
    #[command(flatten)]
    database: Database,
    /// Requests a second for one player, or one address without a token; 0 lifts every rate limit and share
    #[arg(long, env = "TURNKEEP_RATE_LIMIT", default_value_t = Settings::RATE_LIMIT)]
    rate_limit: u32,
    /// New players a minute from one address; 0 is no limit
    #[arg(long, env = "TURNKEEP_SIGNUP_LIMIT", default_value_t = Settings::SIGNUP_LIMIT)]
    signup_limit: u32,
    /// The proxies whose X-Forwarded-For is believed, with commas between
    #[arg(long, env = "TURNKEEP_TRUSTED_PROXY", value_delimiter = ',', value_name = "CIDR")]
    trusted_proxy: Vec<String>,
    /// The origins whose pages may call the API, with commas between [default: any]
    #[arg(long, env = "TURNKEEP_CORS_ORIGIN", value_delimiter = ',', value_name = "ORIGIN")]
    cors_origin: Vec<String>,
    #[command(flatten)]
    admin_token: AdminToken,
    /// A game's folder, or a folder of such folders, to install at the start as an upload would
    #[arg(long, env = "TURNKEEP_GAMES", value_name = "FOLDER")]
    games: Option<PathBuf>,
    /// How long a game may lie idle before it finishes as abandoned
    #[arg(long, env = "TURNKEEP_IDLE_EXPIRY", default_value = "30d", value_parser = read_duration)]
    idle_expiry: Duration,
    /// The most open connections
    #[arg(long, env = "TURNKEEP_MAX_CONNECTIONS", default_value_t = Settings::MAX_CONNECTIONS, value_parser = clap::value_parser!(u32).range(1..))]
    max_connections: u32,
    /// The most open connections from one address, trusted proxies apart
    #[arg(long, env = "TURNKEEP_MAX_CONNECTIONS_PER_ADDRESS", default_value_t = Settings::MAX_CONNECTIONS_PER_ADDRESS, value_parser = clap::value_parser!(u32).range(1..))]
    max_connections_per_address: u32,
    /// How long an idle connection stays open; keep it above the idle time of your proxy or load balancer
    #[arg(long, env = "TURNKEEP_KEEP_ALIVE", default_value = "75s", value_parser = read_duration)]
    keep_alive: Duration,
    /// The most event streams and waiting requests together
    #[arg(long, env = "TURNKEEP_MAX_STREAMS", default_value_t = Settings::MAX_STREAMS)]
    max_streams: u32,
    #[command(flatten)]
    flags: super::settings::SettingFlags,
    #[command(flatten)]
    logging: Logging,
}

impl Serve {
    pub(super) async fn run(self, catalog: Catalog) -> CliResult {
        self.logging.start();
        let settings = self.settings()?;
        let shutdown = shutdown_signal()?;
        let listener = self.bind.listen().await?;
        let games = self.games.as_deref().map(GameFolder::all_in).transpose()?.unwrap_or_default();
        let wanted = settings.service()?.kinds;
        let server = Server::open(catalog, settings).await?;
        GameFolder::install_all(&games, &server.kinds()).await?;
        let offered: Vec<_> = server.kinds().current().await?.iter().map(|kind| kind.about().id).collect();
        for id in wanted.iter().filter(|id| !offered.contains(&id.as_str())) {
            tracing::warn!(kind = id, "--kinds names a kind that is neither built in nor uploaded");
        }
        let first_kind = offered.first().unwrap_or(&"KIND");
        let url = format!("http://{}", reachable(listener.local_addr()?));
        let first_request = format!("curl '{url}/v1/games?format=text' -d '{{\"kind\": \"{first_kind}\"}}'");
        if self.logging.is_json() {
            say!("{}", serde_json::json!({"message": "serving", "url": url, "first_request": first_request}));
        } else {
            say!("turnkeep is serving on {url}\nOpen that in a browser, or start a game here:\n  {first_request}");
        }
        server.serve(listener, shutdown).await;
        tracing::info!("stopped");
        Ok(())
    }

    fn settings(&self) -> CliResult<Settings> {
        // Each connection is an open file, and the usual soft limit is 1,024.
        let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
        let room = files.saturating_sub(SPARE_FILES).max(files / 2).try_into().unwrap_or(u32::MAX);
        self.flags.apply_to(Settings {
            rate_limit: self.rate_limit,
            signup_limit: self.signup_limit,
            trusted_proxies: self.trusted_proxy.clone(),
            cors_origins: self.cors_origin.clone(),
            admin_token: self.admin_token.read()?,
            idle_expiry: self.idle_expiry,
            max_connections: self.max_connections.min(room),
            max_connections_per_address: self.max_connections_per_address,
            keep_alive: self.keep_alive,
            max_streams: self.max_streams.min(room / 10 * 9),
            ..Settings::new(&self.database.database)
        })
    }
}
