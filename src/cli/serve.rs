use std::io::IsTerminal;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::TcpListener;

use super::{Database, Outcome};
use crate::{Catalog, Server, Settings};

#[derive(clap::Args)]
pub(super) struct Serve {
    /// The address and port to listen on
    #[arg(long, env = "TURNKEEP_BIND", default_value = "127.0.0.1:8080")]
    bind: String,
    #[command(flatten)]
    database: Database,
}

impl Serve {
    pub(super) async fn run(self, catalog: Catalog) -> Outcome {
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal()).init();
        let shutdown = shutdown_signal()?;
        // Each stream is an open file, and the usual soft limit is 1,024.
        let _ = rlimit::increase_nofile_limit(u64::MAX);
        let first_kind = catalog.current().next().map_or("KIND", |kind| kind.about().id);
        let listener = TcpListener::bind(&self.bind).await.map_err(|error| {
            format!("cannot listen on {}: {error}; choose another ADDRESS:PORT with --bind", self.bind)
        })?;
        let server = Server::open(catalog, Settings::new(self.database.database)).await?;
        let url = format!("http://{}", reachable(listener.local_addr()?));
        println!(
            "turnkeep is serving on {url}\nStart a game:\n  curl '{url}/v1/games?format=text' -d '{{\"kind\": \"{first_kind}\"}}'"
        );
        server.serve(listener, shutdown).await;
        Ok(())
    }
}

/// Where this machine reaches a server that listens on `address`.
pub(super) fn reachable(address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, address.port()).into() } else { address }
}

#[cfg(unix)]
fn shutdown_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn shutdown_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
