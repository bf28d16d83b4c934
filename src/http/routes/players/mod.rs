//! Making, reading, renaming and erasing players.

pub(super) mod moderation;
pub(super) mod push;
pub(super) mod sessions;
pub(super) mod turns;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::UtoipaMethodRouterExt;
use utoipa_axum::routes;

use crate::engine::PlayerId;
use crate::http::body::read_json;
use crate::http::extract::{Id, Params, flag};
use crate::http::middleware::authentication::Caller;
use crate::http::response::{Json, created};
use crate::http::routes::Routes;
use crate::http::routes::access::Admin;
use crate::http::{App, ndjson};
use crate::model::Erasure;
use crate::service::players::{AccountView, PlayerView};
use crate::service::{Result, Viewer};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_player))
        .routes(routes!(get_me, rename_me, delete_me))
        .routes(routes!(export_me).layer(ndjson::gzip()))
        .routes(routes!(get_player))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "ada"})))]
struct NewPlayer {
    /// The player's name, of 1 to 32 characters. Without one, the player gets a guest's name.
    name: Option<String>,
    /// Whether the player declares itself to be a program.
    bot: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "grace"})))]
struct Rename {
    name: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ErasureParams {
    /// Whether the erasure also deletes the player's one-player games and packs.
    #[serde(default, deserialize_with = "flag")]
    pub(super) purge: bool,
}

/// A body that has no fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

#[derive(Serialize, ToSchema)]
pub(super) struct Token {
    /// The new token, which is shown only this once.
    pub(super) token: String,
}

#[derive(Serialize, ToSchema)]
struct PlayerWithToken {
    #[serde(flatten)]
    player: PlayerView,
    /// The player's token, which is shown only this once.
    token: String,
}

/// Create a player
///
/// One whom the admin makes cannot change their name.
#[utoipa::path(post, path = "/v1/players", tag = "Players", request_body = Option<NewPlayer>,
    responses((status = 201, description = "The player and their token", body = PlayerWithToken)))]
async fn create_player(app: App, caller: Caller, body: Body) -> Result<Response> {
    caller.check_not_banned()?;
    let NewPlayer { name, bot } = read_json(body).await?;
    let (mut unsaved, by_admin) = (caller.unsaved(name.as_deref(), bot.unwrap_or(false))?, caller.viewer().is_admin());
    (unsaved.player.made_by_admin, unsaved.player.name_locked) = (by_admin, by_admin);
    app.players.sign_up(&unsaved).await?;
    if by_admin {
        Admin(app).log("create player", unsaved.player.id).await;
    }
    let answer = PlayerWithToken { player: PlayerView::of(&unsaved.player, Viewer::Anyone), token: unsaved.token };
    Ok(created(format!("/v1/players/{}", answer.player.id), Json(answer)))
}

/// Read yourself
#[utoipa::path(get, path = "/v1/players/me", tag = "Players", security(("token" = [])),
    responses((status = 200, description = "The token's player", body = AccountView)))]
async fn get_me(caller: Caller) -> Result<Json<AccountView>> {
    Ok(Json(AccountView::of(caller.player()?, caller.viewer())))
}

/// Rename yourself
#[utoipa::path(patch, path = "/v1/players/me", tag = "Players", security(("token" = [])), request_body = Rename,
    responses((status = 200, description = "The renamed player", body = AccountView)))]
async fn rename_me(app: App, caller: Caller, body: Body) -> Result<Json<AccountView>> {
    let player = caller.writer()?;
    let Rename { name } = read_json(body).await?;
    Ok(Json(AccountView::of(&*app.players.rename(player, name.as_deref()).await?, caller.viewer())))
}

/// Leave
///
/// Erases your name, sessions, identities and leaderboard entries. Without `purge`, your games stay, under "deleted player".
/// Your games and rows in contests stay so in any case.
#[utoipa::path(delete, path = "/v1/players/me", tag = "Players", security(("token" = [])), params(ErasureParams),
    responses((status = 204, description = "The player is gone")))]
async fn delete_me(app: App, caller: Caller, params: Result<Params<ErasureParams>>) -> Result<StatusCode> {
    app.deletions.erase(caller.player()?.id, if params?.0.purge { Erasure::Purge } else { Erasure::Plain }).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Download all that is stored about you
///
/// One JSON object to a line: you, then each game's export, then each pack.
#[utoipa::path(get, path = "/v1/players/me/export", tag = "Players", security(("token" = [])),
    responses((status = 200, description = "The lines", content_type = "application/x-ndjson", body = String)))]
async fn export_me(app: App, caller: Caller) -> Result<Response> {
    ndjson::stream(app.stopping.clone(), app.histories.personal_data(caller.player()?).await?)
}

/// Read a player
#[utoipa::path(get, path = "/v1/players/{id}", tag = "Players", params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "The player", body = PlayerView)))]
async fn get_player(app: App, caller: Caller, Id(id): Id<PlayerId>) -> Result<Json<PlayerView>> {
    Ok(Json(PlayerView::of(&*app.players.get(id).await?, caller.viewer())))
}
