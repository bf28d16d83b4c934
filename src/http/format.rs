//! Whether a client wants a game as JSON or drawn as text, and writing it so.

use std::fmt::Write;
use std::sync::Arc;

use axum::Extension;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use mediatype::names::{self, _STAR, Q};
use mediatype::{MediaTypeList, Name, ReadParams};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::App;
use super::extract::{FromTool, Params};
use super::response::{Json, TEXT, with_body};
use crate::engine::About;
use crate::engine::json::{any_case_option, word};
use crate::service::views::{GameView, GameViews};
use crate::service::{Error, Result};

/// Whether an answer is JSON or plain text.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Format {
    Json,
    Text,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct FormatParams {
    /// The answer's format. `text` gives plain text, as `Accept: text/plain` does.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    format: Option<Format>,
}

impl Format {
    /// The format that `Accept` asks for. It is text only if that is liked better than JSON, since many libraries list
    /// both.
    pub(super) fn accepted(headers: &HeaderMap) -> Self {
        let is_text = liking(headers, names::TEXT, names::PLAIN) > liking(headers, names::APPLICATION, names::JSON);
        if is_text { Self::Text } else { Self::Json }
    }
}

/// Whether the client likes a page better than JSON, as a browser does.
pub(crate) fn wants_page(headers: &HeaderMap) -> bool {
    liking(headers, names::TEXT, names::HTML) > liking(headers, names::APPLICATION, names::JSON)
}

/// The weight of the range in `Accept` that names a media type most exactly, and how exactly.
fn liking(headers: &HeaderMap, ty: Name, subty: Name) -> Option<(f32, u8)> {
    let ranges = MediaTypeList::new(headers.get(header::ACCEPT)?.to_str().ok()?).flatten().filter_map(|range| {
        let is_match = (range.ty == ty || range.ty == _STAR) && (range.subty == subty || range.subty == _STAR);
        let weight = range.get_param(Q).and_then(|weight| weight.as_str().parse().ok()).unwrap_or(1.0);
        is_match.then_some((weight, u8::from(range.ty == ty) + u8::from(range.subty == subty)))
    });
    ranges.max_by_key(|&(_, exactness)| exactness).filter(|&(weight, _)| weight > 0.0)
}

/// Reads the format from the query, on routes that have no other parameter, or else from `Accept`.
impl<S: Send + Sync> FromRequestParts<S> for Format {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Params(FormatParams { format }) = Params::from_request_parts(parts, state).await?;
        Ok(format.unwrap_or_else(|| Self::accepted(&parts.headers)))
    }
}

/// Writes a game in the format that the request asks for.
pub(super) struct GameFormat(pub(super) Format, pub(super) Arc<GameViews>, pub(super) Option<FromTool>);

impl FromRequestParts<App> for GameFormat {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        Ok(Self(Format::from_request_parts(parts, app).await?, app.views.clone(), parts.extensions.get().copied()))
    }
}

impl GameFormat {
    /// Writes a game as the answer to a write, which has succeeded even if its board cannot be drawn.
    pub(super) async fn show(&self, game: &GameView) -> Response {
        match self.0 {
            _ if self.2.is_some() => Box::pin(for_tool(&self.1, game)).await,
            Format::Json => Json(game).into_response(),
            Format::Text => with_facts(Box::pin(self.1.text_or_state(game)).await, game),
        }
    }
}

/// What a tool needs beside a game's text, as an extension of the response.
#[derive(Clone)]
pub(super) struct GameBehindText {
    pub(super) object: Value,
    pub(super) rules_text: &'static str,
    pub(super) move_help: &'static str,
}

/// Writes a game in both formats, from one view of it.
pub(super) async fn for_tool(views: &GameViews, game: &GameView) -> Response {
    let About { rules_text, move_help, .. } = *game.position.game().about();
    let text = with_facts(views.text_or_state(game).await, game);
    (Extension(GameBehindText { object: json!(game), rules_text, move_help }), text).into_response()
}

/// A text answer: the drawn board, then one `name: value` line for each fact, which a shell script can pick out.
pub(super) fn with_facts(mut text: String, game: &GameView) -> Response {
    let rejected = game.rejected.as_ref().and_then(Option::as_ref);
    let facts = [
        ("id", Some(game.id.to_string())),
        ("token", game.token.clone()),
        ("version", Some(game.version.to_string())),
        ("status", Some(word(&game.status))),
        ("outcome", game.outcome.map(|outcome| word(&outcome))),
        ("places", game.places.as_ref().map(spaced)),
        ("scores", game.scores.as_ref().map(spaced)),
        ("score", game.score.map(|score| score.to_string())),
        ("turns", Some(spaced(game.turns.iter())).filter(|turns| !turns.is_empty() && game.players.len() > 1)),
        ("applied", game.applied.map(|applied| applied.to_string())),
        ("rejected", rejected.map(|rejected| format!("at index {}, {}", rejected.index, rejected.detail))),
        ("hint", game.hint.as_ref().map(ToString::to_string)),
        ("legal moves", Some(game.legal_moves.join(" ")).filter(|moves| !moves.is_empty())),
    ];
    for (name, value) in facts.iter().filter_map(|(name, value)| Some((name, value.as_ref()?))) {
        let _ = writeln!(text, "{name}: {value}");
    }
    with_body(TEXT, text)
}

fn spaced(numbers: impl IntoIterator<Item: ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}
