//! Empties the targets in reverse, to learn in what order they can be filled.
//!
//! A box is taken off the board once it can go back to a source, which is a spot where a box starts. That never
//! hinders another box. When none can go, the search tries parking one somewhere else.

use std::collections::HashSet;

use crate::games::sokoban::solver::{
    ALL_SIDES, Board, Candidate, Floor, Haul, Key, Meter, Motion, NO_PARENT, Placement, Planning, Queue, Removal,
    Spent, Spot,
};

/// The most work for finding a packing order: some tens of milliseconds. The boxes left after that have no order.
const MOST_WORK: u64 = 10_000_000;

/// The positions from all the targets filled, down to the fewest boxes that the search came to.
pub fn steps(board: &Board, motion: Motion, planning: Planning, meter: &Meter) -> Result<Vec<Placement>, Spent> {
    let (back, mut haul) = (motion.reversed(), Haul::new(board));
    let (targets, sources) = (board.targets(motion), board.targets(back));
    let to_source = haul.distances(sources.iter().map(|&source| (source, ALL_SIDES)), &[], back, meter)?;
    let mut search = Unpacking {
        back,
        planning,
        last_work: meter.work_done() + MOST_WORK,
        is_target: board.mask(targets),
        is_live: to_source.iter().map(Option::is_some).collect(),
        floor: Floor::new(board),
        haul,
        steps: Vec::new(),
        best: 0,
        seen: HashSet::new(),
        queue: Queue::new(),
    };
    for player in search.starts(meter)? {
        if search.steps.is_empty() || !search.is_over(meter) {
            let position = Placement { boxes: targets.to_vec(), player };
            search.descend(Step { position, sources: sources.to_vec(), parent: NO_PARENT, parkings: 0 }, meter)?;
        }
    }
    // Like a front, it takes from each cell in turn.
    let mut next_cell = 0;
    while !search.is_over(meter)
        && let Some((key, parking)) = search.queue.pop(next_cell, meter)
    {
        let mut step =
            Step { parent: parking.parent, parkings: parking.cost, ..search.steps[parking.parent as usize].clone() };
        parking.apply(&mut step.position);
        let known = search.steps.len();
        search.descend(step, meter)?;
        next_cell = key.cell + u64::from(search.steps.len() > known);
    }
    let ancestry = std::iter::successors(search.steps.get(search.best), |step| search.steps.get(step.parent as usize));
    let mut path: Vec<_> = ancestry.map(|step| step.position.clone()).collect();
    path.reverse();
    Ok(path)
}

#[derive(Clone)]
struct Step {
    position: Placement,
    /// The boxes' starting spots that no box has gone back to yet.
    sources: Vec<Spot>,
    parent: u32,
    parkings: u32,
}

struct Unpacking<'a> {
    back: Motion,
    planning: Planning,
    last_work: u64,
    is_target: Vec<bool>,
    /// Whether a box could get from a spot to a source.
    is_live: Vec<bool>,
    floor: Floor<'a>,
    haul: Haul<'a>,
    steps: Vec<Step>,
    /// The first step with the fewest boxes.
    best: usize,
    seen: HashSet<Placement>,
    queue: Queue,
}

