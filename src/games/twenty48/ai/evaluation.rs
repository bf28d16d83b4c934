//! How bad a position looks: the sum of a cost for each row and each column.

use std::array;
use std::sync::LazyLock;

use super::super::board::Power;

/// Tiles are 64-bit numbers, so no power reaches this.
const POWERS: usize = 64;

pub(super) static EVALUATION: LazyLock<Evaluation> = LazyLock::new(|| Evaluation::new(&TUNED));

/// A cost that grows with a tile: its value on an 8 tile, and the exponent that the tile's power is raised to.
struct Curve {
    at_eight: f32,
    steepness: f32,
}

impl Curve {
    fn by_power(&self) -> [f32; POWERS] {
        array::from_fn(|power| self.at_eight * (power as f32 / 3.0).powf(self.steepness))
    }
}

struct Weights {
    /// For each tile, so that merging large ones pays.
    bulk: Curve,
    /// For a line that both climbs and falls, by the lesser of the two.
    zigzag: Curve,
    /// For unequal tiles that a slide would bring together.
    mismatch: f32,
}

/// Found by an evolution strategy over shallow 4 × 4 games, then adjusted on the last stretch before 8192.
const TUNED: Weights = Weights {
    bulk: Curve { at_eight: 65.0, steepness: 2.8 },
    zigzag: Curve { at_eight: 280.0, steepness: 2.6 },
    mismatch: 28.0,
};

/// The weights, worked out for every tile.
pub(super) struct Evaluation {
    bulk: [f32; POWERS],
    zigzag: [f32; POWERS],
    mismatch: f32,
}

impl Evaluation {
    fn new(weights: &Weights) -> Self {
        Self { bulk: weights.bulk.by_power(), zigzag: weights.zigzag.by_power(), mismatch: weights.mismatch }
    }

    /// The cost of a row or a column, which is never negative.
    pub(super) fn line_cost(&self, line: impl Iterator<Item = Power>) -> f32 {
        let (mut cost, mut climb, mut fall) = (0.0, 0.0f32, 0.0f32);
        let (mut last_height, mut last_tile) = (None::<f32>, None);
        for tile in line.map(usize::from) {
            let height = self.zigzag[tile];
            if let Some(last) = last_height.replace(height) {
                climb += (height - last).max(0.0);
                fall += (last - height).max(0.0);
            }
            if tile == 0 {
                continue;
            }
            cost += self.bulk[tile];
            if last_tile.replace(tile).is_some_and(|last| last != tile) {
                cost += self.mismatch;
            }
        }
        cost + climb.min(fall)
    }
}
