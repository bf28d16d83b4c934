//! The API's handlers, in a file for each resource.

mod access;
mod accounts;
mod admin;
mod bulk;
mod contests;
mod events;
mod games;
pub(super) mod guide;
mod help;
mod history;
pub(super) mod kinds;
mod leaderboards;
mod levels;
mod moderation;
mod moves;
mod operations;
mod packs;
mod players;
mod ratings;
mod rooms;
mod scripts;
mod tables;

use axum::Router;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;

use super::{App, Site, openapi};

type Routes = OpenApiRouter<App>;

pub(super) struct Routers {
    pub(super) api: Router<App>,
    /// Health checks and metrics.
    pub(super) operations: Router<App>,
    /// The OpenAPI document of both, and the files of its page.
    pub(super) document: Router<App>,
}

pub(super) fn routers(site: &Site) -> Routers {
    let (api, operations, document) = all();
    Routers { api, operations, document: openapi::routes(&document, &site.root).into() }
}

/// The API, the operator's routes, and the document of both.
fn all() -> (Router<App>, Router<App>, utoipa::openapi::OpenApi) {
    let resources = [
        guide::routes(),
        players::routes(),
        accounts::routes(),
        kinds::routes(),
        games::routes(),
        moves::routes(),
        rooms::routes(),
        tables::routes(),
        help::routes(),
        history::routes(),
        events::routes(),
        leaderboards::routes(),
        ratings::routes(),
        contests::routes(),
        bulk::routes(),
        packs::routes(),
        levels::routes(),
        scripts::routes(),
        admin::routes(),
        moderation::routes(),
        contests::admin_routes(),
        packs::admin_routes(),
        scripts::admin_routes(),
    ];
    let (api, mut document) =
        resources.into_iter().fold(Routes::with_openapi(openapi::Base::openapi()), Routes::merge).split_for_parts();
    let (operations, operations_document) = operations::routes().split_for_parts();
    document.merge(operations_document);
    (api, operations, document)
}
