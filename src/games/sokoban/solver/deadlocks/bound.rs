//! A lower bound on the pushes left: the cheapest matching of boxes to targets, each box alone on the board.

use std::collections::HashMap;
use std::rc::Rc;

use super::distances::{Distances, UNREACHABLE};
use crate::games::sokoban::solver::{Board, Meter, Motion, Spent, Spot};

/// The most boxes that are matched to targets, which takes cubic time. With more, each box counts its nearest target.
const MOST_MATCHED: usize = 160;
/// The cost of an unreachable target, which is over twice any real matching: `MOST_MATCHED` distances of 16 bits.
const FORBIDDEN: i32 = 1 << 25;
const NOBODY: usize = usize::MAX;
const MOST_CACHED_BYTES: usize = 8 << 20;

pub struct Bound<'a> {
    board: &'a Board,
    motion: Motion,
    /// How many targets are matched: all or none.
    width: usize,
    distances: Rc<Distances>,
    /// The distances for recent sets of fixed boxes.
    cache: HashMap<Vec<Spot>, Rc<Distances>>,
    /// The dual solution of the last matching. The prices add up to its cost.
    box_prices: Vec<i32>,
    target_prices: Vec<i32>,
    total: i32,
}

impl<'a> Bound<'a> {
    pub fn new(board: &'a Board, motion: Motion, meter: &Meter) -> Result<Self, Spent> {
        let count = board.boxes.len();
        let width = if count <= MOST_MATCHED { count } else { 0 };
        meter.claim(Distances::bytes(board, width))?;
        let distances = Rc::new(Distances::new(board, motion, width, &[], meter)?);
        Ok(Self {
            board,
            motion,
            width,
            cache: HashMap::from([(Vec::new(), distances.clone())]),
            distances,
            box_prices: vec![0; count],
            target_prices: vec![0; width],
            total: 0,
        })
    }

    /// Whether a box on this spot could never reach a target.
    pub fn is_dead(&self, spot: Spot) -> bool {
        self.distances.nearest[spot] == UNREACHABLE
    }

    /// Makes the bound treat these boxes as walls, since they will never leave their targets.
    pub fn fix(&mut self, boxes: &[Spot], meter: &Meter) -> Result<(), Spent> {
        if let Some(distances) = self.cache.get(boxes) {
            self.distances = distances.clone();
            return Ok(());
        }
        let bytes = Distances::bytes(self.board, self.width);
        meter.claim(bytes)?;
        self.distances = Rc::new(Distances::new(self.board, self.motion, self.width, boxes, meter)?);
        if self.cache.len() * bytes > MOST_CACHED_BYTES {
            meter.release(self.cache.len() * bytes);
            self.cache.clear();
        }
        self.cache.insert(boxes.to_vec(), self.distances.clone());
        Ok(())
    }

    fn costs(&self, spot: Spot) -> impl Iterator<Item = i32> {
        let row = self.distances.to_each(spot);
        row.iter().map(|&distance| if distance == UNREACHABLE { FORBIDDEN } else { distance.into() })
    }

    /// A lower bound on the pushes that these boxes need; `None` if they cannot all have a target.
    pub fn estimate(&mut self, boxes: &[Spot], meter: &Meter) -> Result<Option<u32>, Spent> {
        if boxes.iter().any(|&spot| self.is_dead(spot)) {
            return Ok(None);
        }
        if self.width == 0 {
            self.box_prices = boxes.iter().map(|&spot| self.distances.nearest[spot].into()).collect();
        } else if !self.match_up(boxes, meter)? {
            return Ok(None);
        }
        self.total = self.box_prices.iter().chain(&self.target_prices).sum();
        Ok(Some(self.total as u32))
    }

    /// A quick and weaker bound, for the boxes last estimated but with one of them moved to a live spot.
    pub fn estimate_after(&self, moved: usize, to: Spot) -> u32 {
        let cheapest = self.costs(to).zip(&self.target_prices).map(|(cost, price)| cost - price).min();
        (self.total - self.box_prices[moved] + cheapest.unwrap_or(self.distances.nearest[to].into())).max(0) as u32
    }

    /// Matches boxes to targets by the Hungarian method: each box takes the cheapest chain of swaps to a free target.
    fn match_up(&mut self, boxes: &[Spot], meter: &Meter) -> Result<bool, Spent> {
        let width = self.width;
        self.target_prices.fill(0);
        self.box_prices.fill(0);
        let (mut owners, mut came_from) = (vec![NOBODY; width], vec![NOBODY; width]);
        let (mut slack, mut settled) = (vec![0; width], vec![false; width]);
        for newcomer in 0..width {
            slack.fill(i32::MAX);
            settled.fill(false);
            let (mut seeker, mut target, mut spent) = (newcomer, NOBODY, 0);
            while seeker != NOBODY {
                meter.work(width)?;
                let mut best = (i32::MAX, true, NOBODY);
                for (other, cost) in self.costs(boxes[seeker]).enumerate().filter(|&(other, _)| !settled[other]) {
                    let chain = spent + cost - self.box_prices[seeker] - self.target_prices[other];
                    if chain < slack[other] {
                        (slack[other], came_from[other]) = (chain, target);
                    }
                    best = best.min((slack[other], owners[other] != NOBODY, other));
                }
                (spent, _, target) = best;
                if spent >= FORBIDDEN / 2 {
                    return Ok(false);
                }
                settled[target] = true;
                seeker = owners[target];
            }
            self.box_prices[newcomer] = spent;
            for other in (0..width).filter(|&other| settled[other] && other != target) {
                self.box_prices[owners[other]] += spent - slack[other];
                self.target_prices[other] -= spent - slack[other];
            }
            while target != NOBODY {
                let before = came_from[target];
                owners[target] = if before == NOBODY { newcomer } else { owners[before] };
                target = before;
            }
        }
        Ok(true)
    }
}
