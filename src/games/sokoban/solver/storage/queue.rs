//! Positions that wait for a visit, sorted into cells and by rank within a cell.

use std::collections::BTreeMap;

use super::pages::Pages;
use super::store::{NO_PARENT, Placement, Store};
use crate::games::sokoban::solver::{Meter, Spent, Spot, WALL};

const END: u32 = u32::MAX;
/// The memory that one key takes in a tree whose nodes are at their emptiest.
const BYTES_PER_KEY: usize = 64;

/// A position that the search may visit, stored as one box's move from a visited position.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub parent: u32,
    pub cost: u32,
    from: u16,
    to: u16,
    player: u16,
}

impl Candidate {
    pub fn new(parent: u32, cost: u32, (from, to): (Spot, Spot), player: Spot) -> Self {
        Self { parent, cost, from: from as u16, to: to as u16, player: player as u16 }
    }

    /// Makes the candidate for a position where the search begins.
    pub fn root(player: Spot) -> Self {
        Self::new(NO_PARENT, 0, (0, 0), player)
    }

    /// Makes one placeholder in the search's queue for all of a position's successors but the `queued` that are in it.
    pub fn rest(parent: u32, queued: usize) -> Self {
        Self::new(parent, queued as u32, (WALL, WALL), WALL)
    }

    /// For a candidate that stands for the rest of a position's children: how many were queued before it.
    pub fn children_queued(&self) -> Option<usize> {
        (Spot::from(self.player) == WALL).then_some(self.cost as usize)
    }

    pub fn position(&self, store: &Store, root_boxes: &[Spot]) -> Placement {
        let boxes = if self.parent == NO_PARENT { root_boxes.to_vec() } else { store.load(self.parent).boxes };
        let mut position = Placement { boxes, player: self.player.into() };
        self.apply(&mut position);
        position
    }

    pub fn apply(&self, parent: &mut Placement) {
        parent.player = self.player.into();
        parent.move_box(self.from.into(), self.to.into());
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub cell: u64,
    pub rank: u64,
}

/// The candidates that wait for a visit, in a linked stack for each key.
pub struct Queue {
    tops: BTreeMap<Key, u32>,
    links: Pages<(Candidate, u32)>,
    unused: u32,
}

impl Queue {
    pub fn new() -> Self {
        Self { tops: BTreeMap::new(), links: Pages::new(1), unused: END }
    }

    pub fn push(&mut self, key: Key, candidate: Candidate, meter: &Meter) -> Result<(), Spent> {
        let top = self.tops.entry(key).or_insert(END);
        if *top == END {
            meter.claim(BYTES_PER_KEY)?;
        }
        let link = (candidate, *top);
        if self.unused == END {
            *top = self.links.push([link], meter)?;
        } else {
            *top = self.unused;
            (_, self.unused) = std::mem::replace(&mut self.links.row_mut(*top)[0], link);
        }
        Ok(())
    }

    /// Takes the lowest rank of the first cell from this one on, going round at the end.
    pub fn pop(&mut self, cell: u64, meter: &Meter) -> Option<(Key, Candidate)> {
        let (&key, _) = self.tops.range(Key { cell, rank: 0 }..).next().or_else(|| self.tops.first_key_value())?;
        Some((key, self.take(key, meter)?))
    }

    pub fn clear(&mut self, meter: &Meter) {
        while self.pop(0, meter).is_some() {}
    }

    fn take(&mut self, key: Key, meter: &Meter) -> Option<Candidate> {
        let top = self.tops.get_mut(&key)?;
        let (candidate, below) = &mut self.links.row_mut(*top)[0];
        (*top, *below, self.unused) = (*below, self.unused, *top);
        if *top == END {
            self.tops.remove(&key);
            meter.release(BYTES_PER_KEY);
        }
        Some(*candidate)
    }
}
