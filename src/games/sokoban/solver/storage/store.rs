//! The positions that a search has visited, and how it came to each.

use super::pages::Pages;
use crate::games::sokoban::solver::{Meter, Spent, Spot};

/// The parent of a position where a search begins.
pub const NO_PARENT: u32 = u32::MAX;
/// The number of parts of the positions' index, which is split so that growing one part is never a long pause.
const SHARDS: usize = 64;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    /// The spots of the boxes, in ascending order.
    pub boxes: Vec<Spot>,
    pub player: Spot,
}

impl Placement {
    pub fn move_box(&mut self, from: Spot, to: Spot) {
        if let Ok(index) = self.boxes.binary_search(&from) {
            self.boxes.remove(index);
            self.boxes.insert(self.boxes.partition_point(|&spot| spot < to), to);
        }
    }

    /// The position once a box has moved.
    pub fn after(&self, (from, to): (Spot, Spot), player: Spot) -> Self {
        let mut after = Self { boxes: self.boxes.clone(), player };
        after.move_box(from, to);
        after
    }

    fn row(&self) -> impl Iterator<Item = u16> {
        self.boxes.iter().chain([&self.player]).map(|&spot| spot as u16)
    }

    fn hash(&self) -> u32 {
        let mix = |hash: u64, spot| (hash.rotate_left(23) ^ u64::from(spot)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (self.row().fold(0, mix) >> 32) as u32
    }
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: u32,
}

const VACANT: Slot = Slot { hash: 0, id: u32::MAX };

#[derive(Clone, Default)]
struct Shard {
    slots: Vec<Slot>,
    len: usize,
}

impl Shard {
    /// The slots to try for a hash, in order, up to the first that is vacant.
    fn probe(&self, hash: u32) -> impl Iterator<Item = usize> + use<> {
        let size = self.slots.len();
        (0..size).map(move |step| (hash as usize / SHARDS + step) & (size - 1))
    }

    fn place(&mut self, slot: Slot) {
        if let Some(index) = self.probe(slot.hash).find(|&index| self.slots[index].id == VACANT.id) {
            self.slots[index] = slot;
        }
    }

    fn insert(&mut self, slot: Slot, meter: &Meter) -> Result<(), Spent> {
        self.len += 1;
        if 2 * self.len > self.slots.len() {
            let size = (2 * self.slots.len()).max(8);
            meter.work(size)?;
            meter.claim(size * size_of::<Slot>())?;
            let old = std::mem::replace(&mut self.slots, vec![VACANT; size]);
            old.iter().filter(|slot| slot.id != VACANT.id).for_each(|&slot| self.place(slot));
            meter.release(old.len() * size_of::<Slot>());
        }
        self.place(slot);
        Ok(())
    }
}

pub struct Store {
    rows: Pages<u16>,
    parents: Pages<u32>,
    shards: Vec<Shard>,
}

impl Store {
    pub fn new(boxes: usize) -> Self {
        Self { rows: Pages::new(boxes + 1), parents: Pages::new(1), shards: vec![Shard::default(); SHARDS] }
    }

    /// Finds the id of a visited position. It compares whole positions, so that a clash of hashes cannot spoil a proof.
    pub fn find(&self, position: &Placement) -> Option<u32> {
        let hash = position.hash();
        let shard = &self.shards[hash as usize % SHARDS];
        let slots = shard.probe(hash).map(|index| shard.slots[index]).take_while(|slot| slot.id != VACANT.id);
        slots
            .filter(|slot| slot.hash == hash)
            .map(|slot| slot.id)
            .find(|&id| position.row().eq(self.rows.row(id).iter().copied()))
    }

    pub fn insert(&mut self, position: &Placement, parent: u32, meter: &Meter) -> Result<u32, Spent> {
        let (hash, id) = (position.hash(), self.rows.push(position.row(), meter)?);
        self.parents.push([parent], meter)?;
        self.shards[hash as usize % SHARDS].insert(Slot { hash, id }, meter)?;
        Ok(id)
    }

    pub fn load(&self, id: u32) -> Placement {
        let mut boxes: Vec<Spot> = self.rows.row(id).iter().map(|&spot| spot.into()).collect();
        Placement { player: boxes.pop().unwrap_or_default(), boxes }
    }

    /// The positions from this one back to where the search began.
    pub fn ancestry(&self, mut id: u32, meter: &Meter) -> Result<Vec<Placement>, Spent> {
        let mut path = Vec::new();
        while id != NO_PARENT {
            let width = self.rows.row(id).len();
            meter.work(width)?;
            meter.claim(width * size_of::<Spot>() + 4 * size_of::<Placement>())?;
            path.push(self.load(id));
            id = self.parents.row(id)[0];
        }
        Ok(path)
    }
}
