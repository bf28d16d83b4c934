//! A view of a game, drawn for people.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::MoveText;

/// The most characters to which a column of a drawn board is padded.
const MAX_PADDING: usize = 12;

/// One square of a drawn board.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Cell {
    text: String,
    /// The move that a click on the cell plays.
    #[schema(value_type = Option<String>)]
    pub(crate) r#move: Option<MoveText>,
    /// The text that a screen reader says for the cell.
    label: Option<String>,
    /// The number of the theme colour that the cell is drawn in.
    #[schema(maximum = 7)]
    tone: Option<u8>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Drawing {
    /// The board as plain text.
    pub(crate) text: String,
    /// The board as rows of cells, if the game draws cells.
    pub(crate) cells: Option<Vec<Vec<Cell>>>,
}

impl Drawing {
    pub(crate) fn of_text(text: String) -> Self {
        Self { text, cells: None }
    }

    pub(crate) fn of_cells(rows: Vec<Vec<Cell>>) -> Self {
        let mut widths = vec![1; rows.iter().map(Vec::len).max().unwrap_or(0)];
        // A short row, such as the score above a board, would pull the board's first columns apart.
        let is_of_board = |row: &&Vec<Cell>| row.len() * 3 > widths.len();
        for (column, cell) in
            Vec::from_iter(rows.iter().filter(is_of_board)).into_iter().flat_map(|row| row.iter().enumerate())
        {
            widths[column] = cell.text.chars().count().clamp(widths[column], MAX_PADDING);
        }
        let line = |row: &Vec<Cell>| {
            let padded: Vec<_> =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}", cell.text)).collect();
            format!("{}\n", padded.join(" ").trim_end())
        };
        Self { text: rows.iter().map(line).collect(), cells: Some(rows) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_row_widens_no_column() {
        let row = |texts: &[&str]| {
            texts.iter().map(|&text| Cell { text: text.into(), r#move: None, label: None, tone: None }).collect()
        };
        let drawing = Drawing::of_cells(vec![row(&["Score 7"]), row(&["a", "b", "c"]), row(&["10", "2", "3"])]);
        assert_eq!(drawing.text, "Score 7\na  b c\n10 2 3\n");
    }
}
