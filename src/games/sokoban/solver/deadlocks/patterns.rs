//! Deadlock patterns: sets of boxes that are proved lost, wherever the other boxes are.

use crate::games::sokoban::solver::{Board, Floor, Meter, Placement, Spent, Spot};

struct Pattern {
    boxes: Vec<Spot>,
    /// Where the player must be for the proof to hold.
    region: Vec<bool>,
}

pub struct Patterns {
    /// The deadlock patterns, each listed under the spot of one of its boxes.
    by_spot: Vec<Vec<Pattern>>,
}

impl Patterns {
    pub fn new(board: &Board) -> Self {
        Self { by_spot: (0..board.size()).map(|_| Vec::new()).collect() }
    }

    /// Notes that the boxes on this floor are lost with the player in the flooded region.
    pub fn add(&mut self, floor: &Floor, boxes: &[Spot], meter: &Meter) -> Result<(), Spent> {
        let size = floor.board.size();
        meter.claim(size + size_of_val(boxes) + 4 * size_of::<Pattern>())?;
        if let Some(&spot) = boxes.iter().min_by_key(|&&spot| self.by_spot[spot].len()) {
            let region = (0..size).map(|spot| floor.is_reached(spot)).collect();
            self.by_spot[spot].push(Pattern { boxes: boxes.to_vec(), region });
        }
        Ok(())
    }

    /// Whether a position holds any known deadlock pattern. The position must be set out on the floor.
    pub fn matches(&self, floor: &Floor, position: &Placement, meter: &Meter) -> Result<bool, Spent> {
        let lists = || position.boxes.iter().map(|&spot| &self.by_spot[spot]);
        meter.work(lists().map(Vec::len).sum())?;
        Ok(lists()
            .flatten()
            .any(|pattern| pattern.boxes.iter().all(|&spot| !floor.is_free(spot)) && pattern.region[position.player]))
    }
}