impl Unpacking<'_> {
    fn starts(&mut self, meter: &Meter) -> Result<Vec<Spot>, Spent> {
        let starts = self.floor.starts(self.back);
        let Some(number) = self.planning.last_region else { return Ok(starts) };
        let (boxes, mut useful) = (self.floor.board.targets(self.back.reversed()), Vec::new());
        for &player in &starts {
            meter.work(4 * boxes.len())?;
            self.floor.flood(player);
            let can_move =
                |&from: &Spot| (0..4).any(|way| self.floor.can_shift(from, way, self.back, |to| self.is_live[to]));
            useful.extend(boxes.iter().any(can_move).then_some(player));
        }
        Ok(if useful.is_empty() { starts } else { vec![useful[number % useful.len()]] })
    }

    fn fewest_boxes(&self) -> usize {
        self.steps[self.best].position.boxes.len()
    }

    fn is_over(&self, meter: &Meter) -> bool {
        self.fewest_boxes() == 0 || meter.work_done() > self.last_work
    }

    /// Takes boxes off for as long as it can, and then queues the ways to park one.
    fn descend(&mut self, mut step: Step, meter: &Meter) -> Result<(), Spent> {
        loop {
            meter.work(2 * self.floor.board.size())?;
            self.floor.arrange(&step.position.boxes);
            step.position.player = self.floor.flood(step.position.player);
            if !self.seen.insert(step.position.clone()) {
                return Ok(());
            }
            meter.claim(3 * (size_of_val(&step.sources[..]) + 2 * size_of::<Step>()))?;
            let (id, count) = (self.steps.len(), step.position.boxes.len());
            self.steps.push(step.clone());
            if count < self.fewest_boxes() {
                self.best = id;
                if self.planning.is_greedy {
                    self.queue.clear(meter);
                }
            }
            let removals = self.removals(&step, meter)?;
            if self.is_over(meter) || (removals.is_empty() && self.planning.is_greedy && count > self.fewest_boxes()) {
                return Ok(());
            }
            if removals.is_empty() {
                return self.queue_parkings(id as u32, &step, meter);
            }
            step.position.boxes.retain(|&spot| removals.iter().all(|&(from, _)| from != spot));
            step.sources.retain(|&spot| removals.iter().all(|&(_, source)| source != spot));
            step.parent = id as u32;
        }
    }

    /// The boxes to take off next, each with the nearest source that it can have.
    fn removals(&mut self, step: &Step, meter: &Meter) -> Result<Vec<(Spot, Spot)>, Spent> {
        let (boxes, removal) = (&step.position.boxes, self.planning.removal);
        let mut is_source = self.floor.board.mask(&step.sources);
        // A box that starts on a target may have to make way, so those sources are kept for last.
        let is_last = step.sources.iter().all(|&source| self.is_target[source]);
        let mut order: Vec<_> = boxes.iter().copied().filter(|&spot| self.floor.reached_sides(spot) != 0).collect();
        order.sort_by_key(|&spot| is_source[spot] != is_last);
        let (mut removals, mut rivals) = (Vec::new(), Vec::new());
        for from in order {
            if self.is_over(meter) {
                break;
            }
            self.haul.explore(&self.floor, boxes, from, self.back, |spot| self.is_live[spot], meter)?;
            let is_exit = |spot: Spot| is_source[spot] && (is_last || !self.is_target[spot]);
            let Some(exit) = self.haul.landings.iter().find(|landing| is_exit(landing.spot)) else { continue };
            if removal == Removal::All || exit.pushes == 0 {
                is_source[exit.spot] = false;
                removals.push((from, exit.spot));
            } else {
                let rank = if removal == Removal::Nearest { exit.pushes } else { u32::MAX - exit.pushes };
                rivals.push((is_source[from], rank, from, exit.spot));
            }
        }
        if removals.is_empty() {
            removals.extend(rivals.into_iter().min().map(|(_, _, from, source)| (from, source)));
        }
        Ok(removals)
    }

    /// Queues the ways to park a box. They are grouped by boxes left, boxes on targets and regions, fewest parkings
    /// first.
    fn queue_parkings(&mut self, id: u32, step: &Step, meter: &Meter) -> Result<(), Spent> {
        let boxes = &step.position.boxes;
        let regions = self.floor.regions().len() as u64;
        self.floor.flood(step.position.player);
        let on_targets = boxes.iter().filter(|&&spot| self.is_target[spot]).count() as u64;
        for &from in boxes.iter().filter(|&&spot| self.floor.reached_sides(spot) != 0) {
            if self.is_over(meter) {
                break;
            }
            self.haul.explore(&self.floor, boxes, from, self.back, |spot| self.is_live[spot], meter)?;
            for landing in &self.haul.landings[1..] {
                meter.work(24)?;
                let regions = regions + u64::from(landing.split.parts) - u64::from(self.haul.landings[0].split.parts);
                let on_targets = on_targets + u64::from(self.is_target[landing.spot]) - u64::from(self.is_target[from]);
                let blocked = self.haul.obstacles.blocked + u16::from(landing.split.blocked);
                let pushes = if self.planning.parks_near { landing.pushes as u16 } else { !(landing.pushes as u16) };
                let key = Key {
                    cell: (boxes.len() as u64) << 32 | on_targets << 16 | regions,
                    rank: u64::from(step.parkings) << 32 | u64::from(blocked) << 16 | u64::from(pushes),
                };
                self.queue.push(
                    key,
                    Candidate::new(id, step.parkings + 1, (from, landing.spot), landing.player),
                    meter,
                )?;
            }
        }
        Ok(())
    }
}
