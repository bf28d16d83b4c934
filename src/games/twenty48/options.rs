//! The options of 2048, and their limits.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Twenty48;
use super::board::{self, Board, Power};
use crate::Invalid;
use crate::engine::within;

pub(super) const DEFAULT_FOUR_CHANCE: u8 = 10;
const SIDES: RangeInclusive<u64> = 2..=16;
const HIGHEST_POWER: Power = 40;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    #[schema(default = 4, minimum = 2, maximum = 16)]
    width: Option<u64>,
    #[schema(default = 4, minimum = 2, maximum = 16)]
    height: Option<u64>,
    /// The tile that wins: a power of two from 8 to 2^40.
    #[schema(default = 2048, minimum = 8)]
    goal: Option<u64>,
    /// Whether reaching the goal ends the game.
    #[schema(default = false)]
    stop_at_goal: Option<bool>,
    /// The percentage of new tiles that are 4s.
    #[schema(default = 10, maximum = 100)]
    four_chance: Option<u64>,
    /// A start position, which sets the size: rows of 0 or powers of two from 2 to 2^40.
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Vec<Vec<u64>>>,
}

impl Options {
    pub(super) fn check(self) -> Result<Twenty48, Invalid> {
        let width = within("width", self.width.unwrap_or(4), SIDES)? as u8;
        let height = within("height", self.height.unwrap_or(4), SIDES)? as u8;
        let start = self.board.as_deref().map_or_else(|| Ok(Board::empty(width, height)), read_board)?;
        for (name, given, actual) in [("width", self.width, start.width), ("height", self.height, start.height)] {
            if let Some(given) = given.filter(|&given| given != u64::from(actual)) {
                return Err(Invalid::new(format!("{name} is {given}, but that of the board is {actual}")));
            }
        }
        let goal = self.goal.unwrap_or(2048);
        let bad_goal = || Invalid::new(format!("goal must be a power of two from 8 to 2^{HIGHEST_POWER}, not {goal}"));
        let goal = power_of(goal).filter(|&power| power >= 3).ok_or_else(bad_goal)?;
        let four_chance = within("four_chance", self.four_chance.unwrap_or(DEFAULT_FOUR_CHANCE.into()), 0..=100)? as u8;
        Ok(Twenty48 { start, goal, stop_at_goal: self.stop_at_goal.unwrap_or(false), four_chance })
    }
}

impl From<&Twenty48> for Options {
    fn from(rules: &Twenty48) -> Self {
        Self {
            width: Some(rules.start.width.into()),
            height: Some(rules.start.height.into()),
            goal: Some(board::value(rules.goal)),
            stop_at_goal: Some(rules.stop_at_goal),
            four_chance: Some(rules.four_chance.into()),
            board: (!rules.start.is_empty()).then(|| rules.start.rows()),
        }
    }
}

fn read_board(rows: &[Vec<u64>]) -> Result<Board, Invalid> {
    let height = within("the height of board", rows.len() as u64, SIDES)? as u8;
    let width = within("the width of board", rows[0].len() as u64, SIDES)? as u8;
    if let Some(ragged) = rows.iter().position(|row| row.len() != usize::from(width)) {
        return Err(Invalid::new(format!(
            "board[{ragged}] has {} squares, but the first row has {width}",
            rows[ragged].len()
        )));
    }
    let read_tile = |&tile: &u64| {
        let bad_tile =
            || Invalid::new(format!("board holds {tile}; a square is 0 or a power of two from 2 to 2^{HIGHEST_POWER}"));
        if tile == 0 { Ok(0) } else { power_of(tile).ok_or_else(bad_tile) }
    };
    let board = Board { width, height, tiles: rows.iter().flatten().map(read_tile).collect::<Result<_, _>>()? };
    if board.is_jammed() {
        return Err(Invalid::new("board has no legal move"));
    }
    Ok(board)
}

fn power_of(tile: u64) -> Option<Power> {
    let power = tile.trailing_zeros() as Power;
    (tile.is_power_of_two() && (1..=HIGHEST_POWER).contains(&power)).then_some(power)
}
