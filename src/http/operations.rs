//! What an operator's tools ask.

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::answer::with_body;
use super::{App, Routes};
use crate::service::{Error, Result};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(healthz)).routes(routes!(readyz)).routes(routes!(metrics))
}

/// Whether the process is up
#[utoipa::path(get, path = "/healthz", tag = "Operations", responses((status = 200, description = "It is", body = str)))]
async fn healthz() -> &'static str {
    "ok\n"
}

/// Whether the database answers
#[utoipa::path(get, path = "/readyz", tag = "Operations", responses((status = 200, description = "It does", body = str)))]
async fn readyz(State(app): State<App>) -> Result<&'static str> {
    app.service.store.ping().await.map_err(|error| Error::Unavailable(error.to_string()))?;
    Ok("ready\n")
}

/// Metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "Operations",
    responses((status = 200, description = "Every metric", content_type = "application/openmetrics-text", body = str)))]
async fn metrics(State(app): State<App>) -> Response {
    with_body("application/openmetrics-text; version=1.0.0; charset=utf-8", app.scrape())
}
