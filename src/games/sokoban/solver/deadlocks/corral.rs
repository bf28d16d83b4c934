//! PI-corral pruning. A corral is floor that boxes fence off from the player. If it has work left in it, and
//! every push that could be the first to disturb it goes inwards and can be made now, then one of those pushes
//! may as well come next. That never costs a push, though it may cost moves.

use super::bound::Bound;
use crate::games::sokoban::solver::{Board, Floor, Meter, Motion, Spent, Spot, WALL};

pub struct Corrals {
    is_goal: Vec<bool>,
    tried: Vec<bool>,
    inside: Vec<bool>,
    /// The floor and the boxes of the corral that is being examined, with its fence.
    members: Vec<Spot>,
    /// For each spot, whether a box there is worth pushing next.
    pub urgent: Vec<bool>,
}

impl Corrals {
    pub fn new(board: &Board) -> Self {
        let none = board.mask(&[]);
        Self {
            is_goal: board.mask(&board.goals),
            tried: none.clone(),
            inside: none.clone(),
            members: Vec::new(),
            urgent: none,
        }
    }

    /// Narrows `urgent` to the corral that leaves the fewest pushes, if any. The player's region must be flooded.
    pub fn survey(&mut self, floor: &Floor, bound: &Bound, meter: &Meter) -> Result<(), Spent> {
        self.urgent.fill(true);
        self.tried.fill(false);
        let mut fewest = usize::MAX;
        for seed in 1..floor.board.size() {
            if !floor.is_free(seed) || floor.is_reached(seed) || self.tried[seed] {
                continue;
            }
            let pushes = self.enclose(seed, floor, bound, meter)?;
            let has_work = self.members.iter().any(|&spot| self.is_goal[spot] == floor.is_free(spot));
            if let Some(pushes) = pushes.filter(|&pushes| has_work && pushes < fewest) {
                fewest = pushes;
                self.urgent.copy_from_slice(&self.inside);
            }
            self.members.drain(..).for_each(|spot| self.inside[spot] = false);
        }
        Ok(())
    }

    /// Grows a corral until its fence depends on nothing else, and counts the pushes into it.
    /// `None` if a box can be pushed elsewhere.
    fn enclose(&mut self, seed: Spot, floor: &Floor, bound: &Bound, meter: &Meter) -> Result<Option<usize>, Spent> {
        let mut done = 0;
        self.add(seed);
        loop {
            let is_first_pen = done == 0;
            while let Some(&spot) = self.members.get(done) {
                done += 1;
                self.tried[spot] |= is_first_pen;
                if floor.is_free(spot) {
                    floor.board.around(spot).into_iter().for_each(|side| self.add(side));
                }
            }
            meter.work(4 * done)?;
            let (mut inwards, mut leaks) = (0, false);
            for index in 0..done {
                let spot = self.members[index];
                if floor.is_free(spot) {
                    continue;
                }
                for way in 0..4 {
                    let (to, footing) = floor.board.shift(spot, way, Motion::Push);
                    if footing == WALL
                        || self.inside[footing]
                        || bound.is_dead(to)
                        || (self.inside[to] && !floor.is_free(to))
                    {
                        continue;
                    }
                    match (floor.is_reached(footing), self.inside[to]) {
                        (false, _) => self.add(footing),
                        (true, true) => inwards += 1,
                        (true, false) if floor.is_reached(to) => leaks = true,
                        (true, false) => self.add(to),
                    }
                }
            }
            if leaks || done == self.members.len() {
                return Ok((!leaks).then_some(inwards));
            }
        }
    }

    fn add(&mut self, spot: Spot) {
        if spot != WALL && !self.inside[spot] {
            self.inside[spot] = true;
            self.members.push(spot);
        }
    }
}
