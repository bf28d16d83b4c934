//! What every request passes through before its handler. It is one layer, since axum copies and boxes every
//! layer for every request.

pub(super) mod authentication;
mod logging;
mod metering;
pub(super) mod token_argument;

use std::convert::Infallible;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tower::{Layer, ServiceExt, service_fn};

use super::App;
use super::body::read_if_small;
use super::middleware::logging::RequestLog;
use crate::service::catching_panics;

/// Who may use a route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    /// Routes without limits or CORS, such as health checks and assets.
    Open,
    /// Routes that count against the client's limits, and that pages of the allowed origins may call.
    Metered,
}

pub(super) async fn handle(State((app, zone)): State<(App, Zone)>, mut request: Request, next: Next) -> Response {
    let log = RequestLog::of(&request);
    let is_cross_origin = request.headers().contains_key(header::ORIGIN) || request.method() == Method::OPTIONS;
    let was_read = read_if_small(request.body_mut()).await;
    let may_leave_body = !matches!(was_read, Ok(true));
    let mut response = match was_read {
        Err(error) => error.into_response(),
        Ok(_) if is_cross_origin && zone != Zone::Open => Box::pin(enter_with_cors(&app, zone, request, next)).await,
        Ok(_) => enter(&app, zone, request, next).await,
    };
    if zone != Zone::Open {
        response.headers_mut().insert(header::VARY, HeaderValue::from_static("origin, accept, authorization"));
    }
    if !app.site.root.is_empty()
        && let Some(location) =
            response.headers_mut().get_mut(header::LOCATION).filter(|location| location.as_bytes().starts_with(b"/"))
        && let Ok(rooted) = HeaderValue::from_bytes(&[app.site.root.as_bytes(), location.as_bytes()].concat())
    {
        *location = rooted;
    }
    // A game changes and may show a secret, so only what says otherwise may be cached.
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    // A body that is left unread ends its connection, and the client should hear of that.
    if may_leave_body && !response.status().is_success() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    log.finish(&app.metrics, &mut response);
    response
}

async fn enter_with_cors(app: &App, zone: Zone, request: Request, next: Next) -> Response {
    let inside = service_fn(|request| {
        let next = next.clone();
        async move { Ok::<_, Infallible>(enter(app, zone, request, next).await) }
    });
    app.policy.cors.layer(inside).oneshot(request).await.into_response()
}

async fn enter(app: &App, zone: Zone, mut request: Request, next: Next) -> Response {
    if zone == Zone::Open {
        return catching_panics(next.run(request)).await.into_response();
    }
    // Boxed, so that a request that goes on to wait does not hold room for it.
    match Box::pin(authentication::admit(app, &mut request)).await {
        Ok(meter) => metering::run(meter, request, next).await.into_response(),
        Err(refusal) => refusal.into_response(),
    }
}
