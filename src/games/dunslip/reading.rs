//! Checks a map as a designer wrote it, and brings it into its normal form.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::map::{ExitOpens, Map, Wall};
use crate::grid::{Direction, Square};
use crate::levels::{MAX_SIDE, read_fields};
use crate::{Invalid, json};

/// A square as a map's author wrote it: a list of any length and sign, so that a refusal can speak of squares.
type WrittenSquare = Vec<i64>;

/// Why a Dunslip map cannot be played. A `piece` is one of the map's fields, and a `path` the place in that field.
#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "reason", rename_all = "snake_case")]
enum MapError {
    #[error("{field} must be from 1 to {limit}, not {value}")]
    OutOfRange { field: &'static str, limit: u32, value: i64 },
    #[error("{path} must be a square: two numbers, [x, y]")]
    NotASquare { piece: &'static str, path: String },
    #[error("{path} is {at:?}, but the board runs from [0, 0] to {last:?}")]
    OffBoard { piece: &'static str, path: String, at: [i64; 2], last: Square },
    #[error("{path} is on {at:?}, as is {other_path}; each needs its own square")]
    SharedSquare { piece: &'static str, path: String, at: Square, other_piece: &'static str, other_path: String },
}

/// The names of the fields of [`WrittenMap`], the required ones first.
const FIELDS: &[&str] =
    &["width", "height", "player", "exit", "walls", "treasures", "goblins", "pits", "turn_limit", "exit_opens"];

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
    check(read_fields(map, FIELDS)?).map_err(Invalid::with_reason)
}

fn check(written: WrittenMap) -> Result<Map, MapError> {
    let width = from_one_to(MAX_SIDE as u32, "width", written.width)? as u8;
    let height = from_one_to(MAX_SIDE as u32, "height", written.height)? as u8;
    let mut board = Occupancy { width, height, occupants: vec![None; usize::from(width) * usize::from(height)] };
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

fn from_one_to(limit: u32, field: &'static str, value: i64) -> Result<u32, MapError> {
    let checked = u32::try_from(value).ok().filter(|value| (1..=limit).contains(value));
    checked.ok_or(MapError::OutOfRange { field, limit, value })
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
struct Occupancy {
    width: u8,
    height: u8,
    occupants: Vec<Option<Field>>,
}

impl Occupancy {
    fn square(&self, piece: &'static str, path: impl fmt::Display, written: &[i64]) -> Result<Square, MapError> {
        let &[x, y] = written else {
            return Err(MapError::NotASquare { piece, path: path.to_string() });
        };
        if !(0..self.width.into()).contains(&x) || !(0..self.height.into()).contains(&y) {
            let last = [self.width - 1, self.height - 1];
            return Err(MapError::OffBoard { piece, path: path.to_string(), at: [x, y], last });
        }
        Ok([x as u8, y as u8])
    }

    fn place(&mut self, field: Field, written: &[i64]) -> Result<Square, MapError> {
        let square = self.square(field.0, field, written)?;
        let index = usize::from(square[1]) * usize::from(self.width) + usize::from(square[0]);
        if let Some(other) = self.occupants[index].replace(field) {
            let (path, other_path) = (field.to_string(), other.to_string());
            return Err(MapError::SharedSquare { piece: field.0, path, at: square, other_piece: other.0, other_path });
        }
        Ok(square)
    }

    fn place_all(&mut self, field: &'static str, written: &[WrittenSquare]) -> Result<Vec<Square>, MapError> {
        let placed = written.iter().enumerate().map(|(index, square)| self.place(Field(field, Some(index)), square));
        let mut squares = placed.collect::<Result<Vec<_>, _>>()?;
        squares.sort_unstable();
        Ok(squares)
    }

    fn walls(&self, written: &[WrittenWall]) -> Result<Vec<Wall>, MapError> {
        let mut walls = Vec::new();
        for (index, wall) in written.iter().enumerate() {
            let at = self.square("walls", format_args!("walls[{index}].at"), &wall.at)?;
            walls.extend(Wall::beside(at, wall.side, self.width, self.height));
        }
        walls.sort_unstable();
        walls.dedup();
        Ok(walls)
    }
}
