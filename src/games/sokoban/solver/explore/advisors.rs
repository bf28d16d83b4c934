//! Rules of thumb that each pick one haul from a position as worth trying first.

use super::expander::{Child, Expander};
use super::features::Features;
use crate::games::sokoban::solver::{Placement, Spent, Store};

/// How many of an advisor's choices may turn out lost or known before it is passed over.
const TRIES: usize = 3;

/// The advisors' choices among the children of the position last expanded.
pub fn advice(
    position: &Placement,
    features: &Features,
    expander: &mut Expander,
    known: &Store,
) -> Result<Vec<Child>, Spent> {
    let (mut chosen, mut rejected) = (Vec::new(), Vec::new());
    for advisor in Advisor::ALL {
        for _ in 0..TRIES {
            let choice = advisor.choose(features, &expander.children, &rejected);
            let Some(index) = choice.filter(|index| !chosen.contains(index)) else { break };
            let Child { from, to, player, .. } = expander.children[index];
            let mut after = position.after((from, to), player);
            expander.set_out(&mut after)?;
            if known.find(&after).is_none() && !expander.is_plainly_lost(&after, to)? {
                chosen.push(index);
                break;
            }
            rejected.push(index);
        }
    }
    Ok(chosen.into_iter().map(|index| expander.children[index]).collect())
}

#[derive(Clone, Copy)]
enum Advisor {
    /// Advises a haul that gets further along the packing plan.
    Packing,
    /// Advises a haul that joins regions of the floor.
    Connectivity,
    /// Advises a haul that clears a passage.
    Passages,
    /// Advises a haul that takes a box out of the way of others.
    Hotspots,
    /// Advises moving a box that fences the player in, even if it then fences off something else.
    Explorer,
    /// Advises a haul that brings a box nearer to the targets.
    Distance,
}

impl Advisor {
    const ALL: [Self; 6] =
        [Self::Packing, Self::Connectivity, Self::Passages, Self::Hotspots, Self::Explorer, Self::Distance];

    /// The index of the child that this advisor chooses, among those that are not `rejected`.
    fn choose(self, parent: &Features, children: &[Child], rejected: &[usize]) -> Option<usize> {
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
