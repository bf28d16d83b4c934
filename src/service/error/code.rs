//! The stable names of errors. The OpenAPI document and the clients' types follow from this list.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::Refusal;

/// What kind of error occurred. Programs can rely on these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ErrorCode)]
pub(crate) enum Code {
    BadRequest,
    Unauthorized,
    Forbidden,
    SignupsClosed,
    Sealed,
    NotFound,
    MethodNotAllowed,
    Timeout,
    GameFinished,
    VersionConflict,
    GameNotFinished,
    GameWaiting,
    GameStarted,
    NotYourTurn,
    NothingToUndo,
    NothingToRedo,
    UndoNotAllowed,
    RoomFull,
    RoomMismatch,
    NameTaken,
    LogFull,
    OutOfTime,
    NoHint,
    QuotaExceeded,
    ContestNotOpen,
    ContestNotClosed,
    NoDealsLeft,
    TooLarge,
    Invalid,
    IllegalMove,
    RateLimited,
    #[default]
    Internal,
    Damaged,
    ScriptFailed,
    Unavailable,
}

impl From<&Refusal> for Code {
    fn from(refusal: &Refusal) -> Self {
        match refusal {
            Refusal::Finished => Self::GameFinished,
            Refusal::Waiting => Self::GameWaiting,
            Refusal::NotYourTurn(_) | Refusal::SeatIsOut => Self::NotYourTurn,
            Refusal::NothingToUndo(_) | Refusal::NothingToUndoInTurn(_) | Refusal::TooLateToUndo => Self::NothingToUndo,
            Refusal::NothingToRedo(_) => Self::NothingToRedo,
            Refusal::UndoNotAllowed => Self::UndoNotAllowed,
            Refusal::Started => Self::GameStarted,
            Refusal::RoomFull => Self::RoomFull,
            Refusal::LogFull => Self::LogFull,
            Refusal::OutOfTime => Self::OutOfTime,
            Refusal::Fault(_) => Self::ScriptFailed,
            Refusal::Illegal { .. } => Self::IllegalMove,
        }
    }
}
