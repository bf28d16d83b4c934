//! The packing plan: the stages by which to fill the targets, and how far along it a position is.

use super::supply::Supply;
use super::unpack;
use crate::games::sokoban::solver::{ALL_SIDES, Board, Haul, Measure, Meter, Placement, Spent, Spot, Strategy, WALL};

/// How much of the packing plan a position has left to do. Less is better, and the earlier fields matter more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unpacked {
    /// The boxes that must be parked before they can be packed.
    pub out_of_plan: u16,
    pub stages: u16,
    /// The empty spots of the next stage, and the boxes that it would strand.
    pub faults: u16,
}

/// A stage of the packing plan, reached when its spots have boxes and every other box can still get to a target.
struct PackingStage {
    size: i32,
    /// What a box adds to the faults: -1 on a spot of the stage, and 1 where the stage would strand it.
    faults: Vec<i8>,
}

pub struct Packing {
    stages: Vec<PackingStage>,
    supply: Option<Supply>,
    /// For the boxes set out, the faults of each stage.
    faults: Vec<i32>,
    /// The first stage that a single haul cannot reach.
    horizon: usize,
}

impl Packing {
    pub fn new(board: &Board, strategy: &Strategy, meter: &Meter) -> Result<Self, Spent> {
        let (motion, scratch) = (strategy.motion, meter.scope());
        let steps = unpack::steps(board, motion, strategy.planning, &scratch)?;
        let settled = without_parked(&steps);
        let parks_anywhere = strategy.measure == Measure::OutOfPlanThenTargets;
        let (mut haul, mut stages) = (Haul::new(board), Vec::new());
        for (index, step) in steps.iter().enumerate().rev() {
            let fixed = &settled[index].boxes;
            let spots = if parks_anywhere { fixed } else { &step.boxes };
            let is_repeat = parks_anywhere && settled.get(index + 1).is_some_and(|next| next.boxes == *fixed);
            if spots.is_empty() || is_repeat {
                continue;
            }
            meter.claim(board.size())?;
            let mut faults = vec![0; board.size()];
            if !parks_anywhere {
                let open = board.targets(motion).iter().filter(|target| fixed.binary_search(target).is_err());
                let distances = haul.distances(open.map(|&target| (target, ALL_SIDES)), fixed, motion, meter)?;
                faults = distances.iter().map(|distance| distance.is_none().into()).collect();
            }
            spots.iter().for_each(|&spot| faults[spot] = -1);
            stages.push(PackingStage { size: spots.len() as i32, faults });
        }
        let supply =
            if strategy.measure == Measure::Stages { None } else { Supply::new(board, motion, &settled, meter)? };
        Ok(Self { stages, supply, faults: Vec::new(), horizon: 0 })
    }

    /// Sets boxes out, and gives how much of the packing plan they have left to do.
    pub fn arrange(&mut self, boxes: &[Spot], meter: &Meter) -> Result<Unpacked, Spent> {
        meter.work(boxes.len() * self.stages.len())?;
        let faults =
            |stage: &PackingStage| stage.size + boxes.iter().map(|&spot| i32::from(stage.faults[spot])).sum::<i32>();
        self.faults.clear();
        self.faults.extend(self.stages.iter().map(faults));
        self.horizon = self.faults.iter().rposition(|&faults| faults <= 2).map_or(0, |stage| stage + 1);
        let out_of_plan = self.supply.as_mut().map_or(0, |supply| supply.arrange(boxes));
        Ok(Unpacked { out_of_plan, ..self.stages_after(WALL, WALL) })
    }

    /// Picks the box that [`Self::after`] is asked about.
    pub fn lift(&mut self, index: usize) {
        if let Some(supply) = &mut self.supply {
            supply.lift(index);
        }
    }

    /// How much of the packing plan is left once the lifted box has moved.
    pub fn after(&self, from: Spot, to: Spot) -> Unpacked {
        Unpacked {
            out_of_plan: self.supply.as_ref().map_or(0, |supply| supply.after(to)),
            ..self.stages_after(from, to)
        }
    }

    fn stages_after(&self, from: Spot, to: Spot) -> Unpacked {
        let faults = |index: usize| {
            let stage = &self.stages[index];
            self.faults[index] + i32::from(stage.faults[to] - stage.faults[from])
        };
        let next = (0..self.horizon).rfind(|&index| faults(index) == 0).map_or(0, |index| index + 1);
        let stages = (self.stages.len() - next) as u16;
        let faults = if stages == 0 { 0 } else { faults(next).try_into().unwrap_or(u16::MAX) };
        Unpacked { out_of_plan: 0, stages, faults }
    }
}

/// The steps of an unpacking, each with only the boxes that have not moved yet.
fn without_parked(steps: &[Placement]) -> Vec<Placement> {
    let mut settled = steps.to_vec();
    for index in 1..settled.len() {
        let before = settled[index - 1].boxes.clone();
        settled[index].boxes.retain(|spot| before.binary_search(spot).is_ok());
    }
    settled
}
