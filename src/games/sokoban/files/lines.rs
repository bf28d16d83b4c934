//! Sorts the lines of a text file by what they are.

use super::margins;
use super::rows::{Shape, shape_of};

/// Keys of notes that are never titles. Any other `Key: value` line might be one.
const NOTE_KEYS: &str = "best boxes comment comments created creator date description difficulty e-mail email \
                         goals height homepage licence license moves note notes optimizer pushes remark remarks \
                         saved size snapshot solution solver source time url version web website width";
const SAVED_GAME_WORDS: [&str; 4] = ["solution", "save", "snapshot", "moves"];
const MAX_KEY_BYTES: usize = 30;
/// A longer line is prose, and not a name.
pub(super) const MAX_NAME_CHARS: usize = 60;
const MAX_NAME_WORDS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Blank lines, a ruled line, a Markdown fence or a `::` comment.
    Break,
    Row(Shape),
    /// A `;` line or a bare line: a title, or prose.
    Text,
    Field(Field),
    /// A note of no use here, or a line of a comment block.
    Note,
    /// A solution or a saved game, or its heading.
    Moves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Title,
    Author,
    Collection,
    Copyright,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) raw: &'a str,
    pub(super) number: u32,
    pub(super) kind: Kind,
}

impl<'a> Line<'a> {
    /// The line without its leading `;` and the space around it.
    pub(super) fn text(&self) -> &'a str {
        self.raw.trim().trim_start_matches(';').trim_start()
    }

    /// What follows the key.
    pub(super) fn value(&self) -> &'a str {
        self.raw.split_once(':').map_or("", |(_, value)| value)
    }

    pub(super) fn is_bare(&self) -> bool {
        !self.raw.trim_start().starts_with(';')
    }

    /// The key of a `Key: value` line.
    pub(super) fn key(&self) -> Option<&'a str> {
        let key = self.text().split_once(':')?.0.trim_end();
        let is_words = key.chars().all(|mark| mark.is_alphabetic() || " -'/".contains(mark));
        (is_words && (1..=MAX_KEY_BYTES).contains(&key.len())).then_some(key)
    }

    /// What the line shares with others of its sort: its key, or else all of it.
    pub(super) fn stem(&self) -> &'a str {
        self.key().unwrap_or(self.text())
    }

    /// What comes before its first number, unless that counts something, as in `12 moves`.
    pub(super) fn numbering(&self) -> Option<&'a str> {
        let line = self.raw.trim();
        let (before, rest) = line.split_at(line.find(|mark: char| mark.is_ascii_digit())?);
        let unit = rest.trim_start_matches(|mark: char| mark.is_ascii_digit()).strip_prefix(' ');
        (!unit.is_some_and(|unit| unit.starts_with(char::is_lowercase))).then_some(before.trim_end())
    }

    pub(super) fn is_sentence(&self) -> bool {
        let text = self.text();
        let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        let has_full_stop = text.ends_with('.') && !text.ends_with("..");
        text.chars().count() > MAX_NAME_CHARS || words > MAX_NAME_WORDS || (words > 2 && has_full_stop)
    }

    /// Whether it is a `Title:` or an `Author:`.
    pub(super) fn is_credit(&self) -> bool {
        matches!(self.kind, Kind::Field(Field::Title | Field::Author))
    }

    pub(super) fn shape(&self) -> Option<Shape> {
        if let Kind::Row(shape) = self.kind { Some(shape) } else { None }
    }
}

pub(super) fn sorted(text: &str) -> Vec<Line<'_>> {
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
        _ if line.text().chars().all(|mark| "-=_~*#+;/ ".contains(mark)) => Kind::Break,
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
        let is_lurd = text.chars().all(|mark| mark.is_ascii_digit() || "lurdLURD()[]{}* ".contains(mark));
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
