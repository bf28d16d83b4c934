//! The player's part of a map, as numbered squares and their neighbours.

pub(super) mod floor;
mod haul;
pub(super) mod obstacles;
mod walls;

use crate::grid::Direction;
pub(super) use floor::Floor;
pub(super) use haul::{Haul, Landing};
use walls::Walls;

/// The number of a floor square, or [`WALL`].
pub type Spot = usize;
/// The spot that stands for every wall. It is its own neighbour on all sides, so that no step needs a check.
pub const WALL: Spot = 0;
/// The four directions. The solver names one by its index here, and calls that index a way.
pub const WAYS: [Direction; 4] = [Direction::Up, Direction::Right, Direction::Down, Direction::Left];
/// A set of the sides of a square, with a bit for each way.
pub type Sides = u8;
pub const ALL_SIDES: Sides = 0b1111;

pub fn opposite(way: usize) -> usize {
    way ^ 2
}

/// Whether a search pushes boxes from the start, or pulls them back from the goals.
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Push,
    Pull,
}

impl Motion {
    pub fn reversed(self) -> Self {
        if self == Self::Push { Self::Pull } else { Self::Push }
    }
}

pub struct Board {
    neighbours: Vec<[u16; 4]>,
    pub walls: Walls,
    pub player: Spot,
    pub boxes: Vec<Spot>,
    pub goals: Vec<Spot>,
}

impl Board {
    /// Reads a board from XSB rows; `None` if a loose box or an empty goal is walled off from the player.
    pub fn read(rows: &[String]) -> Option<Self> {
        let characters = || rows.iter().enumerate().flat_map(|(y, row)| row.bytes().enumerate().map(move |m| (y, m)));
        let (y, (x, _)) = characters().find(|(_, (_, character))| b"@+".contains(character))?;
        let mut spots: Vec<Vec<u16>> = rows.iter().map(|row| vec![0; row.len()]).collect();
        let (mut neighbours, mut boxes, mut goals) = (vec![[0; 4]], Vec::new(), Vec::new());
        let mut found = vec![(x, y)];
        spots[y][x] = 1;
        while let Some(&(x, y)) = found.get(neighbours.len() - 1) {
            let (spot, character) = (neighbours.len(), rows[y].as_bytes()[x]);
            boxes.extend(b"$*".contains(&character).then_some(spot));
            goals.extend(b".*+".contains(&character).then_some(spot));
            let around = [(x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)];
            neighbours.push(around.map(|(x, y)| {
                if matches!(rows.get(y).and_then(|row| row.as_bytes().get(x)), None | Some(b'#')) {
                    return WALL as u16;
                }
                if spots[y][x] == 0 {
                    found.push((x, y));
                    spots[y][x] = found.len() as u16;
                }
                spots[y][x]
            }));
        }
        let stranded = characters().any(|(y, (x, character))| spots[y][x] == 0 && b"$.".contains(&character));
        (!stranded && boxes.len() == goals.len()).then(|| Self {
            neighbours,
            walls: Walls::around(&found),
            player: 1,
            boxes,
            goals,
        })
    }

    /// How many spots the board has, counting the one that stands for the walls.
    pub fn size(&self) -> usize {
        self.neighbours.len()
    }

    pub fn beside(&self, spot: Spot, way: usize) -> Spot {
        self.neighbours[spot][way].into()
    }

    pub fn around(&self, spot: Spot) -> [Spot; 4] {
        self.neighbours[spot].map(Spot::from)
    }

    /// The spots where the boxes must end up: the goals for pushing, and the starts for pulling.
    pub fn targets(&self, motion: Motion) -> &[Spot] {
        if motion == Motion::Push { &self.goals } else { &self.boxes }
    }

    /// Where a box that moves one square lands, and the other square that the player needs for it.
    pub fn shift(&self, from: Spot, way: usize, motion: Motion) -> (Spot, Spot) {
        let to = self.beside(from, way);
        (to, if motion == Motion::Push { self.beside(from, opposite(way)) } else { self.beside(to, way) })
    }

    /// For each spot of the board, whether it is among `spots`.
    pub fn mask(&self, spots: &[Spot]) -> Vec<bool> {
        let mut mask = vec![false; self.size()];
        spots.iter().for_each(|&spot| mask[spot] = true);
        mask
    }
}
