//! The search for good moves, which hints, autoplay and the solver ask of a game.

use serde::{Deserialize, Serialize};

use super::Rules;

/// A one-player game that can look for good moves. A search sees the state and never the seed.
pub trait Search: Rules {
    /// What [`Search::search`] can minimise, apart from [`Optimize::None`].
    const OPTIMIZES: &'static [Optimize] = &[];

    /// Searches from a position that is not finished, and stops soon after the budget is spent.
    fn search(&self, state: &Self::State, optimize: Optimize, budget: &Budget) -> Found<Self::Move>;
}

/// What a solution should have the fewest of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Optimize {
    /// Minimises nothing: any solution will do.
    #[default]
    None,
    /// Minimises the number of moves.
    Moves,
    /// Minimises the number of Sokoban's pushes.
    Pushes,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Found<M> {
    /// A good next move, in a game whose end cannot be planned.
    Move(M),
    /// Moves that win. The server plays them through the rules before it believes them.
    Solution {
        /// The winning moves, from the position that was searched.
        moves: Vec<M>,
        /// Whether it is proved that no solution is better by the measure asked for.
        optimal: bool,
    },
    /// The search has proved that the position cannot be won.
    Unsolvable,
    /// The search ran out of time or memory before it had an answer.
    Unknown,
}

/// The time and memory that a search may use.
pub struct Budget<'a> {
    used: &'a dyn Fn() -> f64,
    bytes: usize,
}

impl<'a> Budget<'a> {
    /// Makes a budget of `bytes` of memory, whose time is gone once `used` gives 1 or more.
    pub fn new(bytes: usize, used: &'a dyn Fn() -> f64) -> Self {
        Self { used, bytes }
    }

    /// The share of the search's time that is gone, from 0. Each call reads a clock, so ask about once a millisecond.
    pub fn used(&self) -> f64 {
        (self.used)()
    }

    /// Whether the time is up, or nobody waits for the answer any more.
    pub fn is_spent(&self) -> bool {
        self.used() >= 1.0
    }

    /// The most memory that the search may hold at any moment, while its tables grow too.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
