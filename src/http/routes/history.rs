use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use futures_util::TryStreamExt;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::engine::export::Export;
use crate::http::extract::{Id, Limit, Params, flag};
use crate::http::middleware::authentication::Caller;
use crate::http::response::{JSON, Json, with_body};
use crate::http::{App, Routes};
use crate::service::{HistoryItem, Page, Result, cursor};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(get_history)).routes(routes!(export_game))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct HistoryParams {
    /// Only entries after this version.
    after: Option<u64>,
    /// Adds `state` and `score` to each entry.
    #[serde(default, deserialize_with = "flag")]
    states: bool,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

/// List a game's history, oldest first
#[utoipa::path(get, path = "/v1/games/{id}/history", tag = "Games", params(("id" = uuid::Uuid, Path), HistoryParams),
    responses((status = 200, description = "A page of entries, which ends early at 4 MiB", body = Page<HistoryItem>)))]
async fn get_history(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Params(params): Params<HistoryParams>,
) -> Result<Json<Page<HistoryItem>>> {
    let live = app.service.game(id).await?;
    let after = cursor::read("history", params.cursor.as_deref())?.max(params.after).unwrap_or(0);
    Ok(Json(app.service.history(&live, caller.viewer(), after, params.limit.0, params.states).await?))
}

/// Export a game
///
/// `turnkeep verify` checks the file offline.
#[utoipa::path(get, path = "/v1/games/{id}/replay", tag = "Games", params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "The export", body = Export)))]
async fn export_game(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Response> {
    let pieces = app.service.export(&*app.service.game(id).await?, caller.viewer()).await?;
    Ok(with_body(
        JSON,
        Body::from_stream(pieces.inspect_err(move |error| tracing::error!(game = %id, %error, "an export broke off"))),
    ))
}
