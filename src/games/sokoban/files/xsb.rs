//! Reads and writes text files: XSB, and SOK, which extends it.

use super::lines::{self, Line};
use super::{boards, notes, rows};
use crate::engine::Invalid;
use crate::engine::levels::{FileLevel, LevelFile};
use crate::engine::runs::RunError;
use crate::games::sokoban::map::Map;

/// As much as a file without run lengths may hold.
const MAX_EXPANDED_BYTES: usize = 8 << 20;

pub(super) fn read(text: &str) -> Result<LevelFile<Map>, Invalid> {
    let mut lines = lines::sorted(text);
    let boards = boards::find(&mut lines)?;
    if boards.is_empty() {
        return Err(Invalid::new("the file holds no Sokoban board; the formats are XSB, SOK, SLC and JSON"));
    }
    let gap_starts = [0].into_iter().chain(boards.iter().map(|board| board.end));
    let gap_ends = boards.iter().map(|board| board.start).chain([lines.len()]);
    let gaps: Vec<_> = gap_starts.zip(gap_ends).map(|(start, end)| &lines[start..end]).collect();
    let is_sok =
        text.lines().take(lines[boards[0].start].number as usize).any(|line| line.trim_start().starts_with("::"));
    let (collection, credits) = notes::credits(&gaps, is_sok);

    let mut budget = MAX_EXPANDED_BYTES;
    let mut levels = Vec::with_capacity(boards.len());
    for (board, credit) in boards.into_iter().zip(credits) {
        let board = &lines[board];
        let map = match expanded(board, &mut budget) {
            Ok(rows) => Map::from_rows(rows.lines()),
            Err(RunError::TooLong) => return Err(Invalid::new("the file's run lengths expand to more than 8 MiB")),
            Err(cause) => Err(Invalid::new(format!("the board cannot be read: {cause}"))),
        };
        levels.push(FileLevel { line: board[0].number as usize, title: credit.title, author: credit.author, map });
    }
    Ok(LevelFile { name: collection.title, author: collection.author, levels })
}

fn expanded(board: &[Line], budget: &mut usize) -> Result<String, RunError> {
    let mut text = String::new();
    for line in board {
        text += &rows::expand(line.raw, budget)?;
        text.push('\n');
    }
    Ok(text)
}

/// Writes SOK. Every title is a `Title:` field, so that none can pass for anything else.
pub(in crate::games::sokoban) fn write(file: &LevelFile<Map>) -> String {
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
            text +=
                &format!("\n{}\n{}{}", board_text(map), field("Title", &level.title), field("Author", &level.author));
        }
    }
    text
}

/// One row to a line, unless the map has parts outside its walls that would then read as something else.
fn board_text(map: &Map) -> String {
    let rows: Vec<_> = map.rows().map(|row| if row.is_empty() { "-" } else { row }).collect();
    let plain = rows.join("\n");
    let is_whole = boards::find(&mut lines::sorted(&plain)).is_ok_and(|found| found.first() == Some(&(0..rows.len())));
    if is_whole { plain } else { rows.join("|").replace(' ', "-") }
}
