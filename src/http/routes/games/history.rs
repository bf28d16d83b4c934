//! A game's history, and its export.

use axum::body::Body;
use axum::response::Response;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::engine::export::Export;
use crate::http::App;
use crate::http::extract::{Limit, Params, flag};
use crate::http::response::{JSON, Json, with_body};
use crate::http::routes::Routes;
use crate::http::routes::access::ViewedGame;
use crate::limits;
use crate::service::history::HistoryItem;
use crate::service::{Error, Page, Result, cursor};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(get_history)).routes(routes!(export_game))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct HistoryParams {
    /// Lists only the history's entries after this version.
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
    app: App,
    ViewedGame { caller, live }: ViewedGame,
    Params(params): Params<HistoryParams>,
) -> Result<Json<Page<HistoryItem>>> {
    let after = cursor::read("history", params.cursor.as_deref())?.max(params.after).unwrap_or(0);
    Ok(Json(app.histories.page(&live, caller.viewer(), after, params.limit.0, params.states).await?))
}

/// Export a game
///
/// `turnkeep verify` checks the file offline.
#[utoipa::path(get, path = "/v1/games/{id}/replay", tag = "Games", params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "The export", body = Export)))]
async fn export_game(app: App, ViewedGame { caller, live }: ViewedGame) -> Result<Response> {
    let id = live.position().game().origin.id;
    limits::wait_for_memory();
    let mut export = app.histories.export(&live, caller.viewer()).await?;
    // A fault in the first page is an error before any byte is sent.
    let first = stream::iter(export.next_piece().await?.map(Ok));
    let rest = stream::try_unfold(export, async |mut export| {
        Ok::<_, Error>(export.next_piece().await?.map(|piece| (piece, export)))
    });
    let pieces = first.chain(rest).inspect_err(move |error| tracing::error!(game = %id, %error, "an export broke off"));
    Ok(with_body(JSON, Body::from_stream(pieces)))
}
