//! Accepts connections. `axum::serve` has no header timeout, no bound, and no deadline to stop by.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use axum::response::IntoResponse;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWriteExt, ReadBuf};
use tokio::net::tcp::ReadHalf;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::App;
use crate::service::Error;

/// How long a new connection may take to send its first request. Later requests have the keep-alive time.
const FIRST_REQUEST_TIME: Duration = Duration::from_secs(20);
const SHUTDOWN_TIME: Duration = Duration::from_secs(4);
/// A connection's buffer size, which bounds a request's headers and what is held for a slow reader.
const BUFFER_BYTES: usize = 32 << 10;
/// How long a refused client has to finish sending and read its answer.
const REFUSAL_TIME: Duration = Duration::from_secs(1);
const MAX_REFUSALS: usize = 256;
/// How long a wait or search goes on after its client has closed its sending side, as `nc` does before the answer.
const TIME_AFTER_HALF_CLOSE: Duration = Duration::from_millis(250);

/// The other end of a request's connection.
#[derive(Clone)]
pub(super) struct Peer {
    pub(super) address: IpAddr,
    /// A token that is cancelled when the server stops, and shortly after the client has closed its sending side.
    pub(super) closing: CancellationToken,
}

/// A socket's reading side, which is watched for its end while hyper is not reading.
struct Incoming<'a>(Mutex<ReadHalf<'a>>);

impl Incoming<'_> {
    /// Waits until the client has closed its sending side. hyper's reads wake the task, which the two share.
    async fn ended(&self) {
        poll_fn(|context| match self.0.lock().poll_peek(context, &mut ReadBuf::new(&mut [0])) {
            Poll::Ready(Ok(0) | Err(_)) => Poll::Ready(()),
            _ => Poll::Pending,
        })
        .await;
    }
}

impl AsyncRead for &Incoming<'_> {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.lock()).poll_read(context, buffer)
    }
}

/// Serves until the server is stopping, then lets the requests under way finish.
pub(crate) async fn serve(listener: TcpListener, router: Router, app: &App) {
    let (connections, refusals) = (TaskTracker::new(), TaskTracker::new());
    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        let (socket, peer) = match accepted {
            Ok((socket, peer)) => (socket, peer.ip()),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        match app.limits.admit_connection(app.policy.connection_address(peer)) {
            Ok(permit) => {
                let (keep_alive, stopping) = (app.policy.keep_alive, app.stopping.child_token());
                let served = serve_connection(socket, peer, router.clone(), keep_alive, stopping);
                connections.spawn(served.map(move |()| drop(permit)));
            }
            Err(refusal) if refusals.len() < MAX_REFUSALS => drop(refusals.spawn(refuse(socket, refusal.into()))),
            Err(_) => {}
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn serve_connection(
    mut socket: TcpStream,
    address: IpAddr,
    router: Router,
    keep_alive: Duration,
    stopping: CancellationToken,
) {
    let _ = socket.set_nodelay(true);
    // Frees the permits of a client that has vanished, or that never reads its response.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(Duration::from_secs(120)));
    let (router, has_request) = (TowerToHyperService::new(router), AtomicBool::new(false));
    let peer = Peer { address, closing: stopping.child_token() };
    let service = service_fn(|mut request| {
        has_request.store(true, Relaxed);
        request.extensions_mut().insert(peer.clone());
        router.call(request)
    });
    let (incoming, outgoing) = socket.split();
    let incoming = Incoming(incoming.into());
    let mut connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(keep_alive)
        .max_header_size(BUFFER_BYTES)
        .max_buf_size(BUFFER_BYTES)
        .half_close(true)
        .serve_connection(TokioIo::new(tokio::io::join(&incoming, outgoing)), service);
    let watched = async {
        incoming.ended().await;
        tokio::time::sleep(TIME_AFTER_HALF_CLOSE).await;
        peer.closing.cancel();
        std::future::pending().await
    };
    let served = async {
        if tokio::time::timeout(FIRST_REQUEST_TIME, &mut connection).await.is_err() && has_request.load(Relaxed) {
            let _ = (&mut connection).await;
        }
    };
    let served = async {
        tokio::select! { biased; () = served => {}, () = watched => {} }
    };
    if stopping.run_until_cancelled(served).await.is_none() {
        Pin::new(&mut connection).graceful_shutdown();
        let _ = tokio::time::timeout(SHUTDOWN_TIME, connection).await;
        return;
    }
    drop(connection);
    Box::pin(close(socket)).await;
}

async fn refuse(mut socket: TcpStream, refusal: Error) {
    let response = Mutex::new(Some(refusal.into_response()));
    let service = service_fn(|_| std::future::ready(Ok::<_, Infallible>(response.lock().take().unwrap_or_default())));
    let connection = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(&mut socket), service);
    let _ = tokio::time::timeout(REFUSAL_TIME, connection).await;
    close(socket).await;
}

/// Closes a connection gently. It reads on for a moment, since closing with an unread body would reset the connection,
/// and the client would lose its response.
async fn close(mut socket: TcpStream) {
    let _ = socket.shutdown().await;
    let _ = tokio::time::timeout(REFUSAL_TIME, tokio::io::copy(&mut socket, &mut tokio::io::sink())).await;
}
