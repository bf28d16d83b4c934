//! The API's handlers, in a file for each resource.

mod access;
mod admin;
mod assets;
mod contests;
mod games;
pub(super) mod guide;
mod keys;
pub(super) mod kinds;
mod leaderboards;
mod levels;
mod operations;
mod packs;
mod players;
mod ratings;
mod scripts;

use axum::Router;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;

use super::{App, openapi};

type Routes = OpenApiRouter<App>;

/// The API's router, the operator's router, and the OpenAPI document of the two.
pub(super) fn all() -> (Router<App>, Router<App>, utoipa::openapi::OpenApi) {
    let resources = [
        guide::routes(),
        players::routes(),
        players::sessions::routes(),
        players::turns::routes(),
        players::push::routes(),
        kinds::routes(),
        games::routes(),
        games::moves::routes(),
        games::rooms::routes(),
        games::tables::routes(),
        games::help::routes(),
        games::history::routes(),
        keys::routes(),
        games::events::routes(),
        leaderboards::routes(),
        ratings::routes(),
        contests::routes(),
        games::bulk::routes(),
        packs::routes(),
        levels::routes(),
        scripts::routes(),
        assets::routes(),
    ];
    let admin_resources = [
        admin::routes(),
        players::moderation::routes(),
        contests::admin_routes(),
        packs::admin_routes(),
        scripts::admin_routes(),
        assets::admin_routes(),
    ];
    let admin_resources =
        admin_resources.map(|routes| routes.route_layer(axum::middleware::from_fn(access::run_to_its_end)));
    let (api, mut document) = resources
        .into_iter()
        .chain(admin_resources)
        .fold(Routes::with_openapi(openapi::Base::openapi()), Routes::merge)
        .split_for_parts();
    let (operations, operations_document) = operations::routes().split_for_parts();
    document.merge(operations_document);
    (api, operations, document)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use axum::body::Body;
    use axum::http::{Request, header};
    use tower::ServiceExt;

    use crate::http::{App, Policy, Settings, Site};
    use crate::limits::{LimitSettings, Limits};
    use crate::service::Service;
    use crate::store::{Access, scratch::Scratch};

    #[tokio::test]
    async fn the_router_has_exactly_the_paths_and_methods_of_the_document() {
        let (api, operations, document) = super::all();
        let router = api.merge(operations);
        // A router tells its paths in no other way.
        let dump = format!("{router:?}");
        let is_fallback = |path: &str| path == "/" || path.contains("axum_fallback");
        let paths: BTreeSet<_> = dump.split('"').filter(|text| text.starts_with('/') && !is_fallback(text)).collect();
        assert_eq!(paths, document.paths.paths.keys().map(String::as_str).collect());

        let (scratch, settings) = (Scratch::new(), Settings::new(""));
        let (store, limits) = (scratch.open(Access::Serve).await, Limits::new(LimitSettings::default()));
        let service = Service::new(Default::default(), store, limits, crate::scripts::Mode::Serve, Default::default());
        let router =
            router.with_state(App::new(service, Policy::new(&settings).unwrap(), Site::new(&settings).unwrap()));
        for (path, item) in serde_json::json!(document.paths).as_object().unwrap() {
            let request = Request::trace(path.replace(['{', '}'], "")).body(Body::empty()).unwrap();
            let refusal = router.clone().oneshot(request).await.unwrap();
            let allowed = refusal.headers()[header::ALLOW].to_str().unwrap().to_lowercase();
            let allowed: BTreeSet<_> = allowed.split(',').filter(|&method| method != "head").collect();
            assert_eq!(allowed, item.as_object().unwrap().keys().map(String::as_str).collect(), "{path}");
        }
    }
}
