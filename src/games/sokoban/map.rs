//! A Sokoban map in its normal form, and the checks that it has passed.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::error::ReadError;
use crate::Invalid;

pub(super) const PLAYERS: &[u8] = b"@+";
pub(super) const BOXES: &[u8] = b"$*";
pub(super) const GOALS: &[u8] = b".*+";
const CHARACTER_OF_NUMBER: &[u8] = b" #.$@*+";
const TAB_STOP: usize = 8;
/// The most squares along a Sokoban map's side, since a square's coordinates are bytes.
const MAX_SIDE: usize = u8::MAX as usize;
/// The longest row with its indentation. Tabs could otherwise make one row many times as large as its file.
const MAX_WRITTEN_WIDTH: usize = 4 * MAX_SIDE;

/// A playable map: XSB rows with floor as a space, and no shared indentation or trailing floor.
// The rows stay ragged and in one string, so that a pack takes no more memory than its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map(String);

impl Map {
    /// Reads a map from one string, an array of strings, or an array of rows of numbers.
    pub(super) fn from_json(map: &Value) -> Result<Self, Invalid> {
        match map {
            Value::String(text) => Self::from_rows(with_line_feeds(text).lines()),
            Value::Array(rows) => {
                let rows = rows.iter().map(row_from_json).collect::<Result<Vec<_>, _>>()?;
                Self::from_rows(rows.iter().map(String::as_str))
            }
            _ => Err(Invalid::new("expected XSB text, an array of XSB rows, or rows of numbers")),
        }
    }

    pub(super) fn from_rows<'a>(rows: impl Iterator<Item = &'a str>) -> Result<Self, Invalid> {
        let rows = normalised(rows)?;
        let player = check_pieces(&rows)?;
        check_walls(&rows, player)?;
        Ok(Self(rows.join("\n")))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &str> {
        self.0.split('\n')
    }

    pub(super) fn size(&self) -> (usize, usize) {
        self.rows().fold((0, 0), |(width, height), row| (width.max(row.len()), height + 1))
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.rows())
    }
}

/// Whether a character stands for floor. Any white space does, since web pages and word processors change spaces.
pub(super) fn is_floor(character: char) -> bool {
    matches!(character, '-' | '_') || (character.is_whitespace() && character != '\n')
}

/// Makes every line end a line feed. CR CR LF is what converting a file twice leaves.
pub(super) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let mut lines = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.strip_suffix("\r\r\n").or_else(|| line.strip_suffix("\r\n")) {
            Some(line) => lines.extend([line, "\n"]),
            None => lines += line,
        }
    }
    lines.replace('\r', "\n").into()
}

fn row_from_json(row: &Value) -> Result<String, Invalid> {
    let character = |number: &Value| {
        let character = number.as_u64().and_then(|number| CHARACTER_OF_NUMBER.get(usize::try_from(number).ok()?));
        character
            .map(|&character| char::from(character))
            .ok_or_else(|| Invalid::new("a square must be a number from 0 to 6"))
    };
    match row {
        Value::String(row) => Ok(row.trim_end().to_owned()),
        Value::Array(numbers) => numbers.iter().map(character).collect(),
        _ => Err(Invalid::new("a row must be a string or an array of numbers")),
    }
}

fn normalised<'a>(rows: impl Iterator<Item = &'a str>) -> Result<Vec<String>, ReadError> {
    let mut kept = Vec::new();
    for (y, row) in rows.map(|row| row.trim_end_matches(is_floor)).skip_while(|row| row.is_empty()).enumerate() {
        if row.is_empty() {
            continue;
        }
        if y >= MAX_SIDE {
            return Err(ReadError::TooHigh { limit: MAX_SIDE });
        }
        kept.resize(y, String::new());
        kept.push(plain_row(row, y)?);
    }
    let indent = kept.iter().filter_map(|row| row.find(|character| character != ' ')).min();
    let indent = indent.ok_or(ReadError::EmptyBoard)?;
    for row in &mut kept {
        row.drain(..indent.min(row.len()));
    }
    if kept.iter().any(|row| row.len() > MAX_SIDE) { Err(ReadError::TooWide { limit: MAX_SIDE }) } else { Ok(kept) }
}

fn plain_row(row: &str, y: usize) -> Result<String, ReadError> {
    let mut plain = String::with_capacity(row.len().min(MAX_WRITTEN_WIDTH));
    for character in row.chars() {
        match character {
            _ if plain.len() >= MAX_WRITTEN_WIDTH => return Err(ReadError::TooWide { limit: MAX_SIDE }),
            '#' | '@' | '+' | '$' | '*' | '.' | ' ' => plain.push(character),
            '\t' => plain.push_str(&" ".repeat(TAB_STOP - plain.len() % TAB_STOP)),
            _ if is_floor(character) => plain.push(' '),
            _ => return Err(ReadError::UnknownCharacter { row: y + 1, character }),
        }
    }
    Ok(plain)
}

/// Checks the numbers of players, boxes and goals, and gives the player's square.
fn check_pieces(rows: &[String]) -> Result<(usize, usize), ReadError> {
    let (mut players, mut boxes, mut goals) = (Vec::new(), 0, 0);
    for (y, row) in rows.iter().enumerate() {
        for (x, character) in row.bytes().enumerate().filter(|(_, character)| !matches!(character, b' ' | b'#')) {
            players.extend(PLAYERS.contains(&character).then_some((x, y)));
            boxes += usize::from(BOXES.contains(&character));
            goals += usize::from(GOALS.contains(&character));
        }
    }
    match players[..] {
        [] => Err(ReadError::NoPlayer),
        [_, _, ..] => Err(ReadError::TooManyPlayers { count: players.len() }),
        _ if boxes != goals => Err(ReadError::BoxesAndGoalsDiffer { boxes, goals }),
        _ if boxes == 0 => Err(ReadError::NoBox),
        [player] => Ok(player),
    }
}

/// Checks that walls enclose the player. The flood goes through boxes too, since they can be pushed aside.
fn check_walls(rows: &[String], player: (usize, usize)) -> Result<(), ReadError> {
    let mut unvisited: Vec<Vec<bool>> =
        rows.iter().map(|row| row.bytes().map(|character| character != b'#').collect()).collect();
    let mut pending = vec![player];
    while let Some((x, y)) = pending.pop() {
        for (next_x, next_y) in [(x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)] {
            let Some(is_new) = unvisited.get_mut(next_y).and_then(|row| row.get_mut(next_x)) else {
                return Err(ReadError::OpenWalls { at: [x, y] });
            };
            if std::mem::take(is_new) {
                pending.push((next_x, next_y));
            }
        }
    }
    Ok(())
}
