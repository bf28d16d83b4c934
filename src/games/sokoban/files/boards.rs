//! Finds where each board of a text file begins and ends.

use std::ops::Range;

use super::lines::{Kind, Line};
use super::rows::Shape;
use super::too_many_levels;
use crate::Invalid;
use crate::levels::MAX_LEVELS;

/// The lines of each board, broken ones too. Rows that are part of none become breaks or text.
pub(super) fn find(lines: &mut [Line]) -> Result<Vec<Range<usize>>, Invalid> {
    adopt_garbled_rows(lines);
    let mut boards = Vec::new();
    let mut start = 0;
    while start < lines.len() {
        let shapes: Vec<_> = lines[start..].iter().map_while(Line::shape).collect();
        for line in &mut lines[start..start + shapes.len()] {
            line.kind = if line.shape().is_some_and(|shape| shape.is_damaged) { Kind::Text } else { Kind::Break };
        }
        for part in split(&shapes) {
            let part = without_ruled_edges(&lines[start..], &shapes, part);
            if is_board(&shapes[part.clone()]) {
                boards.push(start + part.start..start + part.end);
            }
        }
        if boards.len() > MAX_LEVELS {
            return Err(too_many_levels());
        }
        start += shapes.len() + 1;
    }
    Ok(boards)
}

/// Takes text with a wall for a row if it lies between two rows, of which one has pieces. Otherwise one broken board
/// would count as two.
fn adopt_garbled_rows(lines: &mut [Line]) {
    for index in 1..lines.len().saturating_sub(1) {
        let (Some(above), Some(below)) = (lines[index - 1].shape(), lines[index + 1].shape()) else { continue };
        let line = &mut lines[index];
        if line.kind == Kind::Text && line.is_bare() && line.raw.contains('#') && (is_inner(above) || is_inner(below)) {
            line.kind = Kind::Row(Shape { has_wall: true, is_damaged: true, ..Shape::default() });
        }
    }
}

fn is_inner(shape: Shape) -> bool {
    shape.has_pieces && !shape.is_packed
}

/// Splits a run of rows into boards, wherever there are pieces on both sides of a clear border.
fn split(shapes: &[Shape]) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let (mut start, mut previous) = (0, None);
    for index in (0..shapes.len()).filter(|&index| shapes[index].has_pieces) {
        if let Some(above) = previous.replace(index)
            && let Some(border) = border(&shapes[above..=index])
        {
            parts.push(start..above + border.start);
            start = above + border.end;
        }
        if parts.len() > MAX_LEVELS {
            break;
        }
    }
    parts.push(start..shapes.len());
    parts
}

/// The lines, if any, that divide two boards. Only the first and last of `shapes` have pieces.
fn border(shapes: &[Shape]) -> Option<Range<usize>> {
    if let Some(ruled) = shapes.iter().position(|shape| !shape.has_wall) {
        let end = ruled + shapes[ruled..].iter().take_while(|shape| !shape.has_wall).count();
        return (!is_inner(shapes[ruled - 1]) && !is_inner(shapes[end])).then_some(ruled..end);
    }
    if let [above, below] = shapes {
        let are_whole = above.is_packed && below.is_packed && above.has_player && below.has_player;
        return are_whole.then_some(1..1);
    }
    // One board's bottom wall on the next one's top wall. With a third, the border is anyone's guess.
    let mut seams = (1..shapes.len()).filter(|&index| shapes[index - 1].is_solid && shapes[index].is_solid);
    let seam = seams.next()?;
    seams.next().is_none().then_some(seam..seam)
}

/// Drops lines like `-----` above and below a board. Boxes on goals there are its decoration.
fn without_ruled_edges(lines: &[Line], shapes: &[Shape], part: Range<usize>) -> Range<usize> {
    let mut kept = part.filter(|&index| shapes[index].has_wall || lines[index].raw.contains('*'));
    let Some(first) = kept.next() else { return 0..0 };
    first..kept.next_back().unwrap_or(first) + 1
}

/// Whether these rows make a board. One or two rows of bare wall are a separator or the frame of a heading.
fn is_board(shapes: &[Shape]) -> bool {
    let sound_rows = shapes.iter().filter(|shape| shape.has_wall && !shape.is_damaged).count();
    let has_play = |shape: &Shape| shape.has_pieces && sound_rows > 0 && (shape.has_player || shapes.len() > 1);
    sound_rows >= 3 || shapes.iter().any(|shape| shape.is_packed || has_play(shape))
}
