//! One line of a level file, and what can be told from its text alone.

use super::rows::Shape;

const MAX_KEY_BYTES: usize = 30;
/// The most characters of a line that can be a name. A longer line is prose.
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

    pub(super) fn value(&self) -> &'a str {
        self.raw.split_once(':').map_or("", |(_, value)| value)
    }

    pub(super) fn is_bare(&self) -> bool {
        !self.raw.trim_start().starts_with(';')
    }

    pub(super) fn key(&self) -> Option<&'a str> {
        let key = self.text().split_once(':')?.0.trim_end();
        let is_words = key.chars().all(|character| character.is_alphabetic() || " -'/".contains(character));
        (is_words && (1..=MAX_KEY_BYTES).contains(&key.len())).then_some(key)
    }

    /// The part of a line that others of its sort share: its key, or else all of it.
    pub(super) fn stem(&self) -> &'a str {
        self.key().unwrap_or(self.text())
    }

    /// The text before a line's first number, unless that number counts something, as in `12 moves`.
    pub(super) fn numbering(&self) -> Option<&'a str> {
        let line = self.raw.trim();
        let (before, rest) = line.split_at(line.find(|character: char| character.is_ascii_digit())?);
        let unit = rest.trim_start_matches(|character: char| character.is_ascii_digit()).strip_prefix(' ');
        (!unit.is_some_and(|unit| unit.starts_with(char::is_lowercase))).then_some(before.trim_end())
    }

    pub(super) fn is_sentence(&self) -> bool {
        let text = self.text();
        let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        let has_full_stop = text.ends_with('.') && !text.ends_with("..");
        text.chars().count() > MAX_NAME_CHARS || words > MAX_NAME_WORDS || (words > 2 && has_full_stop)
    }

    /// Whether the line is a `Title:` or an `Author:` field.
    pub(super) fn is_credit(&self) -> bool {
        matches!(self.kind, Kind::Field(Field::Title | Field::Author))
    }

    pub(super) fn shape(&self) -> Option<Shape> {
        if let Kind::Row(shape) = self.kind { Some(shape) } else { None }
    }
}
