//! What an operator's tools ask.

use axum::http::HeaderMap;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};
use utoipa_axum::routes;

use super::Routes;
use crate::http::App;
use crate::http::response::with_body;
use crate::service::{Code, Error, Result};

/// Styles that keep the API's reference within a phone's width.
const DOCS_STYLE: &str = "body { margin: 0; overflow-wrap: break-word }
    .swagger-ui :is(.markdown, .renderedMarkdown, .opblock-body, .responses-inner, .model-box, .json-schema-2020-12) { max-width: 100%; overflow-x: auto }
    .swagger-ui :is(.markdown, .renderedMarkdown) { min-width: 0 }";

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(healthz)).routes(routes!(readyz)).routes(routes!(metrics)).routes(routes!(docs))
}

/// Whether the process is up
#[utoipa::path(get, path = "/healthz", tag = "Operations", responses((status = 200, description = "It is", body = str)))]
async fn healthz() -> &'static str {
    "ok\n"
}

/// Whether the database answers
#[utoipa::path(get, path = "/readyz", tag = "Operations", responses((status = 200, description = "It does", body = str)))]
async fn readyz(app: App) -> Result<&'static str> {
    app.store.ping().await.map_err(|error| Error::Unavailable(error.to_string()))?;
    Ok("ready\n")
}

/// Metrics, for Prometheus
///
/// It takes the admin token or the server's `--metrics-token`, unless the server has `--public-metrics`.
#[utoipa::path(get, path = "/metrics", tag = "Operations", security(("admin" = [])),
    responses((status = 200, description = "Every metric", content_type = "application/openmetrics-text", body = str)))]
async fn metrics(app: App, headers: HeaderMap) -> Result<Response> {
    let bearer = headers.typed_get::<Authorization<Bearer>>();
    let token = bearer.as_ref().map_or("", Authorization::token);
    if !(app.policy.public_metrics || app.policy.metrics_token.is(token) || app.is_admin(token).await?) {
        return Err(Code::Unauthorized.with("this needs `Authorization: Bearer TOKEN`, with --metrics-token or the token that `turnkeep admin-token` makes"));
    }
    Ok(with_body("application/openmetrics-text; version=1.0.0; charset=utf-8", app.metrics.scrape(&app.service)))
}

/// Show the API's reference as a page
#[utoipa::path(get, path = "/docs", tag = "Operations", responses((status = 200, description = "The page", content_type = "text/html", body = str)))]
async fn docs(app: App) -> impl IntoResponse {
    let policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";
    let file = |name| format!("{}/docs/ui/{name}", app.site.root);
    let page = maud::html! {
        (maud::DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "The API · turnkeep" }
                link rel="icon" href=(file("favicon-32x32.png"));
                link rel="stylesheet" href=(file("swagger-ui.css"));
                style { (maud::PreEscaped(DOCS_STYLE)) }
            }
            body {
                div #swagger-ui {}
                @for name in ["swagger-ui-bundle.js", "swagger-ui-standalone-preset.js", "swagger-initializer.js"] { script src=(file(name)) {} }
            }
        }
    };
    ([(CONTENT_SECURITY_POLICY, policy)], Html(page.into_string()))
}
