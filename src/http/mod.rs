//! The HTTP API: a file for each resource, and what they share.

mod answer;
mod caller;
pub(crate) mod connections;
mod events;
mod extract;
mod games;
mod help;
mod history;
mod kinds;
mod leaderboards;
mod levels;
mod moves;
mod operations;
mod players;
mod problem;
mod rooms;

use std::sync::Arc;

use axum::Router;
use axum::http::{Method, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use tokio_util::sync::CancellationToken;
use tower_http::catch_panic::CatchPanicLayer;
use utoipa_axum::router::OpenApiRouter;

use crate::engine::json::quoted;
use crate::service::{Error, Service};

/// What every handler can reach.
pub(crate) struct Context {
    pub(crate) service: Arc<Service>,
    /// Cancelled when the server shuts down, which ends streams and waits.
    pub(crate) stopping: CancellationToken,
}

pub(crate) type App = Arc<Context>;
type Routes = OpenApiRouter<App>;

pub(crate) fn router(app: App) -> Router {
    let api = [
        players::routes(),
        kinds::routes(),
        games::routes(),
        moves::routes(),
        rooms::routes(),
        help::routes(),
        history::routes(),
        events::routes(),
        leaderboards::routes(),
        levels::routes(),
    ];
    let (api, _) = api.into_iter().fold(Routes::new(), Routes::merge).split_for_parts();
    let (operations, _) = operations::routes().split_for_parts();
    api.method_not_allowed_fallback(wrong_method)
        .fallback(no_route)
        .layer(from_fn_with_state(app.clone(), caller::identify))
        .merge(operations.method_not_allowed_fallback(wrong_method))
        .layer(CatchPanicLayer::custom(|_| Error::panicked().into_response()))
        .with_state(app)
}

async fn no_route(uri: Uri) -> Error {
    Error::NotFound(format!("there is no route {}; /docs lists them all", quoted(uri.path())))
}

async fn wrong_method(method: Method, uri: Uri) -> Error {
    Error::MethodNotAllowed(format!(
        "{} does not take {}; the Allow header says what it does",
        quoted(uri.path()),
        quoted(method.as_str())
    ))
}
