//! Shares out the lines between the boards, and reads each level's title and author from its share.

use super::fields::Fields;
use super::gap::{Contact, Gap, Gaps};
use super::lines::{Field, Kind, Line, MAX_NAME_CHARS};
use super::titles::{self, Titles};
use super::unless_blank;

/// The title and author of a level, or of the collection.
pub(super) struct Credit {
    pub(super) title: Option<String>,
    pub(super) author: Option<String>,
}

/// The lines between two boards, split into those about the previous board or the collection, and those about the next.
struct Shares<'a> {
    previous: &'a [Line<'a>],
    next: &'a [Line<'a>],
    next_title: Option<&'a str>,
}

/// Reads the title and author of the collection, and of each level.
pub(super) fn credits(gaps: Gaps, is_sok: bool) -> (Credit, Vec<Credit>) {
    let fields = Fields::of(gaps, is_sok);
    let titles = Titles::of(gaps, is_sok, fields.are_above);
    let first_has_field = field(gaps.below()[0].lines, Field::Title).is_some() && !fields.are_above;
    let mut shares: Vec<_> = gaps
        .above()
        .iter()
        .map(|gap| {
            let title = titles.above(gap).filter(|&index| match gap.contact(index) {
                // A line that touches only the next board is not the previous one's title.
                contact if titles.are_below => gap.follows_board && contact == Contact::Next,
                // Where levels have fields and no title lines, a line in the header names the collection.
                Contact::Neither => gap.follows_board || titles.recur || !first_has_field,
                _ => true,
            });
            share(gap, title, fields.start_above(gap))
        })
        .collect();
    shares.push(share(gaps.footer(), None, None));

    let levels = shares.windows(2).map(|pair| {
        let (above, below) = (pair[0].next, pair[1].previous);
        let (usual, other) = if fields.are_above { (above, below) } else { (below, above) };
        let either = |key| field(usual, key).or_else(|| field(other, key));
        let title_line = titles.below(below).filter(|_| titles.are_below).map(Line::text).or(pair[0].next_title);
        Credit { title: either(Field::Title).or_else(|| title_line.map(Into::into)), author: either(Field::Author) }
    });
    (collection_credit(shares[0].previous), levels.collect())
}

fn share<'a>(gap: &Gap<'a>, title: Option<usize>, fields: Option<usize>) -> Shares<'a> {
    let (previous, next) = gap.lines.split_at(title.into_iter().chain(fields).min().unwrap_or(gap.lines.len()));
    Shares { previous, next, next_title: title.map(|index| titles::text_at(gap, index)) }
}

fn field(lines: &[Line], key: Field) -> Option<String> {
    // Fields after a solution are about that solution, except for a level's title.
    let about_level = lines.iter().take_while(|line| key == Field::Title || line.kind != Kind::Moves);
    about_level.filter(|line| line.kind == Kind::Field(key)).find_map(|line| unless_blank(line.value()))
}

fn collection_credit(header: &[Line]) -> Credit {
    let first_paragraph = header.split(|line| line.kind == Kind::Break).find(|lines| !lines.is_empty());
    let heading = match first_paragraph {
        Some([line]) if line.kind == Kind::Text && line.text().chars().count() <= MAX_NAME_CHARS => {
            Some(line.text().into())
        }
        _ => None,
    };
    Credit {
        title: field(header, Field::Collection).or_else(|| field(header, Field::Title)).or(heading),
        author: field(header, Field::Author).or_else(|| field(header, Field::Copyright)),
    }
}
