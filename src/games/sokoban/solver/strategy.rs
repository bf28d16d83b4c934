//! The ways in which searches differ. No one way suits every level, and one that suits it tends to be quick.

use super::board::Motion;

#[derive(Clone, Copy)]
pub struct Strategy {
    pub motion: Motion,
    pub weighting: Weighting,
    pub measure: Measure,
    pub planning: Planning,
    /// Whether a box that only forces a detour on another is a hotspot too.
    pub counts_detours: bool,
}

/// Which hauls of a cell go first.
#[derive(Clone, Copy, PartialEq)]
pub enum Weighting {
    /// Those with the fewest hauls on the way to them that no advisor chose.
    Advice,
    /// Those from a novel position.
    Novelty,
    /// Those that an advisor chose, and those from a novel position.
    AdviceAndNovelty,
}

/// How progress along the packing plan is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// By its stages, with boxes parked just where it parks them.
    Stages,
    /// By the boxes out of plan, and then by its stages.
    OutOfPlanThenStages,
    /// By the boxes out of plan, and then by the targets filled in order. Boxes may be parked anywhere.
    OutOfPlanThenTargets,
}

/// How the packing plan is made.
#[derive(Clone, Copy)]
pub struct Planning {
    pub removal: Removal,
    /// Whether a box is parked as near as will do, or as far.
    pub parks_near: bool,
    /// Whether it goes on only from the fewest boxes so far. That gets further, but may come to a dead end.
    pub is_greedy: bool,
    /// The work after which the boxes that are left have no order.
    pub most_work: u64,
}

/// Which of the boxes that can go back to a source are taken off in one step.
#[derive(Clone, Copy, PartialEq)]
pub enum Removal {
    All,
    Nearest,
    Farthest,
}

impl Strategy {
    /// For the search in each direction that runs from first to last.
    pub fn main(motion: Motion) -> Self {
        let (measure, most_work) = match motion {
            Motion::Push => (Measure::OutOfPlanThenStages, 10_000_000),
            Motion::Pull => (Measure::Stages, 2_500_000),
        };
        let planning = Planning { removal: Removal::All, parks_near: false, is_greedy: false, most_work };
        Self { motion, weighting: Weighting::AdviceAndNovelty, measure, planning, counts_detours: false }
    }

    /// For the short searches. Each choice has a cycle of its own length, so that they come in many combinations.
    pub fn restart(number: usize) -> Self {
        use {Measure::*, Motion::*, Removal::*, Weighting::*};
        fn cycle<T: Copy>(choices: &[T], number: usize) -> T {
            choices[number % choices.len()]
        }
        Self {
            motion: cycle(&[Push, Push, Push, Pull], number),
            weighting: cycle(&[Novelty, AdviceAndNovelty, AdviceAndNovelty, AdviceAndNovelty, Advice], number),
            measure: cycle(&[Stages, OutOfPlanThenTargets, OutOfPlanThenStages], number),
            planning: Planning {
                removal: cycle(&[All, All, Farthest, Nearest, All, Nearest, All], number),
                parks_near: cycle(&[false, true, false, false, true, true, true, true, false], number),
                is_greedy: number % 6 != 0,
                most_work: 20_000_000,
            },
            counts_detours: cycle(&[false, false, false, false, true, true, false, true, true, false, true], number),
        }
    }
}
