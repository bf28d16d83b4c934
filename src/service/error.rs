use std::time::Duration;

use super::{GameView, NoHint};
use crate::engine::{Damaged, Invalid, Refusal};
use crate::store::StoreError;

/// Every way in which a request can fail. The text is the `detail` that the client reads.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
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
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the game has moved on to version {}, which `game` shows", .0.version)]
    VersionConflict(Box<GameView>),
    #[error("another player has that name, or one that looks like it or differs only in case; choose another")]
    NameTaken,
    #[error("the game is not finished, so it has no entries yet; ask again once it is, or ban its player")]
    GameNotFinished,
    #[error("{0}")]
    RoomMismatch(String),
    #[error(transparent)]
    NoHint(#[from] NoHint),
    #[error("{cause}; try again in {retry_after} s")]
    RateLimited { cause: String, retry_after: u64 },
    #[error("{0}; try again shortly")]
    Unavailable(String),
    #[error("what is stored of this is damaged: {0}; `turnkeep verify --database` lists all damage")]
    Damaged(String),
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub(crate) fn invalid(reason: impl Into<String>) -> Self {
        Invalid::new(reason).into()
    }

    pub(crate) fn panicked() -> Self {
        Self::Internal(
            "a fault in the server or in this game's rules stopped the request; the server's log tells more".into(),
        )
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::NameTaken => Self::NameTaken,
            StoreError::Missing => Self::NotFound("it no longer exists".into()),
            StoreError::Conflict | StoreError::Unavailable(_) => Self::Unavailable(error.to_string()),
            StoreError::Damaged(cause) => Self::Damaged(cause),
            StoreError::Failed(_) => Self::Internal(error.to_string()),
        }
    }
}

impl From<Damaged> for Error {
    fn from(damaged: Damaged) -> Self {
        StoreError::from(damaged).into()
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(_: tokio::task::JoinError) -> Self {
        Self::panicked()
    }
}
