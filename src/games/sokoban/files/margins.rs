//! Finds boards that were copied with their rows' numbers, which would otherwise pass for run lengths or prose.

use super::lines::{Kind, Line};
use super::rows::{is_xsb, measure};

/// The fewest rows that a Sokoban board can have.
const MIN_ROWS: usize = 3;

/// Makes rows of the lines that have numbers in the margin, so that their level is reported.
pub(super) fn mark_rows(lines: &mut [Line]) {
    for run in lines.chunk_by_mut(counts_on).filter(|run| run.len() >= MIN_ROWS) {
        for line in run {
            if let Some((_, row)) = numbered_row(line) {
                line.kind = Kind::Row(measure(row));
            }
        }
    }
}

/// The first line of a board that has numbers in the margin.
pub(super) fn first_numbered<'a, 'b>(board: &'a [Line<'b>]) -> Option<&'a Line<'b>> {
    board.chunk_by(counts_on).find(|run| run.len() >= MIN_ROWS.max(board.len() - 1))?.first()
}

fn counts_on(above: &Line, below: &Line) -> bool {
    numbered_row(above)
        .is_some_and(|(number, _)| numbered_row(below).is_some_and(|(next, _)| next.abs_diff(number) == 1))
}

/// The number at the left or right of a row, and the row.
fn numbered_row<'a>(line: &Line<'a>) -> Option<(u32, &'a str)> {
    let text = line.raw.trim();
    let is_digit = |character: char| character.is_ascii_digit();
    let (number, row) = match (text.trim_start_matches(is_digit), text.trim_end_matches(is_digit)) {
        (row, _) if row.len() < text.len() => (text.strip_suffix(row)?, row.trim_start_matches([':', '|', ')'])),
        (_, row) => (text.strip_prefix(row)?, row),
    };
    let number = number.parse().ok().filter(|_| line.kind != Kind::Note)?;
    (row.contains('#') && row.chars().all(is_xsb)).then_some((number, row))
}
