//! Tells what each line of a file is: a row, a field, a note, a solution or free text.

use super::lines::{Field, Kind, Line};
use super::margins;
use super::rows::shape_of;

/// Keys of notes that are never titles. Any other `Key: value` line might be one.
const NOTE_KEYS: &str = "best boxes comment comments created creator date description difficulty e-mail email \
                         goals height homepage licence license moves note notes optimizer pushes remark remarks \
                         saved size snapshot solution solver source time url version web website width";
const SAVED_GAME_WORDS: [&str; 4] = ["solution", "save", "snapshot", "moves"];

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut open_comment = None;
    for (raw, number) in text.lines().zip(1..) {
        // Files that were joined into one keep their byte-order marks.
        let mut line = Line { raw: raw.trim_start_matches('\u{feff}'), number, kind: Kind::Break };
        let key = line.key().map(str::to_lowercase);
        line.kind = kind_of(&line, key.as_deref());
        if ends_comment(line.text()) {
            line.kind = Kind::Note;
            let start = open_comment.take().unwrap_or(lines.len());
            lines[start..].iter_mut().for_each(|inner| inner.kind = Kind::Note);
        } else if key.as_deref() == Some("comment") {
            // A `Comment:` that is never ended is a note of one line.
            open_comment = Some(lines.len());
        }
        let previous = lines.last();
        if line.raw.trim() == "#"
            && previous.is_some_and(|above| above.kind == Kind::Text && above.raw.starts_with(line.raw.trim_end()))
        {
            // An empty line of a comment in the style of a shell script.
            line.kind = Kind::Break;
        }
        if line.kind != Kind::Break || previous.is_some_and(|above| above.kind != Kind::Break) {
            lines.push(line);
        }
    }
    margins::mark_rows(&mut lines);
    mark_moves(&mut lines);
    lines
}

fn kind_of(line: &Line, key: Option<&str>) -> Kind {
    let trimmed = line.raw.trim();
    if trimmed.is_empty() || trimmed.starts_with("::") || trimmed.starts_with("```") {
        return Kind::Break;
    }
    if line.is_bare()
        && key.is_none()
        && let Some(shape) = shape_of(trimmed)
    {
        return Kind::Row(shape);
    }
    match key {
        Some("title") => Kind::Field(Field::Title),
        Some("author" | "authors") => Kind::Field(Field::Author),
        Some("collection" | "set") => Kind::Field(Field::Collection),
        Some("copyright") => Kind::Field(Field::Copyright),
        Some("web site" | "date created" | "date of last change" | "best solution" | "saved game") => Kind::Note,
        Some(key) if NOTE_KEYS.split(' ').any(|known| known == key) => Kind::Note,
        _ if line.text().chars().all(|character| "-=_~*#+;/ ".contains(character)) => Kind::Break,
        _ => Kind::Text,
    }
}

fn ends_comment(text: &str) -> bool {
    let key = text.split(':').next().unwrap_or_default().trim_end();
    ["comment-end", "comment_end", "comment end", "commentend"].iter().any(|end| key.eq_ignore_ascii_case(end))
}

/// Finds solutions. Titles such as `Dull` and `3D` are spelt with the same letters, so a short
/// line counts only under a heading, or as the end of a longer solution.
fn mark_moves(lines: &mut [Line]) {
    let first_row = lines.iter().position(|line| line.shape().is_some()).unwrap_or(lines.len());
    for index in first_row + 1..lines.len() {
        let text = lines[index].text();
        let is_lurd =
            text.chars().all(|character| character.is_ascii_digit() || "lurdLURD()[]{}* ".contains(character));
        if lines[index].kind != Kind::Text || !is_lurd || !text.contains(char::is_alphabetic) {
            continue;
        }
        let above = if lines[index - 1].kind == Kind::Break { index - 2 } else { index - 1 };
        let touches_board = lines.get(index + 1).is_some_and(|below| below.shape().is_some());
        if is_heading(&lines[above]) {
            lines[above].kind = Kind::Moves;
        } else {
            let goes_on = lines[index - 1].kind == Kind::Moves && !touches_board;
            let is_word = text.len() <= 8 && !text[1..].contains(char::is_uppercase);
            let may_be_title = text.len() <= 2 || is_word || (text.len() <= 8 && text.ends_with(char::is_numeric));
            if !goes_on && (may_be_title || !lines[index].is_bare()) {
                continue;
            }
        }
        lines[index].kind = Kind::Moves;
    }
}

fn is_heading(line: &Line) -> bool {
    let text = line.text().to_lowercase();
    // `Solution: rrUU` holds its own moves.
    let is_open = line.kind == Kind::Text || (line.kind == Kind::Note && line.value().trim().is_empty());
    is_open && SAVED_GAME_WORDS.iter().any(|word| text.contains(word))
}
