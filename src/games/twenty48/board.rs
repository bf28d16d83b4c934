//! The board, and how its tiles slide and merge.

use serde::{Deserialize, Serialize};

use super::{Event, Tile};
use crate::grid::{Direction, Square};

/// A tile as its power of two; 0 is an empty square.
pub(super) type Power = u8;

pub(super) fn value(power: Power) -> u64 {
    if power == 0 { 0 } else { 1 << power }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Board {
    pub(super) width: u8,
    pub(super) height: u8,
    /// The tile on each square, in reading order.
    pub(super) tiles: Vec<Power>,
}

/// One row or column, counted from the edge that the tiles move towards.
#[derive(Clone, Copy)]
struct Lane {
    edge: usize,
    stride: isize,
    length: usize,
}

impl Lane {
    fn index(self, place: usize) -> usize {
        self.edge.wrapping_add_signed(self.stride * place as isize)
    }
}

impl Board {
    pub(super) fn empty(width: u8, height: u8) -> Self {
        Self { width, height, tiles: vec![0; usize::from(width) * usize::from(height)] }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.highest() == 0
    }

    pub(super) fn highest(&self) -> Power {
        self.tiles.iter().copied().max().unwrap_or(0)
    }

    pub(super) fn empty_squares(&self) -> impl Iterator<Item = usize> {
        (0..self.tiles.len()).filter(|&index| self.tiles[index] == 0)
    }

    pub(super) fn square(&self, index: usize) -> Square {
        let width = usize::from(self.width);
        [(index % width) as u8, (index / width) as u8]
    }

    pub(super) fn rows(&self) -> Vec<Vec<u64>> {
        self.tiles.chunks(self.width.into()).map(|row| row.iter().copied().map(value).collect()).collect()
    }

    pub(super) fn is_jammed(&self) -> bool {
        !Direction::ALL.into_iter().any(|way| self.can_slide(way))
    }

    pub(super) fn can_slide(&self, way: Direction) -> bool {
        self.lanes(way).any(|lane| {
            (1..lane.length).any(|place| {
                let (ahead, tile) = (self.tiles[lane.index(place - 1)], self.tiles[lane.index(place)]);
                tile != 0 && (ahead == 0 || ahead == tile)
            })
        })
    }

    /// Slides and merges the tiles, and gives the points gained.
    pub(super) fn slide(&mut self, way: Direction, mut tell: impl FnMut(Event)) -> i64 {
        let mut gained = 0;
        for lane in self.lanes(way) {
            let mut filled = 0;
            let mut may_merge = false;
            for from in (0..lane.length).map(|place| lane.index(place)) {
                let tile = std::mem::take(&mut self.tiles[from]);
                if tile == 0 {
                    continue;
                }
                let merges = may_merge && self.tiles[lane.index(filled - 1)] == tile;
                filled += usize::from(!merges);
                may_merge = !merges;
                let to = lane.index(filled - 1);
                self.tiles[to] = tile + Power::from(merges);
                if to != from {
                    tell(Event::Slide { from: self.square(from), to: self.square(to) });
                }
                if merges {
                    gained += value(tile + 1) as i64;
                    tell(Event::Merge { at: self.square(to), value: Tile(tile + 1) });
                }
            }
        }
        gained
    }

    fn lanes(&self, way: Direction) -> impl Iterator<Item = Lane> + use<> {
        let (width, height) = (usize::from(self.width), usize::from(self.height));
        let (count, spacing, first) = match way {
            Direction::Up => (width, 1, Lane { edge: 0, stride: width as isize, length: height }),
            Direction::Down => {
                (width, 1, Lane { edge: width * (height - 1), stride: -(width as isize), length: height })
            }
            Direction::Left => (height, width, Lane { edge: 0, stride: 1, length: width }),
            Direction::Right => (height, width, Lane { edge: width - 1, stride: -1, length: width }),
        };
        (0..count).map(move |number| Lane { edge: first.edge + number * spacing, ..first })
    }
}
