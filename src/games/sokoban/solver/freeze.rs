//! Boxes that hold one another in place for good.

use super::board::{Board, Spot, WALL};
use super::bound::Bound;
use super::floor::Floor;

pub struct Freeze {
    is_goal: Vec<bool>,
    is_dead: Vec<bool>,
    held: Vec<bool>,
    doubtful: Vec<Spot>,
    /// What the last check found to be frozen.
    pub frozen: Vec<Spot>,
}

impl Freeze {
    pub fn new(board: &Board, bound: &Bound) -> Self {
        Self {
            is_goal: board.mask(&board.goals),
            is_dead: (0..board.size()).map(|spot| bound.is_dead(spot)).collect(),
            held: board.mask(&[WALL]),
            doubtful: Vec::new(),
            frozen: Vec::new(),
        }
    }

    /// Whether a box is frozen off the goals. It takes all for frozen, and frees those that could move.
    pub fn is_deadlock(&mut self, board: &Board, boxes: &[Spot]) -> bool {
        boxes.iter().for_each(|&spot| self.held[spot] = true);
        self.doubtful.extend(boxes);
        while let Some(spot) = self.doubtful.pop() {
            if self.held[spot] && can_slide(board, &self.is_dead, spot, |side| !self.held[side]) {
                self.held[spot] = false;
                self.doubtful.extend(board.around(spot).into_iter().filter(|&side| side != WALL && self.held[side]));
            }
        }
        self.frozen.clear();
        self.frozen.extend(boxes.iter().filter(|&&spot| std::mem::take(&mut self.held[spot])));
        self.frozen.iter().any(|&spot| !self.is_goal[spot])
    }

    /// The same, but quick when the box that has just come to `moved` is plainly free to go on.
    pub fn is_new_deadlock(&mut self, floor: &Floor, boxes: &[Spot], moved: Spot) -> bool {
        !can_slide(floor.board, &self.is_dead, moved, |side| floor.is_free(side))
            && self.is_deadlock(floor.board, boxes)
    }
}

fn can_slide(board: &Board, is_dead: &[bool], spot: Spot, is_open: impl Fn(Spot) -> bool) -> bool {
    let [up, right, down, left] = board.around(spot);
    let along = |one: Spot, other: Spot| is_open(one) && is_open(other) && !(is_dead[one] && is_dead[other]);
    along(up, down) || along(left, right)
}
