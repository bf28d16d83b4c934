//! Moderation. These routes exist only when the server has an admin token.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::players::{Nothing, Token};
use crate::engine::{GameId, PlayerId};
use crate::http::body::read_json;
use crate::http::extract::{Id, Segment};
use crate::http::middleware::authentication::Caller;
use crate::http::response::Json;
use crate::http::{ApiError, App, Result};
use crate::service::games::Games;
use crate::service::levels::Levels;
use crate::service::players::{PlayerView, Players};
use crate::service::ranking::Rankings;
use crate::store::PlayerChange;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(strike_game))
        .routes(routes!(delete_pack))
        .routes(routes!(edit_player))
        .routes(routes!(reset_token))
}

/// Proof that the request has the admin token.
pub(super) struct Admin;

impl FromRequestParts<App> for Admin {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        Caller::from_request_parts(parts, app).await?.check_admin().map(|()| Self)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"banned": true})))]
struct PlayerEdit {
    name: Option<String>,
    /// A banned player cannot write, and is on no leaderboard until the ban is lifted.
    banned: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct ModeratedPlayer {
    #[serde(flatten)]
    player: PlayerView,
    banned: bool,
}

/// Take a finished game off the leaderboards
///
/// The game itself stays. Each of its players is ranked by their other games. An unfinished game is refused.
#[utoipa::path(delete, path = "/v1/admin/games/{id}/entries", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 204, description = "The game has no entries")))]
async fn strike_game(
    State(games): State<Arc<Games>>,
    State(rankings): State<Arc<Rankings>>,
    _: Admin,
    Id(id): Id<GameId>,
) -> Result<StatusCode> {
    rankings.strike(&games.get(id).await?.position()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a pack
///
/// Games of its levels go on, since their options hold the map.
#[utoipa::path(delete, path = "/v1/admin/packs/{id}", tag = "Admin", security(("admin" = [])), params(("id" = String, Path)),
    responses((status = 204, description = "The pack is gone")))]
async fn delete_pack(State(levels): State<Arc<Levels>>, _: Admin, Segment(id): Segment) -> Result<StatusCode> {
    levels.delete_pack(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Rename, ban or unban a player
#[utoipa::path(patch, path = "/v1/admin/players/{id}", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)), request_body = PlayerEdit,
    responses((status = 200, description = "The player", body = ModeratedPlayer)))]
async fn edit_player(
    State(players): State<Arc<Players>>,
    _: Admin,
    Id(id): Id<PlayerId>,
    body: Body,
) -> Result<Json<ModeratedPlayer>> {
    players.get(id).await?;
    let PlayerEdit { name, banned } = read_json(body).await?;
    let player = players.edit(id, name.as_deref(), banned).await?;
    Ok(Json(ModeratedPlayer { player: player.as_ref().into(), banned: player.banned }))
}

/// Give a player a new token
///
/// For a token that is lost or stolen: all their others stop at once.
#[utoipa::path(post, path = "/v1/admin/players/{id}/token", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "The new token", body = Token)))]
async fn reset_token(
    State(players): State<Arc<Players>>,
    _: Admin,
    Id(id): Id<PlayerId>,
    body: Body,
) -> Result<Json<Token>> {
    players.get(id).await?;
    let Nothing {} = read_json(body).await?;
    Ok(Json(Token { token: players.issue_token(id, PlayerChange::ResetToken).await? }))
}
