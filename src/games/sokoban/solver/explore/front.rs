//! A feature-space search (FESS) in one direction. Its lanes take turns to pick the next haul, and each is offered
//! every haul from every position. None is dropped, so running out of them proves that there is no solution.

use std::ops::Range;

use super::advisors;
use super::expander::{Child, Expander};
use super::lane::{Lane, Standing};
use super::novelty::Novelty;
use crate::games::sokoban::solver::{
    Board, Candidate, Floor, Hotspots, Meter, Motion, NO_PARENT, Packing, Pages, Placement, Spent, Store, Strategy,
    Weighting,
};

/// How many of a position's children are queued at first. Few are ever visited, so the rest follow in growing batches.
const FIRST_BATCH: usize = 6;

pub enum Progress {
    Going,
    Exhausted,
    /// The two fronts have met, at these positions, which are at most one haul apart.
    Met {
        own: u32,
        theirs: u32,
    },
}

pub struct Front<'a> {
    board: &'a Board,
    strategy: Strategy,
    meter: Meter<'a>,
    pub store: Store,
    standings: Pages<Standing>,
    lanes: Vec<Lane>,
    turn: usize,
    best_cell: u64,
    packing: Packing,
    hotspots: Hotspots,
    novelty: Novelty,
    /// The work that this front has done so far.
    pub work: u64,
}

impl<'a> Front<'a> {
    pub fn new(board: &'a Board, strategy: Strategy, meter: &Meter<'a>) -> Result<Self, Spent> {
        let (meter, starts) = (meter.scope(), Floor::new(board).starts(strategy.motion));
        let lane = |&weighting| Lane::new(weighting, starts.iter().copied().map(Candidate::root), &meter);
        Ok(Self {
            board,
            strategy,
            store: Store::new(board.boxes.len()),
            standings: Pages::new(1),
            lanes: strategy.weightings.iter().map(lane).collect::<Result<_, _>>()?,
            turn: 0,
            best_cell: u64::MAX,
            packing: Packing::new(board, &strategy, &meter)?,
            hotspots: Hotspots::new(board, &strategy, &meter)?,
            novelty: Novelty::default(),
            work: 0,
            meter,
        })
    }

    /// Visits the front's next candidate. `other` holds the opposite front's positions, and for a pulling front the
    /// start.
    pub fn advance(&mut self, expander: &mut Expander, other: &Store) -> Result<Progress, Spent> {
        let Some(candidate) = self.lanes[self.turn].pop(&self.meter) else { return Ok(Progress::Exhausted) };
        let before = self.meter.work_done();
        let progress = match candidate.children_queued() {
            Some(queued) => self.revisit(candidate.parent, queued, expander).map(|()| Progress::Going),
            None => self.visit(candidate, expander, other),
        };
        let work = self.meter.work_done() - before;
        self.work += work;
        expander.learner.earn(work);
        progress
    }

    fn visit(&mut self, candidate: Candidate, expander: &mut Expander, other: &Store) -> Result<Progress, Spent> {
        let motion = self.strategy.motion;
        let mut position = candidate.position(&self.store, self.board.targets(motion.reversed()));
        expander.set_out(&mut position)?;
        // A start with every box on a goal is no win, but coming back to it is.
        let has_moved = candidate.parent != NO_PARENT;
        if has_moved && let Some(theirs) = other.find(&position) {
            return Ok(Progress::Met { own: candidate.parent, theirs });
        }
        if has_moved && motion == Motion::Push && position.boxes == self.board.goals {
            let own = self.store.insert(&position, candidate.parent, &self.meter)?;
            return Ok(Progress::Met { own, theirs: NO_PARENT });
        }
        if self.store.find(&position).is_some() {
            return Ok(Progress::Going);
        }
        let Some(features) = expander.expand(&position, &mut self.packing, &mut self.hotspots)? else {
            return Ok(Progress::Going);
        };
        let id = self.insert(&position, candidate, features.cell())?;
        let all_lanes = 0..self.lanes.len();
        if self.strategy.weightings != [Weighting::Novelty] {
            for child in advisors::advice(&position, &features, expander, &self.store)? {
                self.enqueue(id, &child, true, all_lanes.clone())?;
            }
        }
        self.enqueue_batch(id, &mut expander.children, 0, all_lanes)?;
        if features.cell() < self.best_cell {
            // Following up progress at once spares a round of all the cells for each box packed.
            self.best_cell = features.cell();
            self.lanes[self.turn].move_to_best_cell();
        } else {
            self.end_turn();
        }
        Ok(Progress::Going)
    }

    /// Queues the next batch of a position's children, in the lane that has run out of them.
    fn revisit(&mut self, id: u32, queued: usize, expander: &mut Expander) -> Result<(), Spent> {
        let mut position = self.store.load(id);
        expander.set_out(&mut position)?;
        if expander.expand(&position, &mut self.packing, &mut self.hotspots)?.is_some() {
            self.enqueue_batch(id, &mut expander.children, queued, self.turn..self.turn + 1)?;
            self.end_turn();
        }
        Ok(())
    }

    fn end_turn(&mut self) {
        self.lanes[self.turn].move_to_next_cell();
        self.turn = (self.turn + 1) % self.lanes.len();
    }

    fn insert(&mut self, position: &Placement, candidate: Candidate, cell: u64) -> Result<u32, Spent> {
        let Candidate { parent, cost: unadvised, .. } = candidate;
        let best_cell = if parent == NO_PARENT { cell } else { cell.min(self.standings.row(parent)[0].best_cell) };
        let is_novel = self.novelty.note(self.board, cell, &position.boxes, &self.meter)?;
        self.standings.push([Standing { cell, best_cell, unadvised, is_novel }], &self.meter)?;
        self.store.insert(position, parent, &self.meter)
    }

    /// Queues the best children after the first `queued`, and a candidate that stands for the rest.
    fn enqueue_batch(
        &mut self,
        id: u32,
        children: &mut [Child],
        queued: usize,
        lanes: Range<usize>,
    ) -> Result<(), Spent> {
        self.meter.work(4 * children.len())?;
        let order = |child: &Child| (child.rank, child.from, child.to, child.player);
        let end = children.len().min(FIRST_BATCH + 4 * queued);
        if end < children.len() {
            let (_, next, _) = children.select_nth_unstable_by_key(end, order);
            for lane in &mut self.lanes[lanes.clone()] {
                lane.push(Candidate::rest(id, end), &self.standings.row(id)[0], next, false, &self.meter)?;
            }
        }
        children[..end].sort_unstable_by_key(order);
        children[queued..end].iter().rev().try_for_each(|child| self.enqueue(id, child, false, lanes.clone()))
    }

    fn enqueue(&mut self, id: u32, child: &Child, is_advised: bool, lanes: Range<usize>) -> Result<(), Spent> {
        let parent = &self.standings.row(id)[0];
        let candidate =
            Candidate::new(id, parent.unadvised + u32::from(!is_advised), (child.from, child.to), child.player);
        self.lanes[lanes].iter_mut().try_for_each(|lane| lane.push(candidate, parent, child, is_advised, &self.meter))
    }
}
