//! Finds every haul of a box: a run of pushes or pulls of that one box, while the others stay put.

use super::floor::Floor;
use super::obstacles::{Obstacles, Split};
use super::{Board, Motion, Sides, Spot, WALL, opposite};
use crate::games::sokoban::solver::{Meter, Spent};

/// A place to which a box can be hauled, with the player on one side of it.
#[derive(Clone, Copy)]
pub struct Landing {
    pub spot: Spot,
    pub player: Spot,
    pub split: Split,
    /// The sides of the box that the player can walk to.
    sides: Sides,
    pub pushes: u32,
    /// The index of the landing before this one, and the way that the box went from there.
    pub previous: u32,
    pub way: u8,
}

pub struct Haul<'a> {
    board: &'a Board,
    /// The walls and the boxes that stay put.
    pub obstacles: Obstacles<'a>,
    /// The places to which the box can be hauled, nearest first, beginning with where it stands.
    pub landings: Vec<Landing>,
    /// For each spot, the sides that its landings have.
    visited: Vec<Sides>,
}

impl<'a> Haul<'a> {
    pub fn new(board: &'a Board) -> Self {
        // A spot has a landing for each region that it parts, and those come to under two for each spot.
        let landings = Vec::with_capacity(2 * board.size());
        Self { board, obstacles: Obstacles::new(board), landings, visited: vec![0; board.size()] }
    }

    /// Finds the landings on `allowed` spots of the box on `from`. The player's region must be flooded.
    pub fn explore(
        &mut self,
        floor: &Floor,
        boxes: &[Spot],
        from: Spot,
        motion: Motion,
        allowed: impl FnMut(Spot) -> bool,
        meter: &Meter,
    ) -> Result<(), Spent> {
        self.clear(boxes.iter().copied().filter(|&spot| spot != from));
        self.start(from, floor.reached_sides(from));
        self.spread(motion, allowed);
        meter.work(self.work(boxes))
    }

    /// For each spot, the fewest pushes or pulls from there to any of `targets`, if `fixed` boxes allow it at all.
    /// Each target comes with the sides where the player may end up.
    pub fn distances(
        &mut self,
        targets: impl IntoIterator<Item = (Spot, Sides)>,
        fixed: &[Spot],
        motion: Motion,
        meter: &Meter,
    ) -> Result<Vec<Option<u32>>, Spent> {
        self.clear(fixed.iter().copied());
        targets.into_iter().for_each(|(target, sides)| self.start(target, sides));
        self.spread(motion.reversed(), |_| true);
        meter.work(self.board.size() + self.work(fixed))?;
        let mut distances = vec![None; self.board.size()];
        self.landings.iter().rev().for_each(|landing| distances[landing.spot] = Some(landing.pushes));
        Ok(distances)
    }

    fn work(&self, boxes: &[Spot]) -> usize {
        self.board.walls.pieces - self.board.size() + 4 * boxes.len() + 8 * self.landings.len()
    }

    fn clear(&mut self, fixed: impl Iterator<Item = Spot>) {
        self.obstacles.arrange(fixed);
        self.landings.drain(..).for_each(|landing| self.visited[landing.spot] = 0);
    }

    fn start(&mut self, spot: Spot, sides: Sides) {
        let player = (0..4).find(|way| sides & (1 << way) != 0).map_or(WALL, |way| self.board.beside(spot, way));
        let split = self.obstacles.split(spot);
        self.visited[spot] = sides;
        self.landings.push(Landing { spot, player, split, sides, pushes: 0, previous: 0, way: 0 });
    }

    fn spread(&mut self, motion: Motion, mut allowed: impl FnMut(Spot) -> bool) {
        let mut previous = 0;
        while let Some(&Landing { spot: from, split, sides, pushes, .. }) = self.landings.get(previous as usize) {
            for way in 0..4 {
                let side = if motion == Motion::Push { opposite(way) } else { way };
                let spot = self.board.beside(from, way);
                let has_room = split.joined[way] != 0 && split.joined[side] & sides != 0;
                if !has_room || self.visited[spot] & (1 << side) != 0 || !allowed(spot) {
                    continue;
                }
                let split = self.obstacles.split(spot);
                let (sides, player) = (split.joined[side], self.board.beside(spot, side));
                if sides != 0 {
                    self.visited[spot] |= sides;
                    self.landings.push(Landing {
                        spot,
                        player,
                        split,
                        sides,
                        pushes: pushes + 1,
                        previous,
                        way: way as u8,
                    });
                }
            }
            previous += 1;
        }
    }
}
