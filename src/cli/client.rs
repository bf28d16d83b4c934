//! Just enough of an HTTP client for `healthcheck` and `bench`.

use axum::body::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper::header::{AUTHORIZATION, HOST};
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use super::CliResult;

/// One connection.
pub(super) struct Client {
    host: String,
    sender: SendRequest<Full<Bytes>>,
}

impl Client {
    pub(super) async fn connect(host: &str) -> CliResult<Self> {
        let socket = TcpStream::connect(host).await.map_err(|error| format!("cannot reach {host}: {error}"))?;
        socket.set_nodelay(true)?;
        let (sender, connection) = handshake(TokioIo::new(socket)).await?;
        tokio::spawn(connection);
        Ok(Self { host: host.into(), sender })
    }

    /// POSTs `body`, or without one GETs.
    pub(super) async fn send(
        &mut self,
        path: &str,
        token: Option<&str>,
        body: Option<String>,
    ) -> CliResult<(StatusCode, Bytes)> {
        let mut request = Request::builder()
            .method(if body.is_some() { Method::POST } else { Method::GET })
            .uri(path)
            .header(HOST, &self.host);
        if let Some(token) = token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        self.sender.ready().await?;
        let response = self.sender.send_request(request.body(body.unwrap_or_default().into())?).await?;
        Ok((response.status(), response.into_body().collect().await?.to_bytes()))
    }
}
