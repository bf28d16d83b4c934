//! What is recorded of every request: its id, its log line and its metrics.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderName, HeaderValue, Method, Uri, header};
use axum::response::Response;
use tracing::Level;

use crate::http::error::Fault;
use crate::http::metrics::Metrics;
use crate::service::players::TOKEN_PREFIX;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// The routes whose successes are logged only at the debug level. Moves are in their games' histories anyway,
/// and a tool's requests have lines of their own.
const QUIET_ROUTES: [&str; 7] = [
    "/assets/{*path}",
    "/v1/kinds/{id}/files/assets/{*path}",
    "/mcp",
    "/v1/games/{id}/moves",
    "/healthz",
    "/readyz",
    "/metrics",
];

pub(super) struct RequestLog {
    started: Instant,
    id: HeaderValue,
    method: &'static str,
    uri: Uri,
    pattern: Option<MatchedPath>,
}

impl RequestLog {
    pub(super) fn of(request: &Request) -> Self {
        Self {
            started: Instant::now(),
            id: request_id(request),
            method: method_label(request.method()),
            uri: request.uri().clone(),
            pattern: request.extensions().get().cloned(),
        }
    }

    pub(super) fn finish(self, metrics: &Metrics, response: &mut Response) {
        let Self { started, id, method, uri, pattern } = self;
        let (route, status, took) =
            (pattern.as_ref().map_or("unmatched", MatchedPath::as_str), response.status(), started.elapsed());
        metrics.count_request(method, route, status.as_u16(), took);

        macro_rules! log {
            ($level:expr) => {
                tracing::event!(
                    $level,
                    request_id = id.to_str().ok(),
                    method,
                    // Never the query, a path into which someone has pasted a token, or another site's id for a person.
                    path = if pattern.is_none() || uri.path().contains(TOKEN_PREFIX) || route.ends_with("{external_id}")
                    {
                        route
                    } else {
                        uri.path()
                    },
                    status = status.as_u16(),
                    micros = took.as_micros() as u64,
                    fault = response.extensions().get().map(|Fault(cause)| cause.as_str()),
                    "request"
                )
            };
        }
        match status.as_u16() {
            500 => log!(Level::ERROR),
            501.. => log!(Level::WARN),
            // A flood of refusals must not fill the disk through the log.
            429 => log!(Level::DEBUG),
            _ if QUIET_ROUTES.contains(&route) && status.as_u16() < 400 => log!(Level::DEBUG),
            _ => log!(Level::INFO),
        }
        response.headers_mut().insert(REQUEST_ID, id);
        response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    }
}

/// A proxy's id for the request if it is plain, or else a new one.
fn request_id(request: &Request) -> HeaderValue {
    let is_plain =
        |id: &[u8]| (1..=64).contains(&id.len()) && id.iter().all(|&mark| mark.is_ascii_alphanumeric() || mark == b'-');
    let given = request.headers().get(REQUEST_ID).filter(|id| is_plain(id.as_bytes())).cloned();
    given.unwrap_or_else(|| hex::encode(rand::random::<[u8; 8]>()).try_into().expect("hex digits make a header value"))
}

/// A method's label in metrics. Made-up methods share one, or each would be a new series.
fn method_label(method: &Method) -> &'static str {
    ["GET", "POST", "PATCH", "DELETE", "HEAD", "OPTIONS", "PUT"]
        .into_iter()
        .find(|known| method == known)
        .unwrap_or("OTHER")
}
