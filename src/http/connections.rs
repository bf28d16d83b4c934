//! Accepts connections. `axum::serve` has no header timeout, no bound, and no deadline to stop by.

use std::net::IpAddr;
use std::pin::Pin;
use std::time::Duration;

use axum::Router;
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Context;
use crate::service::Error;

/// Also how long an idle connection stays open.
const HEADER_TIME: Duration = Duration::from_secs(20);
const SHUTDOWN_TIME: Duration = Duration::from_secs(4);
/// Bounds a request's headers, and what is held for a stream whose reader is slow.
const BUFFER_BYTES: usize = 32 << 10;
/// How long a refused client has to finish sending and read its answer.
const REFUSAL_TIME: Duration = Duration::from_secs(1);
const MAX_REFUSALS: usize = 256;

/// The other end of a request's connection.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub(super) IpAddr);

/// Serves until the server is stopping, then lets the requests under way finish.
pub(crate) async fn serve(listener: TcpListener, router: Router, app: &Context) {
    let (connections, refusals) = (TaskTracker::new(), TaskTracker::new());
    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        match (accepted, app.policy.connections.take()) {
            (Ok((socket, peer)), Ok(place)) => {
                let conversation = converse(socket, Peer(peer.ip()), router.clone(), app.stopping.child_token());
                connections.spawn(async move {
                    conversation.await;
                    drop(place);
                });
            }
            (Ok((socket, _)), Err(_)) if refusals.len() < MAX_REFUSALS => drop(refusals.spawn(refuse(socket))),
            (Ok(_), Err(_)) => {}
            (Err(error), _) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn converse(mut socket: TcpStream, peer: Peer, router: Router, stopping: CancellationToken) {
    let _ = socket.set_nodelay(true);
    // Frees the place of a client that has vanished, or that never reads its answer.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(Duration::from_secs(120)));
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(BUFFER_BYTES);
    let mut connection = builder.serve_connection(TokioIo::new(&mut socket), service);
    if stopping.run_until_cancelled(&mut connection).await.is_none() {
        Pin::new(&mut connection).graceful_shutdown();
        let _ = tokio::time::timeout(SHUTDOWN_TIME, connection).await;
        return;
    }
    drop(connection);
    // Closing with a refused body unread would reset the connection, and lose the client its answer.
    let _ = tokio::time::timeout(REFUSAL_TIME, tokio::io::copy(&mut socket, &mut tokio::io::sink())).await;
}

async fn refuse(socket: TcpStream) {
    let service = service_fn(|_| {
        std::future::ready(Ok::<_, Error>(Error::Unavailable("too many connections are open".into()).into_response()))
    });
    let connection = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), service);
    let _ = tokio::time::timeout(REFUSAL_TIME, connection).await;
}
