//! The search for any solution. One front pushes from the start and one pulls from the goals, until they meet.
//! Beside them runs a series of restarts: short searches, each by another strategy, that may meet either front.

mod advisors;
pub(super) mod expander;
mod features;
pub(super) mod front;
mod lane;
mod novelty;

use crate::games::sokoban::solver::{Board, Meter, Motion, Placement, Spent, Strategy};
use expander::Expander;
use front::{Front, Progress};

/// The work after which restarts begin. Most levels are solved sooner, and never pay for a restart's plan.
const WORK_BEFORE_RESTARTS: u64 = 10_000_000;
const FIRST_RESTART_WORK: u64 = 60_000_000;
/// How much work the restarts get for each unit that a main front gets.
const RESTART_SHARE: u64 = 4;

/// The positions along a solution, or `None` if it is proved that there is none.
pub fn search(board: &Board, meter: &Meter) -> Result<Option<Vec<Placement>>, Spent> {
    let side = |motion| {
        let (front, expander) =
            (Front::new(board, Strategy::main(motion), meter)?, Expander::new(board, motion, meter)?);
        Ok(Side { front, expander })
    };
    let (mut forward, mut backward) = (side(Motion::Push)?, side(Motion::Pull)?);
    let (mut restart, mut restarts) = (None, Restarts::default());
    loop {
        let is_restart = restarts.is_due(forward.front.work.min(backward.front.work), meter);
        let motion = match is_restart {
            true => restarts.strategy().motion,
            false if forward.front.work <= backward.front.work => Motion::Push,
            false => Motion::Pull,
        };
        let (own, other) = if motion == Motion::Push { (&mut forward, &backward) } else { (&mut backward, &forward) };
        let front = match &mut restart {
            Some(front) if is_restart => front,
            None if is_restart => restart.insert(Front::new(board, restarts.strategy(), meter)?),
            _ => &mut own.front,
        };
        match front.advance(&mut own.expander, &other.front.store)? {
            Progress::Going => {}
            Progress::Exhausted => return Ok(None),
            Progress::Met { own, theirs } => {
                let mut path = front.store.ancestry(own, meter)?;
                path.reverse();
                path.extend(other.front.store.ancestry(theirs, meter)?);
                if motion == Motion::Pull {
                    path.reverse();
                }
                return Ok(Some(path));
            }
        }
        if is_restart && restarts.is_over_after(front.work) {
            restart = None;
        }
    }
}

/// The main front of one direction, and what it shares with the restarts in that direction.
struct Side<'a> {
    front: Front<'a>,
    expander: Expander<'a>,
}

#[derive(Default)]
struct Restarts {
    finished: usize,
    finished_work: u64,
    current_work: u64,
}

impl Restarts {
    fn strategy(&self) -> Strategy {
        Strategy::restart(self.finished)
    }

    /// Whether a restart should run next. Restarts give their memory back, so they go on alone once memory is short.
    fn is_due(&self, main_work: u64, meter: &Meter) -> bool {
        main_work > WORK_BEFORE_RESTARTS
            && (meter.is_tight() || self.finished_work + self.current_work < RESTART_SHARE * main_work)
    }

    /// Notes the work of the current restart, and moves on if it has had its due. Each gets more than the last.
    fn is_over_after(&mut self, work: u64) -> bool {
        self.current_work = work;
        let is_over = work > FIRST_RESTART_WORK + self.finished_work / 12;
        if is_over {
            *self = Self { finished: self.finished + 1, finished_work: self.finished_work + work, current_work: 0 };
        }
        is_over
    }
}
