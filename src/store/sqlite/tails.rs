//! The journal's entries by game, which the journal itself has no index for, and when to fold them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use crate::engine::{Entry, GameId, Version};
use crate::store::games::chunk::Chunk;

/// The number of a game's journalled entries that is worth a chunk.
const FULL: usize = 128;
const MAX_AGE: Duration = Duration::from_secs(60);
/// The most entries in the journal, which bounds the tails' memory and the work of a start after a crash.
const MAX_JOURNAL_ENTRIES: u64 = 1_000_000;
/// The folded entries that the journal may still hold. Rows are dropped oldest first, so one quiet game could keep
/// many.
const MAX_FOLDED_ENTRIES: u64 = 20_000;

/// A journal row's number. It exceeds that of the row before by at least that row's count of entries.
pub(super) type RowNumber = u64;

struct Tail {
    chunk: Chunk,
    first_row: RowNumber,
}

#[derive(Default)]
pub(super) struct Tails {
    /// Each game's journalled entries. Not a hash table, which doubles under constant removals and never shrinks.
    by_game: BTreeMap<GameId, Tail>,
    by_age: BTreeMap<(RowNumber, GameId), Instant>,
    full: BTreeSet<GameId>,
    unfolded_entries: u64,
    /// The highest number that the journal's rows have taken.
    last_number: RowNumber,
}

impl Tails {
    pub(crate) fn get(&self, game: GameId) -> Option<&Chunk> {
        self.by_game.get(&game).map(|tail| &tail.chunk)
    }

    pub(super) fn games(&self) -> Vec<GameId> {
        self.by_age.keys().map(|&(_, game)| game).collect()
    }

    pub(super) fn next_row(&self) -> RowNumber {
        self.last_number + 1
    }

    /// Adds entries from the journal's `row` that follow the game's version `after`.
    pub(crate) fn extend(&mut self, row: RowNumber, game: GameId, after: Version, entries: &[Entry]) {
        let tail = self.by_game.entry(game).or_insert_with(|| {
            self.by_age.insert((row, game), Instant::now());
            Tail { chunk: Chunk::after(after), first_row: row }
        });
        tail.chunk.extend(entries);
        if tail.chunk.len() >= FULL {
            self.full.insert(game);
        }
        self.unfolded_entries += entries.len() as u64;
        self.last_number = self.last_number.max(row - 1) + entries.len().max(1) as u64;
    }

    /// Forgets a game's journalled entries, and gives the journal row in which they began.
    pub(super) fn remove(&mut self, game: GameId) -> Option<RowNumber> {
        let tail = self.by_game.remove(&game)?;
        self.by_age.remove(&(tail.first_row, game));
        self.full.remove(&game);
        self.unfolded_entries -= tail.chunk.len() as u64;
        Some(tail.first_row)
    }

    /// The first journal row that is still needed once the `folded` games' entries are in chunks.
    pub(super) fn first_row_without(&self, folded: &[GameId]) -> RowNumber {
        self.by_age.keys().find(|(_, game)| !folded.contains(game)).map_or(self.next_row(), |&(row, _)| row)
    }

    /// Whether some game has so many journalled entries that its fold should not wait for others.
    pub(super) fn is_overfull(&self) -> bool {
        self.full.iter().any(|game| self.by_game[game].chunk.len() >= 2 * FULL)
    }

    /// Up to `limit` games that are due to be folded: their journalled entries are many or old, or keep the journal
    /// long.
    pub(super) fn due(&self, limit: usize) -> Vec<GameId> {
        let longest_journal = MAX_JOURNAL_ENTRIES.min(MAX_FOLDED_ENTRIES + 3 * self.unfolded_entries);
        let old = self
            .by_age
            .iter()
            .take_while(|((row, _), since)| self.next_row() - row > longest_journal || since.elapsed() > MAX_AGE);
        let old = old.map(|(&(_, game), _)| game).filter(|game| !self.full.contains(game));
        self.full.iter().copied().chain(old).take(limit).collect()
    }
}
