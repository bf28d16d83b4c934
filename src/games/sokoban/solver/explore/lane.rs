//! One order in which to try the hauls of a search.
//!
//! It sorts them into cells by the features of the position that they start from, and takes from each cell in turn.
//! So a position that is ahead in one respect gets its share of time, however poor it looks otherwise.

use super::expander::Child;
use crate::games::sokoban::solver::{Candidate, Key, Meter, Queue, Spent, Weighting};

/// What a lane needs to know of a visited position to order its children.
#[derive(Clone, Copy)]
pub struct Standing {
    pub cell: u64,
    /// The best cell on the path to the position.
    pub best_cell: u64,
    /// How many hauls on the path to the position no advisor chose.
    pub unadvised: u32,
    pub is_novel: bool,
}

pub struct Lane {
    weighting: Weighting,
    queue: Queue,
    next_cell: u64,
}

impl Lane {
    pub fn new(weighting: Weighting, roots: impl Iterator<Item = Candidate>, meter: &Meter) -> Result<Self, Spent> {
        let mut queue = Queue::new();
        for root in roots {
            queue.push(Key { cell: u64::MAX - 1, rank: 0 }, root, meter)?;
        }
        Ok(Self { weighting, queue, next_cell: 0 })
    }

    /// The candidate of least weight in the cell whose turn it is.
    pub fn pop(&mut self, meter: &Meter) -> Option<Candidate> {
        let (key, candidate) = self.queue.pop(self.next_cell, meter)?;
        self.next_cell = key.cell;
        Some(candidate)
    }

    pub fn move_to_next_cell(&mut self) {
        self.next_cell += 1;
    }

    pub fn move_to_best_cell(&mut self) {
        self.next_cell = 0;
    }

    /// Queues a candidate at the place of a child of `parent`.
    pub fn push(
        &mut self,
        candidate: Candidate,
        parent: &Standing,
        child: &Child,
        is_advised: bool,
        meter: &Meter,
    ) -> Result<(), Spent> {
        // By novelty, a step back stays in the best cell so far, or poor cells would take most of the turns.
        let (cell, weight) = match self.weighting {
            Weighting::Advice => (parent.cell, parent.unadvised),
            Weighting::Novelty if is_advised => return Ok(()),
            Weighting::Novelty | Weighting::AdviceAndNovelty => (parent.best_cell, u32::from(!parent.is_novel)),
        };
        meter.work(16)?;
        self.queue.push(Key { cell, rank: child.features.rank(weight + u32::from(!is_advised)) }, candidate, meter)
    }
}
