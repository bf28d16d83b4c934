//! The benchmark's connection to a server.
//!
//! It is asynchronous and does nothing but send, since the load generator shares its processors with the server that it
//! measures. Every other request goes through [`crate::outbound`], which takes a thread for each.

use axum::body::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper::header::{AUTHORIZATION, HOST};
use hyper::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use crate::cli::CliResult;

pub(super) struct Connection {
    host: String,
    sender: SendRequest<Full<Bytes>>,
}

impl Connection {
    pub(super) async fn connect(host: &str) -> CliResult<Self> {
        let socket = TcpStream::connect(host).await.map_err(|error| format!("cannot reach {host}: {error}"))?;
        socket.set_nodelay(true)?;
        let (sender, connection) = handshake(TokioIo::new(socket)).await?;
        tokio::spawn(connection);
        Ok(Self { host: host.into(), sender })
    }

    pub(super) async fn post(
        &mut self,
        path: &str,
        token: Option<&str>,
        body: String,
    ) -> CliResult<(StatusCode, Bytes)> {
        let mut request = Request::post(path).header(HOST, &self.host);
        if let Some(token) = token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        self.sender.ready().await?;
        let response = self.sender.send_request(request.body(body.into())?).await?;
        Ok((response.status(), response.into_body().collect().await?.to_bytes()))
    }
}
