//! The fast path: a 4 × 4 board in one word, slid and judged a row at a time from tables.

use std::sync::LazyLock;
use std::{array, iter};

use super::evaluation::{EVALUATION, Evaluation, Slopes};
use super::searchable::Searchable;
use crate::games::twenty48::board::{Board, Power, value};
use crate::grid::Direction;

const ROWS: usize = 1 << 16;
/// Below this sum of tiles, no search looks far enough to make a 65,536, which four bits cannot hold.
const SUM_LIMIT: u64 = 65_000;
const LOW_BIT_OF_EACH_SQUARE: u64 = 0x1111_1111_1111_1111;

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables::new(&EVALUATION));

/// What becomes of every possible row, and what it costs.
struct Tables {
    left: Box<[u16; ROWS]>,
    right: Box<[u16; ROWS]>,
    slopes: Box<[Slopes; ROWS]>,
}

impl Tables {
    fn new(evaluation: &Evaluation) -> Self {
        let slide = |tiles: [Power; 4], way| {
            let mut row = Board { width: 4, height: 1, tiles: tiles.into() };
            row.slide(way, drop);
            pack(&row.tiles) as u16
        };
        Self {
            left: tabulate(|tiles| slide(tiles, Direction::Left)),
            right: tabulate(|tiles| slide(tiles, Direction::Right)),
            slopes: tabulate(|tiles| evaluation.slopes(tiles.into_iter())),
        }
    }

    #[inline]
    fn rows_cost(&self, squares: u64) -> f32 {
        let [top, upper, lower, bottom] = rows(squares);
        (self.slopes[top] + self.slopes[upper] + self.slopes[lower] + self.slopes[bottom]).cost()
    }
}

fn tabulate<T>(entry: impl Fn([Power; 4]) -> T) -> Box<[T; ROWS]> {
    let entries: Box<[T]> = (0..ROWS).map(|row| entry(array::from_fn(|x| (row >> (4 * x) & 0xf) as Power))).collect();
    entries.try_into().ok().expect("there is an entry for each row")
}

fn pack(tiles: &[Power]) -> u64 {
    tiles.iter().rev().fold(0, |squares, &tile| squares << 4 | u64::from(tile))
}

#[inline]
fn rows(squares: u64) -> [usize; 4] {
    let row = |y: u32| usize::from((squares >> (16 * y)) as u16);
    [row(0), row(1), row(2), row(3)]
}

#[inline]
fn slide_rows(squares: u64, table: &[u16; ROWS]) -> u64 {
    rows(squares).into_iter().rev().fold(0, |slid, row| slid << 16 | u64::from(table[row]))
}

/// Turns columns into rows: first within each 2 × 2 block, then the blocks themselves.
#[inline]
fn transpose(squares: u64) -> u64 {
    let swap = |bits: u64, mask: u64, distance: u32| {
        let difference = (bits ^ bits >> distance) & mask;
        bits ^ difference ^ difference << distance
    };
    swap(swap(squares, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

/// A 4 × 4 board in one word: four bits for each square, in reading order from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Packed(u64);

impl Packed {
    /// The board in one word, if it fits and will go on fitting throughout a search.
    pub(super) fn new(board: &Board) -> Option<Self> {
        let sum = || board.tiles.iter().copied().map(value).sum::<u64>();
        (board.width == 4 && board.height == 4 && sum() < SUM_LIMIT).then(|| Self(pack(&board.tiles)))
    }

    /// The low bit of each empty square.
    #[inline]
    fn empty_bits(self) -> u64 {
        let halves = self.0 | self.0 >> 2;
        !(halves | halves >> 1) & LOW_BIT_OF_EACH_SQUARE
    }
}

impl Searchable for Packed {
    #[inline(always)]
    fn slid(&self, way: Direction) -> Option<Self> {
        let squares = match way {
            Direction::Left => slide_rows(self.0, &TABLES.left),
            Direction::Right => slide_rows(self.0, &TABLES.right),
            Direction::Up => transpose(slide_rows(transpose(self.0), &TABLES.left)),
            Direction::Down => transpose(slide_rows(transpose(self.0), &TABLES.right)),
        };
        (squares != self.0).then_some(Self(squares))
    }

    #[inline]
    fn empty_count(&self) -> u32 {
        self.empty_bits().count_ones()
    }

    #[inline]
    fn spawns(&self, tile: Power) -> impl Iterator<Item = Self> {
        let mut remaining = self.empty_bits();
        iter::from_fn(move || {
            let square = remaining & remaining.wrapping_neg();
            remaining ^= square;
            (square != 0).then(|| Self(self.0 | (square * u64::from(tile))))
        })
    }

    #[inline(always)]
    fn cost(&self) -> f32 {
        let tables = &*TABLES;
        tables.rows_cost(self.0) + tables.rows_cost(transpose(self.0))
    }

    #[inline]
    fn key(&self) -> u64 {
        self.0
    }

    #[inline]
    fn work(&self) -> u32 {
        1
    }
}
