//! The address that a server listens on, its socket, and the signals that stop it.

use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::{TcpListener, TcpSocket};

use super::CliResult;
use super::values::given;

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
