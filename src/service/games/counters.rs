//! Figures for the operator's metrics.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Games;
use crate::engine::Position;

#[derive(Default)]
pub(super) struct Counters {
    entries_stored: AtomicU64,
    games_finished: AtomicU64,
}

impl Counters {
    /// Counts a write that has led to `position`.
    pub(super) fn count(&self, entries: usize, position: &Position) {
        self.entries_stored.fetch_add(entries as u64, Relaxed);
        self.games_finished.fetch_add(position.outcome().is_some().into(), Relaxed);
    }
}

pub(crate) struct GameCounts {
    pub(crate) entries_stored: u64,
    pub(crate) games_finished: u64,
    pub(crate) cached_games: usize,
}

impl Games {
    pub(crate) fn counts(&self) -> GameCounts {
        GameCounts {
            entries_stored: self.counters.entries_stored.load(Relaxed),
            games_finished: self.counters.games_finished.load(Relaxed),
            cached_games: self.cache.len(),
        }
    }
}
