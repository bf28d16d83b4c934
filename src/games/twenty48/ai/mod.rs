//! The built-in player: expectimax, on a bitboard where one fits and on the plain board elsewhere.

mod effort;
mod evaluation;
mod expectimax;
mod memo;
mod packed;
mod searchable;
#[cfg(test)]
mod tests;

use super::{State, Twenty48};
use crate::grid::Direction;
use crate::search::{Budget, Found, Optimize, Search};
use expectimax::best_way;
use packed::Packed;

impl Search for Twenty48 {
    fn search(&self, State { board, .. }: &State, _: Optimize, budget: &Budget) -> Found<Direction> {
        let allowance = effort::allowance(board);
        let way = match Packed::new(board) {
            Some(packed) => best_way(&packed, self.four_chance, allowance, budget),
            None => best_way(board, self.four_chance, allowance, budget),
        };
        // Only a finished game has no move.
        way.map_or(Found::Unknown, Found::Move)
    }
}
