//! What games on a square grid share: four directions, and a notation for runs of them.

mod notation;
pub mod run_lengths;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use notation::read_directions;

use super::Invalid;
use super::text::quoted;

/// A square as `[x, y]`, from the top left, with y growing downwards.
pub type Square = [u8; 2];

/// A move on a grid. It is parsed from its name or its first letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// The direction in which y falls.
    Up,
    /// The direction in which x grows.
    Right,
    /// The direction in which y grows.
    Down,
    /// The direction in which x falls.
    Left,
}

impl Direction {
    /// The four directions, in the order of `legal_moves`.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction's name, in lower case.
    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// The first letter of the direction's name.
    pub fn letter(self) -> char {
        ['u', 'r', 'd', 'l'][self as usize]
    }

    /// The direction that leads back.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// The square next to `from` in this direction, if a grid of that size has one.
    pub fn step(self, from: Square, width: u8, height: u8) -> Option<Square> {
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        let (x, y) = (from[0].checked_add_signed(dx)?, from[1].checked_add_signed(dy)?);
        (x < width && y < height).then_some([x, y])
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Direction {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text {
            "up" | "u" => Ok(Self::Up),
            "right" | "r" => Ok(Self::Right),
            "down" | "d" => Ok(Self::Down),
            "left" | "l" => Ok(Self::Left),
            _ => Err(no_move(text)),
        }
    }
}

fn no_move(text: &str) -> Invalid {
    Invalid::new(format!("{} is no move; the moves are up, right, down and left, or u, r, d and l", quoted(text)))
}
