//! The order in which to fill the targets, found by emptying them in reverse.

use super::board::{Board, Motion, Spot};
use super::floor::Floor;
use super::haul::Haul;
use super::meter::{Meter, Spent};

/// Beyond this, working out an order would take the time of the search.
const MOST_ORDERED: usize = 160;

pub struct Packing {
    /// Targets in groups, with the first to fill at the end.
    layers: Vec<Vec<Spot>>,
}

impl Packing {
    /// Peels the finished position: a layer is the boxes that can go back to a source once the layers before it are gone.
    pub fn new(board: &Board, motion: Motion, meter: &Meter) -> Result<Self, Spent> {
        let mut left = board.targets(motion).to_vec();
        let is_target = board.mask(&left);
        let is_source = board.mask(board.targets(motion.reversed()));
        let (mut floor, mut haul, mut layers) = (Floor::new(board), Haul::default(), Vec::new());
        while (1..=MOST_ORDERED).contains(&left.len()) {
            floor.arrange(&left);
            let mut layer = Vec::new();
            for &target in &left {
                let mut escapes = false;
                for side in board.around(target) {
                    if escapes || !floor.is_free(side) {
                        continue;
                    }
                    let player = floor.flood(side);
                    floor.lift(target);
                    haul.explore(&mut floor, (target, player), motion.reversed(), |_| true, meter)?;
                    floor.put(target);
                    escapes = haul.landings.iter().any(|landing| is_source[landing.spot] && !is_target[landing.spot]);
                }
                layer.extend(escapes.then_some(target));
            }
            if layer.is_empty() {
                break;
            }
            left.retain(|target| !layer.contains(target));
            layers.push(layer);
        }
        layers.push(left);
        Ok(Self { layers })
    }

    /// How many targets are filled, up to and with the first layer that has a gap.
    pub fn packed(&self, has_box: impl Fn(Spot) -> bool) -> usize {
        let mut packed = 0;
        for layer in self.layers.iter().rev() {
            let filled = layer.iter().filter(|&&target| has_box(target)).count();
            packed += filled;
            if filled < layer.len() {
                break;
            }
        }
        packed
    }
}
