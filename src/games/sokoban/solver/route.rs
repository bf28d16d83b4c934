//! Turns a path of positions, each one haul from the last, into the player's moves.

use super::board::{Board, Floor, Haul, Landing, Motion, Spot, WAYS, opposite};
use super::meter::{Meter, Spent};
use super::storage::Placement;
use crate::grid::Direction;

pub fn moves(board: &Board, path: Vec<Placement>, meter: &Meter) -> Result<Vec<Direction>, Spent> {
    let (mut floor, mut haul) = (Floor::new(board), Haul::new(board));
    let (mut moves, mut steps, mut player) = (Vec::new(), Vec::new(), board.player);
    let goals = board.mask(&board.goals);
    let is_goal = |spot: Spot| usize::from(goals[spot]);
    let mut packed: usize = board.boxes.iter().copied().map(is_goal).sum();
    for (before, after) in path.iter().zip(path.iter().skip(1)) {
        let must_push = packed == board.goals.len();
        for (from, way) in pushes_between((before, after), must_push, &mut floor, &mut haul, meter)? {
            let (to, footing) = board.shift(from, way, Motion::Push);
            meter.work(2 * board.size())?;
            floor.measure_walks(footing, &mut steps);
            // Three times over, since the list doubles.
            meter.claim(3 * (steps[player] as usize + 1) * size_of::<Direction>())?;
            while let Some(way) = (0..4).find(|&way| steps[board.beside(player, way)] < steps[player]) {
                moves.push(WAYS[way]);
                player = board.beside(player, way);
            }
            moves.push(WAYS[way]);
            floor.lift(from);
            floor.put(to);
            player = from;
            // The path may go on through the solved position, to end with the player in another region.
            packed = packed + is_goal(to) - is_goal(from);
            if packed == board.goals.len() {
                return Ok(moves);
            }
        }
    }
    Ok(moves)
}

/// The fewest pushes of one box that lead from one position to the other, each as a spot and a way.
/// Leaves the floor set out as before them.
fn pushes_between(
    (before, after): (&Placement, &Placement),
    must_push: bool,
    floor: &mut Floor,
    haul: &mut Haul,
    meter: &Meter,
) -> Result<Vec<(Spot, usize)>, Spent> {
    let board = floor.board;
    floor.arrange(&after.boxes);
    floor.flood(after.player);
    let is_finish: Vec<bool> = (0..board.size()).map(|spot| floor.is_reached(spot)).collect();
    let vacated = before.boxes.iter().copied().find(|&spot| floor.is_free(spot));
    floor.arrange(&before.boxes);
    floor.flood(before.player);
    let filled = after.boxes.iter().copied().find(|&spot| floor.is_free(spot));

    // A box may also come back to where it was, having let the player through.
    for &from in before.boxes.iter().filter(|&&spot| vacated.is_none_or(|vacated| vacated == spot)) {
        haul.explore(floor, &before.boxes, from, Motion::Push, |_| true, meter)?;
        let arrives = |landing: &Landing| landing.spot == filled.unwrap_or(from) && is_finish[landing.player];
        if let Some(mut index) =
            (usize::from(must_push)..haul.landings.len()).find(|&index| arrives(&haul.landings[index]))
        {
            let mut pushes = Vec::new();
            while index != 0 {
                let Landing { spot, previous, way, .. } = haul.landings[index];
                pushes.push((board.beside(spot, opposite(way.into())), way.into()));
                index = previous as usize;
            }
            pushes.reverse();
            return Ok(pushes);
        }
    }
    Err(Spent)
}
