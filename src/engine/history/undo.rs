//! Which undos and redos a position allows, and where they lead.

use super::position::Position;
use crate::engine::{Action, Entry, Refusal, Seat, Version};

/// Where an undo or redo leads: to the first `length` of the moves in effect at version `from`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rewind {
    pub(crate) from: Version,
    length: u32,
    /// The earliest version that may stand for those moves. A deal or a retirement changes the state without a move.
    not_before: Version,
}

impl Position {
    /// The version, and the number of moves in effect, past which no undo leads back.
    fn undo_floor(&self) -> (Version, u32) {
        self.table().filter(|_| self.game.seats() > 1).map_or((0, 0), |table| table.undo_floor)
    }

    /// How many moves `seat` could take back, if the game has undo for it at all.
    pub(crate) fn undoable_moves(&self, seat: Option<Seat>) -> u32 {
        let is_allowed = self.game.has_undo() || self.game.has_undo_in_turn() && self.turns().single() == seat;
        if is_allowed && self.outcome().is_none() { self.move_count() - self.undo_floor().1 } else { 0 }
    }

    /// Checks an undo or redo by `seat`, and says where it leads. Any other action leads nowhere.
    pub(crate) fn rewind(&self, action: &Action, seat: Option<Seat>) -> Result<Option<Rewind>, Refusal> {
        let (moves, undone, not_before) = (self.move_count(), self.redo_count(), self.undo_floor().0);
        let rewind = match *action {
            Action::Undo(count) => match self.undoable_moves(seat) {
                most if (1..=most).contains(&count) => {
                    Ok(Rewind { from: self.version, length: moves - count, not_before })
                }
                most if self.game.has_undo() => Err(Refusal::NothingToUndo(most)),
                most => Err(Refusal::NothingToUndoInTurn(most)),
            },
            Action::Redo(count) => match self.progress.redo_end {
                Some((from, _)) if (1..=undone).contains(&count) => {
                    Ok(Rewind { from, length: moves + count, not_before })
                }
                _ => Err(Refusal::NothingToRedo(undone)),
            },
            _ => return Ok(None),
        };
        self.check_open(action)?;
        if !(self.game.has_undo() || self.game.has_undo_in_turn() && matches!(action, Action::Undo(_))) {
            return Err(Refusal::UndoNotAllowed);
        }
        rewind.map(Some)
    }

    /// The next version to look at on the way to `rewind`, or `None` once this position is it.
    pub(crate) fn toward(&self, rewind: Rewind) -> Option<Version> {
        Some(self.progress.undo_index.toward(rewind.length)?.max(rewind.not_before))
    }

    /// Makes `target` the position after an undo or redo. At a table, the seat gets its clock back as it was there.
    pub(super) fn jump_to(&mut self, mut target: Self, entry: &Entry) -> Result<(), Refusal> {
        if let Some(seat) = entry.seat.filter(|_| self.game.seats() > 1)
            && let Some((table, earlier)) = self.progress.table.as_mut().zip(target.progress.table.as_mut())
        {
            earlier.paused = table.paused;
            let clock = earlier.clocks[seat];
            if target.deadline(seat).is_some_and(|deadline| deadline <= entry.at) {
                return Err(Refusal::TooLateToUndo);
            }
            table.clocks[seat] = clock;
        }
        if target.move_count() < self.move_count() {
            self.progress.redo_end.get_or_insert((self.version, self.progress.undo_index.length()));
            self.progress.undo_count += 1;
        }
        self.progress.undo_index = target.progress.undo_index;
        self.state = target.state;
        Ok(())
    }
}
