//! Tells board rows from other lines, and expands their run lengths.

use std::borrow::Cow;

use crate::games::sokoban::map::is_floor;
use crate::grid::run_lengths::{self, RunError};

/// What a line that may belong to a board looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) has_wall: bool,
    pub(super) has_player: bool,
    /// Whether the row has a player, a bare goal or a box off its goal, none of which is ever decoration.
    pub(super) has_pieces: bool,
    /// Whether the line holds several rows, with `|` between them.
    pub(super) is_packed: bool,
    /// Whether the row is one unbroken wall.
    pub(super) is_solid: bool,
    /// Whether the line looks like a row, but has a stray character or faulty run lengths.
    pub(super) is_damaged: bool,
}

/// The shape of a trimmed line, unless it is plainly something else than a row.
pub(super) fn shape_of(line: &str) -> Option<Shape> {
    if line.chars().all(is_xsb) {
        return Some(measure(line));
    }
    if !line.contains(['#', '*']) {
        return None;
    }
    let is_sok =
        line.chars().all(|character| is_xsb(character) || character.is_ascii_digit() || "pPbB()|".contains(character));
    if is_sok && line.contains('|') && line.contains('#') {
        return Some(measure(line));
    }
    // Run lengths never stand alone, as the number in `### 12 ###` does.
    if line.split_whitespace().skip(1).any(|word| word.bytes().all(|character| character.is_ascii_digit())) {
        return None;
    }
    // A row begins and ends with a wall or a box on a goal; the title `#3b` does not.
    if is_sok && let Ok(outline) = outline(line) {
        let outline = outline.trim_matches(is_floor);
        if outline.starts_with(['#', '*', 'B']) && outline.ends_with(['#', '*', 'B']) {
            return Some(measure(outline));
        }
    }
    looks_damaged(line).then(|| Shape { is_damaged: true, ..measure(line) })
}

pub(super) fn is_xsb(character: char) -> bool {
    matches!(character, '#' | ' ' | '@' | '+' | '$' | '*' | '.') || is_floor(character)
}

pub(super) fn measure(line: &str) -> Shape {
    let mut shape = Shape { is_solid: true, ..Shape::default() };
    for character in line.trim_matches(is_floor).bytes() {
        shape.has_wall |= character == b'#';
        shape.has_player |= matches!(character, b'@' | b'+' | b'p' | b'P');
        shape.has_pieces |= matches!(character, b'@' | b'+' | b'p' | b'P' | b'$' | b'b' | b'.');
        shape.is_packed |= character == b'|';
        shape.is_solid &= character == b'#';
    }
    // Without a wall, these characters are a ruled line such as `+---+` or `.....`.
    shape.has_pieces &= shape.has_wall;
    shape.is_solid &= shape.has_wall;
    shape
}

fn looks_damaged(line: &str) -> bool {
    let has_word = line.split(|character: char| !character.is_alphabetic()).any(|letters| letters.chars().count() >= 3);
    let is_framed = line.len() > 2 && line.starts_with(['#', '*']) && line.ends_with('#');
    let is_packed = line.matches('|').count() >= 2 && line.matches('#').count() >= 3;
    let clean_start = line.split(|character| !is_xsb(character)).next().unwrap_or_default();
    let has_remark = clean_start.matches('#').count() >= 2 && clean_start.contains(['@', '$']);
    has_remark || (!has_word && (is_framed || is_packed))
}

/// The line with every run length taken as 1, which finds faults without the cost of expanding.
fn outline(line: &str) -> Result<String, RunError> {
    let mut once = Vec::with_capacity(line.len());
    for chunk in line.as_bytes().chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit()) {
        once.push(if chunk.iter().any(|character| matches!(character, b'1'..=b'9')) { b'1' } else { chunk[0] });
    }
    Ok(String::from_utf8_lossy(&run_lengths::expand(&once, usize::MAX)?).into_owned())
}

/// A board's line as XSB, with line feeds between rows. What run lengths yield comes off `budget`.
pub(super) fn expand<'a>(line: &'a str, budget: &mut usize) -> Result<Cow<'a, str>, RunError> {
    if line.chars().all(is_xsb) {
        return Ok(line.into());
    }
    // The indentation of a packed line would shift its first row alone, so it counts only where floor is a space.
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    let indent = if rest.contains('|') && !rest.trim_end().contains(' ') { "" } else { indent };
    let rest: String = rest.trim_end().chars().map(xsb_character).collect();
    outline(&rest)?;
    let characters = run_lengths::expand(rest.as_bytes(), *budget)?;
    *budget -= characters.len();
    let rows = String::from_utf8_lossy(&characters);
    Ok(format!("{indent}{}", rows.strip_suffix('\n').unwrap_or(&rows)).into())
}

fn xsb_character(character: char) -> char {
    match character {
        'p' => '@',
        'P' => '+',
        'b' => '$',
        'B' => '*',
        '|' => '\n',
        _ if !character.is_ascii() && is_floor(character) => ' ',
        _ => character,
    }
}
