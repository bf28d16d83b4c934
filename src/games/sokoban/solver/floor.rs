//! Boxes set out on the board, and where a player can walk among them.

use super::board::{Board, Spot, WALL};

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

    /// Whether the free sides of a spot are joined by its corners, so that a box on it cuts nothing off.
    pub fn has_way_round(&self, spot: Spot) -> bool {
        let sides = self.board.around(spot);
        let ends_an_arc = |&way: &usize| {
            let turn = (way + 1) % 4;
            self.is_free(sides[way])
                && !(self.is_free(sides[turn]) && self.is_free(self.board.beside(sides[way], turn)))
        };
        (0..4).filter(ends_an_arc).count() <= 1
    }
}
