//! The OpenAPI document. Routes describe their own successes; this adds what they have in common.

mod shapes;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::engine::{Catalog, json};
use crate::http::error::{PROBLEM_JSON, Problem, status_of};
use crate::service::Code;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "turnkeep",
        description = "A durable server for turn-based games. Bodies are read as JSON whatever their \
        content type. After a 2xx a write is on disk, and after a 4xx nothing has changed.\n\n\
            **To play a first game:** execute *Create a game* below. Paste the answer's `token` under **Authorize**, \
            and its `id` into *Play a move or a batch*.\n\n\
            AI agents can play through the Model Context Protocol, at `/mcp`."
    ),
    tags(
        (name = "First steps"),
        (name = "Games"),
        (name = "Play"),
        (name = "Leaderboards"),
        (name = "Players"),
        (name = "Levels"),
        (name = "Contests"),
        (name = "Scripts"),
        (name = "Admin"),
        (name = "Operations")
    ),
    components(schemas(Problem, crate::http::extract::Limit))
)]
pub(crate) struct Base;

const FIRST_STEPS: [&str; 3] = ["create_game", "play_moves", "get_leaderboard"];

/// Serves the document at `/openapi.json`, and the files that let `/docs` show it with no other host.
pub(crate) fn routes(from_routes: &utoipa::openapi::OpenApi, root: &str, catalog: &Catalog) -> SwaggerUi {
    let config =
        Config::new([format!("{root}/openapi.json")]).use_base_layout().validator_url("none").try_it_out_enabled(true);
    let mut document = complete(json!(from_routes), catalog);
    if !root.is_empty() {
        document["servers"] = json!([{"url": root}]);
    }
    SwaggerUi::new("/docs/ui").external_url_unchecked("/openapi.json", document).config(config)
}

fn complete(mut document: Value, catalog: &Catalog) -> Value {
    let bearer = |description| json!({"type": "http", "scheme": "bearer", "description": description});
    document["components"]["securitySchemes"] = json!({"token": bearer("A player's token"), "admin": bearer("From `turnkeep admin-token`, or the server's --admin-token")});
    let mut codes = BTreeMap::<_, Vec<_>>::new();
    for name in document["components"]["schemas"]["ErrorCode"]["enum"].as_array().into_iter().flatten() {
        let code = Code::deserialize(name).expect("the schema lists the codes");
        codes.entry(status_of(code).as_u16()).or_default().push(json::word(&code));
    }
    for (status, codes) in &codes {
        let mut response = json!({
            "description": format!("`{}`", codes.join("`, `")),
            "content": {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}},
        });
        if matches!(status, 429 | 503) {
            response["headers"] =
                json!({"Retry-After": {"description": "Seconds to wait", "schema": {"type": "integer"}}});
        }
        document["components"]["responses"][status.to_string()] = response;
    }
    // OpenAPI has no mark for a variable that may hold slashes.
    let paths = document["paths"].as_object_mut().map(std::mem::take).unwrap_or_default();
    document["paths"] = paths.into_iter().map(|(path, item)| (path.replace("{*", "{"), item)).collect();
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            complete_operation(path, method, operation, codes.keys().copied());
        }
    }
    shapes::suit_generators(&mut document, catalog);
    document
}

fn complete_operation(path: &str, method: &str, operation: &mut Value, statuses: impl Iterator<Item = u16>) {
    let parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    let has_parameter = |name: &str| parameters.iter().any(|parameter| parameter["name"] == name);
    let (is_api, has_body) = (path.starts_with("/v1/"), matches!(method, "post" | "put" | "patch"));
    let needs_token = operation.get("security").is_some();
    let can_answer = |status| match status {
        400 | 429 | 500 => is_api,
        401 => is_api || needs_token,
        403 => is_api && (method != "get" || needs_token || path.starts_with("/v1/games/")),
        404 => path.contains('{') || path.contains("/me") || has_parameter("contest"),
        405 => false,
        408 | 413 => has_body,
        409 => {
            has_body && !path.ends_with("/token") && !matches!(path, "/v1/moves" | "/v1/solve")
                || path.ends_with("/entries")
                || path.ends_with("/results")
        }
        422 => has_body || has_parameter("kind") || path.starts_with("/v1/admin/contests"),
        _ => true,
    };
    for status in statuses.filter(|&status| can_answer(status)) {
        operation["responses"][status.to_string()] = json!({"$ref": format!("#/components/responses/{status}")});
    }
    if is_api && !needs_token {
        operation["security"] = json!([{}, {"token": []}]);
    }
    if FIRST_STEPS.iter().any(|id| operation["operationId"] == *id) {
        operation["tags"] = json!([operation["tags"][0], "First steps"]);
    }
}
