//! A contest's game, and the leaderboards that it counts for.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Game, Help, Leaderboard, Metric, interned};

/// What the ids of a contest's leaderboards start with.
pub(crate) const BOARD_PREFIX: &str = "contest.";
/// Counts the deals that earned an entry.
pub(crate) const DEALS: Metric = Metric::More("deals");

/// Which deal of which contest a game is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct ContestDeal {
    pub(crate) id: String,
    /// From 1.
    pub(crate) deal: u32,
}

/// The id of a contest's standings, or with `deal` of one deal's results.
pub(crate) fn board_id(contest: &str, deal: Option<u32>) -> String {
    format!("{BOARD_PREFIX}{contest}{}", deal.map(|deal| format!(".{deal}")).unwrap_or_default())
}

/// The contest and the deal that a leaderboard's id names.
pub(crate) fn read_board_id(id: &str) -> Option<(&str, Option<u32>)> {
    let rest = id.strip_prefix(BOARD_PREFIX)?;
    rest.split_once('.').map_or(Some((rest, None)), |(contest, deal)| Some((contest, Some(deal.parse().ok()?))))
}

/// The standings of a contest whose games have these metrics, or with `deal` one deal's results.
pub(crate) fn board(name: &str, metrics: &'static [Metric], deal: Option<u32>) -> Leaderboard {
    let board = match deal {
        Some(deal) => Leaderboard::of_totals(format!("{name}, deal {deal}"), metrics),
        None => Leaderboard::of_totals(name, interned::metrics([DEALS].into_iter().chain(metrics.iter().copied()))),
    };
    Leaderboard { is_all_time_only: true, ..board }
}

impl Game {
    /// The first leaderboard that its options play for. A contest takes its metrics from that.
    pub(crate) fn first_board(&self) -> Option<Leaderboard> {
        self.kind.leaderboard(self.setup.plays_for(Help::default()).ok()?.first()?)
    }
}
