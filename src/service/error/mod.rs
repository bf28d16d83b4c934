//! Every way in which the service can fail. The text is written for the client who asked.

mod code;

use std::time::Duration;

use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

pub(crate) use code::Code;

use crate::engine::text::quoted;
use crate::engine::{Damaged, Fault, GameId, Invalid, PlayerId, Refusal, ReplayError, SessionId, Timestamp, Version};
use crate::limits;
use crate::scripts::{LoadError, PoolError};
use crate::store::StoreError;

/// The pause between attempts after [`Error::Unavailable`].
pub(crate) const RETRY_PAUSE: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// An error that needs no variant of its own, with its code and its detail.
    #[error("{1}")]
    Other(Code, String),
    #[error("this token is unknown or has been replaced")]
    UnknownToken,
    #[error("you have no seat in this game")]
    NoSeat,
    #[error("{0}")]
    NotAllowed(&'static str),
    #[error("this server takes no new players; {0}")]
    SignupsClosed(&'static str),
    #[error(
        "your packs together would take more room than this server gives one player; delete one, or make this one smaller"
    )]
    QuotaExceeded,
    #[error("the body is larger than {} MiB", limit >> 20)]
    BodyTooLarge { limit: usize },
    #[error(transparent)]
    NotFound(#[from] Missing),
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Refused(Refusal),
    #[error(transparent)]
    ScriptFailed(Fault),
    /// The request named another version than `version`. `game` is the game as the client may see it.
    #[error("the game has moved on to version {version}")]
    VersionConflict { version: Version, game: Box<RawValue>, already_applied: usize },
    #[error("another player has that name, or one that looks like it or differs only in case; choose another")]
    NameTaken,
    #[error("this game is sealed until its contest closes, at {opens_at}")]
    Sealed { opens_at: Timestamp },
    #[error(transparent)]
    NoHint(#[from] NoHint),
    #[error(transparent)]
    HelpRefused(HelpRefusal),
    #[error("{cause}; try again in {retry_after} s")]
    RateLimited { cause: String, retry_after: u64 },
    #[error("{0}; try again shortly")]
    Unavailable(String),
    /// One script is overloaded, while the rest of the server is available.
    #[error("{0}; try again shortly")]
    ScriptBusy(String),
    #[error("what is stored of this is damaged: {0}; `turnkeep verify --database` lists all damage")]
    Damaged(String),
    #[error("{0}")]
    Internal(String),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Missing {
    #[error("there is no game {0}")]
    Game(GameId),
    #[error("the game has no version {wanted}; it is at version {latest}")]
    Version { wanted: u64, latest: Version },
    #[error("there is no player {0}")]
    Player(PlayerId),
    #[error("you have no session {0}")]
    Session(SessionId),
    #[error("there is no leaderboard {}", quoted(.0))]
    Leaderboard(String),
    #[error("there is no contest {}", quoted(.0))]
    Contest(String),
    #[error("there is no pack {}", quoted(.0))]
    Pack(String),
    #[error("there is no level {}", quoted(.0))]
    Level(String),
    #[error("nobody has asked for a rematch of this game")]
    Rematch,
    #[error("there is no kind {}", quoted(.0))]
    Kind(String),
    #[error("there is no game in JavaScript with the id {}", quoted(.0))]
    Script(String),
    #[error("the kind has no rules version {wanted}; its newest is {newest}")]
    Rules { wanted: u32, newest: u32 },
    #[error("a game has no file {}; its optional files are board.js, board.css, art.svg and those in assets/", quoted(.0))]
    FileName(String),
    #[error("this game has no {0}")]
    File(&'static str),
    #[error("this game has no asset {}", quoted(.0))]
    Asset(String),
    /// What the request names was deleted while the request was under way.
    #[error("it no longer exists")]
    Deleted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoHint {
    #[error("this position cannot be won; undo, or restart")]
    Lost,
    #[error("the search ran out of time or memory, so the position may still be won")]
    Unknown,
    #[error("this game offers no such help")]
    NotOffered,
    #[error("the server gives no such help while a contest is open")]
    Contest,
}

/// A rule that refuses the server's help.
#[derive(Debug, Serialize, ToSchema, thiserror::Error)]
#[error("{detail}")]
pub(crate) struct HelpRefusal {
    pub(crate) reason: NoHint,
    pub(super) detail: String,
    /// When the contest that prevents help closes; null for any other reason.
    pub(crate) until: Option<Timestamp>,
}

impl Code {
    pub(crate) fn with(self, detail: impl Into<String>) -> Error {
        Error::Other(self, detail.into())
    }
}

impl Error {
    pub(super) const PLAYER_GONE: Self = Self::NotAllowed("this player is banned, or has been erased");

    pub(crate) fn invalid(reason: impl Into<String>) -> Self {
        Invalid::new(reason).into()
    }

    pub(crate) fn code(&self) -> Code {
        match self {
            Self::Other(code, _) => *code,
            Self::UnknownToken => Code::Unauthorized,
            Self::NoSeat | Self::NotAllowed(_) => Code::Forbidden,
            Self::SignupsClosed(_) => Code::SignupsClosed,
            Self::QuotaExceeded => Code::QuotaExceeded,
            Self::BodyTooLarge { .. } => Code::TooLarge,
            Self::NotFound(_) => Code::NotFound,
            Self::Invalid(_) => Code::Invalid,
            Self::Refused(refusal) => refusal.into(),
            Self::ScriptFailed(_) => Code::ScriptFailed,
            Self::VersionConflict { .. } => Code::VersionConflict,
            Self::NameTaken => Code::NameTaken,
            Self::Sealed { .. } => Code::Sealed,
            Self::NoHint(_) | Self::HelpRefused(_) => Code::NoHint,
            Self::RateLimited { .. } => Code::RateLimited,
            Self::Unavailable(_) | Self::ScriptBusy(_) => Code::Unavailable,
            Self::Damaged(_) => Code::Damaged,
            Self::Internal(_) => Code::Internal,
        }
    }

    /// Whether the error lies in one game's data or rules, and so will come again for that game and for no other.
    pub(crate) fn is_of_one_game(&self) -> bool {
        matches!(self, Self::Damaged(_) | Self::Internal(_) | Self::ScriptFailed(_))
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
            StoreError::Unpaired => Refusal::RoomFull.into(),
            StoreError::NameTaken => Self::NameTaken,
            StoreError::OverQuota => Self::QuotaExceeded,
            StoreError::PlayerGone => Self::PLAYER_GONE,
            StoreError::Missing => Missing::Deleted.into(),
            StoreError::Conflict | StoreError::Unavailable(_) => Self::Unavailable(error.to_string()),
            StoreError::Damaged(cause) => Self::Damaged(cause),
            StoreError::Failed(_) => Self::Internal(error.to_string()),
        }
    }
}

impl From<limits::Error> for Error {
    fn from(error: limits::Error) -> Self {
        match error {
            limits::Error::RateLimited { cause, retry_after } => Self::RateLimited { cause, retry_after },
            limits::Error::Unavailable(cause) => Self::Unavailable(cause),
            limits::Error::Panicked => Self::panicked(),
        }
    }
}

impl From<Damaged> for Error {
    fn from(damaged: Damaged) -> Self {
        StoreError::from(damaged).into()
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        if fault.is_transient { Self::ScriptBusy(fault.summary) } else { Self::ScriptFailed(fault) }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Fault(fault) => fault.into(),
            refusal => Self::Refused(refusal),
        }
    }
}

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Damaged(damaged) => damaged.into(),
            ReplayError::Fault(fault) => fault.into(),
        }
    }
}

impl From<PoolError> for Error {
    fn from(error: PoolError) -> Self {
        match error {
            PoolError::Busy(_) => Self::ScriptBusy(error.to_string()),
            PoolError::Panicked => Self::panicked(),
        }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Invalid(invalid) => invalid.into(),
            LoadError::NoWorker(fault) => fault.into(),
            LoadError::Pool(error) => error.into(),
        }
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(_: tokio::task::JoinError) -> Self {
        Self::panicked()
    }
}
