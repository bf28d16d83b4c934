//! Figures for the operator's metrics.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use crate::engine::Position;

#[derive(Clone, Copy, Default)]
pub(crate) struct KindCounts {
    pub(crate) entries_stored: u64,
    pub(crate) games_finished: u64,
}

#[derive(Default)]
pub(crate) struct Counters(Mutex<BTreeMap<&'static str, KindCounts>>);

impl Counters {
    pub(crate) fn by_kind(&self) -> BTreeMap<&'static str, KindCounts> {
        self.0.lock().clone()
    }

    /// Counts a stored write of `entries` that has led to `position`, for the metrics.
    pub(super) fn count(&self, entries: usize, position: &Position) {
        let mut by_kind = self.0.lock();
        let counts = by_kind.entry(position.game().about().id).or_default();
        counts.entries_stored += entries as u64;
        counts.games_finished += u64::from(position.outcome().is_some());
    }
}
