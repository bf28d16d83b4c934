//! The ways in which searches differ. No one way suits every level, and one that suits it tends to be quick.

use super::board::Motion;

#[derive(Clone, Copy)]
pub struct Strategy {
    pub motion: Motion,
    /// The weighting of each of the search's lanes.
    pub weightings: &'static [Weighting],
    pub measure: Measure,
    pub planning: Planning,
    /// Whether a box that only forces a detour on another is a hotspot too.
    pub counts_detours: bool,
}

/// Which hauls of a cell go first.
#[derive(Clone, Copy, PartialEq)]
pub enum Weighting {
    /// Prefers the hauls whose paths have the fewest hauls that no advisor chose.
    Advice,
    /// Prefers the hauls from a novel position.
    Novelty,
    /// Prefers the hauls that an advisor chose, and those from a novel position.
    AdviceAndNovelty,
}

/// How progress along the packing plan is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// Measures progress by the plan's stages, with boxes parked just where the plan parks them.
    Stages,
    /// Measures progress by the boxes out of plan, and then by the plan's stages.
    OutOfPlanThenStages,
    /// Measures progress by the boxes out of plan, and then by the targets filled in order. Boxes may park anywhere.
    OutOfPlanThenTargets,
}

/// How the packing plan is made.
#[derive(Clone, Copy)]
pub struct Planning {
    /// Picks the region in which the player ends up, which can turn the whole order round. `None` tries them all.
    pub last_region: Option<usize>,
    pub removal: Removal,
    /// Whether a box is parked as near as will do, or as far.
    pub parks_near: bool,
    /// Whether planning goes on only from the fewest boxes so far. That gets further, but may come to a dead end.
    pub is_greedy: bool,
}

/// Which of the boxes that can go back to a source are taken off in one step.
#[derive(Clone, Copy, PartialEq)]
pub enum Removal {
    All,
    Nearest,
    Farthest,
}

impl Strategy {
    /// The strategy of the main search in one direction, which runs from first to last.
    pub fn main(motion: Motion) -> Self {
        Self {
            motion,
            weightings: &[Weighting::AdviceAndNovelty],
            measure: if motion == Motion::Push { Measure::OutOfPlanThenStages } else { Measure::Stages },
            planning: Planning { last_region: None, removal: Removal::All, parks_near: false, is_greedy: false },
            counts_detours: false,
        }
    }

    /// The strategy of the restart with this number. Each choice has a cycle of its own length, so that they mix.
    pub fn restart(number: usize) -> Self {
        use {Measure::*, Motion::*, Removal::*, Weighting::*};
        fn cycle<T: Copy>(choices: &[T], number: usize) -> T {
            choices[number % choices.len()]
        }
        let weightings: [&[Weighting]; 5] = [
            &[Novelty],
            &[AdviceAndNovelty, Novelty, Advice],
            &[Novelty, Advice],
            &[AdviceAndNovelty],
            &[AdviceAndNovelty, Advice],
        ];
        Self {
            motion: cycle(&[Push, Pull, Push], number),
            weightings: cycle(&weightings, number),
            measure: cycle(&[Stages, Stages, OutOfPlanThenTargets, OutOfPlanThenStages], number),
            planning: Planning {
                last_region: (number % 6 >= 3).then_some(number / 2),
                removal: cycle(&[All, All, All, All, Farthest, Nearest, Nearest], number),
                parks_near: number % 9 >= 5,
                is_greedy: number % 8 >= 2,
            },
            counts_detours: cycle(&[false, false, true, false, false, false, true, false, true, true, false], number),
        }
    }
}
