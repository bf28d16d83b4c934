//! Turns errors into statuses and problem documents (RFC 9457).

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::response::{json_line, with_body};
use crate::engine::{Invalid, MoveText, Refusal, Timestamp, json};
use crate::service::views::GameView;
use crate::service::{Code, Error, Missing};

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

/// The cause of a 5xx, on its way to the request's log line.
#[derive(Clone)]
pub(super) struct Fault(pub(super) String);

/// Why a request was refused.
#[derive(Default, Serialize, ToSchema)]
pub(super) struct Problem {
    status: u16,
    code: Code,
    title: &'static str,
    /// The cause in plain words, for a person to read. Its wording may change.
    detail: String,
    /// What a programmer can do about the error, such as which route to ask. Its wording may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
    /// With `version_conflict`: the game as it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<GameView>)]
    game: Option<Box<RawValue>>,
    /// With `version_conflict`: how many of the request's moves, or 1 for another write, are in the history already.
    #[serde(skip_serializing_if = "Option::is_none")]
    already_applied: Option<usize>,
    /// With `illegal_move`: the moves that the position allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    legal_moves: Option<Vec<MoveText>>,
    /// With `no_hint`: why the server gives no help, as `lost`, `unknown`, `not_offered` or `contest`. With `invalid`:
    /// why a map or level file is refused, as docs/level-files.md lists. With `too_large`: `body_too_large`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(flatten)]
    #[schema(value_type = std::collections::BTreeMap<String, Value>)]
    reason_fields: Map<String, Value>,
    /// With `no_hint` for a contest: when that contest closes.
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Timestamp>,
    /// With `sealed`: when anyone can see the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    opens_at: Option<Timestamp>,
}

pub(super) fn status_of(code: Code) -> StatusCode {
    use Code::*;
    match code {
        BadRequest => StatusCode::BAD_REQUEST,
        Unauthorized => StatusCode::UNAUTHORIZED,
        Forbidden | SignupsClosed | Sealed => StatusCode::FORBIDDEN,
        NotFound => StatusCode::NOT_FOUND,
        MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Timeout => StatusCode::REQUEST_TIMEOUT,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Invalid | IllegalMove => StatusCode::UNPROCESSABLE_ENTITY,
        RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Internal | Damaged | ScriptFailed => StatusCode::INTERNAL_SERVER_ERROR,
        Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::CONFLICT,
    }
}

fn hint_for(error: &Error) -> Option<&'static str> {
    Some(match error {
        Error::UnknownToken => "POST /v1/players makes a new player",
        Error::NotFound(Missing::Kind(_)) => "GET /v1/kinds lists them",
        Error::NotFound(Missing::Pack(_)) => "GET /v1/packs lists them",
        Error::NotFound(Missing::Leaderboard(_)) => "GET /v1/leaderboards lists those with entries",
        Error::VersionConflict { .. } => {
            "`game` is the game as it stands, and `already_applied` counts what you had sent before"
        }
        _ => return None,
    })
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (code, detail, hint) = (error.code(), error.to_string(), hint_for(&error));
        let (status, title) = (status_of(code).as_u16(), status_of(code).canonical_reason().unwrap_or_default());
        let plain = Self { status, code, title, detail, hint, ..Self::default() };
        match error {
            Error::VersionConflict { game, already_applied, .. } => {
                Self { game: Some(game), already_applied: Some(already_applied), ..plain }
            }
            Error::Refused(Refusal::Illegal { legal_moves, .. }) => Self { legal_moves: Some(legal_moves), ..plain },
            Error::Sealed { opens_at } => Self { opens_at: Some(opens_at), ..plain },
            Error::NoHint(reason) => Self { reason: Some(json::word(&reason)), ..plain },
            Error::Invalid(Invalid { reason: Some(cause), .. }) => {
                Self { reason: Some(cause.reason), reason_fields: cause.fields, ..plain }
            }
            Error::BodyTooLarge { limit } => {
                let reason_fields = Map::from_iter([("limit".into(), limit.into())]);
                Self { reason: Some("body_too_large".into()), reason_fields, ..plain }
            }
            Error::HelpRefused(refusal) => {
                Self { reason: Some(json::word(&refusal.reason)), until: refusal.until, ..plain }
            }
            _ => plain,
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let advice = match (self.code(), &self) {
            (Code::Unauthorized, _) => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            (Code::Unavailable, _) => Some((header::RETRY_AFTER, 1.into())),
            (_, &Self::RateLimited { retry_after, .. }) => Some((header::RETRY_AFTER, retry_after.into())),
            _ => None,
        };
        let problem = Problem::from(self);
        let mut response = with_body(PROBLEM_JSON, json_line(&problem));
        *response.status_mut() = status_of(problem.code);
        response.headers_mut().extend(advice);
        if response.status().is_server_error() {
            response.extensions_mut().insert(Fault(problem.detail));
        }
        response
    }
}
