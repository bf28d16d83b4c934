//! The Dunslip solver: a breadth-first search, so the first solution that it finds is a shortest one.

use indexmap::IndexMap;

use super::Dunslip;
use super::state::State;
use crate::grid::Direction;
use crate::search::{Budget, Found, Optimize, Search};

const POSITIONS_BETWEEN_LOOKS_AT_THE_CLOCK: usize = 256;
/// Each position that has been reached, in that order, with the position and move that led to it.
type Reached = IndexMap<State, (usize, Direction)>;

impl Search for Dunslip {
    const OPTIMIZES: &'static [Optimize] = &[Optimize::Moves];

    fn search(&self, start: &State, _: Optimize, budget: &Budget) -> Found<Direction> {
        let dungeon = &self.dungeon;
        // The table is counted three times, for the moment at which it doubles.
        let set_bytes = (usize::from(dungeon.width) * usize::from(dungeon.height) / 8 + 16) * 5 / 4;
        let most_positions = budget.bytes() / (3 * (size_of::<State>() + 40) + 2 * set_bytes);
        // To reach a position sooner is never worse, so the turn count is no part of it.
        let mut reached = Reached::from([(State { turns_left: None, ..start.clone() }, (0, Direction::Up))]);
        let mut layer = 0..1;
        for _ in 0..start.turns_left.unwrap_or(u32::MAX) {
            for parent in layer.clone() {
                if reached.len() > most_positions
                    || parent % POSITIONS_BETWEEN_LOOKS_AT_THE_CLOCK == 0 && budget.is_spent()
                {
                    return Found::Unknown;
                }
                for way in Direction::ALL {
                    let Some((before, _)) = reached.get_index(parent).filter(|(state, _)| state.can_move(dungeon, way))
                    else {
                        continue;
                    };
                    let mut state = before.clone();
                    state.step(dungeon, way, drop);
                    if state.is_won(dungeon) {
                        return Found::Solution { moves: path(&reached, parent, way), optimal: true };
                    }
                    if state.failed.is_none() {
                        reached.entry(state).or_insert((parent, way));
                    }
                }
            }
            layer = layer.end..reached.len();
            if layer.is_empty() {
                break;
            }
        }
        Found::Unsolvable
    }
}

fn path(reached: &Reached, mut position: usize, last: Direction) -> Vec<Direction> {
    let mut moves = vec![last];
    while position != 0 {
        moves.push(reached[position].1);
        position = reached[position].0;
    }
    moves.reverse();
    moves
}
