//! The reasons for refusing a level file that hold for every game.

use serde::Serialize;

use crate::engine::{Invalid, Reason};

/// Why a level file, or a level in a JSON file, is refused. A `cause` is English, for where a client has no words of its own.
#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub(crate) enum FileError {
    #[error("the file is not JSON: {cause}")]
    BadJson { line: usize, column: usize, breaks_off: bool, cause: String },
    #[error("{cause}")]
    NoLevels { cause: String },
    #[error("{cause}")]
    UnknownField { field: String, cause: String },
    #[error("{cause}")]
    MissingField { field: String, cause: String },
    #[error("{cause}")]
    BadValue { field: String, cause: String },
    #[error("a file holds at most {limit} levels")]
    TooManyLevels { limit: usize },
    #[error("the level is larger than {} MiB", limit >> 20)]
    LevelTooLarge { limit: usize },
    #[error("the pack's export would be larger than {} MiB, and could not be imported again; split the file", limit >> 20)]
    PackTooLarge { limit: usize },
    #[error("the file holds no usable {game} level; the first of {count}, at line {line}: {cause}")]
    NoUsableLevel { game: &'static str, count: usize, line: usize, first: Reason, cause: String },
}

impl From<FileError> for Invalid {
    fn from(error: FileError) -> Self {
        Self::with_reason(error)
    }
}
