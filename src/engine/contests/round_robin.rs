//! A round robin's schedule and points.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{Leaderboard, Metric, PlayerId};

pub(crate) const METRICS: &[Metric] =
    &[Metric::More("points"), Metric::More("wins"), Metric::Shown("draws"), Metric::Shown("losses")];

/// The two players of a game, in the order of their seats.
pub(crate) type Pair = [PlayerId; 2];

pub(crate) fn board(name: &str) -> Leaderboard {
    Leaderboard { is_all_time_only: true, ..Leaderboard::of_totals(name, METRICS) }
}

/// The values of [`METRICS`] that one game earns for a player whose place compares so with the opponent's.
pub(crate) fn earned(place: Ordering) -> [i64; 4] {
    match place {
        Ordering::Less => [2, 1, 0, 0],
        Ordering::Equal => [1, 0, 1, 0],
        Ordering::Greater => [0, 0, 0, 1],
    }
}

/// The seats of a pair's next game, given how many each of the two has begun in seat 0. They take turns, and their ids
/// decide who starts, so that it gains nothing to wait or to come second.
pub(crate) fn next_seats([one, other]: Pair, begun_first: [u32; 2]) -> Pair {
    let is_odd = (one.0.as_u128() ^ other.0.as_u128()).count_ones() % 2 == 1;
    let is_first = match begun_first[0].cmp(&begun_first[1]) {
        Ordering::Equal => (one < other) == is_odd,
        order => order.is_lt(),
    };
    if is_first { [one, other] } else { [other, one] }
}

/// The games of a round robin that two entrants never began in one order of seats.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct NeverBegun {
    #[schema(value_type = Vec<uuid::Uuid>)]
    pub(crate) seats: Pair,
    pub(crate) games: u32,
    /// Whichever of the two has played more of their games, or null if they are level.
    #[schema(value_type = Option<uuid::Uuid>)]
    pub(crate) winner: Option<PlayerId>,
}

/// Lists what is missing from a schedule of `deals` games for each pair, of which so many were `begun`.
pub(crate) fn never_begun(entrants: &[PlayerId], deals: u32, begun: &HashMap<Pair, u32>) -> Vec<NeverBegun> {
    let mut played = HashMap::<PlayerId, u32>::new();
    for (pair, games) in begun {
        pair.iter().for_each(|&player| *played.entry(player).or_default() += games);
    }
    let pairs = entrants.iter().flat_map(|&first| entrants.iter().map(move |&second| [first, second]));
    let missing = |seats @ [first, second]: Pair| NeverBegun {
        seats,
        games: deals.saturating_sub(begun.get(&seats).copied().unwrap_or(0)),
        winner: match played.get(&first).cmp(&played.get(&second)) {
            Ordering::Greater => Some(first),
            Ordering::Less => Some(second),
            Ordering::Equal => None,
        },
    };
    pairs.filter(|[first, second]| first != second).map(missing).filter(|missing| missing.games > 0).collect()
}

/// Sums for each player the values of [`METRICS`] from the games that were won or lost without being begun.
pub(crate) fn walkovers(never_begun: &[NeverBegun]) -> BTreeMap<PlayerId, [i64; 4]> {
    let mut sums = BTreeMap::<_, [i64; 4]>::new();
    for &NeverBegun { seats, games, winner } in never_begun.iter().filter(|missing| missing.winner.is_some()) {
        for player in seats {
            let values = earned(if winner == Some(player) { Ordering::Less } else { Ordering::Greater });
            let sum = sums.entry(player).or_default();
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * i64::from(games));
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_never_begun_goes_to_whoever_has_played_more() {
        let entrants @ [ada, bo, ..] = [1, 2, 3, 4].map(PlayerId::from_u128);
        let missing = never_begun(&entrants, 2, &HashMap::from([([ada, bo], 2), ([bo, ada], 1)]));
        assert_eq!(missing.iter().map(|missing| missing.games).sum::<u32>(), 24 - 3);
        let (present, absent) = ([16, 8, 0, 0], [0, 0, 0, 8]);
        let earned = Vec::from_iter(walkovers(&missing).into_values());
        assert_eq!(earned, [present, present, absent, absent]);
    }

    #[test]
    fn a_pair_takes_turns_in_seat_0_whoever_waits() {
        for pair @ [one, other] in [[1, 2], [1, 3]].map(|ids| ids.map(PlayerId::from_u128)) {
            assert_eq!(next_seats(pair, [0, 0]), next_seats([other, one], [0, 0]));
            assert_eq!([next_seats(pair, [0, 1]), next_seats(pair, [1, 0])], [pair, [other, one]]);
        }
    }
}
