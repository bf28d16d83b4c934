//! Why a position does not allow an entry.

use super::entry::MAX_ENTRIES;
use crate::engine::{Fault, Invalid, MoveText, Seat};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the game is finished, and never changes again")]
    Finished,
    #[error("the game is still waiting for players; have another join, or add a bot")]
    Waiting,
    #[error("it is the turn of seat {0}")]
    NotYourTurn(Seat),
    #[error("your seat is already out of this game")]
    SeatIsOut,
    #[error("cannot undo that many moves: {0} are in effect")]
    NothingToUndo(u32),
    #[error(
        "cannot undo that many moves: you can take back {0}, as an undo covers only your own since the last chance in this turn"
    )]
    NothingToUndoInTurn(u32),
    #[error("the time that you had before those moves has run out, so they cannot be undone")]
    TooLateToUndo,
    #[error("cannot redo that many moves: {0} were undone")]
    NothingToRedo(u32),
    #[error("this game has no undo or redo, as it is for several players, has secrets or is a contest's")]
    UndoNotAllowed,
    #[error("the game has started, so nobody can leave it; resign instead")]
    Started,
    #[error("every seat is taken")]
    RoomFull,
    #[error("the history holds its limit of {MAX_ENTRIES} entries; the game can still be resigned")]
    LogFull,
    #[error("the batch ran out of time; send the rest again")]
    OutOfTime,
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("{reason}")]
    Illegal { reason: Invalid, legal_moves: Vec<MoveText> },
}
