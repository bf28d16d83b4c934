//! Reads text files: XSB, and SOK, which extends it.

use super::gap::{Gap, Gaps};
use super::lines::Line;
use super::{Allowance, MAX_SQUARES, ReadError, boards, classify, margins, notes, rows, too_many_squares};
use crate::Invalid;
use crate::games::sokoban::map::Map;
use crate::grid::run_lengths::RunError;
use crate::levels::{FileLevel, LevelFile};

/// The most lines of a text file. Each line takes memory, however short it is.
pub(super) const MAX_LINES: usize = 1_000_000;

/// Reads an XSB or SOK file. A file without a board gives no levels.
pub(crate) fn read(text: &str, allowance: &Allowance) -> Result<LevelFile<Map>, Invalid> {
    if text.lines().count() > MAX_LINES {
        return Err(ReadError::TooManyLines { limit: MAX_LINES }.into());
    }
    let mut lines = classify::lines(text);
    let boards = boards::find(&mut lines)?;
    if boards.is_empty() {
        return Ok(LevelFile { name: None, author: None, levels: Vec::new() });
    }
    let gap_starts = [0].into_iter().chain(boards.iter().map(|board| board.end));
    let gap_ends = boards.iter().map(|board| board.start).chain([lines.len()]);
    let gaps = gap_starts.zip(gap_ends).map(|(start, end)| Gap { lines: &lines[start..end], follows_board: start > 0 });
    let gaps: Vec<_> = gaps.collect();
    let is_sok =
        text.lines().take(lines[boards[0].start].number as usize).any(|line| line.trim_start().starts_with("::"));
    let (collection, credits) = notes::credits(Gaps(&gaps), is_sok);

    let mut budget = MAX_SQUARES;
    let mut levels = Vec::with_capacity(boards.len());
    for (board, credit) in boards.into_iter().zip(credits) {
        let board = &lines[board];
        let map = if let Some(Line { number, .. }) = margins::first_numbered(board) {
            Err(ReadError::NumberedRows { line: *number }.into())
        } else {
            match expanded(board, &mut budget) {
                Ok(rows) => allowance.spend_on(|| Map::from_rows(rows.lines())),
                Err(RunError::TooLong) => return Err(too_many_squares()),
                Err(cause) => Err(ReadError::BadRunLengths { cause: cause.to_string() }.into()),
            }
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
