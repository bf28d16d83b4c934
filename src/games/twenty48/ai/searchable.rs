//! What the search needs from a board, and how a board of any size provides it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Add;

use super::evaluation::{EVALUATION, Slopes};
use crate::games::twenty48::board::{Board, Power};
use crate::grid::Direction;

pub(super) trait Searchable: Sized {
    /// The position after a slide and before the spawn, if the slide is legal.
    fn slid(&self, way: Direction) -> Option<Self>;

    fn empty_count(&self) -> u32;

    /// The position with `tile` on each empty square in turn, in reading order.
    fn spawns(&self, tile: Power) -> impl Iterator<Item = Self>;

    /// How bad the position looks, from 0.
    fn cost(&self) -> f32;

    /// The number that stands for this board in the transposition table.
    fn key(&self) -> u64;

    /// Roughly how long a visit takes, where one to a packed board takes 1.
    fn work(&self) -> u32;
}

impl Searchable for Board {
    fn slid(&self, way: Direction) -> Option<Self> {
        self.can_slide(way).then(|| {
            let mut board = self.clone();
            board.slide(way, drop);
            board
        })
    }

    fn empty_count(&self) -> u32 {
        self.empty_squares().count() as u32
    }

    fn spawns(&self, tile: Power) -> impl Iterator<Item = Self> {
        self.empty_squares().map(move |index| {
            let mut board = self.clone();
            board.tiles[index] = tile;
            board
        })
    }

    fn cost(&self) -> f32 {
        let width = usize::from(self.width);
        let rows = self.tiles.chunks(width).map(|row| EVALUATION.slopes(row.iter().copied()));
        let columns = (0..width).map(|x| EVALUATION.slopes(self.tiles[x..].iter().copied().step_by(width)));
        rows.fold(Slopes::default(), Slopes::add).cost() + columns.fold(Slopes::default(), Slopes::add).cost()
    }

    fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.tiles.hash(&mut hasher);
        hasher.finish()
    }

    fn work(&self) -> u32 {
        8 + 2 * self.tiles.len() as u32
    }
}
