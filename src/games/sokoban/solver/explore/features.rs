//! The measures by which the search tells positions apart.

use crate::games::sokoban::solver::Unpacked;

/// The measures of a position that guide the search. Lower is better in each, and the earlier ones matter more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Features {
    pub unpacked: Unpacked,
    /// The regions that the boxes cut the floor into.
    pub regions: u16,
    /// The passages that boxes block, though there is another way round.
    pub blocked: u16,
    /// How often one box is in another's way to the targets.
    pub hotspots: u16,
    /// A lower bound on the pushes left.
    pub distance: u32,
}

impl Features {
    /// The position's cell of the feature space. A lower cell is a better one.
    pub fn cell(&self) -> u64 {
        let Unpacked { out_of_plan, stages, faults } = self.unpacked;
        pack([(out_of_plan.into(), 8), (stages.into(), 16), (faults.into(), 16), (self.regions.into(), 16)])
    }

    /// The position's order within its cell: by weight, and then by its features.
    pub fn rank(&self, weight: u32) -> u64 {
        let Unpacked { out_of_plan, stages, faults } = self.unpacked;
        pack([
            (weight, 8),
            (out_of_plan.into(), 6),
            (stages.into(), 8),
            (faults.into(), 9),
            (self.regions.into(), 6),
            (self.blocked.into(), 5),
            (self.hotspots.into(), 8),
            (self.distance, 14),
        ])
    }
}

/// Joins values into one number, each capped to fit its count of bits.
fn pack<const N: usize>(fields: [(u32, u32); N]) -> u64 {
    fields.iter().fold(0, |packed, &(value, bits)| packed << bits | u64::from(value.min((1 << bits) - 1)))
}
