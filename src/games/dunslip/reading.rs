//! Checks a map as a designer wrote it, and brings it into its normal form.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use super::map::{ExitOpens, Map, Wall};
use crate::grid::{Direction, Square};
use crate::levels::MAX_SIDE;
use crate::{Invalid, json};

/// A list of any length and sign, so that a refusal can speak of squares and the board.
type WrittenSquare = Vec<i64>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenMap {
    width: i64,
    height: i64,
    player: WrittenSquare,
    exit: WrittenSquare,
    walls: Option<Vec<WrittenWall>>,
    treasures: Option<Vec<WrittenSquare>>,
    goblins: Option<Vec<WrittenSquare>>,
    pits: Option<Vec<WrittenSquare>>,
    turn_limit: Option<i64>,
    exit_opens: Option<WrittenExitOpens>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a wall, as in {\"at\": [0, 0], \"side\": \"right\"}")]
struct WrittenWall {
    at: WrittenSquare,
    #[serde(deserialize_with = "json::any_case")]
    side: Direction,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct WrittenExitOpens(#[serde(deserialize_with = "json::any_case")] ExitOpens);

pub(super) fn read_map(map: &Value) -> Result<Map, Invalid> {
    // Serde would fill the struct from an array, by position.
    if !map.is_object() {
        return Err(Invalid::new("expected an object with width, height, player and exit"));
    }
    // Only a failure pays for the slower reading that names the field.
    let written = WrittenMap::deserialize(map).or_else(|_| json::read_shape(map)).map_err(Invalid::new)?;
    let width = from_one_to(MAX_SIDE as u32, "width", written.width)? as u8;
    let height = from_one_to(MAX_SIDE as u32, "height", written.height)? as u8;
    let mut board = Board { width, height, occupants: vec![None; usize::from(width) * usize::from(height)] };
    Ok(Map {
        width,
        height,
        player: board.place(Field("player", None), &written.player)?,
        exit: board.place(Field("exit", None), &written.exit)?,
        walls: board.walls(&written.walls.unwrap_or_default())?,
        treasures: board.place_all("treasures", &written.treasures.unwrap_or_default())?,
        goblins: board.place_all("goblins", &written.goblins.unwrap_or_default())?,
        pits: board.place_all("pits", &written.pits.unwrap_or_default())?,
        turn_limit: written.turn_limit.map(|limit| from_one_to(u32::MAX, "turn_limit", limit)).transpose()?,
        exit_opens: written.exit_opens.map(|written| written.0).unwrap_or_default(),
    })
}

fn from_one_to(most: u32, field: &str, value: i64) -> Result<u32, Invalid> {
    let checked = u32::try_from(value).ok().filter(|value| (1..=most).contains(value));
    checked.ok_or_else(|| Invalid::new(format!("{field} must be from 1 to {most}, not {value}")))
}

/// A field of the map, and the place in it if it is a list.
#[derive(Clone, Copy)]
struct Field(&'static str, Option<usize>);

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self(name, Some(index)) => write!(out, "{name}[{index}]"),
            Self(name, None) => out.write_str(name),
        }
    }
}

/// The board as it fills up, with the field that put something on each square.
struct Board {
    width: u8,
    height: u8,
    occupants: Vec<Option<Field>>,
}

impl Board {
    fn square(&self, field: impl fmt::Display, written: &[i64]) -> Result<Square, Invalid> {
        let &[x, y] = written else {
            return Err(Invalid::new(format!("{field} must be a square: two numbers, [x, y]")));
        };
        if !(0..self.width.into()).contains(&x) || !(0..self.height.into()).contains(&y) {
            let last = [self.width - 1, self.height - 1];
            return Err(Invalid::new(format!("{field} is {written:?}, but the board runs from [0, 0] to {last:?}")));
        }
        Ok([x as u8, y as u8])
    }

    fn place(&mut self, field: Field, written: &[i64]) -> Result<Square, Invalid> {
        let square = self.square(field, written)?;
        let index = usize::from(square[1]) * usize::from(self.width) + usize::from(square[0]);
        if let Some(other) = self.occupants[index].replace(field) {
            return Err(Invalid::new(format!("{field} is on {square:?}, as is {other}; each needs its own square")));
        }
        Ok(square)
    }

    fn place_all(&mut self, field: &'static str, written: &[WrittenSquare]) -> Result<Vec<Square>, Invalid> {
        let placed = written.iter().enumerate().map(|(index, square)| self.place(Field(field, Some(index)), square));
        let mut squares = placed.collect::<Result<Vec<_>, _>>()?;
        squares.sort_unstable();
        Ok(squares)
    }

    fn walls(&self, written: &[WrittenWall]) -> Result<Vec<Wall>, Invalid> {
        let mut walls = Vec::new();
        for (index, wall) in written.iter().enumerate() {
            let at = self.square(format_args!("walls[{index}].at"), &wall.at)?;
            walls.extend(Wall::beside(at, wall.side, self.width, self.height));
        }
        walls.sort_unstable();
        walls.dedup();
        Ok(walls)
    }
}
