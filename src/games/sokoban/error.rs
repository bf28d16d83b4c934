//! The reasons for refusing a Sokoban map or level file.

use serde::Serialize;

use crate::Invalid;

/// Why a Sokoban map or level file is refused. Rows and lines count from 1, and squares from 0.
#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub(super) enum ReadError {
    #[error("the board is empty")]
    EmptyBoard,
    #[error("the board has no player")]
    NoPlayer,
    #[error("the board has no box")]
    NoBox,
    #[error("the board has {count} players, and needs exactly one")]
    TooManyPlayers { count: usize },
    #[error("the board needs as many boxes as goals, and has {boxes} and {goals}")]
    BoxesAndGoalsDiffer { boxes: usize, goals: usize },
    #[error("the walls are open: the player can walk out at {at:?}")]
    OpenWalls { at: [usize; 2] },
    #[error("row {row} holds {character:?}, which is no Sokoban square")]
    UnknownCharacter { row: usize, character: char },
    #[error("the board is more than {limit} squares wide")]
    TooWide { limit: usize },
    #[error("the board is more than {limit} squares high")]
    TooHigh { limit: usize },
    #[error("the rows from line {line} on have numbers in the margin; remove them")]
    NumberedRows { line: u32 },
    #[error("the board cannot be read: {cause}")]
    BadRunLengths { cause: String },
    #[error("the XML is broken on line {line}: {cause}")]
    BadXml { line: usize, cause: String },
    #[error("the file declares XML entities, which are not expanded")]
    XmlEntities,
    #[error("line {line} is not {format}; remove all that is around the {format}, which starts on line {start}")]
    TextAroundLevels { line: usize, format: &'static str, start: usize },
    #[error("a text file has at most {limit} lines")]
    TooManyLines { limit: usize },
    #[error("the file's boards expand to more than {} MiB", limit >> 20)]
    PackTooLarge { limit: usize },
}

impl From<ReadError> for Invalid {
    fn from(error: ReadError) -> Self {
        Self::with_reason(error)
    }
}
