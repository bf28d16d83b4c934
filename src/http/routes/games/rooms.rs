//! Taking a seat, in a game or in a room.

use axum::body::Body;
use axum::response::Response;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::http::App;
use crate::http::body::read_json;
use crate::http::extract::Segment;
use crate::http::format::{FormatParams, GameFormat};
use crate::http::middleware::authentication::Caller;
use crate::http::routes::Routes;
use crate::http::routes::access::ViewedGame;
use crate::http::routes::kinds::kind_named;
use crate::service::Result;
use crate::service::commands::{Command, GameRequest};
use crate::service::views::GameView;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(join_game)).routes(routes!(join_room))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "grace"}), json!({"add_bot": true})))]
struct JoinBody {
    /// Fills the next seat with a server bot. Only a seated player can ask for this.
    add_bot: Option<bool>,
    /// Without a token: the name of the player that this request makes.
    name: Option<String>,
    /// The game's version as you last saw it. If the game has moved on, nothing is done.
    version: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"kind": "schwarzer-peter", "options": {"players": 3}})))]
struct RoomBody {
    #[schema(value_type = String, required)]
    kind: Option<Box<RawValue>>,
    /// The game's options. If the room has a game already, those that you give must agree with it.
    #[schema(value_type = Option<Object>)]
    options: Option<Box<RawValue>>,
    /// Whether strangers find a game that this request opens in lists while it waits, with its room's name.
    listed: Option<bool>,
    /// Without a token: the name of the player that this request makes.
    name: Option<String>,
}

/// Take a seat, or add a bot
///
/// Joining again changes nothing, but renews your seat at a matched table that waits. Without a token this also makes a player.
#[utoipa::path(post, path = "/v1/games/{id}/join", tag = "Play", params(("id" = uuid::Uuid, Path), FormatParams), request_body = Option<JoinBody>,
    responses((status = 200, description = "The game", body = GameView)))]
async fn join_game(
    app: App,
    ViewedGame { caller, live }: ViewedGame,
    format: GameFormat,
    body: Body,
) -> Result<Response> {
    caller.check_not_banned()?;
    let JoinBody { add_bot, name, version } = read_json(body).await?;
    let game = match add_bot {
        Some(true) => app.commands.run(&live, caller.player()?, Command::AddBot, version).await?,
        _ => app.tables.join(&live, &caller.identity(name.as_deref())?, version).await?,
    };
    Ok(format.show(&game).await)
}

/// Join a room
///
/// Takes a seat in the room's unfinished game, or opens one. Without a token this also makes a player.
#[utoipa::path(post, path = "/v1/rooms/{name}/join", tag = "Play",
    params(("name" = String, Path, example = "blue", description = "3 to 15 characters, in any letter case"), FormatParams), request_body = RoomBody,
    responses((status = 200, description = "The room's game", body = GameView)))]
async fn join_room(
    app: App,
    caller: Caller,
    Segment(room): Segment,
    format: GameFormat,
    body: Body,
) -> Result<Response> {
    caller.check_not_banned()?;
    let RoomBody { kind, options, listed, name } = read_json(body).await?;
    let request = GameRequest::new(kind_named(&app.kinds, kind.as_deref()).await?, options);
    let request = GameRequest { is_listed: listed.unwrap_or(false), ..request };
    let game = app.tables.join_room(&room, &caller.identity(name.as_deref())?, &request).await?;
    Ok(format.show(&game).await)
}
