//! Accepts connections. `axum::serve` has no header timeout, and its shutdown has no deadline.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Also how long an idle connection stays open.
const HEADER_TIME: Duration = Duration::from_secs(20);
const SHUTDOWN_TIME: Duration = Duration::from_secs(4);
/// Bounds a request's headers, and what is held for a stream whose reader is slow.
const BUFFER_BYTES: usize = 32 << 10;

/// Serves until `stopping` is cancelled, then lets the requests under way finish.
pub(crate) async fn serve(listener: TcpListener, router: Router, stopping: CancellationToken) {
    let connections = TaskTracker::new();
    while let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((socket, _)) => drop(connections.spawn(converse(socket, router.clone(), stopping.child_token()))),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn converse(socket: TcpStream, router: Router, stopping: CancellationToken) {
    let _ = socket.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(BUFFER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(socket), TowerToHyperService::new(router)));
    if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = tokio::time::timeout(SHUTDOWN_TIME, connection).await;
    }
}
