//! `turnkeep serve`: its flags, its socket and its signals.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};

use super::author::GameFolder;
use super::logging::Logging;
use super::secrets::{AdminToken, given};
use super::{CliResult, Database};
use crate::{Catalog, Server, Settings};

/// How many of the process's open files are kept from connections, for the database and for refusals.
const SPARE_FILES: u64 = 400;

#[derive(clap::Args)]
pub(super) struct Bind {
    /// The server's address and port; it overrides --host and --port [default: 127.0.0.1:8080]
    #[arg(long, env = "TURNKEEP_BIND", value_name = "ADDRESS:PORT")]
    bind: Option<String>,
    /// The address to listen on, without a port
    #[arg(long, env = "TURNKEEP_HOST", value_name = "ADDRESS")]
    host: Option<String>,
    /// The port to listen on, as a hosting platform gives it
    #[arg(long, env = "PORT")]
    port: Option<String>,
}

impl Bind {
    pub(super) async fn address(&self) -> CliResult<SocketAddr> {
        let [bind, host, port] = [&self.bind, &self.host, &self.port].map(|flag| given(flag.as_deref()));
        let (address, rule) = match bind {
            Some(bind) => (bind.into(), "--bind takes"),
            None => {
                (format!("{}:{}", host.unwrap_or("127.0.0.1"), port.unwrap_or("8080")), "--host and PORT must make")
            }
        };
        let found =
            tokio::net::lookup_host(&address).await.ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
        Ok(found.ok_or_else(|| format!("{rule} ADDRESS:PORT, such as 127.0.0.1:8080, not {address:?}"))?)
    }

    pub(super) async fn listen(&self) -> CliResult<TcpListener> {
        let address = self.address().await?;
        Ok(listen(address).map_err(|error| {
            format!("cannot listen on {address}: {error}; stop what uses it, or choose another with --bind")
        })?)
    }
}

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
    site: super::site::SiteFlags,
    #[command(flatten)]
    upkeep: super::upkeep::UpkeepFlags,
    #[command(flatten)]
    logging: Logging,
}

pub(super) fn read_duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(&text.trim().to_lowercase())
        .map_err(|_| "write a number and its unit, such as 90s, 12h or 30d")
}

impl Serve {
    pub(super) async fn run(self, catalog: Catalog) -> CliResult {
        self.logging.start();
        let (settings, shutdown, listener) = (self.settings()?, shutdown_signal()?, self.bind.listen().await?);
        let games = self.games.as_deref().map(GameFolder::all_in).transpose()?.unwrap_or_default();
        let wanted = settings.service().kinds;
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
        self.site.apply_to(Settings {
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
            ..self.upkeep.apply_to(Settings::new(&self.database.database))?
        })
    }
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // The default backlog of 128 drops connections when a crowd comes at once.
    socket.listen(4096)
}

/// Where this machine reaches a server that listens on `address`.
pub(super) fn reachable(address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, address.port()).into() } else { address }
}

#[cfg(unix)]
pub(super) fn shutdown_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Once handled, a file that reaches its size limit is a failed write rather than the end.
    #[cfg(target_os = "linux")]
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(super) fn shutdown_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
