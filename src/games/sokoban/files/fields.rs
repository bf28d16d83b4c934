//! Decides whether a file's `Title:` and `Author:` fields stand above or below their boards.

use super::gap::{Contact, Gap, Gaps, is_most};
use super::lines::{Field, Kind, Line};

const TITLE: Kind = Kind::Field(Field::Title);
const AUTHOR: Kind = Kind::Field(Field::Author);

pub(super) struct Fields {
    pub(super) are_above: bool,
    /// The most lines that come before a `Title:` in its paragraph, between two boards.
    lines_before_title: Option<usize>,
    /// Whether a `Title:` between two boards is ever outside the last paragraph.
    are_spread: bool,
}

impl Fields {
    pub(super) fn of(gaps: Gaps, is_sok: bool) -> Self {
        let titles = || gaps.between().iter().filter_map(|gap| Some((gap, gap.last_of(TITLE)?)));
        Self {
            are_above: are_above(gaps, is_sok),
            lines_before_title: titles().map(|(gap, title)| title - gap.paragraph_before(title + 1).start).max(),
            are_spread: titles().any(|(gap, title)| title < gap.last_paragraph().start),
        }
    }

    /// Where the fields about the next board begin, if there are any.
    pub(super) fn start_above(&self, gap: &Gap) -> Option<usize> {
        let last = gap.last_paragraph();
        let first_in_last = last.clone().find(|&index| gap.lines[index].is_credit());
        if !self.are_above {
            // A second `Title:` that touches only the next board is about that one.
            let is_second = gap.follows_board && gap.lines[..last.start].iter().any(|line| line.kind == TITLE);
            let title = gap.last_of(TITLE).filter(|&title| is_second && gap.contact(title) == Contact::Next);
            return title.and(first_in_last);
        }
        if gap.follows_board {
            // Fields that touch only the previous board stay with it, if the next one has its own.
            let own = gap.lines.iter().position(|line| line.kind == Kind::Break).unwrap_or(0);
            let first_from = |start| (start..gap.lines.len()).find(|&index| gap.lines[index].is_credit());
            return first_from(own).or_else(|| gap.last_of(TITLE).and(first_from(0)));
        }
        // The header may have the collection's fields too, so it yields no more than other levels have.
        let title = gap.last_of(TITLE).filter(|&title| self.are_spread || title >= last.start);
        match title.zip(self.lines_before_title) {
            Some((title, before)) => Some(gap.paragraph_before(title + 1).start.max(title.saturating_sub(before))),
            None => title.into_iter().chain(gap.last_of(AUTHOR).filter(|&author| author >= last.start)).min(),
        }
    }
}

fn are_above(gaps: Gaps, is_sok: bool) -> bool {
    let (header, footer) = (gaps.header(), gaps.footer());
    if gaps.between().is_empty() {
        // With one level, only the paragraph above its board can be about it.
        let last = header.last_paragraph();
        let mut from_title =
            header.lines[last.clone()].iter().skip_while(|line| !matches!(line.kind, Kind::Text | TITLE));
        let is_near = !is_sok || header.contact(last.start) == Contact::Next;
        return is_near && from_title.any(Line::is_credit) && !footer.lines.iter().any(Line::is_credit);
    }
    // Authors go where titles go, and decide only in a file without titles.
    let key = if gaps.below().iter().any(|gap| gap.last_of(TITLE).is_some()) { TITLE } else { AUTHOR };
    let (mut found, mut above, mut below) = (0, 0, 0);
    for (gap, index) in gaps.between().iter().filter_map(|gap| Some((gap, gap.last_of(key)?))) {
        let contact = gap.contact(index);
        let is_note = key == AUTHOR && (index < gap.last_paragraph().start || (is_sok && contact != Contact::Next));
        found += 1;
        above += usize::from(contact == Contact::Next);
        below += usize::from(contact == Contact::Previous || is_note);
    }
    match (header.last_of(key), footer.last_of(key)) {
        (Some(_), None) => found > 0 && !is_most(below, found),
        (None, Some(_)) => false,
        (Some(first), Some(_)) => is_most(above, found) && header.contact(first) == Contact::Next,
        (None, None) => is_most(above, found),
    }
}
