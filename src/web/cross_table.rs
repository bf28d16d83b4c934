//! A round robin's cross table. A large one is shown a block of rows and a block of columns at a time.

use std::collections::HashMap;

use maud::{Markup, html};
use serde::Deserialize;

use super::{Result, parts};
use crate::engine::{BoardId, PlayerId, Status};
use crate::http::App;
use crate::model::Contest;
use crate::service::contests::PairingView;
use crate::service::ranking::{BoardEntry, BoardQuery, Start};

/// The most entrants in a block, if each pair plays once each way. With more games there are fewer.
const SIDE: u32 = 32;
const MOST_ROWS: usize = 1000;

/// The blocks to show, each by a place in the standings that it holds.
#[derive(Deserialize)]
pub(super) struct BlockParams {
    rows: Option<usize>,
    columns: Option<usize>,
}

/// Some entrants who are next to each other in the standings.
#[derive(Clone, Copy)]
struct Block<'a> {
    first_place: usize,
    entries: &'a [BoardEntry],
}

impl<'a> Block<'a> {
    fn places(self) -> impl Iterator<Item = (usize, &'a BoardEntry)> {
        (self.first_place..).zip(self.entries)
    }

    fn players(self) -> Vec<PlayerId> {
        self.entries.iter().map(|entry| entry.player.id).collect()
    }

    fn label(self) -> String {
        format!("{}–{}", self.first_place, self.first_place + self.entries.len() - 1)
    }
}

pub(super) async fn card(app: &App, contest: &Contest, params: BlockParams) -> Result<Markup> {
    let (root, board) = (&app.site.root, BoardId::of_contest(&contest.id, None).to_string());
    let standings = app.rankings.page(&board, BoardQuery::all_time(Start::Top, MOST_ROWS)).await?.items;
    let side = (SIDE * SIDE / contest.deals).isqrt().max(2) as usize;
    let blocks = (1..).step_by(side).zip(standings.chunks(side));
    let blocks = Vec::from_iter(blocks.map(|(first_place, entries)| Block { first_place, entries }));
    let holding = |place: Option<usize>| blocks.get(place.unwrap_or(1).saturating_sub(1) / side).or(blocks.last());
    let Some((&rows, &columns)) = holding(params.rows).zip(holding(params.columns)) else { return Ok(html! {}) };

    let games = app.contests.pairings_between(contest, &rows.players(), &columns.players()).await?;
    let mut cells = HashMap::<_, Vec<_>>::new();
    for game in &games {
        for seat in [0, 1] {
            cells.entry((game.seats[seat], game.seats[1 - seat])).or_default().push((game, seat));
        }
    }
    let tab = |block: Block, rows: Block, columns: Block, shown: Block| {
        let address = format!("?rows={}&columns={}#cross-table", rows.first_place, columns.first_place);
        parts::tab(&block.label(), &address, block.first_place == shown.first_place)
    };
    Ok(html! {
        section #cross-table .card.stack {
            h2 { "Who played whom" }
            p.muted { "Each mark opens a game, and gives the points of the row's player: 2 won, 1 drawn, 0 lost, … in play, – not counted." }
            @if blocks.len() > 1 {
                div.row { b { "Rows" } nav.tabs aria-label="Rows" { @for &block in &blocks { (tab(block, block, columns, rows)) } } }
                div.row { b { "Columns" } nav.tabs aria-label="Columns" { @for &block in &blocks { (tab(block, rows, block, columns)) } } }
            }
            div.cross-table tabindex="0" role="group" aria-label="Cross table" {
                table {
                    thead { tr {
                        td {}
                        @for (place, other) in columns.places() { th scope="col" title=(other.player.name) { (place) } }
                    } }
                    tbody {
                        @for (place, entry) in rows.places() {
                            tr data-player=(entry.player.id) {
                                th scope="row" { span.muted { (place) } " " bdi { (entry.player.name) } }
                                @for other in columns.entries {
                                    td.same[other.player.id == entry.player.id] {
                                        @if let Some(games) = cells.get(&(entry.player.id, other.player.id)) {
                                            div { @for &(game, seat) in games { (mark(root, game, seat, entry, other)) } }
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    })
}

/// The link to one game, which says how it went for `own`, who has `seat`.
fn mark(root: &str, game: &PairingView, seat: usize, own: &BoardEntry, other: &BoardEntry) -> Markup {
    let (text, class, words) = match (game.status, game.points.map(|points| points[seat])) {
        (Status::Finished, Some(2)) => ("2", "won", "won against"),
        (Status::Finished, Some(1)) => ("1", "drawn", "drew with"),
        (Status::Finished, Some(_)) => ("0", "lost", "lost to"),
        (Status::Finished, None) => ("–", "void", "has a game that does not count with"),
        _ => ("…", "live", "is playing"),
    };
    let label = format!("{} {words} {}", own.player.name, other.player.name);
    html! { a class=(class) href={ (root) "/games/" (game.game_id) } title=(label) aria-label={ (text) ": " (label) } { (text) } }
}
