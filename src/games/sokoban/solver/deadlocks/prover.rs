//! Proves that a few boxes are lost even with all the others gone.
//!
//! It searches their pushes, and takes off each box that can get to any target. Taking a box off never hinders
//! another, so if the rest cannot be solved, then neither can the real position.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::bound::Bound;
use super::freeze::Freeze;
use super::patterns::Patterns;
use crate::games::sokoban::solver::{Board, Floor, Haul, Meter, Motion, Placement, Spent, Spot};

/// The most positions that one deadlock proof may generate, which bounds its memory.
const MOST_GENERATED: usize = 50_000;

pub enum Verdict {
    /// The boxes cannot be solved; the proof took this many positions.
    Lost(usize),
    Solvable,
    Unknown,
}

pub struct Prover<'a> {
    motion: Motion,
    pub floor: Floor<'a>,
    haul: Haul<'a>,
    freeze: Freeze<'a>,
    pub is_target: Vec<bool>,
    is_dead: Vec<bool>,
}

impl<'a> Prover<'a> {
    pub fn new(board: &'a Board, motion: Motion, bound: &Bound) -> Self {
        Self {
            motion,
            floor: Floor::new(board),
            haul: Haul::new(board),
            freeze: Freeze::new(board, motion, bound),
            is_target: board.mask(board.targets(motion)),
            is_dead: (0..board.size()).map(|spot| bound.is_dead(spot)).collect(),
        }
    }

    /// Takes off the boxes that can get to a target, and leaves the floor set out with those that are stuck.
    pub fn reduce(&mut self, position: &mut Placement, meter: &Meter) -> Result<(), Spent> {
        self.set_out(position, meter)?;
        self.take_off(position, meter)
    }

    /// Tries to prove that a group of boxes is lost, and gives up after `limit` positions.
    pub fn prove(
        &mut self,
        start: &Placement,
        limit: usize,
        known: &Patterns,
        meter: &Meter,
    ) -> Result<Verdict, Spent> {
        let (board, meter) = (self.floor.board, meter.scope());
        let (mut reached, mut expanded, mut generated) = (HashSet::new(), HashSet::new(), 0);
        // The fewest boxes first, since most sets can be solved; then breadth first.
        let mut waiting = BinaryHeap::from([Reverse((0, 0, start.clone()))]);
        while let Some(Reverse((_, _, mut position))) = waiting.pop() {
            self.set_out(&mut position, &meter)?;
            if !reached.insert(position.clone()) || known.matches(&self.floor, &position, &meter)? {
                continue;
            }
            self.take_off(&mut position, &meter)?;
            if position.boxes.iter().all(|&spot| self.is_target[spot]) {
                return Ok(Verdict::Solvable);
            }
            if !expanded.insert(position.clone()) {
                continue;
            }
            if expanded.len() > limit || generated > MOST_GENERATED {
                return Ok(Verdict::Unknown);
            }
            for (&from, way) in position.boxes.iter().flat_map(|from| (0..4).map(move |way| (from, way))) {
                if !self.can_shift(from, way) {
                    continue;
                }
                meter.work(8 * position.boxes.len())?;
                let (to, footing) = board.shift(from, way, self.motion);
                let child = position.after((from, to), if self.motion == Motion::Push { from } else { footing });
                if !self.freeze.is_deadlock(&child.boxes) {
                    meter.claim(2 * size_of_val(&child.boxes[..]) + 8 * size_of::<Placement>())?;
                    generated += 1;
                    waiting.push(Reverse((child.boxes.len(), generated, child)));
                }
            }
        }
        Ok(Verdict::Lost(expanded.len()))
    }

    pub fn set_out(&mut self, position: &mut Placement, meter: &Meter) -> Result<(), Spent> {
        self.floor.arrange(&position.boxes);
        position.player = self.floor.flood(position.player);
        meter.work(2 * self.floor.board.size())
    }

    fn take_off(&mut self, position: &mut Placement, meter: &Meter) -> Result<(), Spent> {
        let (mut index, mut stuck) = (0, 0);
        while stuck < position.boxes.len() {
            index %= position.boxes.len();
            let from = position.boxes[index];
            meter.work(4)?;
            if self.can_reach_target(&position.boxes, from, meter)? {
                meter.work(position.boxes.len())?;
                position.boxes.remove(index);
                self.floor.lift(from);
                position.player = position.player.min(self.floor.extend_flood(from));
                stuck = 0;
            } else {
                (index, stuck) = (index + 1, stuck + 1);
            }
        }
        Ok(())
    }

    /// Whether the box on `from` can be hauled to a target. One that cannot move never counts: it may hold others up.
    fn can_reach_target(&mut self, boxes: &[Spot], from: Spot, meter: &Meter) -> Result<bool, Spent> {
        if !(0..4).any(|way| self.can_shift(from, way)) {
            return Ok(false);
        }
        let mut has_arrived = self.is_target[from];
        if !has_arrived {
            let goes_on = |spot: Spot| {
                has_arrived |= self.is_target[spot];
                !has_arrived && !self.is_dead[spot]
            };
            self.haul.explore(&self.floor, boxes, from, self.motion, goes_on, meter)?;
        }
        Ok(has_arrived)
    }

    fn can_shift(&self, from: Spot, way: usize) -> bool {
        self.floor.can_shift(from, way, self.motion, |to| !self.is_dead[to])
    }
}
