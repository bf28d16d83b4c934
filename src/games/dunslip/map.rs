//! A Dunslip map in its normal form.

use serde::{Deserialize, Serialize};

use crate::grid::{Direction, Square};
use crate::levels::Mark;

/// A checked map, with sorted lists. Level ids are hashes of its JSON, so the names and the order of
/// its fields must never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Map {
    pub(super) width: u8,
    pub(super) height: u8,
    pub(super) player: Square,
    pub(super) exit: Square,
    pub(super) walls: Vec<Wall>,
    pub(super) treasures: Vec<Square>,
    pub(super) goblins: Vec<Square>,
    pub(super) pits: Vec<Square>,
    pub(super) turn_limit: Option<u32>,
    pub(super) exit_opens: ExitOpens,
}

impl Map {
    /// The layouts that identify a map: its fixed parts, and its pieces without the walls. The grid is of half squares,
    /// so that a wall has its own place.
    pub(super) fn layouts(&self) -> Vec<Vec<Mark>> {
        // Fewer are often placed alike by chance.
        const MIN_DISTINCTIVE_PIECES: usize = 4;
        let middle = |square: &Square| square.map(|side| 2 * i32::from(side) + 1);
        let (right, bottom) = (2 * i32::from(self.width), 2 * i32::from(self.height));
        let corners = [[0, 0], [right, 0], [0, bottom], [right, bottom]].map(|corner| (corner, b'+'));
        let walls = self.walls.iter().map(|wall| match middle(&wall.at) {
            [x, y] if wall.side == Direction::Right => ([x + 1, y], b'#'),
            [x, y] => ([x, y + 1], b'#'),
        });
        let marks = |squares: &[Square], what| Vec::from_iter(squares.iter().map(|square| (middle(square), what)));
        let fixed = [marks(&self.pits, b'o'), marks(&[self.exit], b'>')].concat();
        let pieces =
            [fixed.clone(), marks(&[self.player], b'@'), marks(&self.treasures, b'$'), marks(&self.goblins, b'g')]
                .concat();
        [walls.chain(corners).chain(fixed).collect()]
            .into_iter()
            .chain((pieces.len() >= MIN_DISTINCTIVE_PIECES).then_some(pieces))
            .collect()
    }
}

/// A wall between two squares, named from the left or upper one: `side` is right or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Wall {
    pub(super) at: Square,
    pub(super) side: Direction,
}

impl Wall {
    /// The wall on one side of a square; `None` at the board's edge, which blocks without one.
    pub(super) fn beside(at: Square, side: Direction, width: u8, height: u8) -> Option<Self> {
        let neighbour = side.step(at, width, height)?;
        Some(match side {
            Direction::Right | Direction::Down => Self { at, side },
            Direction::Left | Direction::Up => Self { at: neighbour, side: side.opposite() },
        })
    }
}

/// What must be gone before the exit opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ExitOpens {
    #[default]
    Always,
    Treasures,
    Goblins,
    All,
}
