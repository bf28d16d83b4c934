//! The HTTP API: a file for each resource, and what they share.

mod body;
pub(crate) mod connections;
mod cors;
pub(crate) mod extract;
mod metrics;
mod middleware;
mod policy;
mod problem;
mod response;
mod routes;
mod settings;

use std::sync::Arc;

use axum::Router;
use axum::http::{Method, Uri};
use axum::middleware::from_fn_with_state;
use tokio_util::sync::CancellationToken;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;

pub(crate) use policy::Policy;
pub use settings::Settings;

use crate::engine::json::quoted;
use crate::service::{Error, Service};
use metrics::Metrics;
use middleware::Zone;
use routes::{
    admin, events, games, help, history, kinds, leaderboards, levels, moves, openapi, operations, players, rooms,
};

/// What every handler can reach.
pub(crate) struct Context {
    pub(crate) service: Arc<Service>,
    /// Cancelled when the server shuts down, which ends streams and waits.
    pub(crate) stopping: CancellationToken,
    policy: Policy,
    metrics: Metrics,
}

pub(crate) type App = Arc<Context>;
type Routes = OpenApiRouter<App>;

impl Context {
    pub(crate) fn new(service: Arc<Service>, policy: Policy) -> App {
        Arc::new(Self { service, stopping: CancellationToken::new(), policy, metrics: Metrics::new() })
    }
}

/// What is served beside the API.
pub(crate) struct Pages {
    /// They count against rate limits as the API does, and answer unknown addresses too.
    pub(crate) pages: Router<App>,
    pub(crate) assets: Router<App>,
}

pub(crate) fn router(app: &App, Pages { pages, assets }: Pages) -> Router {
    let resources = [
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
    let (mut api, mut document) =
        resources.into_iter().fold(Routes::with_openapi(openapi::Base::openapi()), Routes::merge).split_for_parts();
    let ((admin, admin_document), (operations, operations_document)) =
        (admin::routes().split_for_parts(), operations::routes().split_for_parts());
    document.merge(admin_document);
    document.merge(operations_document);
    if app.policy.has_admin() {
        api = api.merge(admin);
    }
    let in_zone = |zone, routes: Router<App>| {
        routes
            .method_not_allowed_fallback(wrong_method)
            .layer(from_fn_with_state((app.clone(), zone), middleware::handle))
    };
    in_zone(Zone::Metered, api.merge(pages).merge(openapi::routes(&document)))
        .merge(in_zone(Zone::Open, operations.merge(assets)))
        .with_state(app.clone())
}

pub(crate) async fn no_route(uri: Uri) -> Error {
    Error::NotFound(format!("there is no route {}; /docs lists them all", quoted(uri.path())))
}

async fn wrong_method(method: Method, uri: Uri) -> Error {
    Error::MethodNotAllowed(format!(
        "{} does not take {}; the Allow header says what it does",
        quoted(uri.path()),
        quoted(method.as_str())
    ))
}
