//! A* over single pushes, for the fewest pushes or the fewest moves.

use super::board::{Board, Floor, Motion};
use super::deadlocks::{Bound, Corrals, Freeze};
use super::meter::{Meter, Spent};
use super::storage::{Candidate, Key, NO_PARENT, Placement, Queue, Store};
use crate::search::Optimize;

/// The positions along a best solution, if there is one.
pub fn search(board: &Board, optimize: Optimize, meter: &Meter) -> Result<Option<Vec<Placement>>, Spent> {
    let counts_walks = optimize == Optimize::Moves;
    let (mut store, mut queue) = (Store::new(board.boxes.len()), Queue::new());
    let (mut bound, mut steps) = (Bound::new(board, Motion::Push, meter)?, Vec::new());
    let (mut floor, mut freeze, mut corrals) =
        (Floor::new(board), Freeze::new(board, Motion::Push, &bound), Corrals::new(board));
    // A cell holds one estimate of the total, and within it the nearest to the end goes first.
    let key = |cost: u32, left: u32| Key { cell: (cost + left).into(), rank: left.into() };

    queue.push(key(0, 0), Candidate::root(board.player), meter)?;
    while let Some((promised, candidate)) = queue.pop(0, meter) {
        meter.work(4 * board.size())?;
        let mut position = candidate.position(&store, &board.boxes);
        floor.arrange(&position.boxes);
        if !counts_walks {
            position.player = floor.flood(position.player);
        }
        // A start with every box on a goal is no win, but coming back to it is.
        let is_won = candidate.parent != NO_PARENT && position.boxes == board.goals;
        if (!is_won && store.find(&position).is_some()) || freeze.is_deadlock(&position.boxes) {
            continue;
        }
        let Some(left) = bound.estimate(&position.boxes, meter)? else { continue };
        if u64::from(left) > promised.rank {
            // It was queued under the quick bound, and must wait its true turn.
            queue.push(key(candidate.cost, left), candidate, meter)?;
            continue;
        }
        let id = store.insert(&position, candidate.parent, meter)?;
        if is_won {
            let mut path = store.ancestry(id, meter)?;
            path.reverse();
            return Ok(Some(path));
        }

        if counts_walks {
            floor.measure_walks(position.player, &mut steps);
        } else {
            corrals.survey(&floor, &bound, meter)?;
        }
        for (index, &from) in position.boxes.iter().enumerate() {
            for way in (0..4).filter(|_| counts_walks || corrals.urgent[from]) {
                let (to, footing) = board.shift(from, way, Motion::Push);
                if floor.can_shift(from, way, Motion::Push, |to| !bound.is_dead(to)) {
                    let cost = candidate.cost + 1 + if counts_walks { steps[footing] } else { 0 };
                    let left = bound.estimate_after(index, to).max(left.saturating_sub(1));
                    queue.push(key(cost, left), Candidate::new(id, cost, (from, to), from), meter)?;
                }
            }
        }
    }
    Ok(None)
}
