//! A contest's game, and the leaderboards that it counts for.

mod estimate;
pub(crate) mod round_robin;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(crate) use estimate::Estimate;

use super::{GameId, Leaderboard, Metric, PlayerId, interned};

/// The metric of a contest's standings that counts the deals in which a player earned an entry.
pub(crate) const DEALS: Metric = Metric::More("deals");

/// Which deal of which contest a game is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct ContestDeal {
    pub(crate) id: String,
    /// The deal's number in its contest, from 1. Null in a round robin.
    pub(crate) deal: Option<u32>,
}

/// A contest's game that counts for nobody, since the admin has taken it off the standings or deleted it.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = StruckGame)]
pub(crate) struct Struck {
    #[schema(value_type = uuid::Uuid)]
    pub(crate) game: GameId,
    /// The ids of the game's players, in the order of their seats.
    #[schema(value_type = Vec<uuid::Uuid>)]
    pub(crate) seats: Vec<PlayerId>,
}

/// Describes a contest's standings for games with these metrics, or with `deal` one deal's leaderboard.
pub(crate) fn board(name: &str, metrics: &'static [Metric], deal: Option<u32>) -> Leaderboard {
    let board = match deal {
        Some(deal) => Leaderboard::of_totals(format!("{name}, deal {deal}"), metrics),
        None => Leaderboard::of_totals(name, interned::metrics([DEALS].into_iter().chain(metrics.iter().copied()))),
    };
    Leaderboard { is_all_time_only: true, shows_only_order: true, ..board }
}
