//! Counts the boxes that are out of plan: those left over when boxes are matched to the targets that they can reach
//! in one haul, with the targets before those in the packing order filled. They must be parked somewhere first.

use crate::games::sokoban::solver::{ALL_SIDES, Board, Floor, Haul, Meter, Motion, Placement, Spent, Spot};

/// A set of targets, with a bit for each.
type Targets = u128;

#[derive(Clone, Default)]
struct Matching {
    /// For each box, the targets that it can reach, and the one that it has, if any.
    reach: Vec<Targets>,
    has: Vec<Targets>,
    taken: Targets,
}

impl Matching {
    /// Matches as many more boxes as can be, and counts the rest.
    fn complete(&mut self) -> u16 {
        let mut tried = 0;
        for index in 0..self.has.len() {
            if self.has[index] == 0 && self.augment(index, &mut tried) {
                tried = 0;
            }
        }
        self.has.len() as u16 - self.taken.count_ones() as u16
    }

    /// Finds a box another target, moving other boxes to other targets if need be.
    fn augment(&mut self, index: usize, tried: &mut Targets) -> bool {
        let free = self.reach[index] & !self.taken;
        if free != 0 {
            self.has[index] = 1 << free.trailing_zeros();
            self.taken |= self.has[index];
            return true;
        }
        let wanted = self.reach[index] & !*tried;
        *tried |= wanted;
        for rival in 0..self.has.len() {
            let target = self.has[rival];
            if target & wanted != 0 && self.augment(rival, tried) {
                self.has[index] = target;
                return true;
            }
        }
        false
    }

    /// The targets that are free, or that swaps could free.
    fn spare(&self) -> Targets {
        let mut spare = !self.taken;
        loop {
            let before = spare;
            for (reach, has) in self.reach.iter().zip(&self.has) {
                if reach & spare != 0 {
                    spare |= has;
                }
            }
            if spare == before {
                return spare;
            }
        }
    }
}

pub struct Supply {
    /// For each spot, the targets that a box there can reach in their turn.
    reach: Vec<Targets>,
    all: Matching,
    /// With one box lifted: the boxes left over, and the targets that it could have.
    left_over: u16,
    spare: Targets,
}

impl Supply {
    /// Prepares the count from `settled`, the targets still filled at each step of an unpacking; `None` if too many.
    pub fn new(board: &Board, motion: Motion, settled: &[Placement], meter: &Meter) -> Result<Option<Self>, Spent> {
        let targets = board.targets(motion);
        if targets.len() > Targets::BITS as usize {
            return Ok(None);
        }
        meter.claim(board.size() * size_of::<Targets>())?;
        let (mut reach, mut floor, mut haul) = (vec![0; board.size()], Floor::new(board), Haul::new(board));
        for (bit, &target) in targets.iter().enumerate() {
            let emptied = settled.partition_point(|step| step.boxes.contains(&target));
            let (mut sides, mut filled_before) = (ALL_SIDES, &[][..]);
            if let Some(step) = settled.get(emptied) {
                floor.arrange(&settled[emptied - 1].boxes);
                floor.flood(settled[emptied - 1].player);
                (sides, filled_before) = (floor.reached_sides(target), &step.boxes);
            }
            let distances = haul.distances([(target, sides)], filled_before, motion, meter)?;
            for (reach, distance) in reach.iter_mut().zip(distances) {
                *reach |= Targets::from(distance.is_some()) << bit;
            }
        }
        Ok(Some(Self { reach, all: Matching::default(), left_over: 0, spare: 0 }))
    }

    /// Sets boxes out, and counts those that are out of plan.
    pub fn arrange(&mut self, boxes: &[Spot]) -> u16 {
        let reach = boxes.iter().map(|&spot| self.reach[spot]).collect();
        self.all = Matching { reach, has: vec![0; boxes.len()], taken: 0 };
        self.all.complete()
    }

    pub fn lift(&mut self, index: usize) {
        let mut others = self.all.clone();
        others.reach.swap_remove(index);
        others.taken &= !others.has.swap_remove(index);
        self.left_over = others.complete();
        self.spare = others.spare();
    }

    /// How many boxes are out of plan once the lifted box is put down on `to`.
    pub fn after(&self, to: Spot) -> u16 {
        self.left_over + u16::from(self.reach[to] & self.spare == 0)
    }
}
