//! Creating, listing and fetching games.

pub(super) mod bulk;
pub(super) mod events;
pub(super) mod help;
pub(super) mod history;
pub(super) mod moves;
pub(super) mod rooms;
pub(super) mod tables;

use axum::Extension;
use axum::body::Body;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::engine::json::any_case_option;
use crate::engine::{Drawing, PlayerId, Seed, Status};
use crate::http::App;
use crate::http::body::read_json;
use crate::http::extract::{FromTool, Limit, Params, read_wait, text_of};
use crate::http::format::{Format, FormatParams, GameFormat, for_tool, with_facts};
use crate::http::middleware::authentication::Caller;
use crate::http::response::{Json, created};
use crate::http::routes::Routes;
use crate::http::routes::access::ViewedGame;
use crate::http::routes::kinds::{kind_filter, kind_named};
use crate::limits::{self, Resource};
use crate::model::GameFilter;
use crate::service::commands::GameRequest;
use crate::service::games::Detail;
use crate::service::views::GameView;
use crate::service::{Page, Result};
use moves::Moves;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(create_game, list_games)).routes(routes!(get_game)).routes(routes!(get_drawing))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"kind": "2048", "options": {"width": 5, "height": 5}})))]
struct NewGame {
    /// The kind of game, as an `id` from `/v1/kinds`.
    #[schema(value_type = String, required)]
    kind: Option<Box<RawValue>>,
    /// The game's options, as its kind's `options_schema` describes them.
    #[schema(value_type = Option<Object>)]
    options: Option<Box<RawValue>>,
    /// The seed of the game's chance, as a string or an integer. A game with chance and a chosen seed is unranked.
    #[schema(value_type = Option<Value>)]
    seed: Option<Box<RawValue>>,
    /// Moves to play at once in the new game.
    moves: Option<Moves>,
    /// Whether strangers find the game in lists while it waits for players.
    listed: Option<bool>,
    /// Without a token: the name of the player that this request makes.
    name: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListParams {
    kind: Option<String>,
    #[serde(default, deserialize_with = "any_case_option")]
    status: Option<Status>,
    /// Only games in which this player has a seat.
    #[param(value_type = Option<uuid::Uuid>)]
    player: Option<PlayerId>,
    room: Option<String>,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct GameParams {
    /// Fetches the game as it stood at this version.
    version: Option<u64>,
    /// With `wait`: wait for a version above this one. The default is the present version.
    after: Option<u64>,
    /// The most seconds to wait for a change. The game is the answer either way.
    #[param(minimum = 0, maximum = 60)]
    wait: Option<f64>,
    /// The answer's format. `text` gives a drawn board, as `Accept: text/plain` does.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    format: Option<Format>,
}

/// Create a game
///
/// Without a token this also makes a player, and the answer carries their `token`.
#[utoipa::path(post, path = "/v1/games", tag = "Games", params(FormatParams), request_body = NewGame,
    responses((status = 201, description = "The new game", body = GameView)))]
async fn create_game(app: App, caller: Caller, format: GameFormat, body: Body) -> Result<Response> {
    caller.check_not_banned()?;
    let new: NewGame = read_json(body).await?;
    let kind = kind_named(&app.kinds, new.kind.as_deref()).await?;
    let seed = new.seed.map(|seed| text_of("seed", &seed)).transpose()?.map(|text| Seed::from_text(&text));
    let moves = match new.moves {
        Some(moves) => Some(moves.read(&*kind)?.pay_and_offload().await?),
        None => None,
    };
    let request = GameRequest { kind, options: new.options, seed, moves, is_listed: new.listed.unwrap_or(false) };
    let game = app.commands.create(&caller.identity(new.name.as_deref())?, &request).await?;
    Ok(created(format!("/v1/games/{}", game.id), format.show(&game).await))
}

/// List games, newest first
///
/// A waiting game is left out unless it is `listed`, you sit at it, or you name its `room`.
#[utoipa::path(get, path = "/v1/games", tag = "Games", params(ListParams),
    responses((status = 200, description = "A page of games", body = Page<GameView>)))]
async fn list_games(app: App, caller: Caller, Params(params): Params<ListParams>) -> Result<Json<Page<GameView>>> {
    let filter = GameFilter {
        kind: kind_filter(&app.kinds, params.kind.as_deref()).await?,
        status: params.status,
        player: params.player,
        room: match &params.room {
            Some(room) => Some(app.tables.room_key(room).await?),
            None => None,
        },
        ..GameFilter::default()
    };
    Ok(Json(app.views.list(&filter, caller.viewer(), Detail::Whole, params.cursor.as_deref(), params.limit.0).await?))
}

/// Fetch a game
#[utoipa::path(get, path = "/v1/games/{id}", tag = "Games", params(("id" = uuid::Uuid, Path), GameParams),
    responses((status = 200, description = "The game", body = GameView)))]
async fn get_game(
    app: App,
    ViewedGame { mut caller, live }: ViewedGame,
    Params(params): Params<GameParams>,
    headers: HeaderMap,
    from_tool: Option<Extension<FromTool>>,
) -> Result<Response> {
    if let Some(seconds) = params.wait {
        let max_wait = read_wait(seconds)?;
        let now = live.position();
        if now.outcome().is_none() {
            let change = tokio::time::timeout(
                max_wait,
                app.games.wait_for_version(&live, params.after.unwrap_or(now.version().into())),
            );
            let _permit = limits::permit(Resource::Streams)?;
            limits::end_read();
            caller.closing.run_until_cancelled(change).await;
            // The token may have been replaced meanwhile.
            caller.identify().await?;
            app.games.catch_up(&live).await?;
        }
    }
    let position = app.games.position_at(&live, params.version).await?;
    let game = app.views.view(&live, position, caller.viewer()).await?;
    Ok(match params.format.unwrap_or_else(|| Format::accepted(&headers)) {
        _ if from_tool.is_some() => Box::pin(for_tool(&app.views, &game)).await,
        Format::Json => Json(game).into_response(),
        Format::Text => with_facts(Box::pin(app.views.drawing(&game)).await?.text, &game),
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct DrawingParams {
    /// Draws the board as it stood at this version.
    version: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct DrawnGame {
    version: u32,
    #[serde(flatten)]
    drawing: Drawing,
}

/// Draw a game's board
///
/// As you may see it: in text, and in cells if the game draws those.
#[utoipa::path(get, path = "/v1/games/{id}/drawing", tag = "Games", params(("id" = uuid::Uuid, Path), DrawingParams),
    responses((status = 200, description = "The board", body = DrawnGame)))]
async fn get_drawing(
    app: App,
    ViewedGame { caller, live }: ViewedGame,
    Params(params): Params<DrawingParams>,
) -> Result<Json<DrawnGame>> {
    let position = app.games.position_at(&live, params.version).await?;
    let game = app.views.view(&live, position, caller.viewer()).await?;
    Ok(Json(DrawnGame { version: game.version, drawing: app.views.drawing(&game).await? }))
}
