//! A feature-space search (FESS) in one direction.
//!
//! It sorts positions into cells by their features, and makes a haul from each cell in turn. So a position that is
//! ahead in one respect gets its share of time, however poor it looks otherwise. Within a cell, the haul of least
//! weight goes first. No haul is ever dropped, so running out of them proves that there is no solution.

use super::advisors::Advisor;
use super::board::{Board, Motion};
use super::expander::{Child, Expander};
use super::features::Features;
use super::floor::Floor;
use super::hotspots::Hotspots;
use super::meter::{Meter, Spent};
use super::novelty::Novelty;
use super::packing::Packing;
use super::pages::Pages;
use super::queue::{Candidate, Key, Queue};
use super::store::{NO_PARENT, Position, Store};
use super::strategy::{Strategy, Weighting};

/// Few children are ever visited, so they are queued in growing batches, best first.
const FIRST_BATCH: usize = 6;
/// How many of an advisor's choices may turn out lost or known before it is passed over.
const ADVISOR_TRIES: usize = 3;
/// Worse than the cell of any position.
const ROOT_CELL: u64 = u64::MAX - 1;

pub enum Progress {
    Going,
    Exhausted,
    /// Positions of the two fronts that are at most one haul apart.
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
    /// For each stored position, the weight that its hauls start from.
    weights: Pages<u32>,
    queue: Queue,
    next_cell: u64,
    packing: Packing,
    hotspots: Hotspots,
    novelty: Novelty,
    /// The work of all its advances.
    pub work: u64,
}

impl<'a> Front<'a> {
    pub fn new(board: &'a Board, strategy: Strategy, meter: &Meter<'a>) -> Result<Self, Spent> {
        let (meter, mut queue) = (meter.scope(), Queue::new());
        for player in Floor::new(board).starts(strategy.motion) {
            queue.push(Key { cell: ROOT_CELL, rank: 0 }, Candidate::root(player), &meter)?;
        }
        Ok(Self {
            board,
            strategy,
            store: Store::new(board.boxes.len()),
            weights: Pages::new(1),
            queue,
            next_cell: 0,
            packing: Packing::new(board, &strategy, &meter)?,
            hotspots: Hotspots::new(board, &strategy, &meter)?,
            novelty: Novelty::default(),
            work: 0,
            meter,
        })
    }

    /// Takes the best candidate of the next cell. `other` is from the other direction, and must hold the start.
    pub fn advance(&mut self, expander: &mut Expander, other: &Store) -> Result<Progress, Spent> {
        let Some((key, candidate)) = self.queue.pop(self.next_cell, &self.meter) else {
            return Ok(Progress::Exhausted);
        };
        let before = self.meter.work_done();
        let progress = match candidate.children_queued() {
            Some(queued) => self.revisit(candidate.parent, queued, key.cell, expander).map(|()| Progress::Going),
            None => self.visit(candidate, key.cell, expander, other),
        };
        let work = self.meter.work_done() - before;
        self.work += work;
        expander.learner.earn(work);
        progress
    }

    fn visit(
        &mut self,
        candidate: Candidate,
        cell: u64,
        expander: &mut Expander,
        other: &Store,
    ) -> Result<Progress, Spent> {
        let Strategy { motion, weighting, .. } = self.strategy;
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
        let id = self.store.insert(&position, candidate.parent, &self.meter)?;
        self.weights.push([candidate.cost], &self.meter)?;
        let Some(features) = expander.expand(&position, &mut self.packing, &mut self.hotspots)? else {
            return Ok(Progress::Going);
        };
        self.next_cell = cell + 1;

        let mut own_cell = features.cell();
        if weighting != Weighting::Advice {
            let is_novel = self.novelty.note(self.board, own_cell, &position.boxes, &self.meter)?;
            self.weights.row_mut(id)[0] = u32::from(!is_novel);
            // A step back stays in the cell that it came from, or poor cells would take most of the turns.
            own_cell = own_cell.min(cell);
        }
        if weighting != Weighting::Novelty {
            for child in self.advice(&position, &features, expander)? {
                self.enqueue(id, &child, own_cell, 0)?;
            }
        }
        self.enqueue_batch(id, &mut expander.children, 0, own_cell)?;
        Ok(Progress::Going)
    }

    /// Queues the next batch of a position's children.
    fn revisit(&mut self, id: u32, queued: usize, cell: u64, expander: &mut Expander) -> Result<(), Spent> {
        let mut position = self.store.load(id);
        expander.set_out(&mut position)?;
        if expander.expand(&position, &mut self.packing, &mut self.hotspots)?.is_some() {
            self.next_cell = cell + 1;
            self.enqueue_batch(id, &mut expander.children, queued, cell)?;
        }
        Ok(())
    }

    /// The advisors' choices among the children of the position last expanded.
    fn advice(&self, position: &Position, features: &Features, expander: &mut Expander) -> Result<Vec<Child>, Spent> {
        let (mut chosen, mut rejected) = (Vec::new(), Vec::new());
        for advisor in Advisor::ALL {
            for _ in 0..ADVISOR_TRIES {
                let choice = advisor.choose(features, &expander.children, &rejected);
                let Some(index) = choice.filter(|index| !chosen.contains(index)) else { break };
                let Child { from, to, player, .. } = expander.children[index];
                let mut after = position.after((from, to), player);
                expander.set_out(&mut after)?;
                if self.store.find(&after).is_none() && !expander.is_plainly_lost(&after, to)? {
                    chosen.push(index);
                    break;
                }
                rejected.push(index);
            }
        }
        Ok(chosen.into_iter().map(|index| expander.children[index]).collect())
    }

    /// Queues the best children after the first `queued`, and a candidate that stands for the rest.
    fn enqueue_batch(&mut self, id: u32, children: &mut [Child], queued: usize, cell: u64) -> Result<(), Spent> {
        self.meter.work(4 * children.len())?;
        let order = |child: &Child| (child.rank, child.from, child.to, child.player);
        let end = children.len().min(FIRST_BATCH + 4 * queued);
        if end < children.len() {
            let (_, next, _) = children.select_nth_unstable_by_key(end, order);
            let rank = next.features.rank(self.weights.row(id)[0] + 1);
            self.queue.push(Key { cell, rank }, Candidate::rest(id, end), &self.meter)?;
        }
        children[..end].sort_unstable_by_key(order);
        children[queued..end].iter().rev().try_for_each(|child| self.enqueue(id, child, cell, 1))
    }

    fn enqueue(&mut self, parent: u32, child: &Child, cell: u64, added_weight: u32) -> Result<(), Spent> {
        self.meter.work(16)?;
        let weight = self.weights.row(parent)[0] + added_weight;
        let candidate = Candidate::new(parent, weight, (child.from, child.to), child.player);
        self.queue.push(Key { cell, rank: child.features.rank(weight) }, candidate, &self.meter)
    }
}
