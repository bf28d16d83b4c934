//! The HTTP server: its router, and what its routes and middleware share.

mod app;
mod body;
pub(crate) mod connections;
mod cors;
mod csv;
mod error;
pub(crate) mod extract;
mod format;
mod mcp;
mod metrics;
mod middleware;
mod ndjson;
mod openapi;
mod policy;
mod response;
mod routes;
mod settings;
mod site;

use axum::Router;
use axum::middleware::from_fn_with_state;

pub(crate) use app::App;
pub(crate) use format::wants_page;
pub(crate) use middleware::authentication::{Caller, MCP_PATH};
#[cfg(any(fuzzing, test))]
pub(crate) use middleware::token_argument::check_token_argument;
pub(crate) use ndjson::gzip;
pub(crate) use policy::Policy;
pub(crate) use response::revalidated;
pub(crate) use routes::guide::no_route;
pub(crate) use routes::kinds::kind_filter;
pub use settings::{Settings, Signups};
pub(crate) use site::Site;

use middleware::Zone;

/// What is served beside the API.
pub(crate) struct Pages {
    /// The HTML pages, which count against rate limits as the API does, and answer unknown addresses too.
    pub(crate) pages: Router<App>,
    pub(crate) assets: Router<App>,
    /// Wraps the pages outside their limits, where it can turn a refusal into a page.
    pub(crate) around_limits: fn(&App, Router<App>) -> Router<App>,
}

pub(crate) fn router(app: &App, Pages { pages, assets, around_limits }: Pages) -> Router {
    let (api, operations, document) = routes::all();
    let document = openapi::routes(&document, &app.site.root, &app.catalog);
    let in_zone = |zone, routes: Router<App>| {
        routes
            .method_not_allowed_fallback(routes::guide::wrong_method)
            .layer(from_fn_with_state((app.clone(), zone), middleware::handle))
    };
    let mcp = mcp::routes(in_zone(Zone::Metered, api.clone()).with_state(app.clone()));
    in_zone(Zone::Metered, api.merge(document).merge(mcp))
        .merge(around_limits(app, in_zone(Zone::Metered, pages)))
        .merge(in_zone(Zone::Open, operations.merge(assets)))
        .with_state(app.clone())
}
