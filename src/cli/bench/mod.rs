//! Plays real games against a server over HTTP, and reports how fast it stores their moves.

mod connection;
mod player;
mod report;

use std::time::{Duration, Instant};

use futures_util::future::try_join_all;
use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::values::read_duration;
use super::{CliResult, progress_bar};
use crate::{Catalog, Server, Settings};
use player::Player;
use report::Report;

/// How long after the benchmark's end a request may still be answered.
const GRACE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub(super) struct Bench {
    /// The server to measure, as http://HOST:PORT [default: a new one, on a temporary database]
    #[arg(long, env = "TURNKEEP_URL")]
    url: Option<String>,
    /// How many players play at once, each on a connection of their own
    #[arg(long, env = "TURNKEEP_CLIENTS", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..))]
    clients: u16,
    /// How long the benchmark runs
    #[arg(long, env = "TURNKEEP_DURATION", default_value = "10s", value_parser = read_duration)]
    duration: Duration,
    /// The kind of game to play, which must be for one player
    #[arg(long, env = "TURNKEEP_KIND", default_value = "2048")]
    kind: String,
    /// Print the result as JSON
    #[arg(long, env = "TURNKEEP_JSON", value_parser = super::values::read_switch)]
    json: bool,
}

impl Bench {
    pub(super) async fn run(self, catalog: Catalog) -> CliResult {
        let report = match &self.url {
            Some(url) => self.measure(&host_of(url)?).await?,
            None => self.measure_own_server(catalog).await?,
        };
        if self.json {
            say!("{}", json!(report));
        } else {
            say!("{}", report.to_string().trim_end());
        }
        if report.moves == 0 { Err("no move was applied".into()) } else { Ok(()) }
    }

    async fn measure_own_server(&self, catalog: Catalog) -> CliResult<Report> {
        // Not the system's temporary folder, which is often in memory and would make syncs free.
        let folder = tempfile::Builder::new().prefix("turnkeep-bench-").tempdir_in(".");
        let folder = folder.map_err(|error| format!("cannot make a database in this folder: {error}"))?;
        let settings = Settings { rate_limit: 0, ..Settings::new(folder.path().join("bench.db").to_string_lossy()) };
        let (server, listener) = (Server::open(catalog, settings).await?, TcpListener::bind("127.0.0.1:0").await?);
        let (host, done) = (listener.local_addr()?.to_string(), CancellationToken::new());
        let measured = async {
            let _stop_server = done.drop_guard_ref();
            self.measure(&host).await
        };
        tokio::join!(server.serve(listener, done.cancelled()), measured).1
    }

    async fn measure(&self, host: &str) -> CliResult<Report> {
        let signing_up = try_join_all((0..self.clients).map(|_| Player::sign_up(host, &self.kind)));
        let players =
            tokio::time::timeout(GRACE, signing_up).await.map_err(|_| format!("{host} does not answer"))??;
        let (started, bar) = (Instant::now(), progress_bar(self.duration.as_secs(), "seconds"));
        let playing = try_join_all(
            players.into_iter().map(async |player| tokio::spawn(player.play(started + self.duration)).await?),
        );
        let ticking = async {
            while started.elapsed() < self.duration + GRACE {
                bar.set_position(started.elapsed().as_secs());
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
        };
        let all_counts = tokio::select! {
            all_counts = playing => all_counts,
            () = ticking => Err(format!("{host} stopped answering").into()),
        };
        bar.finish_and_clear();
        Ok(Report::of(all_counts?, started.elapsed()))
    }
}

fn host_of(url: &str) -> CliResult<String> {
    let parsed =
        url.trim().parse::<hyper::Uri>().ok().filter(|url| url.scheme_str().is_none_or(|scheme| scheme == "http"));
    let host = parsed.and_then(|url| Some(format!("{}:{}", url.host()?, url.port_u16().unwrap_or(80))));
    Ok(host.ok_or("--url takes http://HOST:PORT; bench speaks no TLS")?)
}
