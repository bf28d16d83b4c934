//! Being matched, leaving a table, and playing again.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::engine::json::any_case_option;
use crate::http::App;
use crate::http::body::read_json;
use crate::http::extract::{Params, flag};
use crate::http::format::{Format, FormatParams, GameFormat};
use crate::http::middleware::authentication::Caller;
use crate::http::routes::Routes;
use crate::http::routes::access::{SeatedPlayer, ViewedGame};
use crate::http::routes::kinds::kind_named;
use crate::http::routes::players::Nothing;
use crate::service::commands::{Command, GameRequest};
use crate::service::views::GameView;
use crate::service::{Error, Missing, Result};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(find_match)).routes(routes!(leave)).routes(routes!(ask_for_rematch, get_rematch))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"kind": "schwarzer-peter", "options": {"players": 3}})))]
struct TableBody {
    #[schema(value_type = String, required)]
    kind: Option<Box<RawValue>>,
    /// The game's options. Players are matched only if all their options are the same, defaults included.
    #[schema(value_type = Option<Object>)]
    options: Option<Box<RawValue>>,
    /// Without a token: the name of the player that this request makes.
    name: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({}), json!({"seat": 2})))]
struct LeaveBody {
    /// The seat to free. The default is your own, and only the table's first player can name another.
    seat: Option<u64>,
    /// The game's version as you last saw it. If the game has moved on, nothing is done.
    version: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct RematchParams {
    /// Answers 204 in place of 404 if the game has no rematch.
    #[serde(default, deserialize_with = "flag")]
    optional: bool,
    /// The answer's format. `text` gives plain text, as `Accept: text/plain` does.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    format: Option<Format>,
}

/// Find opponents
///
/// Asking again gives the same game until it is finished. While it waits, ask at least once a minute to keep your seat.
/// The seats are drawn by lot when the table fills.
#[utoipa::path(post, path = "/v1/match", tag = "Play", params(FormatParams), request_body = TableBody,
    responses((status = 200, description = "Your game", body = GameView)))]
async fn find_match(app: App, caller: Caller, format: GameFormat, body: Body) -> Result<Response> {
    caller.check_not_banned()?;
    let TableBody { kind, options, name } = read_json(body).await?;
    let request = GameRequest::new(kind_named(&app.kinds, kind.as_deref()).await?, options);
    let game = app.tables.find_match(&caller.identity(name.as_deref())?, &request).await?;
    Ok(format.show(&game).await)
}

/// Leave a waiting table, or free a seat
///
/// Later seats move up. When no player is left, the game is abandoned.
#[utoipa::path(post, path = "/v1/games/{id}/leave", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), request_body = Option<LeaveBody>,
    responses((status = 200, description = "The game", body = GameView)))]
async fn leave(seated: SeatedPlayer, body: Body) -> Result<Response> {
    let LeaveBody { seat, version } = read_json(body).await?;
    seated.run(Command::Leave(seat), version).await
}

/// Ask for a rematch
///
/// Takes a seat in a new game with the same kind, options and bots. The first to ask opens it, and when it fills,
/// every seat has moved on by one.
#[utoipa::path(post, path = "/v1/games/{id}/rematch", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), responses((status = 200, description = "The new game", body = GameView)))]
async fn ask_for_rematch(app: App, seated: SeatedPlayer, body: Body) -> Result<Response> {
    let Nothing {} = read_json(body).await?;
    let game = app.tables.ask_for_rematch(&seated.live.position(), &seated.caller.identity(None)?).await?;
    Ok(seated.format.show(&game).await)
}

/// Fetch a game's rematch
#[utoipa::path(get, path = "/v1/games/{id}/rematch", tag = "Games", params(("id" = uuid::Uuid, Path), RematchParams),
    responses((status = 200, description = "The new game", body = GameView), (status = 204, description = "There is none, and it was `optional`")))]
async fn get_rematch(
    app: App,
    ViewedGame { caller, live }: ViewedGame,
    Params(params): Params<RematchParams>,
    headers: HeaderMap,
) -> Result<Response> {
    match app.tables.rematch(&live, caller.viewer()).await {
        Err(Error::NotFound(Missing::Rematch)) if params.optional => Ok(StatusCode::NO_CONTENT.into_response()),
        game => Ok(GameFormat(params.format.unwrap_or_else(|| Format::accepted(&headers)), app.views.clone(), None)
            .show(&game?)
            .await),
    }
}
