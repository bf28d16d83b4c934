//! The lines before, between or after boards, seen as paragraphs.

use std::ops::Range;

use super::lines::{Kind, Line};

#[derive(Clone, Copy)]
pub(super) struct Gap<'a> {
    pub(super) lines: &'a [Line<'a>],
    /// Whether a board comes before this gap, which is false only for the file's header.
    pub(super) follows_board: bool,
}

/// Which boards a paragraph touches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contact {
    Neither,
    Previous,
    Next,
    Both,
}

impl Gap<'_> {
    /// The last paragraph of the lines before `end`. It is empty if they are all breaks.
    pub(super) fn paragraph_before(&self, end: usize) -> Range<usize> {
        let end = self.lines[..end].iter().rposition(|line| line.kind != Kind::Break).map_or(0, |last| last + 1);
        self.lines[..end].iter().rposition(|line| line.kind == Kind::Break).map_or(0, |blank| blank + 1)..end
    }

    pub(super) fn last_paragraph(&self) -> Range<usize> {
        self.paragraph_before(self.lines.len())
    }

    /// Which boards the paragraph around a line touches.
    pub(super) fn contact(&self, index: usize) -> Contact {
        let is_unbroken = |lines: &[Line]| lines.iter().all(|line| line.kind != Kind::Break);
        match (self.follows_board && is_unbroken(&self.lines[..index]), is_unbroken(&self.lines[index..])) {
            (false, false) => Contact::Neither,
            (true, false) => Contact::Previous,
            (false, true) => Contact::Next,
            (true, true) => Contact::Both,
        }
    }

    pub(super) fn last_of(&self, kind: Kind) -> Option<usize> {
        self.lines.iter().rposition(|line| line.kind == kind)
    }

    /// The `;` lines and bare lines in a range.
    pub(super) fn texts(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        range.filter(|&index| self.lines[index].kind == Kind::Text)
    }
}

/// All the gaps of a file that has at least one board, in order.
#[derive(Clone, Copy)]
pub(super) struct Gaps<'a>(pub(super) &'a [Gap<'a>]);

impl<'a> Gaps<'a> {
    pub(super) fn header(self) -> &'a Gap<'a> {
        &self.0[0]
    }

    pub(super) fn footer(self) -> &'a Gap<'a> {
        &self.0[self.0.len() - 1]
    }

    pub(super) fn between(self) -> &'a [Gap<'a>] {
        &self.0[1..self.0.len() - 1]
    }

    /// The gap above each board.
    pub(super) fn above(self) -> &'a [Gap<'a>] {
        &self.0[..self.0.len() - 1]
    }

    /// The gap below each board.
    pub(super) fn below(self) -> &'a [Gap<'a>] {
        &self.0[1..]
    }
}

pub(super) fn is_most(count: usize, total: usize) -> bool {
    2 * count > total
}
