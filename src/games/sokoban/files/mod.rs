//! Level files: finds the format, and hands the text to its reader.

mod boards;
mod classify;
mod fields;
mod gap;
mod lines;
mod margins;
mod notes;
#[cfg(test)]
mod properties;
mod rows;
mod slc;
#[cfg(test)]
mod tests;
mod titles;
mod writing;
mod xsb;

use std::cell::Cell;

use super::error::ReadError;
use super::map::{Map, with_line_feeds};
use crate::levels::{FileError, LevelFile, MAX_LEVELS};
use crate::{Invalid, text};
pub(super) use writing::write;

/// The characters that may trail a file: Ctrl-Z ends DOS files, and NULs pad some.
const END_CHARACTERS: [char; 2] = ['\u{1a}', '\0'];
/// The most squares in all the maps of one file, with one more for each row. Run lengths and tabs can make a file's
/// maps larger than the file.
const MAX_SQUARES: usize = 16 << 20;

#[derive(Clone, Copy)]
enum Markup {
    Json,
    Xml,
}

pub(super) fn read(bytes: &[u8]) -> Result<LevelFile<Map>, Invalid> {
    let text = text::decode(bytes);
    let text = with_line_feeds(
        text.trim_end_matches(|character: char| character.is_whitespace() || END_CHARACTERS.contains(&character)),
    );
    let allowance = Allowance::default();
    let file = match markup_at(&text) {
        Some(Markup::Json) => LevelFile::from_json(&text, |map| allowance.spend_on(|| Map::from_json(map)))?,
        Some(Markup::Xml) => slc::read(&text, &allowance)?,
        None => {
            Some(xsb::read(&text, &allowance)?).filter(|file| !file.levels.is_empty()).ok_or_else(|| no_board(&text))?
        }
    };
    if allowance.is_spent() { Err(too_many_squares()) } else { Ok(file) }
}

fn markup_at(text: &str) -> Option<Markup> {
    let start = text.trim_start();
    // A text file may open with a title such as `[1]` or `<intro>`, so one character is not enough.
    if start.strip_prefix(['{', '[']).is_some_and(|rest| rest.trim_start().starts_with(['"', '{', '[', ']', '}'])) {
        return Some(Markup::Json);
    }
    ["<?xml", "<!", "<SokobanLevels", "<LevelCollection"]
        .iter()
        .any(|opening| start.starts_with(opening))
        .then_some(Markup::Xml)
}

/// Why a file has no board. JSON or XML may be hidden behind a comment or a Markdown fence.
fn no_board(text: &str) -> Invalid {
    let (mut rest, mut first_written) = (text, None);
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        if !line.trim().is_empty() {
            let first = *first_written.get_or_insert(number);
            if let Some(markup) = markup_at(rest) {
                let format = if let Markup::Json = markup { "JSON" } else { "XML" };
                return ReadError::TextAroundLevels { line: first, format, start: number }.into();
            }
        }
        rest = &rest[line.len()..];
    }
    FileError::NoLevels { cause: "the file holds no Sokoban board; the formats are XSB, SOK, SLC and JSON".into() }
        .into()
}

/// Counts the squares of a file's maps, and stops making maps once there are too many.
#[derive(Default)]
struct Allowance {
    squares: Cell<usize>,
}

impl Allowance {
    fn spend_on(&self, read_map: impl FnOnce() -> Result<Map, Invalid>) -> Result<Map, Invalid> {
        if self.is_spent() {
            return Err(too_many_squares());
        }
        let map = read_map()?;
        self.squares.set(self.squares.get() + map.rows().map(|row| row.len() + 1).sum::<usize>());
        Ok(map)
    }

    fn is_spent(&self) -> bool {
        self.squares.get() > MAX_SQUARES
    }
}

fn too_many_squares() -> Invalid {
    ReadError::PackTooLarge { limit: MAX_SQUARES }.into()
}

fn too_many_levels() -> Invalid {
    FileError::TooManyLevels { limit: MAX_LEVELS }.into()
}

fn unless_blank(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Into::into)
}
