//! A map in its normal form.

use serde::{Deserialize, Serialize};

use crate::grid::{Direction, Square};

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
