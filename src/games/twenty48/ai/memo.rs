//! The transposition table: different orders of moves and spawns often meet in one position.

const FEWEST_SLOTS: usize = 16;
/// The most slots of the transposition table: few enough to stay in the processor's cache, and to clear quickly.
const MOST_SLOTS: usize = 1 << 14;
/// The multiplier that spreads a key into the high bits: 2⁶⁴ over the golden ratio.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    cost: f32,
    /// The depth to which the slot's board was searched; 0 in an unused slot.
    depth: u8,
}

/// The transposition table of the boards' costs. A new entry replaces whatever had its slot.
pub(super) struct Memo {
    slots: Vec<Entry>,
}

impl Memo {
    /// A table for about `positions`, of at most `bytes` unless that is next to nothing.
    pub(super) fn new(positions: usize, bytes: usize) -> Self {
        let count = positions.min(bytes / size_of::<Entry>()).clamp(FEWEST_SLOTS, MOST_SLOTS);
        Self { slots: vec![Entry::default(); count] }
    }

    /// The cost of a position, if it was searched at least `depth` deep, which is 1 or more.
    #[inline]
    pub(super) fn get(&self, key: u64, depth: u8) -> Option<f32> {
        let entry = self.slots[self.slot(key)];
        (entry.key == key && entry.depth >= depth).then_some(entry.cost)
    }

    #[inline]
    pub(crate) fn put(&mut self, key: u64, depth: u8, cost: f32) {
        let slot = self.slot(key);
        self.slots[slot] = Entry { key, cost, depth };
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        let fraction = (key ^ key >> 29).wrapping_mul(HASH_MULTIPLIER) >> 32;
        ((fraction * self.slots.len() as u64) >> 32) as usize
    }
}
