//! Finds the floor that one more box would cut off, without a flood.
//!
//! Walls and boxes that touch by a side or a corner make one obstacle. A box that touches the same obstacle twice
//! closes a ring, and so splits the floor. A box that joins two obstacles with walls in them blocks a passage.

use super::{Board, Sides, Spot};

const FREE: u16 = 0;

/// What a box on a free spot does to the floor around it.
#[derive(Clone, Copy)]
pub struct Split {
    /// For each side, the sides that the player can walk to from there. Empty if the side is not free.
    pub joined: [Sides; 4],
    /// Into how many regions the box cuts the one that it stands in.
    pub parts: u8,
    /// How many passages the box blocks, of those that have a way round.
    pub blocked: u8,
}

pub struct Obstacles<'a> {
    board: &'a Board,
    /// For each piece, `FREE` or the highest piece of its obstacle, which is a block of walls if it has any.
    labels: Vec<u16>,
    boxes: Vec<Spot>,
    /// How many passages the boxes block.
    pub blocked: u16,
}

impl<'a> Obstacles<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self { board, labels: vec![FREE; board.walls.pieces], boxes: Vec::new(), blocked: 0 }
    }

    pub fn arrange(&mut self, boxes: impl IntoIterator<Item = Spot>) {
        let blocks = self.board.size()..self.labels.len();
        self.boxes.drain(..).for_each(|spot| self.labels[spot] = FREE);
        blocks.clone().for_each(|block| self.labels[block] = block as u16);
        self.blocked = 0;
        for spot in boxes {
            self.boxes.push(spot);
            self.labels[spot] = spot as u16;
            let mut own = spot;
            for piece in self.board.walls.ring(spot) {
                if self.is_free(piece) {
                    continue;
                }
                let other = self.root(piece);
                let (low, high) = (own.min(other), own.max(other));
                self.blocked += u16::from(low != high && low >= blocks.start);
                self.labels[low] = high as u16;
                own = high;
            }
        }
        for block in blocks {
            self.labels[block] = self.root(block) as u16;
        }
        for index in 0..self.boxes.len() {
            let spot = self.boxes[index];
            self.labels[spot] = self.root(spot) as u16;
        }
    }

    /// Finds the piece that stands for a piece's obstacle, by union-find with path halving.
    fn root(&mut self, mut piece: usize) -> usize {
        while usize::from(self.labels[piece]) != piece {
            self.labels[piece] = self.labels[usize::from(self.labels[piece])];
            piece = self.labels[piece].into();
        }
        piece
    }

    fn is_free(&self, piece: usize) -> bool {
        self.labels[piece] == FREE
    }

    pub fn split(&self, spot: Spot) -> Split {
        let ring = self.board.walls.ring(spot).map(|piece| self.labels[piece]);
        let free: Sides = (0..4).map(|way| Sides::from(ring[2 * way] == FREE) << way).sum();
        // For each free side, the obstacle between it and the next one clockwise.
        let after: [u16; 4] = std::array::from_fn(|way| {
            if ring[2 * way] == FREE { ring[2 * way + 1].max(ring[(2 * way + 2) % 8]) } else { FREE }
        });
        let joined = std::array::from_fn(|way| if ring[2 * way] == FREE { free } else { 0 });
        let mut split = Split { joined, parts: u8::from(free != 0), blocked: 0 };
        if after.iter().filter(|&&label| label != FREE).count() < 2 {
            return split;
        }
        let mut with_walls = 0_u8;
        for way in (0..4).filter(|&way| after[way] != FREE) {
            if let Some(earlier) = (0..way).rfind(|&earlier| after[earlier] == after[way]) {
                let enclosed: Sides = (2 << way) - (2 << earlier);
                for (side, joined) in split.joined.iter_mut().enumerate() {
                    *joined &= if enclosed & (1 << side) != 0 { enclosed } else { !enclosed };
                }
                split.parts += 1;
            } else {
                with_walls += u8::from(usize::from(after[way]) >= self.board.size());
            }
        }
        split.blocked = with_walls.saturating_sub(1);
        split
    }
}
