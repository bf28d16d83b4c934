//! What the admin does to players.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::UtoipaMethodRouterExt;
use utoipa_axum::routes;

use super::sessions::NewSession;
use super::{ErasureParams, Nothing, Token};
use crate::engine::json::any_case;
use crate::engine::text::is_unprintable;
use crate::engine::{PlayerId, Timestamp};
use crate::http::body::read_json;
use crate::http::extract::{Id, Limit, Params, Segment, moment};
use crate::http::response::{Json, created};
use crate::http::routes::Routes;
use crate::http::routes::access::Admin;
use crate::http::{App, ndjson};
use crate::model::{self, PlayerChange};
use crate::service::players::{AccountView, FoundPlayers, PlayerFilter, UnsavedPlayer};
use crate::service::{Error, Result, Viewer};

const MAX_BULK: usize = 1000;
const MAX_EXTERNAL_ID_BYTES: usize = 255;
const MAX_QR_BYTES: usize = 1000;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(find_players))
        .routes(routes!(edit_player, erase_player))
        .routes(routes!(moderate_players))
        .routes(routes!(export_player).layer(ndjson::gzip()))
        .routes(routes!(reset_token))
        .routes(routes!(put_identity))
        .routes(routes!(draw_qr_code))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FindParams {
    /// Lists only players whose name starts with this, in any letter case.
    name: Option<String>,
    /// Lists only players whose name holds this anywhere, in any letter case, or the player who has this id.
    search: Option<String>,
    /// Lists only players who are banned, or with `false` only those who are not.
    banned: Option<bool>,
    /// Also counts all who match, which may read every player.
    #[serde(default)]
    count: bool,
    #[serde(default, deserialize_with = "moment")]
    created_after: Option<Timestamp>,
    #[serde(default, deserialize_with = "moment")]
    created_before: Option<Timestamp>,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"banned": true})))]
struct PlayerEdit {
    name: Option<String>,
    /// Bans the player, or lifts the ban. A banned player cannot write, and their name, packs and entries are hidden.
    banned: Option<bool>,
    bot: Option<bool>,
    /// Keeps the player from renaming themselves.
    name_locked: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum BulkAction {
    Ban,
    Unban,
    Purge,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BulkBody {
    #[schema(value_type = Vec<uuid::Uuid>, max_items = 1000)]
    ids: Vec<PlayerId>,
    #[serde(deserialize_with = "any_case")]
    action: BulkAction,
}

#[derive(Default, Serialize, ToSchema)]
struct BulkResult {
    #[schema(value_type = Vec<uuid::Uuid>)]
    done: Vec<PlayerId>,
    /// The ids of the players who do not exist, or are erased already.
    #[schema(value_type = Vec<uuid::Uuid>)]
    missing: Vec<PlayerId>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "ada"})))]
struct IdentityBody {
    /// The player's name, if this request makes them. Without one, they get a guest's name.
    name: Option<String>,
    /// Whether the player is a program, if this request makes them.
    bot: Option<bool>,
}

/// Find players, newest first
#[utoipa::path(get, path = "/v1/admin/players", tag = "Admin", security(("admin" = [])), params(FindParams),
    responses((status = 200, description = "A page of players", body = FoundPlayers)))]
async fn find_players(app: App, _: Admin, Params(params): Params<FindParams>) -> Result<Json<FoundPlayers>> {
    let FindParams { name, search, banned, count, created_after, created_before, limit, cursor } = params;
    let (name, search) = (name.unwrap_or_default(), search.unwrap_or_default());
    let filter = PlayerFilter { name, search, banned, created_after, created_before };
    Ok(Json(app.players.find(filter, count, cursor.as_deref(), limit.0).await?))
}

/// Change, ban or unban a player
#[utoipa::path(patch, path = "/v1/admin/players/{id}", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)), request_body = PlayerEdit,
    responses((status = 200, description = "The player", body = AccountView)))]
async fn edit_player(app: App, admin: Admin, Id(id): Id<PlayerId>, body: Body) -> Result<Json<AccountView>> {
    let before = app.players.get(id).await?;
    let PlayerEdit { name, banned, bot, name_locked } = read_json(body).await?;
    let player =
        app.players.edit(id, name.as_deref(), model::PlayerEdit { name: None, banned, bot, name_locked }).await?;
    let acts = [
        (player.name != before.name, "rename player"),
        (player.banned != before.banned, if player.banned { "ban player" } else { "unban player" }),
        (player.bot != before.bot, if player.bot { "mark player as a program" } else { "mark player as a person" }),
        (player.name_locked != before.name_locked, if player.name_locked { "lock name" } else { "unlock name" }),
    ];
    for (is_done, act) in acts {
        if is_done {
            admin.log(act, id).await;
        }
    }
    if banned == Some(true) {
        app.deletions.wait_for_ban(id).await;
    }
    Ok(Json(AccountView::of(&player, Viewer::Admin)))
}

/// Erase a player
#[utoipa::path(delete, path = "/v1/admin/players/{id}", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path), ErasureParams),
    responses((status = 204, description = "The player is gone")))]
async fn erase_player(
    app: App,
    admin: Admin,
    Id(id): Id<PlayerId>,
    Params(ErasureParams { purge }): Params<ErasureParams>,
) -> Result<StatusCode> {
    app.deletions.erase(id, if purge { model::Erasure::Total } else { model::Erasure::Plain }).await?;
    admin.log(if purge { "purge player" } else { "erase player" }, id).await;
    Ok(StatusCode::NO_CONTENT)
}

