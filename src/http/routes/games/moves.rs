//! What a seated player does to a game.

use axum::body::Body;
use axum::response::Response;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::engine::{AnyKind, MoveText};
use crate::http::body::read_json;
use crate::http::extract::text_of;
use crate::http::format::FormatParams;
use crate::http::routes::Routes;
use crate::http::routes::access::SeatedPlayer;
use crate::service::commands::{Batch, Command, Count, Note};
use crate::service::views::GameView;
use crate::service::{Error, Result};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(play_moves)).routes(routes!(undo)).routes(routes!(redo)).routes(routes!(resign))
}

/// An array of moves, or one string in the game's notation. At most 100,000 moves.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected an array of strings, or one string in the game's notation")]
pub(super) enum Moves {
    #[schema(value_type = Vec<String>)]
    List(Vec<MoveText>),
    Notation(String),
}

impl Moves {
    pub(super) fn read(&self, kind: &dyn AnyKind) -> Result<Batch> {
        let batch = match self {
            Self::List(moves) => Batch::from_list(kind, moves),
            Self::Notation(text) => Batch::from_notation(kind, text),
        };
        batch.map_err(|error| Error::invalid(format!("moves: {error}")))
    }
}

pub(super) fn read_note(note: Option<&RawValue>) -> Result<Option<Note>> {
    let text = note.map(|note| serde_json::from_str::<String>(note.get())).transpose();
    Note::read(text.map_err(|_| Error::invalid("note must be a string, without half of a surrogate pair"))?.as_deref())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"move": "left"}), json!({"moves": "3l2(ur)"})))]
struct MovesBody {
    #[schema(value_type = Option<String>)]
    r#move: Option<Box<RawValue>>,
    moves: Option<Moves>,
    /// A text of up to 16 KiB, kept with the last move that is played. Others see it once the game and its contest are over.
    #[schema(value_type = Option<String>)]
    note: Option<Box<RawValue>>,
    /// The game's version as you last saw it. If the game has moved on, nothing is played.
    version: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"count": 1}), json!({"count": "all"})))]
struct CountBody {
    /// How many moves to undo or redo: a number, or `"all"`. The default is 1.
    count: Option<Value>,
    /// The game's version as you last saw it. If the game has moved on, nothing is done.
    version: Option<u64>,
}

impl CountBody {
    fn count(&self) -> Result<Count> {
        match &self.count {
            None => Ok(Count::Moves(1)),
            Some(Value::String(word)) if word.trim().eq_ignore_ascii_case("all") => Ok(Count::All),
            Some(number) => match number.as_u64() {
                Some(count @ 1..) => Ok(Count::Moves(count.try_into().unwrap_or(u32::MAX))),
                _ => Err(Error::invalid("count must be a whole number from 1, or \"all\"")),
            },
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({})))]
pub(super) struct VersionBody {
    /// The game's version as you last saw it. If the game has moved on, nothing is done.
    pub(super) version: Option<u64>,
}

/// Play a move or a batch
///
/// A batch is played up to the first move that is not allowed, and what came before stays played.
#[utoipa::path(post, path = "/v1/games/{id}/moves", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), request_body = MovesBody,
    responses((status = 200, description = "The game, with `applied`, `rejected` and `events`", body = GameView)))]
async fn play_moves(seated: SeatedPlayer, body: Body) -> Result<Response> {
    let body: MovesBody = read_json(body).await?;
    let kind = seated.live.position().game().kind.clone();
    let batch = match (body.r#move, body.moves) {
        (Some(step), None) => Batch::from_list(&*kind, &[text_of("move", &step)?])?,
        (None, Some(moves)) => moves.read(&*kind)?,
        _ => return Err(Error::invalid(format!("send either `move` or `moves`: {}", kind.about().move_help))),
    };
    if batch.len() == 0 {
        return Err(Error::invalid("moves holds no move"));
    }
    let note = read_note(body.note.as_deref())?;
    seated.run(Command::Moves(batch.pay_and_offload().await?, note), body.version).await
}

/// Undo moves
#[utoipa::path(post, path = "/v1/games/{id}/undo", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), request_body = Option<CountBody>,
    responses((status = 200, description = "The game", body = GameView)))]
async fn undo(seated: SeatedPlayer, body: Body) -> Result<Response> {
    let body: CountBody = read_json(body).await?;
    seated.run(Command::Undo(body.count()?), body.version).await
}

/// Redo moves that were undone
#[utoipa::path(post, path = "/v1/games/{id}/redo", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), request_body = Option<CountBody>,
    responses((status = 200, description = "The game", body = GameView)))]
async fn redo(seated: SeatedPlayer, body: Body) -> Result<Response> {
    let body: CountBody = read_json(body).await?;
    seated.run(Command::Redo(body.count()?), body.version).await
}

/// Resign
#[utoipa::path(post, path = "/v1/games/{id}/resign", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), request_body = Option<VersionBody>,
    responses((status = 200, description = "The finished game", body = GameView)))]
async fn resign(seated: SeatedPlayer, body: Body) -> Result<Response> {
    let VersionBody { version } = read_json(body).await?;
    seated.run(Command::Resign, version).await
}
