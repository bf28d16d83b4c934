//! How many pushes or pulls take a box that is alone on the board to the targets.

use crate::games::sokoban::solver::{Board, Meter, Motion, Spent, Spot, WALL};

pub const UNREACHABLE: u16 = u16::MAX;

pub struct Distances {
    /// For each spot, the distance to the nearest target.
    pub nearest: Vec<u16>,
    width: usize,
    /// A row for each spot, with a column for each of the first `width` targets.
    table: Vec<u16>,
}

impl Distances {
    /// The memory that one table of distances takes, with its entry in a cache.
    pub fn bytes(board: &Board, width: usize) -> usize {
        board.size() * (width + 1) * size_of::<u16>() + size_of_val(&board.boxes[..]) + 256
    }

    /// Measures the distances to the targets, with the `fixed` boxes as walls.
    pub fn new(board: &Board, motion: Motion, width: usize, fixed: &[Spot], meter: &Meter) -> Result<Self, Spent> {
        let mut walls = board.mask(fixed);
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
                    let (to, footing) = board.shift(spot, way, motion.reversed());
                    if distance[to] == UNREACHABLE && !walls[to] && !walls[footing] {
                        distance[to] = distance[spot] + 1;
                        found.push(to);
                    }
                }
            }
            meter.work(board.size())
        };
        let (mut nearest, mut table) = (Vec::new(), vec![UNREACHABLE; board.size() * width]);
        let targets = board.targets(motion);
        for (column, &target) in targets.iter().enumerate().take(width) {
            spread(&[target], &mut nearest)?;
            for (spot, &distance) in nearest.iter().enumerate() {
                table[spot * width + column] = distance;
            }
        }
        spread(targets, &mut nearest)?;
        Ok(Self { nearest, width, table })
    }

    pub fn to_each(&self, spot: Spot) -> &[u16] {
        &self.table[spot * self.width..][..self.width]
    }
}
