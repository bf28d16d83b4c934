//! Boxes set out on the board, and where a player can walk among them.

use super::{Board, Motion, Sides, Spot, WALL};

/// The stamp of a wall or a box, which no flood overwrites.
const BLOCKED: u64 = u64::MAX;

pub struct Floor<'a> {
    pub board: &'a Board,
    /// For each free spot, the last flood that reached it. Counting floods saves clearing up after them.
    stamps: Vec<u64>,
    floods: u64,
    flooded: Vec<Spot>,
}

impl<'a> Floor<'a> {
    pub fn new(board: &'a Board) -> Self {
        let mut floor = Self { board, stamps: vec![0; board.size()], floods: 0, flooded: Vec::new() };
        floor.put(WALL);
        floor
    }

    pub fn arrange(&mut self, boxes: &[Spot]) {
        self.stamps[1..].fill(0);
        boxes.iter().for_each(|&spot| self.put(spot));
    }

    pub fn put(&mut self, spot: Spot) {
        self.stamps[spot] = BLOCKED;
    }

    pub fn lift(&mut self, spot: Spot) {
        self.stamps[spot] = 0;
    }

    pub fn is_free(&self, spot: Spot) -> bool {
        self.stamps[spot] != BLOCKED
    }

    /// Whether the last flood reached a spot.
    pub fn is_reached(&self, spot: Spot) -> bool {
        self.stamps[spot] == self.floods
    }

    /// Floods the region around a free spot, and gives its anchor: the lowest spot, which stands for all of it.
    pub fn flood(&mut self, from: Spot) -> Spot {
        self.floods += 1;
        self.extend_flood(from)
    }

    /// Lets the last flood go on from a spot that has been freed, and gives the lowest spot that it adds.
    pub fn extend_flood(&mut self, from: Spot) -> Spot {
        self.stamps[from] = self.floods;
        self.flooded.clear();
        self.flooded.push(from);
        let (mut anchor, mut done) = (from, 0);
        while let Some(&spot) = self.flooded.get(done) {
            done += 1;
            anchor = anchor.min(spot);
            for next in self.board.around(spot) {
                if self.stamps[next] < self.floods {
                    self.stamps[next] = self.floods;
                    self.flooded.push(next);
                }
            }
        }
        anchor
    }

    /// The anchor of every region.
    pub fn regions(&mut self) -> Vec<Spot> {
        let before = self.floods;
        let mut anchors = Vec::new();
        for spot in 1..self.board.size() {
            if self.stamps[spot] <= before {
                anchors.push(self.flood(spot));
            }
        }
        anchors
    }

    /// Sets out the boxes that a search begins with, and gives each place where it may begin with the player.
    pub fn starts(&mut self, motion: Motion) -> Vec<Spot> {
        self.arrange(self.board.targets(motion.reversed()));
        // A solution may leave the player in any region.
        if motion == Motion::Push { vec![self.board.player] } else { self.regions() }
    }

    /// Whether the player, in the flooded region, can move a box one square onto an `allowed` spot.
    pub fn can_shift(&self, from: Spot, way: usize, motion: Motion, allowed: impl Fn(Spot) -> bool) -> bool {
        let (to, footing) = self.board.shift(from, way, motion);
        self.is_reached(footing) && self.is_free(to) && allowed(to)
    }

    /// Sets `steps` to the length of the walk to each spot that can be reached, and floods those.
    pub fn measure_walks(&mut self, from: Spot, steps: &mut Vec<u32>) {
        self.flood(from);
        steps.clear();
        steps.resize(self.board.size(), u32::MAX);
        steps[from] = 0;
        for &spot in &self.flooded[1..] {
            steps[spot] = 1 + self.board.around(spot).iter().fold(u32::MAX, |least, &next| least.min(steps[next]));
        }
    }

    /// The sides of a spot that the last flood reached.
    pub fn reached_sides(&self, spot: Spot) -> Sides {
        (0..4).map(|way| Sides::from(self.is_reached(self.board.beside(spot, way))) << way).sum()
    }
}
