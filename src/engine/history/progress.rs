//! What a history says without the game's rules: who sits where, which moves are in effect, and what help there was.

use serde::{Deserialize, Serialize};

use super::table::Table;
use super::undo_index::UndoIndex;
use crate::engine::{Action, By, Entry, Outcome, PlayerId, Version};

/// What the engine tracks beside the game's own state. Snapshots store it field by field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) undo_index: UndoIndex,
    /// The last version at which every move that can be redone was in effect, and their number then.
    pub(super) redo_end: Option<(Version, u32)>,
    pub(super) undo_count: u32,
    pub(super) assisted: bool,
    /// The players who joined after the creator, by seat; `None` is a server bot.
    pub(super) joined: Vec<Option<PlayerId>>,
    pub(super) outcome: Option<Outcome>,
    /// Whether the creator has left, so that `joined` holds every seat. A snapshot stores this among its flags.
    #[serde(skip)]
    pub(super) has_creator_left: bool,
    /// The clocks and retirements of a script's game that has any. A snapshot stores this after its flags.
    #[serde(skip)]
    pub(super) table: Option<Box<Table>>,
}

impl Progress {
    pub(super) fn seats_taken(&self) -> usize {
        usize::from(!self.has_creator_left) + self.joined.len()
    }

    pub(super) fn occupants(&self, creator: PlayerId) -> impl Iterator<Item = Option<PlayerId>> {
        (!self.has_creator_left).then_some(Some(creator)).into_iter().chain(self.joined.iter().copied())
    }

    /// The version of the move in effect or the retirement that last changed the state, or 0 if none has.
    pub(super) fn last_change(&self) -> Version {
        self.undo_index.last_move().max(self.table.as_ref().map_or(0, |table| table.last_retirement))
    }

    /// Updates the progress for an allowed entry at `version`. The caller deals with an undo, a redo and the outcome.
    pub(super) fn follow(&mut self, entry: &Entry, version: Version, creator: PlayerId) {
        match entry.action {
            Action::Move(_) => {
                self.undo_index.push(version);
                self.redo_end = None;
                self.assisted |= entry.by == By::Autoplay;
            }
            Action::Join(player) => self.joined.push(player),
            Action::JoinAndReseat(player, ref order) => {
                let seated: Vec<_> = self.occupants(creator).chain([player]).collect();
                self.joined = order.iter().filter_map(|&seat| seated.get(seat).copied()).collect();
                self.has_creator_left = true;
            }
            Action::Leave => match entry.seat.and_then(|seat| seat.checked_sub(usize::from(!self.has_creator_left))) {
                Some(index) if index < self.joined.len() => _ = self.joined.remove(index),
                _ => self.has_creator_left = true,
            },
            Action::Assist => self.assisted = true,
            Action::Retire => {
                let table = self.table.get_or_insert_default();
                table.retired.extend(entry.seat);
                table.last_retirement = version;
            }
            Action::Pause(milliseconds) => self.table.get_or_insert_default().paused += milliseconds as i64,
            Action::Undo(_) | Action::Redo(_) | Action::Resign | Action::Abandon | Action::TimeUp => {}
        }
    }
}
