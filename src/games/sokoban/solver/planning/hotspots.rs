//! Which spots keep a box on another spot from the targets.

use crate::games::sokoban::solver::{ALL_SIDES, Board, Haul, Meter, Spent, Spot, Strategy};

/// The most spots of a board for which hotspots are worked out, since their table grows with the square of that.
const MOST_SPOTS: usize = 1000;

pub struct Hotspots {
    /// For each pair of squares, how many of two boxes there (0 to 2) hinder the other's way to the targets.
    /// The table is empty on a large board.
    conflicts: Vec<Vec<u8>>,
    /// For each square, how often a box there would hinder, or be hindered by, the boxes of the present position.
    heat: Vec<u16>,
    total: usize,
}

impl Hotspots {
    pub fn new(board: &Board, strategy: &Strategy, meter: &Meter) -> Result<Self, Spent> {
        let size = if board.size() <= MOST_SPOTS { board.size() } else { 0 };
        meter.claim(size * size)?;
        let (mut conflicts, mut haul) = (vec![vec![0; size]; size], Haul::new(board));
        let targets = board.targets(strategy.motion).iter().map(|&target| (target, ALL_SIDES));
        let clear = haul.distances(targets.clone(), &[], strategy.motion, meter)?;
        for blocker in (1..size).filter(|&spot| clear[spot].is_some_and(|distance| distance > 0)) {
            let hindered = haul.distances(targets.clone(), &[blocker], strategy.motion, meter)?;
            let is_hindered =
                |spot: Spot| hindered[spot] != clear[spot] && (strategy.counts_detours || hindered[spot].is_none());
            for spot in (1..size).filter(|&spot| spot != blocker && is_hindered(spot)) {
                conflicts[blocker][spot] += 1;
                conflicts[spot][blocker] += 1;
            }
        }
        Ok(Self { conflicts, heat: vec![0; size], total: 0 })
    }

    /// Takes a position's boxes, and counts how often one hinders another's way to the targets.
    pub fn arrange(&mut self, boxes: &[Spot]) -> u16 {
        self.heat.fill(0);
        for row in boxes.iter().filter_map(|&spot| self.conflicts.get(spot)) {
            self.heat.iter_mut().zip(row).for_each(|(heat, &conflicts)| *heat += u16::from(conflicts));
        }
        self.total =
            boxes.iter().filter_map(|&spot| self.heat.get(spot)).map(|&heat| usize::from(heat)).sum::<usize>() / 2;
        saturate(self.total)
    }

    /// The number of conflicts among the boxes set out, once the one on `from` has moved to `to`.
    pub fn after(&self, from: Spot, to: Spot) -> u16 {
        let Some(row) = self.conflicts.get(from) else { return 0 };
        saturate(self.total + usize::from(self.heat[to]) - usize::from(self.heat[from]) - usize::from(row[to]))
    }
}

fn saturate(count: usize) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}
