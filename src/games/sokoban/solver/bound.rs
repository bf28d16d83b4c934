//! A lower bound on the pushes left: the cheapest matching of boxes to targets, each box alone on the board.

use super::board::{Board, Motion, Spot, WALL};
use super::meter::{Meter, Spent};

/// Matching takes cubic time, so with more boxes than this each one counts its nearest target.
const MOST_MATCHED: usize = 160;
const UNREACHABLE: u16 = u16::MAX;
/// Stands for an unreachable target, and is over twice any real matching: `MOST_MATCHED` distances of 16 bits.
const FORBIDDEN: i32 = 1 << 25;
const NOBODY: usize = usize::MAX;

pub struct Bound<'a> {
    board: &'a Board,
    motion: Motion,
    /// Boxes that the distances take for walls.
    fixed: Vec<Spot>,
    nearest: Vec<u16>,
    /// How many targets are matched: all or none.
    width: usize,
    /// A row for each spot, with a column for each target.
    distances: Vec<u16>,
    /// The dual solution of the last matching. The prices add up to its cost.
    box_prices: Vec<i32>,
    target_prices: Vec<i32>,
    total: i32,
}

impl<'a> Bound<'a> {
    pub fn new(board: &'a Board, motion: Motion, meter: &Meter) -> Result<Self, Spent> {
        let count = board.boxes.len();
        let width = if count <= MOST_MATCHED { count } else { 0 };
        meter.claim(board.size() * width * size_of::<u16>())?;
        let mut bound = Self {
            board,
            motion,
            fixed: Vec::new(),
            nearest: Vec::new(),
            width,
            distances: vec![UNREACHABLE; board.size() * width],
            box_prices: vec![0; count],
            target_prices: vec![0; width],
            total: 0,
        };
        bound.measure(meter)?;
        Ok(bound)
    }

    /// Whether a box here could never reach a target.
    pub fn is_dead(&self, spot: Spot) -> bool {
        self.nearest[spot] == UNREACHABLE
    }

    /// Takes these boxes, which will never leave their targets, for walls.
    pub fn fix(&mut self, boxes: &[Spot], meter: &Meter) -> Result<(), Spent> {
        if self.fixed == boxes {
            return Ok(());
        }
        boxes.clone_into(&mut self.fixed);
        self.measure(meter)
    }

    fn measure(&mut self, meter: &Meter) -> Result<(), Spent> {
        let (board, back) = (self.board, self.motion.reversed());
        let mut walls = board.mask(&self.fixed);
        walls[WALL] = true;
        let mut found = Vec::with_capacity(board.size());
        let mut spread = |targets: &[Spot], distance: &mut Vec<u16>| {
            distance.clear();
            distance.resize(board.size(), UNREACHABLE);
            targets.iter().for_each(|&target| distance[target] = 0);
            found.clear();
            found.extend(targets.iter().filter(|&&target| !walls[target]));
            let mut done = 0;
            while let Some(&spot) = found.get(done) {
                done += 1;
                for way in 0..4 {
                    let (to, footing) = board.shift(spot, way, back);
                    if distance[to] == UNREACHABLE && !walls[to] && !walls[footing] {
                        distance[to] = distance[spot] + 1;
                        found.push(to);
                    }
                }
            }
            meter.work(board.size())
        };
        let targets = board.targets(self.motion);
        for (column, &target) in targets.iter().enumerate().take(self.width) {
            spread(&[target], &mut self.nearest)?;
            for (spot, &distance) in self.nearest.iter().enumerate() {
                self.distances[spot * self.width + column] = distance;
            }
        }
        spread(targets, &mut self.nearest)
    }

    fn costs(&self, spot: Spot) -> impl Iterator<Item = i32> {
        let row = &self.distances[spot * self.width..][..self.width];
        row.iter().map(|&distance| if distance == UNREACHABLE { FORBIDDEN } else { distance.into() })
    }

    /// The bound for these boxes, or `None` if they cannot all have a target.
    pub fn estimate(&mut self, boxes: &[Spot], meter: &Meter) -> Result<Option<u32>, Spent> {
        if boxes.iter().any(|&spot| self.is_dead(spot)) {
            return Ok(None);
        }
        if self.width == 0 {
            self.box_prices = boxes.iter().map(|&spot| self.nearest[spot].into()).collect();
        } else if !self.match_up(boxes, meter)? {
            return Ok(None);
        }
        self.total = self.box_prices.iter().chain(&self.target_prices).sum();
        Ok(Some(self.total as u32))
    }

    /// A quick and weaker bound, for the boxes last estimated but with one of them moved to a live spot.
    pub fn estimate_after(&self, moved: usize, to: Spot) -> u32 {
        let cheapest = self.costs(to).zip(&self.target_prices).map(|(cost, price)| cost - price).min();
        (self.total - self.box_prices[moved] + cheapest.unwrap_or(self.nearest[to].into())).max(0) as u32
    }

    /// The Hungarian method: each box in turn takes the cheapest chain of swaps that ends at a free target.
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
