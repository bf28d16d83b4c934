//! Learns deadlock patterns. A lost group of boxes stays where it is while a search packs the others, so the more
//! often the same group is found stuck, the longer the prover may work on it.

use std::collections::HashMap;

use super::bound::Bound;
use super::patterns::Patterns;
use super::prover::{Prover, Verdict};
use crate::games::sokoban::solver::{Board, Meter, Motion, Placement, Spent, Spot};

/// The divisor of a search's work that gives the share for learning deadlock patterns.
const SHARE: i64 = 4;
const PROOF_POSITIONS_PER_SIGHTING: usize = 20;
const LARGEST_GROUP: usize = 48;
const MOST_REMEMBERED: usize = 30_000;

pub struct Learner<'a> {
    meter: Meter<'a>,
    prover: Prover<'a>,
    pub patterns: Patterns,
    /// How often each group has been found stuck, or `None` if it can be solved.
    sightings: HashMap<Placement, Option<usize>>,
    sightings_meter: Meter<'a>,
    credit: i64,
}

impl<'a> Learner<'a> {
    pub fn new(board: &'a Board, motion: Motion, bound: &Bound, meter: &Meter<'a>) -> Self {
        Self {
            meter: meter.scope(),
            prover: Prover::new(board, motion, bound),
            patterns: Patterns::new(board),
            sightings: HashMap::new(),
            sightings_meter: meter.scope(),
            credit: 0,
        }
    }

    /// Counts a search's work, a share of which the learner may then spend.
    pub fn earn(&mut self, work: u64) {
        self.credit += work as i64;
    }

    /// Looks for a new deadlock pattern in a position, if the learner has work left to spend. Tells whether it found
    /// one.
    pub fn study(&mut self, position: &Placement) -> Result<bool, Spent> {
        if self.credit <= 0 {
            return Ok(false);
        }
        let (before, mut is_lost) = (self.meter.work_done(), false);
        for boxes in self.stuck_groups(position)? {
            is_lost = is_lost || self.study_group(Placement { boxes, player: position.player })?;
        }
        self.credit -= SHARE * (self.meter.work_done() - before) as i64;
        Ok(is_lost)
    }

    /// The stuck boxes: each cluster of them, then those off the targets, then all.
    fn stuck_groups(&mut self, position: &Placement) -> Result<Vec<Vec<Spot>>, Spent> {
        let mut stuck = position.clone();
        self.prover.reduce(&mut stuck, &self.meter)?;
        let floor = &self.prover.floor;
        let loose: Vec<Spot> = stuck.boxes.iter().copied().filter(|&spot| !self.prover.is_target[spot]).collect();
        let (mut groups, mut is_taken) = (Vec::new(), floor.board.mask(&[]));
        for &seed in &loose {
            // Boxes are in one cluster if they touch, or border the same corral.
            let (mut waiting, mut cluster) = (vec![seed], Vec::new());
            while let Some(spot) = waiting.pop() {
                if spot < is_taken.len() && !floor.is_reached(spot) && !std::mem::replace(&mut is_taken[spot], true) {
                    cluster.extend((!floor.is_free(spot)).then_some(spot));
                    waiting.extend(floor.board.walls.ring(spot));
                }
            }
            cluster.sort_unstable();
            groups.push(cluster);
        }
        for group in [loose, stuck.boxes] {
            if !groups.contains(&group) {
                groups.push(group);
            }
        }
        groups.retain(|group| (1..=LARGEST_GROUP).contains(&group.len()));
        Ok(groups)
    }

    fn study_group(&mut self, mut group: Placement) -> Result<bool, Spent> {
        self.prover.reduce(&mut group, &self.meter)?;
        let Some(sightings) = self.sight(&group)? else { return Ok(false) };
        // Each try is four times as long as the last, so little of the work is repeated.
        if !sightings.is_power_of_two() || sightings.ilog2() % 2 == 1 {
            return Ok(false);
        }
        match self.prover.prove(&group, sightings * PROOF_POSITIONS_PER_SIGHTING, &self.patterns, &self.meter)? {
            Verdict::Lost(size) => return self.learn(group, size).map(|()| true),
            Verdict::Solvable => _ = self.sightings.insert(group, None),
            Verdict::Unknown => {}
        }
        Ok(false)
    }

    fn sight(&mut self, group: &Placement) -> Result<Option<usize>, Spent> {
        if self.sightings.len() >= MOST_REMEMBERED {
            (self.sightings, self.sightings_meter) = (HashMap::new(), self.meter.scope());
        }
        if !self.sightings.contains_key(group) {
            self.sightings_meter.claim(size_of_val(&group.boxes[..]) + 6 * size_of::<Placement>())?;
        }
        let sightings = self.sightings.entry(group.clone()).or_insert(Some(0));
        *sightings = sightings.map(|count| count + 1);
        Ok(*sightings)
    }

    /// Stores a lost group of boxes as a pattern, without each box that the proof does not need, so that it matches
    /// more.
    fn learn(&mut self, mut group: Placement, proof_size: usize) -> Result<(), Spent> {
        let limit = proof_size + PROOF_POSITIONS_PER_SIGHTING;
        for needless in group.boxes.clone() {
            let mut fewer = group.clone();
            fewer.boxes.retain(|&spot| spot != needless);
            if fewer == group {
                continue;
            }
            self.prover.reduce(&mut fewer, &self.meter)?;
            if let Verdict::Lost(_) = self.prover.prove(&fewer, limit, &self.patterns, &self.meter)? {
                group = fewer;
            }
        }
        self.prover.set_out(&mut group, &self.meter)?;
        self.patterns.add(&self.prover.floor, &group.boxes, &self.meter)
    }
}
