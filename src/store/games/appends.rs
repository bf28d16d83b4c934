//! What is written of a game: its creation, and additions to its history.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::chunk;
use super::effects::Effect;
use crate::engine::{Action, BoardId, Entry, GameId, PlayerId, Status, Timestamp, Version};
use crate::model::Player;
use crate::store::{Entering, GameRecord, NewPairing, Summary};

/// Adds entries to a game's history, if the game is at version `after` and under the version `rules` of its kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Append {
    pub(crate) game: GameId,
    pub(crate) after: Version,
    pub(crate) rules: u32,
    pub(crate) entries: Vec<Entry>,
    /// The time of the game's last entry, once the new entries are added.
    pub(crate) updated_at: Timestamp,
    /// The time at which the append is made.
    pub(crate) at: Timestamp,
    /// The game's new status, timer and turns, or `None` if they have not changed.
    pub(crate) summary: Option<Summary>,
    pub(crate) effects: Vec<Effect>,
}

impl Append {
    pub(crate) fn version(&self) -> Version {
        self.after + self.entries.len() as Version
    }

    /// Estimates the bytes that the append adds to the database, indexes included.
    pub(crate) fn stored_bytes(&self) -> usize {
        const BYTES_PER_ENTRY: usize = 6;
        const BYTES_PER_EFFECT: usize = 400;
        let of_entry = |entry: &Entry| {
            let text = if let Action::Move(text) = &entry.action { text.len() } else { 0 };
            BYTES_PER_ENTRY + text + entry.snapshot.as_ref().map_or(0, |snapshot| snapshot.len())
        };
        let of_effect = |effect: &Effect| match effect {
            Effect::Plan(plan) => BYTES_PER_EFFECT + plan.moves.len() * BYTES_PER_ENTRY,
            Effect::Note(note) => BYTES_PER_EFFECT + note.text.len(),
            _ => BYTES_PER_EFFECT,
        };
        self.entries.iter().map(of_entry).chain(self.effects.iter().map(of_effect)).sum()
    }

    /// Whether the append is a few small entries and nothing else, as most moves are. Only those go into SQLite's
    /// journal.
    pub(crate) fn is_plain(&self) -> bool {
        const SMALL_SNAPSHOT_BYTES: usize = 1024;
        let is_small = |entry: &Entry| entry.snapshot.as_ref().is_none_or(|bytes| bytes.len() <= SMALL_SNAPSHOT_BYTES);
        self.entries.len() < chunk::MAX_ENTRIES / 2
            && self.summary.is_none()
            && self.is_one_chunk()
            && self.entries.iter().all(is_small)
    }

    /// Whether the append adds one chunk, and touches no other row but its game's.
    pub(crate) fn is_one_chunk(&self) -> bool {
        (1..=chunk::MAX_ENTRIES).contains(&self.entries.len()) && self.effects.is_empty()
    }

    pub(in crate::store) fn finished_at(&self, summary: Option<&Summary>) -> Option<Timestamp> {
        (summary?.status == Status::Finished).then_some(self.at.max(self.updated_at))
    }

    /// The time from which the game's retention counts, if the append finishes it without a leaderboard entry.
    pub(super) fn unranked_since(&self, summary: Option<&Summary>) -> Option<Timestamp> {
        self.finished_at(summary).filter(|_| self.boards().next().is_none())
    }

    /// The ids of the leaderboards whose entries the append changes.
    pub(in crate::store) fn boards(&self) -> impl Iterator<Item = BoardId> {
        self.effects.iter().filter_map(Effect::board)
    }

    /// The player whom the append seats, unless the append also creates that player.
    pub(in crate::store) fn known_joiner(&self) -> Option<PlayerId> {
        let seated = |effect: &Effect| if let Effect::Seat(player) = effect { Some(*player) } else { None };
        self.effects.iter().find_map(seated).filter(|_| self.new_player().is_none())
    }

    pub(crate) fn has_note(&self) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Note(_)))
    }

    pub(in crate::store) fn pairing(&self) -> Option<&NewPairing> {
        self.effects.iter().find_map(|effect| if let Effect::Pair(pairing) = effect { Some(pairing) } else { None })
    }

    pub(crate) fn new_player(&self) -> Option<&Player> {
        self.effects
            .iter()
            .find_map(|effect| if let Effect::NewPlayer(player) = effect { Some(&**player) } else { None })
    }
}

/// Creates a game, unless its room, its match, its rematch or its deal has one already.
#[derive(Clone, Debug)]
pub(crate) struct NewGame {
    pub(crate) record: GameRecord,
    /// The game's options in full. The record may hold only their hash.
    pub(crate) options: Arc<RawValue>,
    pub(crate) summary: Summary,
    pub(crate) first: Append,
    pub(crate) entering: Option<Entering>,
}
