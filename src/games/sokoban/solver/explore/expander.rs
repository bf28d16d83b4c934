//! Finds the hauls that are worth making from a position, and the features of the position after each.

use super::features::Features;
use crate::games::sokoban::solver::{
    Board, Bound, Corrals, Floor, Freeze, Haul, Hotspots, Landing, Learner, Meter, Motion, Packing, Placement, Spent,
    Spot,
};

/// The largest product of boxes and spots at which all hauls are tried. Above it, only single pushes and the best are.
const MOST_PLACINGS: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Child {
    pub from: Spot,
    pub to: Spot,
    pub player: Spot,
    pub features: Features,
    /// The rank of the child's features, at a weight of 0.
    pub rank: u64,
    /// Whether the box stood between regions.
    pub was_fence: bool,
}

pub struct Expander<'a> {
    motion: Motion,
    meter: Meter<'a>,
    floor: Floor<'a>,
    haul: Haul<'a>,
    bound: Bound<'a>,
    freeze: Freeze<'a>,
    corrals: Corrals,
    pub learner: Learner<'a>,
    /// The children of the position that was last expanded. One position always has the same children.
    pub children: Vec<Child>,
}

impl<'a> Expander<'a> {
    pub fn new(board: &'a Board, motion: Motion, meter: &Meter<'a>) -> Result<Self, Spent> {
        let meter = meter.scope();
        let bound = Bound::new(board, motion, &meter)?;
        Ok(Self {
            motion,
            floor: Floor::new(board),
            haul: Haul::new(board),
            freeze: Freeze::new(board, motion, &bound),
            corrals: Corrals::new(board),
            learner: Learner::new(board, motion, &bound, &meter),
            children: Vec::new(),
            bound,
            meter,
        })
    }

    /// Sets a position out, and moves its player to the anchor of the region.
    pub fn set_out(&mut self, position: &mut Placement) -> Result<(), Spent> {
        self.floor.arrange(&position.boxes);
        position.player = self.floor.flood(position.player);
        self.meter.work(2 * self.floor.board.size())
    }

    /// Runs the quick deadlock checks on the position that is set out, in which a box has just come to `moved`.
    pub fn is_plainly_lost(&mut self, position: &Placement, moved: Spot) -> Result<bool, Spent> {
        Ok(self.freeze.is_new_deadlock(&self.floor, &position.boxes, moved)
            || self.learner.patterns.matches(&self.floor, position, &self.meter)?)
    }

    /// Finds the children of the position that is set out, and gives its own features. `None` if it is lost.
    pub fn expand(
        &mut self,
        position: &Placement,
        packing: &mut Packing,
        hotspots: &mut Hotspots,
    ) -> Result<Option<Features>, Spent> {
        let boxes = &position.boxes;
        if self.freeze.is_deadlock(boxes)
            || self.learner.patterns.matches(&self.floor, position, &self.meter)?
            || self.learner.study(position)?
        {
            return Ok(None);
        }
        self.bound.fix(&self.freeze.frozen, &self.meter)?;
        let Some(distance) = self.bound.estimate(boxes, &self.meter)? else { return Ok(None) };
        if self.motion == Motion::Push {
            self.corrals.survey(&self.floor, &self.bound, &self.meter)?;
        }
        self.haul.obstacles.arrange(boxes.iter().copied());
        let features = Features {
            unpacked: packing.arrange(boxes, &self.meter)?,
            regions: self.floor.regions().len() as u16,
            blocked: self.haul.obstacles.blocked,
            hotspots: hotspots.arrange(boxes),
            distance,
        };
        self.floor.flood(position.player);
        self.children.clear();
        for (index, &from) in boxes.iter().enumerate() {
            let can_move = |way| self.floor.can_shift(from, way, self.motion, |to| !self.bound.is_dead(to));
            if (self.motion == Motion::Pull || self.corrals.urgent[from]) && (0..4).any(can_move) {
                packing.lift(index);
                self.add_hauls(boxes, index, features.regions, packing, hotspots)?;
            }
        }
        Ok(Some(features))
    }

    fn add_hauls(
        &mut self,
        boxes: &[Spot],
        index: usize,
        regions: u16,
        packing: &Packing,
        hotspots: &Hotspots,
    ) -> Result<(), Spent> {
        let Self { floor, haul, bound, children, meter, .. } = self;
        let from = boxes[index];
        haul.explore(floor, boxes, from, self.motion, |spot| !bound.is_dead(spot), meter)?;
        let (parts, landings) = (u16::from(haul.landings[0].split.parts), &haul.landings[1..]);
        let child = |&Landing { spot: to, player, split, .. }: &Landing| {
            meter.work(12)?;
            let features = Features {
                unpacked: packing.after(from, to),
                regions: regions + u16::from(split.parts) - parts,
                blocked: haul.obstacles.blocked + u16::from(split.blocked),
                hotspots: hotspots.after(from, to),
                distance: bound.estimate_after(index, to),
            };
            Ok(Child { from, to, player, features, rank: features.rank(0), was_fence: parts > 1 })
        };
        // Single pushes are enough to reach every position.
        let keeps_all = boxes.len() * floor.board.size() <= MOST_PLACINGS;
        let (kept, others) = landings.split_at(landings.partition_point(|landing| keeps_all || landing.pushes == 1));
        if children.len() + kept.len() >= children.capacity() {
            let (before, wanted) = (children.capacity(), 2 * (children.len() + kept.len() + 1));
            meter.claim(wanted * size_of::<Child>())?;
            children.reserve_exact(wanted - children.len());
            meter.release(before * size_of::<Child>());
        }
        for landing in kept {
            children.push(child(landing)?);
        }
        let mut best: Option<Child> = None;
        for landing in others {
            let child = child(landing)?;
            best = best.filter(|best| best.features <= child.features).or(Some(child));
        }
        children.extend(best);
        Ok(())
    }
}
