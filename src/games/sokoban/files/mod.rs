//! Level files: finds the encoding and the format, and hands the text to its reader.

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

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::map::{Map, with_line_feeds};
use crate::engine::levels::{LevelFile, MAX_LEVELS};
use crate::engine::{Invalid, text};
pub(super) use xsb::write;

/// Ctrl-Z ends DOS files, and NULs pad some.
const END_MARKS: [char; 2] = ['\u{1a}', '\0'];
const MAX_DECLARATION_BYTES: usize = 200;

pub(super) fn read(bytes: &[u8]) -> Result<LevelFile<Map>, Invalid> {
    let text =
        with_line_feeds(decode(bytes).trim_end_matches(|mark: char| mark.is_whitespace() || END_MARKS.contains(&mark)));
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

/// Editors leave an XML declaration as it is when they save as Unicode, so it counts only for
/// bytes that have no byte-order mark and are not UTF-8.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match declared_encoding(bytes) {
        Some(encoding) if str::from_utf8(bytes).is_err() => encoding.decode_without_bom_handling(bytes).0,
        _ => text::decode(bytes),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let rest = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let head = String::from_utf8_lossy(&rest[..rest.len().min(MAX_DECLARATION_BYTES)]);
    let label = head.split_once("?>")?.0.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
}

fn too_many_levels() -> Invalid {
    Invalid::new(format!("a file holds at most {MAX_LEVELS} levels"))
}

fn unless_blank(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Into::into)
}
