//! Players and their tokens.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::engine::PlayerId;
use crate::http::Result;
use crate::http::body::read_json;
use crate::http::extract::Id;
use crate::http::middleware::authentication::Caller;
use crate::http::response::{Json, created};
use crate::service::players::{PlayerView, Players};
use crate::store::PlayerChange;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_player))
        .routes(routes!(get_me, rename_me, delete_me))
        .routes(routes!(replace_token))
        .routes(routes!(get_player))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "ada"})))]
struct NewPlayer {
    /// 1 to 32 characters. Without one, the player gets a guest's name.
    name: Option<String>,
    /// The player's own word that it is a program.
    bot: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "grace"})))]
struct Rename {
    name: Option<String>,
}

/// A body that has no fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

#[derive(Serialize, ToSchema)]
pub(super) struct Token {
    /// It is shown only this once.
    pub(super) token: String,
}

#[derive(Serialize, ToSchema)]
struct PlayerWithToken {
    #[serde(flatten)]
    player: PlayerView,
    /// It is shown only this once.
    token: String,
}

/// Create a player
#[utoipa::path(post, path = "/v1/players", tag = "Players", request_body = Option<NewPlayer>,
    responses((status = 201, description = "The player and their token", body = PlayerWithToken)))]
async fn create_player(State(players): State<Arc<Players>>, caller: Caller, body: Body) -> Result<Response> {
    caller.check_not_banned()?;
    let NewPlayer { name, bot } = read_json(body).await?;
    let unsaved = caller.unsaved(name.as_deref(), bot.unwrap_or(false))?;
    players.sign_up(&unsaved).await?;
    let answer = PlayerWithToken { player: (&unsaved.player).into(), token: unsaved.token };
    Ok(created(format!("/v1/players/{}", answer.player.id), Json(answer)))
}

/// Read yourself
#[utoipa::path(get, path = "/v1/players/me", tag = "Players", security(("token" = [])),
    responses((status = 200, description = "The token's player", body = PlayerView)))]
async fn get_me(caller: Caller) -> Result<Json<PlayerView>> {
    Ok(Json(caller.player()?.as_ref().into()))
}

/// Rename yourself
#[utoipa::path(patch, path = "/v1/players/me", tag = "Players", security(("token" = [])), request_body = Rename,
    responses((status = 200, description = "The renamed player", body = PlayerView)))]
async fn rename_me(State(players): State<Arc<Players>>, caller: Caller, body: Body) -> Result<Json<PlayerView>> {
    let id = caller.writer()?.id;
    let Rename { name } = read_json(body).await?;
    Ok(Json(players.edit(id, name.as_deref(), None).await?.as_ref().into()))
}

/// Leave
///
/// Your leaderboard entries go. Your games stay, under "deleted player".
#[utoipa::path(delete, path = "/v1/players/me", tag = "Players", security(("token" = [])),
    responses((status = 204, description = "The player is gone")))]
async fn delete_me(State(players): State<Arc<Players>>, caller: Caller) -> Result<StatusCode> {
    players.remove(caller.writer()?.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Replace your token
///
/// The old token stops working when the new one is first used, so a lost answer locks nobody out.
#[utoipa::path(post, path = "/v1/players/me/token", tag = "Players", security(("token" = [])),
    responses((status = 200, description = "The new token", body = Token)))]
async fn replace_token(State(players): State<Arc<Players>>, caller: Caller, body: Body) -> Result<Json<Token>> {
    let id = caller.writer()?.id;
    let Nothing {} = read_json(body).await?;
    Ok(Json(Token { token: players.issue_token(id, PlayerChange::OfferToken).await? }))
}

/// Read a player
#[utoipa::path(get, path = "/v1/players/{id}", tag = "Players", params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "The player", body = PlayerView)))]
async fn get_player(State(players): State<Arc<Players>>, Id(id): Id<PlayerId>) -> Result<Json<PlayerView>> {
    Ok(Json(players.get(id).await?.as_ref().into()))
}
