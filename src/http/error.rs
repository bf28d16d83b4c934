//! A request's errors, and the one mapping from them to statuses and problem documents (RFC 9457).

use std::time::Duration;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::response::{json_line, with_body};
use crate::engine::{MoveText, Refusal, Timestamp};
use crate::service::games::GameView;
use crate::service::{Error, Missing, NoHint};

pub(crate) type Result<T, E = ApiError> = std::result::Result<T, E>;

/// The service's errors, and those of HTTP itself.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ApiError {
    #[error(transparent)]
    Service(Error),
    #[error("{0}")]
    BadRequest(String),
    #[error("{0}")]
    Unauthorized(&'static str),
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    MethodNotAllowed(String),
    #[error("the body did not arrive within {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("{0}")]
    TooLarge(String),
}

impl<E: Into<Error>> From<E> for ApiError {
    fn from(error: E) -> Self {
        Self::Service(error.into())
    }
}

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

/// The cause of a 5xx, on its way to the request's log line.
#[derive(Clone)]
pub(super) struct Fault(pub(super) String);

/// Why a request was refused.
#[derive(Serialize, ToSchema)]
pub(super) struct Problem {
    status: u16,
    /// Stable, for programs to act on.
    code: &'static str,
    title: &'static str,
    /// The cause, and where there is one, the cure.
    detail: String,
    /// With `version_conflict`: the game as it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<GameView>)]
    game: Option<Box<RawValue>>,
    /// With `illegal_move`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    legal_moves: Option<Vec<MoveText>>,
    /// With `no_hint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<NoHint>,
    /// With `no_hint` for a contest: when that closes.
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Timestamp>,
    /// With `sealed`: when anyone can see the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    opens_at: Option<Timestamp>,
}

impl ApiError {
    pub(crate) fn invalid(reason: impl Into<String>) -> Self {
        Error::invalid(reason).into()
    }

    fn status_and_code(&self) -> (StatusCode, &'static str) {
        match self {
            Self::BadRequest(_) | Self::Service(Error::BadCursor) => (StatusCode::BAD_REQUEST, "bad_request"),
            Self::Unauthorized(_) | Self::Service(Error::UnknownToken | Error::NotSignedIn(_)) => {
                (StatusCode::UNAUTHORIZED, "unauthorized")
            }
            Self::Forbidden(_) | Self::Service(Error::NoSeat | Error::NotAllowed(_) | Error::BuiltInPack) => {
                (StatusCode::FORBIDDEN, "forbidden")
            }
            Self::NotFound(_) | Self::Service(Error::NotFound(_)) => (StatusCode::NOT_FOUND, "not_found"),
            Self::Service(Error::SignupsClosed(_)) => (StatusCode::FORBIDDEN, "signups_closed"),
            Self::Service(Error::QuotaExceeded) => (StatusCode::CONFLICT, "quota_exceeded"),
            Self::MethodNotAllowed(_) => (StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed"),
            Self::TimedOut(_) => (StatusCode::REQUEST_TIMEOUT, "timeout"),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::Service(Error::VersionConflict { .. }) => (StatusCode::CONFLICT, "version_conflict"),
            Self::Service(Error::Sealed { .. }) => (StatusCode::FORBIDDEN, "sealed"),
            Self::Service(Error::ContestNotOpen(_)) => (StatusCode::CONFLICT, "contest_not_open"),
            Self::Service(Error::NoDealsLeft) => (StatusCode::CONFLICT, "no_deals_left"),
            Self::Service(Error::NameTaken | Error::ContestIdTaken) => (StatusCode::CONFLICT, "name_taken"),
            Self::Service(Error::GameNotFinished(_)) => (StatusCode::CONFLICT, "game_not_finished"),
            Self::Service(Error::RoomMismatch(_)) => (StatusCode::CONFLICT, "room_mismatch"),
            Self::Service(Error::NoHint(_) | Error::HelpRefused(_)) => (StatusCode::CONFLICT, "no_hint"),
            Self::Service(Error::Refused(refusal @ Refusal::Illegal { .. })) => {
                (StatusCode::UNPROCESSABLE_ENTITY, refusal.code())
            }
            Self::Service(Error::Refused(refusal)) => (StatusCode::CONFLICT, refusal.code()),
            Self::Service(Error::Invalid(_)) => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            Self::Service(Error::RateLimited { .. }) => (StatusCode::TOO_MANY_REQUESTS, "rate_limited"),
            Self::Service(Error::Damaged(_)) => (StatusCode::INTERNAL_SERVER_ERROR, "damaged"),
            Self::Service(Error::ScriptFailed(_)) => (StatusCode::INTERNAL_SERVER_ERROR, "script_failed"),
            Self::Service(Error::Internal(_)) => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
            Self::Service(Error::Unavailable(_) | Error::ScriptBusy(_)) => {
                (StatusCode::SERVICE_UNAVAILABLE, "unavailable")
            }
        }
    }

    /// What only a client of the API is told after the error's own text, since it names a route or a field.
    fn api_hint(&self) -> &'static str {
        match self {
            Self::Service(Error::UnknownToken) => "; POST /v1/players makes a new player",
            Self::Service(Error::NotFound(Missing::Kind(_))) => "; GET /v1/kinds lists them",
            Self::Service(Error::NotFound(Missing::Pack(_))) => "; GET /v1/packs lists them",
            Self::Service(Error::NotFound(Missing::Leaderboard(_))) => {
                "; GET /v1/leaderboards lists those with entries"
            }
            Self::Service(Error::VersionConflict { .. }) => ", which `game` shows",
            _ => "",
        }
    }
}

impl From<ApiError> for Problem {
    fn from(error: ApiError) -> Self {
        let (status, code) = error.status_and_code();
        let (title, detail) = (status.canonical_reason().unwrap_or_default(), format!("{error}{}", error.api_hint()));
        let mut problem = Self {
            status: status.as_u16(),
            code,
            title,
            detail,
            game: None,
            legal_moves: None,
            reason: None,
            until: None,
            opens_at: None,
        };
        match error {
            ApiError::Service(Error::VersionConflict { game, .. }) => problem.game = Some(game),
            ApiError::Service(Error::Refused(Refusal::Illegal { legal_moves, .. })) => {
                problem.legal_moves = Some(legal_moves)
            }
            ApiError::Service(Error::Sealed { opens_at }) => problem.opens_at = Some(opens_at),
            ApiError::Service(Error::NoHint(reason)) => problem.reason = Some(reason),
            ApiError::Service(Error::HelpRefused(refusal)) => {
                (problem.reason, problem.until) = (Some(refusal.reason), refusal.until)
            }
            _ => {}
        }
        problem
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let (status, _) = self.status_and_code();
        let advice = match self {
            _ if status == StatusCode::UNAUTHORIZED => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            Self::Service(Error::Unavailable(_) | Error::ScriptBusy(_)) => Some((header::RETRY_AFTER, 1.into())),
            Self::Service(Error::RateLimited { retry_after, .. }) => Some((header::RETRY_AFTER, retry_after.into())),
            _ => None,
        };
        let problem = Problem::from(self);
        let mut response = with_body(PROBLEM_JSON, json_line(&problem));
        *response.status_mut() = status;
        response.headers_mut().extend(advice);
        if status.is_server_error() {
            response.extensions_mut().insert(Fault(problem.detail));
        }
        response
    }
}
