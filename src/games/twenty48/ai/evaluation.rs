//! How bad a position looks: the large tiles belong in one corner, with every row and column falling away from it.

use std::array;
use std::ops::Add;
use std::sync::LazyLock;

use super::super::board::Power;

/// A bound on a tile's power of two, which none reaches since tiles are 64-bit numbers.
const POWERS: usize = 64;

// The weights were chosen by self-play on 4 × 4, over the last stretch before 8192.

/// The cost of having a tile. It less than doubles as the tile does, so that merging pays.
const BULK: Curve = Curve { at_sixteen: 80.0, growth: 1.85 };
/// How tall a tile stands when it is compared with its neighbours.
const HEIGHT: Curve = Curve { at_sixteen: 16.0, growth: 2.05 };
/// The cost of each unit of height gained by a step away from the corner.
const CLIMB: f32 = 7.0;
/// The cost of each unit of height of a tile that is shut in by a taller one further from the corner.
const SHUT_IN: f32 = 1.6;
/// The cost of each unit of a tile's height, for each square between the tile and the head of its line.
const DISTANCE: f32 = 0.02;
/// The cost of unequal tiles that a slide would bring together.
const MISMATCH: f32 = 8.0;

pub(super) static EVALUATION: LazyLock<Evaluation> =
    LazyLock::new(|| Evaluation { bulk: BULK.by_power(), height: HEIGHT.by_power() });

/// A weight that is multiplied by `growth` whenever the tile doubles.
struct Curve {
    at_sixteen: f32,
    growth: f32,
}

impl Curve {
    fn by_power(&self) -> [f32; POWERS] {
        array::from_fn(|power| if power == 0 { 0.0 } else { self.at_sixteen * self.growth.powi(power as i32 - 4) })
    }
}

/// The cost of some parallel lines, for either end that the corner could be at.
#[derive(Clone, Copy, Default)]
pub(super) struct Slopes {
    from_start: f32,
    from_end: f32,
}

impl Slopes {
    /// The cost of parallel lines at their better end. Rows and columns choose one end each, which picks the corner.
    #[inline]
    pub(super) fn cost(self) -> f32 {
        self.from_start.min(self.from_end)
    }
}

impl Add for Slopes {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { from_start: self.from_start + other.from_start, from_end: self.from_end + other.from_end }
    }
}

/// The weights by which a board is judged, worked out for every tile.
pub(super) struct Evaluation {
    bulk: [f32; POWERS],
    height: [f32; POWERS],
}

impl Evaluation {
    /// The costs of a row or a column, which are never negative.
    pub(super) fn slopes(&self, line: impl DoubleEndedIterator<Item = Power> + Clone) -> Slopes {
        Slopes { from_start: self.cost_from_head(line.clone()), from_end: self.cost_from_head(line.rev()) }
    }

    /// The cost of a line that should fall all the way from its first square.
    fn cost_from_head(&self, line: impl Iterator<Item = Power>) -> f32 {
        let mut cost = 0.0;
        let (mut last_height, mut last_tile) = (None::<f32>, None);
        for (distance, tile) in line.map(usize::from).enumerate() {
            let height = self.height[tile];
            cost += self.bulk[tile] + DISTANCE * distance as f32 * height;
            if let Some(last) = last_height.replace(height).filter(|&last| last < height) {
                cost += CLIMB * (height - last) + SHUT_IN * last;
            }
            if tile != 0 && last_tile.replace(tile).is_some_and(|last| last != tile) {
                cost += MISMATCH;
            }
        }
        cost
    }
}
