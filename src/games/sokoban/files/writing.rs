//! Writes a pack as SOK.

use super::xsb::MAX_LINES;
use super::{boards, classify};
use crate::games::sokoban::map::Map;
use crate::levels::{LevelFile, MAX_FILE_BYTES};

/// Writes a pack as SOK with plain rows, or with run lengths if the file is otherwise too large to import.
pub(in crate::games::sokoban) fn write(file: &LevelFile<Map>) -> String {
    let fits = |text: &String| text.len() <= MAX_FILE_BYTES && text.lines().count() <= MAX_LINES;
    Some(write_with(file, plain_board)).filter(fits).unwrap_or_else(|| write_with(file, packed_board))
}

/// Writes a pack with each map drawn by `board`. Every title is a `Title:` field, so none can pass for anything else.
fn write_with(file: &LevelFile<Map>, board: fn(&Map) -> String) -> String {
    let field = |key: &str, value: &Option<String>| {
        value.as_ref().map_or_else(String::new, |value| format!("{key}: {}\n", value.replace(char::is_control, " ")))
    };
    let mut text = format!(
        ":: Sokoban levels in the SOK format\n{}{}",
        field("Collection", &file.name),
        field("Author", &file.author)
    );
    for level in &file.levels {
        if let Ok(map) = &level.map {
            text += &format!("\n{}\n{}{}", board(map), field("Title", &level.title), field("Author", &level.author));
        }
    }
    text
}

/// Writes a map with one row to a line, unless it has parts outside its walls that would then be misread.
fn plain_board(map: &Map) -> String {
    let rows: Vec<_> = map.rows().map(|row| if row.is_empty() { "-" } else { row }).collect();
    let plain = rows.join("\n");
    let is_whole =
        boards::find(&mut classify::lines(&plain)).is_ok_and(|found| found.first() == Some(&(0..rows.len())));
    if is_whole { plain } else { packed_board(map) }
}

/// Writes a map on one line, with run lengths for squares and for rows.
pub(super) fn packed_board(map: &Map) -> String {
    let rows: Vec<_> = map.rows().collect();
    let mut line = String::new();
    for same_rows in rows.chunk_by(|above, below| above == below) {
        let mut row = String::new();
        for run in same_rows[0].as_bytes().chunk_by(|left, right| left == right) {
            if run.len() > 1 {
                row += &run.len().to_string();
            }
            row.push(if run[0] == b' ' { '-' } else { run[0].into() });
        }
        line += &match same_rows.len() {
            1 => format!("{row}|"),
            count => format!("{count}({row}|)"),
        };
    }
    line
}
