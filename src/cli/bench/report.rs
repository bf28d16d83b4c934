//! The benchmark's figures.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

/// What one of the benchmark's players did.
#[derive(Default)]
pub(crate) struct Counts {
    /// The latency of each move that was applied, in microseconds.
    pub(super) micros: Vec<u32>,
    pub(super) games_finished: u64,
    /// How many requests failed, by status and code.
    pub(super) errors: BTreeMap<String, u64>,
}

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) moves: usize,
    seconds: f64,
    moves_per_second: f64,
    p50_ms: f64,
    p99_ms: f64,
    games_finished: u64,
    errors: BTreeMap<String, u64>,
}

impl Report {
    pub(super) fn of(all_counts: Vec<Counts>, took: Duration) -> Self {
        let mut all = Counts::default();
        for counts in all_counts {
            all.micros.extend(counts.micros);
            all.games_finished += counts.games_finished;
            counts.errors.into_iter().for_each(|(error, count)| *all.errors.entry(error).or_default() += count);
        }
        all.micros.sort_unstable();
        let (moves, seconds) = (all.micros.len(), took.as_secs_f64());
        let percentile =
            |percent| all.micros.get(moves * percent / 100).map_or(0.0, |&micros: &u32| f64::from(micros) / 1000.0);
        Self {
            moves,
            seconds,
            moves_per_second: moves as f64 / seconds,
            p50_ms: percentile(50),
            p99_ms: percentile(99),
            games_finished: all.games_finished,
            errors: all.errors,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { moves, seconds, moves_per_second, p50_ms, p99_ms, games_finished, errors } = self;
        let error_count: u64 = errors.values().sum();
        writeln!(out, "{moves_per_second:.0} moves/s, p50 {p50_ms:.2} ms, p99 {p99_ms:.2} ms")?;
        writeln!(out, "Moves: {moves} in {seconds:.1} s. Games finished: {games_finished}. Errors: {error_count}.")?;
        errors.iter().try_for_each(|(error, count)| writeln!(out, "  {count} × {error}"))
    }
}
