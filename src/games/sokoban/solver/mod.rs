//! Finds solutions by searching over pushes; the walks between them are filled in at the end.

mod board;
mod deadlocks;
mod explore;
mod meter;
mod optimal;
mod planning;
mod route;
mod storage;
mod strategy;
#[cfg(test)]
mod tests;

use crate::grid::Direction;
use crate::search::{Budget, Found, Optimize};
use board::{ALL_SIDES, Board, Floor, Haul, Landing, Motion, Spot, WALL};
use deadlocks::{Bound, Corrals, Freeze, Learner};
use meter::{Meter, Spent};
use planning::{Hotspots, Packing, Unpacked};
use storage::{Candidate, Key, NO_PARENT, Pages, Placement, Queue, Store};
use strategy::{Measure, Planning, Removal, Strategy, Weighting};

/// The memory set aside for each square, for all the working tables that have an entry per square.
const SCRATCH_BYTES_PER_SQUARE: usize = 840;

/// Solves a board given as XSB rows. A solution has at least one push, even if every box is on a goal.
pub(super) fn solve(rows: &[String], optimize: Optimize, budget: &Budget) -> Found<Direction> {
    try_solve(rows, optimize, budget).unwrap_or(Found::Unknown)
}

fn try_solve(rows: &[String], optimize: Optimize, budget: &Budget) -> Result<Found<Direction>, Spent> {
    let fresh_meter = || Meter::new(budget, rows.iter().map(String::len).sum::<usize>() * SCRATCH_BYTES_PER_SQUARE);
    let meter = fresh_meter()?;
    let Some(board) = Board::read(rows) else { return Ok(Found::Unsolvable) };

    // Any solution comes first: it is far cheaper than the best one, and is the answer if that is out of reach.
    let Some(path) = explore::search(&board, &meter)? else { return Ok(Found::Unsolvable) };
    let moves = route::moves(&board, path, &meter)?;
    if optimize != Optimize::None {
        let best = || {
            let meter = fresh_meter()?;
            meter.claim(moves.capacity())?;
            optimal::search(&board, optimize, &meter)?.map(|path| route::moves(&board, path, &meter)).transpose()
        };
        if let Ok(Some(moves)) = best() {
            return Ok(Found::Solution { moves, optimal: true });
        }
    }
    Ok(Found::Solution { moves, optimal: false })
}
