//! A position is novel if it has a box on a spot where no earlier position of its cell had one.
//! Preferring those keeps a search from trying every combination of the same few hauls.

use std::collections::BTreeMap;

use crate::games::sokoban::solver::{Board, Meter, Spent, Spot};

/// The memory that one cell's entry takes in a tree whose nodes are at their emptiest.
const BYTES_PER_CELL: usize = 96;

#[derive(Default)]
pub struct Novelty {
    /// For each cell, the spots that have had a box.
    seen: BTreeMap<u64, Vec<bool>>,
}

impl Novelty {
    /// Notes a position, and tells whether it is novel.
    pub fn note(&mut self, board: &Board, cell: u64, boxes: &[Spot], meter: &Meter) -> Result<bool, Spent> {
        if !self.seen.contains_key(&cell) {
            meter.claim(board.size() + BYTES_PER_CELL)?;
        }
        let seen = self.seen.entry(cell).or_insert_with(|| board.mask(&[]));
        let is_novel = boxes.iter().any(|&spot| !seen[spot]);
        boxes.iter().for_each(|&spot| seen[spot] = true);
        Ok(is_novel)
    }
}
