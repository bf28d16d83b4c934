//! Finds each board's title line. The whole file decides where titles stand and what they look like.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::gap::{Contact, Gap, Gaps, is_most};
use super::lines::{Field, Kind, Line};

/// How many lines at either end of a gap count as evidence of what the file repeats.
const SAMPLED_LINES: usize = 8;
const SAMPLED_FOOTER_LINES: usize = 100;
/// The most lines of a paragraph of remarks that may hold a title. A longer paragraph is a description.
const MAX_HEADING_LINES: usize = 3;

/// What a file's title lines have in common.
#[derive(Default)]
pub(super) struct Titles<'a> {
    pub(super) are_below: bool,
    is_sok: bool,
    fields_are_above: bool,
    /// The keys or whole lines that most levels have, such as `par` in `par: 12`.
    repeated: HashSet<&'a str>,
    /// The keys below the last board. Such notes follow their boards.
    trailing_keys: HashSet<&'a str>,
    /// The keys below the last board that are a paragraph of their own.
    lone_trailing_keys: HashSet<&'a str>,
    /// What comes before the number in most titles, such as `; Level `.
    numbering: Option<&'a str>,
    /// How many lines that could be titles usually stand together above a board.
    usual_names: usize,
    /// Whether a gap between two boards has a title line, or there is no such gap.
    pub(super) recur: bool,
    /// Whether at least half of the levels have a title that does not look like a remark.
    are_common: bool,
    /// Whether at least half of the boards have a line of text right above them.
    usually_touch: bool,
    /// Whether SOK's rule applies, that a title which does not touch its board is a paragraph of its own.
    must_stand_alone: bool,
}

impl<'a> Titles<'a> {
    pub(super) fn of(gaps: Gaps<'a>, is_sok: bool, fields_are_above: bool) -> Self {
        let footer = &gaps.footer().lines[..gaps.footer().lines.len().min(SAMPLED_FOOTER_LINES)];
        let lone_lines = footer.split(|line| line.kind == Kind::Break).filter(|lines| lines.len() == 1).flatten();
        // Paragraphs above every board, and none below the last, are headings and not notes.
        let has_headings = !gaps.between().is_empty()
            && footer.iter().all(|line| line.kind != Kind::Text)
            && gaps.above().iter().all(|gap| gap.texts(gap.last_paragraph()).count() > 1);
        let mut titles = Self {
            is_sok,
            fields_are_above,
            must_stand_alone: is_sok && !fields_are_above && !has_headings,
            repeated: repeated_stems(gaps),
            trailing_keys: footer.iter().filter_map(Line::key).collect(),
            lone_trailing_keys: lone_lines.filter_map(Line::key).collect(),
            ..Self::default()
        };
        let mut counts: Vec<_> = gaps.above().iter().map(|gap| titles.names(gap, gap.last_paragraph()).len()).collect();
        counts.sort_unstable();
        titles.usual_names = counts[(counts.len() - 1) / 2].max(1);

        let found: Vec<_> = gaps.between().iter().filter_map(|gap| Some((gap, titles.candidate(gap)?))).collect();
        let named = gaps.above().iter().filter(|gap| {
            gap.last_of(Kind::Field(Field::Title)).is_some()
                || titles.candidate(gap).is_some_and(|index| !titles.is_remark(&gap.lines[index]))
        });
        titles.are_common = 2 * named.count() >= gaps.above().len();
        titles.recur = !found.is_empty() || gaps.between().is_empty();
        let touching = gaps.above().iter().filter(|gap| gap.lines.last().is_some_and(|line| line.kind == Kind::Text));
        titles.usually_touch = 2 * touching.count() >= gaps.above().len();
        titles.numbering = if gaps.between().is_empty() {
            let is_number = |line: &&Line| line.kind == Kind::Text && line.text().parse::<u32>().is_ok();
            gaps.0.iter().flat_map(|gap| gap.lines).find(is_number).and_then(Line::numbering)
        } else {
            let forms = tally(found.iter().filter_map(|&(gap, index)| gap.lines[index].numbering()));
            forms.into_iter().find(|&(_, count)| is_most(count, found.len())).map(|(form, _)| form)
        };
        titles.are_below = !is_sok && titles.follow_boards(gaps);
        titles
    }

