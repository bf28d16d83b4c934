//! What the admin does to games and packs.

use axum::http::StatusCode;
use utoipa_axum::routes;

use super::Routes;
use super::access::Admin;
use crate::engine::GameId;
use crate::http::App;
use crate::http::extract::{Id, Segment};
use crate::service::{Result, Viewer};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(delete_game)).routes(routes!(strike_game)).routes(routes!(delete_pack))
}

/// Delete a game
///
/// With its leaderboard entries, even if it cannot be loaded. The ratings that it changed stay.
#[utoipa::path(delete, path = "/v1/admin/games/{id}", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 204, description = "The game is gone")))]
async fn delete_game(app: App, admin: Admin, Id(id): Id<GameId>) -> Result<StatusCode> {
    app.deletions.delete_game(id).await?;
    admin.log("delete game", id);
    Ok(StatusCode::NO_CONTENT)
}

/// Take a finished game off the leaderboards
///
/// The game itself stays. Each of its players is ranked by their other games. An unfinished game is refused.
#[utoipa::path(delete, path = "/v1/admin/games/{id}/entries", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 204, description = "The game has no entries")))]
async fn strike_game(app: App, admin: Admin, Id(id): Id<GameId>) -> Result<StatusCode> {
    app.rankings.strike(&app.games.get(id).await?.position()).await?;
    admin.log("strike game", id);
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a pack
///
/// Games of its levels go on, since their options hold the map.
#[utoipa::path(delete, path = "/v1/admin/packs/{id}", tag = "Admin", security(("admin" = [])), params(("id" = String, Path)),
    responses((status = 204, description = "The pack is gone")))]
async fn delete_pack(app: App, admin: Admin, Segment(id): Segment) -> Result<StatusCode> {
    app.levels.delete_pack(app.levels.pack_to_change(&id, Viewer::Admin).await?).await?;
    admin.log("delete pack", id.trim());
    Ok(StatusCode::NO_CONTENT)
}
