//! Boxes that hold one another in place for good.

use super::bound::Bound;
use crate::games::sokoban::solver::{Board, Floor, Motion, Spot, WALL};

pub struct Freeze<'a> {
    board: &'a Board,
    motion: Motion,
    is_target: Vec<bool>,
    is_dead: Vec<bool>,
    held: Vec<bool>,
    doubtful: Vec<Spot>,
    /// The boxes that the last check found to be frozen.
    pub frozen: Vec<Spot>,
}

impl<'a> Freeze<'a> {
    pub fn new(board: &'a Board, motion: Motion, bound: &Bound) -> Self {
        Self {
            board,
            motion,
            is_target: board.mask(board.targets(motion)),
            is_dead: (0..board.size()).map(|spot| bound.is_dead(spot)).collect(),
            held: board.mask(&[WALL]),
            doubtful: Vec::new(),
            frozen: Vec::new(),
        }
    }

    /// Whether a box is frozen off the targets. The check assumes that all are frozen, and frees those that could move.
    pub fn is_deadlock(&mut self, boxes: &[Spot]) -> bool {
        boxes.iter().for_each(|&spot| self.held[spot] = true);
        self.doubtful.extend(boxes);
        while let Some(spot) = self.doubtful.pop() {
            if self.held[spot] && self.can_move(spot, |side| !self.held[side]) {
                self.held[spot] = false;
                for way in 0..4 {
                    let (near, far) = self.board.shift(spot, way, Motion::Pull);
                    self.doubtful.extend([near, far].into_iter().filter(|&other| other != WALL && self.held[other]));
                }
            }
        }
        self.frozen.clear();
        self.frozen.extend(boxes.iter().filter(|&&spot| std::mem::take(&mut self.held[spot])));
        self.frozen.iter().any(|&spot| !self.is_target[spot])
    }

    /// Whether the box that has just come to `moved` leaves a box frozen off the targets. Quick if it is plainly free.
    pub fn is_new_deadlock(&mut self, floor: &Floor, boxes: &[Spot], moved: Spot) -> bool {
        !self.can_move(moved, |side| floor.is_free(side)) && self.is_deadlock(boxes)
    }

    fn can_move(&self, spot: Spot, is_open: impl Fn(Spot) -> bool) -> bool {
        (0..4).any(|way| {
            let (to, footing) = self.board.shift(spot, way, self.motion);
            is_open(to) && is_open(footing) && !self.is_dead[to]
        })
    }
}
