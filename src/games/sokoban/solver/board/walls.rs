//! The walls of a map, in blocks that touch by a side or a corner.

use super::Spot;

/// The offsets of a square's eight neighbours, clockwise from above, so that the side of way `w` has index `2 * w`.
const RING: [(isize, isize); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// The board as pieces, each a floor square or a block of walls. The blocks are numbered on from the last spot.
pub struct Walls {
    rings: Vec<[u16; 8]>,
    pub pieces: usize,
}

impl Walls {
    /// Finds the blocks of walls around `floor`, whose squares are the spots from 1 on.
    pub fn around(floor: &[(usize, usize)]) -> Self {
        // A margin gives every floor square eight neighbours.
        let width = floor.iter().map(|&(x, _)| x + 3).max().unwrap_or(0);
        let height = floor.iter().map(|&(_, y)| y + 3).max().unwrap_or(0);
        let index = |(x, y): (usize, usize)| (y + 1) * width + x + 1;
        let ring = |square: usize| RING.map(|(dx, dy)| square.wrapping_add_signed(dy * width as isize + dx));

        let mut grid = vec![0; width * height];
        floor.iter().zip(1..).for_each(|(&square, spot)| grid[index(square)] = spot);
        let (mut pieces, mut waiting) = (floor.len() + 1, Vec::new());
        for first in 0..grid.len() {
            if grid[first] != 0 {
                continue;
            }
            grid[first] = pieces as u16;
            waiting.push(first);
            while let Some(square) = waiting.pop() {
                // A step off the end of a row comes to the margin, which is all one block.
                for next in ring(square) {
                    if grid.get(next) == Some(&0) {
                        grid[next] = pieces as u16;
                        waiting.push(next);
                    }
                }
            }
            pieces += 1;
        }
        let rings = floor.iter().map(|&square| ring(index(square)).map(|next| grid[next]));
        Self { rings: [[0; 8]].into_iter().chain(rings).collect(), pieces }
    }

    /// The eight pieces around a spot, clockwise from the one above.
    pub fn ring(&self, spot: Spot) -> [usize; 8] {
        self.rings[spot].map(usize::from)
    }
}