/// Ban, unban or purge up to 1,000 players
///
/// It can be sent again, if its answer is lost.
#[utoipa::path(post, path = "/v1/admin/players/bulk", tag = "Admin", security(("admin" = [])), request_body = BulkBody,
    responses((status = 200, description = "Who was found", body = BulkResult)))]
async fn moderate_players(app: App, _: Admin, body: Body) -> Result<Json<BulkResult>> {
    let BulkBody { ids, action } = read_json(body).await?;
    if ids.len() > MAX_BULK {
        return Err(Error::invalid(format!("ids holds {} players, and one request takes {MAX_BULK}", ids.len())));
    }
    let ids: Vec<_> = ids.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
    let ban = |is| PlayerChange::Edit(model::PlayerEdit { banned: Some(is), ..Default::default() });
    let (act, change) = match action {
        BulkAction::Ban => ("ban player", ban(true)),
        BulkAction::Unban => ("unban player", ban(false)),
        BulkAction::Purge => ("purge player", PlayerChange::Erase(model::Erasure::Total)),
    };
    let mut result = BulkResult::default();
    for (found, id) in app.players.change_all(&ids, &change).await?.into_iter().zip(ids) {
        if found { &mut result.done } else { &mut result.missing }.push(id);
    }
    app.admin_acts.record(act, result.done.iter().map(PlayerId::to_string).collect()).await;
    if let BulkAction::Ban | BulkAction::Purge = action {
        app.deletions.wait_for_erasures().await;
    }
    Ok(Json(result))
}

/// Download all that is stored about a player
#[utoipa::path(get, path = "/v1/admin/players/{id}/export", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "As the player's own export", content_type = "application/x-ndjson", body = String)))]
async fn export_player(app: App, admin: Admin, Id(id): Id<PlayerId>) -> Result<Response> {
    let data = app.histories.personal_data(&*app.players.get(id).await?).await?;
    admin.log("export player", id).await;
    ndjson::stream(app.stopping.clone(), data)
}

/// Give a player a new token
///
/// For a token that is lost or stolen: all their sessions end at once.
#[utoipa::path(post, path = "/v1/admin/players/{id}/token", tag = "Admin", security(("admin" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "The new token", body = Token)))]
async fn reset_token(app: App, admin: Admin, Id(id): Id<PlayerId>, body: Body) -> Result<Json<Token>> {
    app.players.get(id).await?;
    let Nothing {} = read_json(body).await?;
    let token = app.players.reset_sessions(id).await?.token;
    admin.log("reset token", id).await;
    Ok(Json(Token { token }))
}

/// Sign in a user of your own site
///
/// Call it from your backend, with your own id for that user, and hand the token to their device.
#[utoipa::path(put, path = "/v1/admin/identities/{external_id}", tag = "Admin", security(("admin" = [])),
    params(("external_id" = String, Path, example = "user-7")), request_body = Option<IdentityBody>,
    responses((status = 201, description = "A new player", body = NewSession), (status = 200, description = "A new session of the same player", body = NewSession)))]
async fn put_identity(app: App, _: Admin, Segment(subject): Segment, body: Body) -> Result<Response> {
    if subject.len() > MAX_EXTERNAL_ID_BYTES || subject.contains(is_unprintable) {
        return Err(Error::invalid(format!(
            "the id must be printable, and at most {MAX_EXTERNAL_ID_BYTES} bytes long"
        )));
    }
    let IdentityBody { name, bot } = read_json(body).await?;
    let new_player = || UnsavedPlayer::new(name.as_deref(), bot.unwrap_or(false));
    let signed_in = app.players.sign_in(&app.players.external_id("", &subject).await?, None, new_player).await?;
    let (id, is_new) = (signed_in.player.id, signed_in.is_new);
    // A site's backend calls this at each login, which would soon push all else out of the list of acts.
    tracing::info!(act = if is_new { "create player" } else { "open session" }, subject = id.to_string(), "admin");
    let session = Json(NewSession::of(signed_in, Viewer::Admin));
    Ok(if is_new { created(format!("/v1/players/{id}"), session) } else { session.into_response() })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"text": "https://games.example.org/contests/cup"})))]
struct QrBody {
    /// A text of up to 1,000 bytes.
    text: String,
}

#[derive(Serialize, ToSchema)]
struct QrCode {
    /// The code as rows of `0` and `1`, without the margin that it needs.
    qr: Vec<String>,
}

/// Draw a QR code
///
/// It serves to hand out entrants' links. Nothing is stored.
#[utoipa::path(post, path = "/v1/admin/qr", tag = "Admin", security(("admin" = [])), request_body = QrBody,
    responses((status = 200, description = "The text's QR code", body = QrCode)))]
async fn draw_qr_code(_: Admin, body: Body) -> Result<Json<QrCode>> {
    let QrBody { text } = read_json(body).await?;
    if text.len() > MAX_QR_BYTES {
        return Err(Error::invalid(format!("text must have at most {MAX_QR_BYTES} bytes, not {}", text.len())));
    }
    Ok(Json(QrCode { qr: super::sessions::qr_rows(&text) }))
}
