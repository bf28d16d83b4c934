//! Draws a view of 2048 as text.

use super::View;

pub(super) fn draw(view: &View) -> String {
    let digits = view.max_tile.to_string().len().max(4);
    let columns = view.board.first().map_or(0, Vec::len);
    let rule = format!("+{}\n", format!("{}+", "-".repeat(digits + 2)).repeat(columns));
    let mut text = rule.clone();
    for row in &view.board {
        for &tile in row {
            let label = if tile == 0 { String::new() } else { tile.to_string() };
            text += &format!("| {label:>digits$} ");
        }
        text += "|\n";
        text += &rule;
    }
    text
}
