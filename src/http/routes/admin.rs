//! What the admin does to games and packs, and the list of all their acts.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::access::Admin;
use super::kinds::{PageParams, kind_named};
use crate::engine::{GameId, PlayerId};
use crate::http::App;
use crate::http::body::read_json;
use crate::http::extract::{Id, Params, Segment};
use crate::http::response::{Json, created};
use crate::service::admin_acts::ActView;
use crate::service::views::GameView;
use crate::service::{Page, Result, Viewer};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_acts))
        .routes(routes!(arrange_game))
        .routes(routes!(delete_game))
        .routes(routes!(strike_game))
        .routes(routes!(delete_pack))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ArrangedGame {
    #[schema(value_type = String, required)]
    kind: Option<Box<RawValue>>,
    #[schema(value_type = Option<Object>)]
    options: Option<Map<String, Value>>,
    /// The ids of the game's players, in the order of their seats.
    #[schema(value_type = Vec<uuid::Uuid>)]
    seats: Vec<PlayerId>,
}

/// List the admin's acts, newest first
///
/// The newest 10,000 are kept.
#[utoipa::path(get, path = "/v1/admin/acts", tag = "Admin", security(("admin" = [])), params(PageParams),
    responses((status = 200, description = "A page of acts", body = Page<ActView>)))]
async fn list_acts(app: App, _: Admin, Params(params): Params<PageParams>) -> Result<Json<Page<ActView>>> {
    Ok(Json(app.admin_acts.list(params.cursor.as_deref(), params.limit.0).await?))
}

/// Begin a game between players
///
/// Its clock runs at once, and it is rated as any other.
#[utoipa::path(post, path = "/v1/admin/games", tag = "Admin", security(("admin" = [])), request_body = ArrangedGame,
    responses((status = 201, description = "The game, as a spectator sees it", body = GameView)))]
async fn arrange_game(app: App, admin: Admin, body: Body) -> Result<Response> {
    let ArrangedGame { kind, options, seats } = read_json(body).await?;
    let kind = kind_named(&app.kinds, kind.as_deref()).await?;
    let game = app.tables.arrange(kind, options.unwrap_or_default(), &seats).await?;
    admin.log("arrange game", game.id).await;
    Ok(created(format!("/v1/games/{}", game.id), Json(game)))
}

/// Delete a game
///
/// With its leaderboard entries, even if it cannot be loaded. The ratings that it changed stay.
#[utoipa::path(delete, path = "/v1/admin/games/{id}", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 204, description = "The game is gone")))]
async fn delete_game(app: App, admin: Admin, Id(id): Id<GameId>) -> Result<StatusCode> {
    app.deletions.delete_game(id).await?;
    admin.log("delete game", id).await;
    Ok(StatusCode::NO_CONTENT)
}

/// Take a finished game off the leaderboards
///
/// The game itself stays. Each of its players is ranked by their other games. An unfinished game is refused.
#[utoipa::path(delete, path = "/v1/admin/games/{id}/entries", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 204, description = "The game has no entries")))]
async fn strike_game(app: App, admin: Admin, Id(id): Id<GameId>) -> Result<StatusCode> {
    app.rankings.strike(&app.games.get(id).await?.position()).await?;
    admin.log("strike game", id).await;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a pack
///
/// Games of its levels go on, since their options hold the map.
#[utoipa::path(delete, path = "/v1/admin/packs/{id}", tag = "Admin", security(("admin" = [])), params(("id" = String, Path)),
    responses((status = 204, description = "The pack is gone")))]
async fn delete_pack(app: App, admin: Admin, Segment(id): Segment) -> Result<StatusCode> {
    app.levels.delete_pack(app.levels.pack_to_change(&id, Viewer::Admin).await?).await?;
    admin.log("delete pack", id.trim()).await;
    Ok(StatusCode::NO_CONTENT)
}