    /// Whether a file's titles stand below their boards. Most touching lines decide, or else the ends of the file.
    fn follow_boards(&self, gaps: Gaps) -> bool {
        let may_be_title = |line: &Line| line.kind == Kind::Text && !(line.is_bare() && line.key().is_some());
        let opens_with_title = |gap: &&Gap| {
            let heads_moves = gap.lines.get(1).is_some_and(|line| line.kind == Kind::Moves);
            gap.lines.first().is_some_and(|line| may_be_title(line) && !(line.is_bare() && heads_moves))
        };
        let has_loose_title = |gap: &Gap| self.above(gap).is_some_and(|index| gap.contact(index) == Contact::Neither);
        let below = gaps.between().iter().filter(|gap| opens_with_title(gap) && !has_loose_title(gap)).count()
            + usize::from(opens_with_title(&gaps.footer()));
        let touches_next = |gap: &&Gap| {
            self.candidate(gap).is_some_and(|index| matches!(gap.contact(index), Contact::Next | Contact::Both))
        };
        let above = gaps.above().iter().filter(touches_next).count();
        let voters = gaps.0.iter().filter(|gap| gap.lines.iter().any(|line| line.kind == Kind::Text)).count();
        if above != below && is_most(above.max(below), voters) {
            return below > above;
        }
        let fit = |line: Option<&Line>| match line {
            Some(line) if self.numbering.is_some() => 2 * u8::from(self.is_numbered(line)),
            Some(line) => 1 + u8::from(!self.is_remark(line)),
            None => 0,
        };
        let first = self.above(gaps.header()).map(|index| &gaps.header().lines[index]);
        fit(self.below(gaps.footer().lines).filter(|line| may_be_title(line))) > fit(first)
    }

    /// The title line among those that follow a board.
    pub(super) fn below<'l>(&self, lines: &'l [Line<'l>]) -> Option<&'l Line<'l>> {
        let texts = lines.iter().take_while(|line| line.kind != Kind::Moves).filter(|line| line.kind == Kind::Text);
        texts.min_by_key(|line| (!self.is_numbered(line), self.is_remark(line)))
    }

    /// The title line of the board that follows a gap, if titles stand above.
    pub(super) fn above(&self, gap: &Gap) -> Option<usize> {
        let candidate = self.candidate(gap);
        let numbered = candidate.filter(|&index| self.is_numbered(&gap.lines[index])).or_else(|| self.numbered(gap));
        if numbered.is_some() {
            return numbered;
        }
        let Some(index) = candidate else { return self.note_as_title(gap) };
        let (line, paragraph) = (&gap.lines[index], &gap.lines[gap.last_paragraph()]);
        let is_title = match gap.contact(index) {
            Contact::Previous if self.is_sok => line.key().is_none(),
            // A title that lost the blank line above it, or else a remark on the previous board.
            Contact::Previous => {
                let is_heading = paragraph.iter().all(|line| line.kind == Kind::Text)
                    && self.names(gap, gap.last_paragraph()).len() <= self.usual_names;
                let is_name = line.key().is_none() && !self.is_remark(line);
                is_heading && is_name && self.numbering.is_none() && !self.usually_touch
            }
            Contact::Neither if !gap.follows_board && !self.recur => paragraph.len() == 1,
            _ => true,
        };
        let is_routine = self.are_common && self.repeated.contains(line.stem());
        (is_title && (self.is_sok || !is_routine)).then_some(index)
    }

    /// The likeliest title line near the end of a gap, whatever it touches.
    fn candidate(&self, gap: &Gap) -> Option<usize> {
        let last = gap.last_paragraph();
        let contact = gap.contact(last.start);
        let is_loose = matches!(contact, Contact::Neither | Contact::Previous);
        let is_sok_note = self.must_stand_alone && last.len() > 1;
        if is_loose && (is_sok_note || gap.lines[last.clone()].iter().any(|line| line.kind == Kind::Moves)) {
            return None;
        }
        // A title comes after whatever is about the previous board, or about the collection.
        let is_earlier = |line: &Line| match line.kind {
            Kind::Moves => true,
            _ if self.fields_are_above => false,
            Kind::Field(_) if !gap.follows_board => contact != Contact::Next || !self.trailing_keys.is_empty(),
            _ if contact == Contact::Next => false,
            Kind::Field(Field::Title) => true,
            _ => self.is_trailing(line),
        };
        let start = last.clone().rfind(|&index| is_earlier(&gap.lines[index])).map_or(last.start, |index| index + 1);
        let names = self.names(gap, start..last.end);
        // The first paragraph of a gap may begin with lines about something else.
        let is_shared = last.start == 0 || (!gap.follows_board && gap.paragraph_before(last.start).is_empty());
        if let Some(&name) = names.get(if is_shared { names.len().saturating_sub(self.usual_names) } else { 0 }) {
            return Some(name);
        }
        let first =
            gap.texts(start..last.end).next().filter(|_| gap.texts(start..last.end).count() <= MAX_HEADING_LINES);
        // Remarks may be a paragraph of their own, between a title and its board.
        let earlier = gap.paragraph_before(last.start);
        let may_reach_back = start == last.start && !last.is_empty() && !self.is_sok;
        let stands_alone = earlier.len() == 1 && gap.contact(earlier.start) == Contact::Neither;
        let is_collection = !gap.follows_board && gap.paragraph_before(earlier.start).is_empty() && !self.are_common;
        let name = self.names(gap, earlier).pop();
        name.filter(|_| may_reach_back && stands_alone && !is_collection).or(first)
    }

