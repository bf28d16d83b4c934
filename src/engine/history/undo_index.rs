//! Finds the version that an undo or redo leads to, in a few steps however long the game is.

use serde::{Deserialize, Serialize};

use crate::engine::Version;

/// An index of the moves in effect, which takes at most 20 numbers however many moves there are.
///
/// Undo must find the version at which `n` moves were in effect. For each prefix of their number
/// in binary, the index holds the version of that move: at length 13 (`1101`), those of moves
/// 8, 12 and 13. The position just before move 12 remembers moves 8, 10 and 11, and so on, so
/// each earlier position that is loaded settles at least one more bit of `n`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct UndoIndex {
    length: u32,
    versions: Vec<Version>,
}

impl UndoIndex {
    pub(super) fn length(&self) -> u32 {
        self.length
    }

    /// The version of the last move in effect, or 0 without one.
    pub(super) fn last_move(&self) -> Version {
        self.versions.last().copied().unwrap_or(0)
    }

    /// Adds the move made at `version`.
    pub(super) fn push(&mut self, version: Version) {
        self.length += 1;
        self.versions.truncate(self.length.count_ones() as usize - 1);
        self.versions.push(version);
    }

    /// An earlier version that is nearer to having `length` moves in effect; `None` if this version has that many.
    pub(super) fn toward(&self, length: u32) -> Option<Version> {
        if length >= self.length {
            return None;
        }
        if length == 0 {
            return Some(0);
        }
        let mut prefix = self.length;
        let mut nearest = None;
        for &version in self.versions.iter().rev() {
            if prefix < length {
                break;
            }
            nearest = Some(if prefix == length { version } else { version - 1 });
            prefix &= prefix - 1;
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_is_found_in_a_few_looks() {
        // Odd versions are entries that are no moves, such as hints.
        let mut undo_index = UndoIndex::default();
        let mut past = vec![undo_index.clone()];
        for version in 1..=10_000 {
            if version % 2 == 0 {
                undo_index.push(version);
            }
            past.push(undo_index.clone());
        }
        for length in 0..=undo_index.length() {
            let (mut found, mut looks) = (&undo_index, 0);
            while let Some(version) = found.toward(length) {
                (found, looks) = (&past[version as usize], looks + 1);
            }
            assert_eq!(found.length(), length);
            assert!(looks <= 13, "{looks} looks for {length}");
        }
    }
}
