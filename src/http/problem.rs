//! The one mapping from errors to statuses and problem documents (RFC 9457).

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::response::{json_line, with_body};
use crate::engine::{MoveText, Refusal};
use crate::service::{Error, GameView, NoHint};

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
    game: Option<Box<GameView>>,
    /// With `illegal_move`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    legal_moves: Option<Vec<MoveText>>,
    /// With `no_hint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<NoHint>,
}

impl Error {
    pub(crate) fn status_and_code(&self) -> (StatusCode, &'static str) {
        match self {
            Self::BadRequest(_) => (StatusCode::BAD_REQUEST, "bad_request"),
            Self::Unauthorized(_) => (StatusCode::UNAUTHORIZED, "unauthorized"),
            Self::Forbidden(_) => (StatusCode::FORBIDDEN, "forbidden"),
            Self::NotFound(_) => (StatusCode::NOT_FOUND, "not_found"),
            Self::MethodNotAllowed(_) => (StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed"),
            Self::TimedOut(_) => (StatusCode::REQUEST_TIMEOUT, "timeout"),
            Self::VersionConflict(_) => (StatusCode::CONFLICT, "version_conflict"),
            Self::NameTaken => (StatusCode::CONFLICT, "name_taken"),
            Self::GameNotFinished => (StatusCode::CONFLICT, "game_not_finished"),
            Self::RoomMismatch(_) => (StatusCode::CONFLICT, "room_mismatch"),
            Self::NoHint(_) => (StatusCode::CONFLICT, "no_hint"),
            Self::Refused(refusal @ Refusal::Illegal { .. }) => (StatusCode::UNPROCESSABLE_ENTITY, refusal.code()),
            Self::Refused(refusal) => (StatusCode::CONFLICT, refusal.code()),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::Invalid(_) => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            Self::RateLimited { .. } => (StatusCode::TOO_MANY_REQUESTS, "rate_limited"),
            Self::Damaged(_) => (StatusCode::INTERNAL_SERVER_ERROR, "damaged"),
            Self::Internal(_) => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
            Self::Unavailable(_) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, code) = self.status_and_code();
        let title = status.canonical_reason().unwrap_or_default();
        let mut problem = Problem {
            status: status.as_u16(),
            code,
            title,
            detail: self.to_string(),
            game: None,
            legal_moves: None,
            reason: None,
        };
        let mut advice = None;
        match self {
            Self::VersionConflict(game) => problem.game = Some(game),
            Self::Refused(Refusal::Illegal { legal_moves, .. }) => problem.legal_moves = Some(legal_moves),
            Self::NoHint(reason) => problem.reason = Some(reason),
            Self::Unauthorized(_) => advice = Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            Self::Unavailable(_) => advice = Some((header::RETRY_AFTER, 1.into())),
            Self::RateLimited { retry_after, .. } => advice = Some((header::RETRY_AFTER, retry_after.into())),
            _ => {}
        }
        let mut response = with_body(PROBLEM_JSON, json_line(&problem));
        *response.status_mut() = status;
        response.headers_mut().extend(advice);
        if status.is_server_error() {
            response.extensions_mut().insert(Fault(problem.detail));
        }
        response
    }
}