    /// A line that is numbered as most titles are, in one of the last two paragraphs.
    fn numbered(&self, gap: &Gap) -> Option<usize> {
        let last = gap.last_paragraph();
        let earlier = gap.paragraph_before(last.start);
        let start = if gap.contact(earlier.start) == Contact::Previous { last.start } else { earlier.start };
        let start = start.max(gap.last_of(Kind::Moves).unwrap_or(0));
        gap.texts(start..last.end).rfind(|&index| !self.is_sok && self.is_numbered(&gap.lines[index]))
    }

    /// Finds a title that looks like a note, such as `Time: The Final Frontier`, by its standing alone where titles do.
    fn note_as_title(&self, gap: &Gap) -> Option<usize> {
        let last = gap.last_paragraph();
        let [line] = &gap.lines[last.clone()] else { return None };
        let is_wordy = line.value().trim_start().starts_with(char::is_uppercase);
        let is_expected = if is_wordy {
            (self.is_sok || self.are_common) && !self.lone_trailing_keys.contains(line.stem())
        } else {
            self.is_sok && self.are_common && !self.is_trailing(line)
        };
        let is_own = gap.contact(last.start) != Contact::Previous;
        let has_moves = line.value().chars().all(|character| "lurdLURD ".contains(character));
        (line.kind == Kind::Note && is_expected && is_own && !has_moves).then_some(last.start)
    }

    /// The lines in a range that could be titles.
    fn names(&self, gap: &Gap, range: Range<usize>) -> Vec<usize> {
        let is_lower_case = |index: usize| gap.lines[index].text().starts_with(char::is_lowercase);
        let mut names: Vec<_> = gap.texts(range).filter(|&index| !self.is_remark(&gap.lines[index])).collect();
        // Under a line that does not start in lower case, one that does is a remark.
        if names.first().is_some_and(|&first| !is_lower_case(first)) {
            names.retain(|&index| !is_lower_case(index));
        }
        names
    }

    fn is_remark(&self, line: &Line) -> bool {
        line.is_sentence() || self.repeated.contains(line.stem())
    }

    fn is_trailing(&self, line: &Line) -> bool {
        line.key().is_some_and(|key| self.trailing_keys.contains(key))
    }

    fn is_numbered(&self, line: &Line) -> bool {
        self.numbering.is_some() && line.numbering() == self.numbering
    }
}

/// The text of the title at `index`. A name in quotes under a level's number is the better title.
pub(super) fn text_at<'a>(gap: &Gap<'a>, index: usize) -> &'a str {
    let is_quoted = |text: &&str| ['\'', '"'].iter().any(|&quote| text.starts_with(quote) && text.ends_with(quote));
    let line = &gap.lines[index];
    let next = gap.texts(index + 1..gap.lines.len()).next().map(|next| gap.lines[next].text());
    next.filter(is_quoted).filter(|_| line.numbering().is_some()).unwrap_or(line.text())
}

fn repeated_stems<'a>(gaps: Gaps<'a>) -> HashSet<&'a str> {
    let stems = gaps.0.iter().flat_map(|gap| {
        let texts = || gap.lines.iter().filter(|line| line.kind == Kind::Text).map(Line::stem);
        texts().take(SAMPLED_LINES).chain(texts().rev().take(SAMPLED_LINES)).collect::<HashSet<_>>()
    });
    let is_repeated = |&(_, count): &(_, usize)| count > 1 && is_most(count, gaps.above().len());
    tally(stems).into_iter().filter(is_repeated).map(|(stem, _)| stem).collect()
}

fn tally<'a>(texts: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts
}
