//! Rules of thumb that each pick one haul from a position as worth trying first.

use super::expander::Child;
use super::features::Features;

#[derive(Clone, Copy)]
pub enum Advisor {
    /// Gets further along the packing plan.
    Packing,
    /// Joins regions.
    Connectivity,
    /// Clears a passage.
    Passages,
    /// Takes a box out of the way of others.
    Hotspots,
    /// Moves a box that fences the player in, though it only fences off something else.
    Explorer,
    /// Brings a box nearer.
    Distance,
}

impl Advisor {
    pub const ALL: [Self; 6] =
        [Self::Packing, Self::Connectivity, Self::Passages, Self::Hotspots, Self::Explorer, Self::Distance];

    /// The index of its choice, leaving out those that are `rejected`.
    pub fn choose(self, parent: &Features, children: &[Child], rejected: &[usize]) -> Option<usize> {
        let approved = children.iter().enumerate().filter(|(_, child)| self.approves(parent, child));
        let choice = approved.filter(|(index, _)| !rejected.contains(index)).min_by_key(|(_, child)| self.order(child));
        choice.map(|(index, _)| index)
    }

    fn approves(self, before: &Features, child: &Child) -> bool {
        let after = &child.features;
        let keeps_packing = || after.unpacked <= before.unpacked;
        let is_harmless = || after.regions <= before.regions && after.blocked <= before.blocked && keeps_packing();
        match self {
            Self::Packing => after.unpacked < before.unpacked,
            Self::Connectivity => after.regions < before.regions,
            Self::Passages => after.blocked < before.blocked && is_harmless(),
            Self::Hotspots => after.hotspots < before.hotspots && is_harmless(),
            Self::Explorer => child.was_fence && after.regions >= before.regions && keeps_packing(),
            Self::Distance => after.distance < before.distance && is_harmless(),
        }
    }

    fn order(self, child: &Child) -> (u32, u64) {
        let first = match self {
            Self::Connectivity => child.features.regions.into(),
            Self::Distance => child.features.distance,
            _ => 0,
        };
        (first, child.rank)
    }
}
