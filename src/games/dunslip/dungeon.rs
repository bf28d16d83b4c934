//! The fixed parts of a Dunslip map, in a form that answers each question of a slide in constant time.

use super::map::{ExitOpens, Map};
use super::squares::SquareSet;
use crate::grid::{Direction, Square};

#[derive(Clone, Debug)]
pub(super) struct Dungeon {
    pub(super) width: u8,
    pub(super) height: u8,
    pub(super) exit: Square,
    pub(super) exit_opens: ExitOpens,
    pub(super) pits: SquareSet,
    walled_right: SquareSet,
    walled_below: SquareSet,
}

impl Dungeon {
    pub(super) fn new(map: &Map) -> Self {
        let &Map { width, height, exit, exit_opens, .. } = map;
        let walled =
            |side| SquareSet::new(width, height, map.walls.iter().filter(|wall| wall.side == side).map(|wall| wall.at));
        Self {
            width,
            height,
            exit,
            exit_opens,
            pits: SquareSet::new(width, height, map.pits.iter().copied()),
            walled_right: walled(Direction::Right),
            walled_below: walled(Direction::Down),
        }
    }

    /// The next square that way, unless a wall or the board's edge comes first.
    pub(crate) fn beyond(&self, from: Square, way: Direction) -> Option<Square> {
        let to = way.step(from, self.width, self.height)?;
        let is_walled = match way {
            Direction::Up => self.walled_below.contains(to),
            Direction::Right => self.walled_right.contains(from),
            Direction::Down => self.walled_below.contains(from),
            Direction::Left => self.walled_right.contains(to),
        };
        (!is_walled).then_some(to)
    }
}
