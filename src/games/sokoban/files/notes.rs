//! Decides which board each title and author between the boards belongs to.

use super::lines::{Field, Kind, Line};
use super::unless_blank;

/// A longer first line is prose, and not the collection's name.
const MAX_NAME_CHARS: usize = 60;

/// The title and author of a level, or of the collection.
pub(super) struct Credit {
    pub(super) title: Option<String>,
    pub(super) author: Option<String>,
}

/// Where a file keeps what it says about a level. One file keeps to one layout.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// A title line before the board, and fields after it.
    TitleBefore,
    /// The same, by the stricter rule of SOK for what is a title line.
    Sok,
    /// Title and fields after the board.
    AllAfter,
    /// Title and fields before the board.
    AllBefore,
}

/// The collection's credit and each level's. `gaps` holds the lines before each of one or more
/// boards, and then those after the last.
pub(super) fn credits(gaps: &[&[Line]], is_sok: bool) -> (Credit, Vec<Credit>) {
    let layout = if is_sok { Layout::Sok } else { layout_of(gaps) };
    // Each gap is what trails one board, and then what leads the next.
    let parted = gaps.iter().enumerate().map(|(index, gap)| {
        let is_last = index + 1 == gaps.len();
        gap.split_at(if is_last { gap.len() } else { lead_start(gap, layout, index > 0) })
    });
    let parted: Vec<_> = parted.collect();
    let levels = parted.windows(2).map(|pair| {
        let (lead, trail) = (pair[0].1, pair[1].0);
        let either = |key| field(trail, key).or_else(|| field(lead, key));
        let title_line = match layout {
            Layout::AllAfter => title_after(trail),
            _ => lead.iter().find(|line| line.kind == Kind::Text),
        };
        Credit {
            title: either(Field::Title).or_else(|| title_line.map(|line| line.text().into())),
            author: either(Field::Author),
        }
    });
    (collection_credit(parted[0].0), levels.collect())
}

fn layout_of(gaps: &[&[Line]]) -> Layout {
    let (header, befores, afters) = (gaps[0], &gaps[..gaps.len() - 1], &gaps[1..]);
    let titled_above = befores.iter().filter(|gap| gap.last().is_some_and(|line| line.kind == Kind::Text)).count();
    let titled_below = afters.iter().filter(|gap| opens_with_title(gap)).count();
    // Where nothing touches a board, titles follow if only that gives every board one.
    let only_after_fits = titled_above == 0
        && !header.iter().any(|line| line.kind == Kind::Text)
        && afters.iter().all(|gap| title_after(gap).is_some_and(|line| !line.may_be_note()));
    if titled_below > titled_above || only_after_fits {
        Layout::AllAfter
    } else if fields_lead(header, afters) {
        Layout::AllBefore
    } else {
        Layout::TitleBefore
    }
}

fn opens_with_title(gap: &[Line]) -> bool {
    let heads_moves = gap.get(1).is_some_and(|line| line.kind == Kind::Moves);
    gap.first().is_some_and(|line| line.kind == Kind::Text && !line.may_be_note() && !(line.is_bare() && heads_moves))
}

/// Whether fields stand before the first board and before others, and none after the last.
fn fields_lead(header: &[Line], afters: &[&[Line]]) -> bool {
    let Some((end, between)) = afters.split_last() else { return false };
    let opening = &header[last_paragraph(header)];
    let title = opening.iter().rposition(|line| matches!(line.kind, Kind::Text | Kind::Field(Field::Title)));
    let trails_board = |gap: &&[Line]| {
        gap.iter().position(|line| line.kind == Kind::Break).is_some_and(|end| gap[..end].iter().any(is_level_field))
    };
    title.is_some_and(|title| opening[title..].iter().any(is_level_field))
        && !end.iter().any(is_level_field)
        && !between.iter().any(trails_board)
        && (between.is_empty() || between.iter().any(|gap| gap.iter().any(is_level_field)))
}

fn is_level_field(line: &Line) -> bool {
    matches!(line.kind, Kind::Field(Field::Title | Field::Author))
}

fn last_paragraph(gap: &[Line]) -> std::ops::Range<usize> {
    let end = gap.iter().rposition(|line| line.kind != Kind::Break).map_or(0, |last| last + 1);
    gap[..end].iter().rposition(|line| line.kind == Kind::Break).map_or(0, |blank| blank + 1)..end
}

/// Where the lines about the next board begin.
fn lead_start(gap: &[Line], layout: Layout, follows_board: bool) -> usize {
    let paragraph = last_paragraph(gap);
    let lines = &gap[paragraph.clone()];
    let (touches_previous, touches_next) = (follows_board && paragraph.start == 0, paragraph.end == gap.len());
    let has_moves = lines.iter().any(|line| line.kind == Kind::Moves);
    let nearest = lines.iter().rposition(|line| line.kind != Kind::Note).filter(|&at| lines[at].kind == Kind::Text);
    let start = match layout {
        // A line that touches only the next board is not the previous one's title.
        Layout::AllAfter => nearest.filter(|_| follows_board && touches_next && !touches_previous),
        Layout::AllBefore => {
            let title = lines.iter().rposition(|line| line.kind == Kind::Text);
            let first_field = lines.iter().position(is_level_field);
            title.into_iter().chain(first_field).min()
        }
        _ if touches_next => nearest,
        Layout::Sok => nearest.filter(|_| lines.len() == 1 && !(touches_previous && lines[0].may_be_note())),
        Layout::TitleBefore => {
            nearest.filter(|&at| !touches_previous && !has_moves && (at == 0 || !lines[at].may_be_note()))
        }
    };
    start.map_or(gap.len(), |start| paragraph.start + start)
}

fn title_after<'a, 'b>(trail: &'a [Line<'b>]) -> Option<&'a Line<'b>> {
    trail.iter().take_while(|line| line.kind != Kind::Moves).find(|line| line.kind == Kind::Text)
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
