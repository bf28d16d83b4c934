//! What leads a newcomer to the routes: a short text, and the answers to a wrong path or method.

use std::sync::LazyLock;

use axum::extract::MatchedPath;
use axum::http::{HeaderMap, Method, Uri};
use utoipa_axum::routes;

use super::Routes;
use crate::engine::text::{quoted, shortened};
use crate::http::App;
use crate::service::{Code, Error, Result};

/// How much of an unknown path is compared with every route, which bounds that work.
const COMPARED_CHARS: usize = 128;

struct Route {
    method: &'static str,
    path: String,
    summary: String,
}

static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
    let mut routes = Vec::new();
    for (path, item) in super::all().2.paths.paths {
        let methods =
            [("GET", item.get), ("POST", item.post), ("PUT", item.put), ("PATCH", item.patch), ("DELETE", item.delete)];
        for (method, operation) in methods {
            routes.extend(operation.map(|found| Route {
                method,
                path: path.clone(),
                summary: found.summary.unwrap_or_default(),
            }));
        }
    }
    routes
});

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(guide)).routes(routes!(llms_txt))
}

/// A first game and the routes, as text
#[utoipa::path(get, path = "/v1", tag = "Operations", responses((status = 200, description = "The text", body = str)))]
async fn guide(app: App, headers: HeaderMap) -> Result<String> {
    let (url, kinds) = (app.site.url(&headers, "/")?, app.kinds.current().await?);
    let kind = kinds.first().map_or("KIND", |kind| kind.about().id);
    let mut text =
        include_str!("guide.txt").replace("{kind}", kind).replace("{url}", url.as_str().trim_end_matches('/'));
    let for_players =
        ROUTES.iter().filter(|route| route.path.starts_with("/v1/") && !route.path.starts_with("/v1/admin/"));
    text.extend(for_players.map(|Route { method, path, summary }| format!("- {method} {path}: {summary}\n")));
    Ok(text)
}

/// A first game and the routes, as text for language models
#[utoipa::path(get, path = "/llms.txt", tag = "Operations", responses((status = 200, description = "The text", body = str)))]
async fn llms_txt(app: App, headers: HeaderMap) -> Result<String> {
    guide(app, headers).await
}

pub(crate) fn no_route(uri: &Uri) -> Error {
    let asked = shortened(uri.path(), COMPARED_CHARS).to_lowercase();
    let nearest = ROUTES.iter().min_by_key(|route| distance(&asked, &route.path)).map_or("/v1", |route| &route.path);
    Code::NotFound.with(format!(
        "there is no route {}; the nearest is {} {nearest}, and /v1 and /docs list them all",
        quoted(uri.path()),
        methods_of(nearest)
    ))
}

/// The edit distance from a path to a route. A route's parameter matches the part of the path at its place.
fn distance(path: &str, route: &str) -> usize {
    let path = path.trim_end_matches('/');
    // The version is the likeliest thing to be left out.
    let path = if route.starts_with("/v1/") && !path.starts_with("/v") { &format!("/v1{path}") } else { path };
    let mut given = path.split('/');
    let fill = |part| given.next().filter(|_| str::starts_with(part, '{')).unwrap_or(part);
    let filled: Vec<_> = route.split('/').map(fill).collect();
    strsim::levenshtein(path, &filled.join("/"))
}

pub(in crate::http) async fn wrong_method(method: Method, uri: Uri, route: Option<MatchedPath>) -> Error {
    let methods = methods_of(route.as_ref().map_or("", MatchedPath::as_str));
    Code::MethodNotAllowed.with(format!("{} takes {methods}, not {}", quoted(uri.path()), quoted(method.as_str())))
}

/// The methods that a route takes, in words. Pages and files are in no list of routes, and take only `GET`.
fn methods_of(path: &str) -> String {
    let methods: Vec<_> = ROUTES.iter().filter(|route| route.path == path).map(|route| route.method).collect();
    if methods.is_empty() { "GET".into() } else { methods.join(" or ") }
}
