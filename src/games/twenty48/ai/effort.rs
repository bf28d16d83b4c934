//! How much searching a 2048 board gets. That is counted in work, not time, so that a board always gets one answer.

use super::super::board::Board;

/// The work allowed on a board that is neither easy nor hard.
const USUAL_WORK: f32 = 6_000.0;
const LEAST_WORK: f32 = 2_250.0;
const MOST_WORK: f32 = 90_000.0;
/// The share of the squares that unlike tiles take up on a board that is neither easy nor hard.
const USUAL_VARIETY: f32 = 0.5;
/// The further share of squares with unlike tiles that doubles the work allowed.
const DOUBLING_VARIETY: f32 = 0.07;
/// The number of empty squares on a board that is neither easy nor hard.
const USUAL_ROOM: f32 = 4.0;

/// The work allowed for a board. Unlike tiles tell how tight play will be, and empty squares how tight it is.
pub(super) fn allowance(board: &Board) -> u32 {
    let powers = board.tiles.iter().fold(0u64, |powers, &tile| powers | 1 << tile);
    let variety = (powers >> 1).count_ones() as f32 / board.tiles.len() as f32;
    let crowding = (USUAL_ROOM + 1.0) / (board.empty_squares().count() as f32 + 1.0);
    let work = USUAL_WORK * crowding * ((variety - USUAL_VARIETY) / DOUBLING_VARIETY).exp2();
    work.clamp(LEAST_WORK, MOST_WORK) as u32
}
