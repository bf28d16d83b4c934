//! Level files: finds the format, and hands the text to its reader.

mod boards;
mod lines;
mod notes;
#[cfg(test)]
mod properties;
mod rows;
mod slc;
#[cfg(test)]
mod tests;
mod xsb;

use super::map::{Map, with_line_feeds};
use crate::engine::levels::{LevelFile, MAX_LEVELS};
use crate::engine::{Invalid, text};
pub(super) use xsb::write;

/// Ctrl-Z ends DOS files, and NULs pad some.
const END_MARKS: [char; 2] = ['\u{1a}', '\0'];

pub(super) fn read(bytes: &[u8]) -> Result<LevelFile<Map>, Invalid> {
    let (text, _) = text::decode(bytes, None);
    let text = with_line_feeds(text.trim_end_matches(|mark: char| mark.is_whitespace() || END_MARKS.contains(&mark)));
    let start = text.trim_start();
    // A text file may open with a title such as `[1]` or `<intro>`, so one mark is not enough.
    let is_json =
        start.strip_prefix(['{', '[']).is_some_and(|rest| rest.trim_start().starts_with(['"', '{', '[', ']', '}']));
    if is_json {
        LevelFile::from_json(&text, Map::from_json)
    } else if ["<?xml", "<!", "<SokobanLevels", "<LevelCollection"].iter().any(|opening| start.starts_with(opening)) {
        slc::read(&text)
    } else {
        xsb::read(&text)
    }
}

fn too_many_levels() -> Invalid {
    Invalid::new(format!("a file holds at most {MAX_LEVELS} levels"))
}

fn unless_blank(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Into::into)
}
