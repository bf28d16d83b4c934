//! The pages of leaderboards.

use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{Look, Page};
use super::{Extracted, Result, parts};
use crate::engine::json::{any_case_option, word};
use crate::engine::{BoardId, Per, PeriodLength, PlayerId, Timestamp, Who};
use crate::http::extract::{Params, Segment, read_date};
use crate::http::{App, kind_filter};
use crate::service::Service;
use crate::service::ranking::{BoardPage, BoardQuery, Start};

const ROWS: usize = 25;
const BOARDS: usize = 30;
/// How many boards of each game are shown where all games are.
const BOARDS_OF_EACH: usize = 4;

#[derive(Deserialize)]
pub(super) struct IndexParams {
    kind: Option<String>,
    #[serde(default)]
    search: String,
    #[serde(default)]
    skip: u16,
}

pub(super) async fn index(app: App, params: Extracted<Params<IndexParams>>) -> Result<Page> {
    let Service { kinds, rankings, .. } = &app.service;
    let root = &app.site.root;
    let Params(IndexParams { kind, search, skip }) = params?;
    let (wanted, search) = (kind_filter(kinds, kind.as_deref()).await?, search.trim());
    let (listed, skip, limit) = match wanted {
        Some(id) => (vec![kinds.find_played(id).await?], usize::from(skip), BOARDS),
        None => (kinds.current().await?, 0, BOARDS_OF_EACH),
    };
    let (mut sections, mut unplayed) = (Vec::new(), Vec::new());
    for kind in &listed {
        let about = kind.about();
        let ids = rankings.search(kind, search, skip + limit + 1).await?;
        if ids.is_empty() {
            unplayed.push(about);
            continue;
        }
        let mut boards = Vec::new();
        for id in ids.iter().skip(skip).take(limit) {
            boards.push(rankings.page(id, BoardQuery::all_time(Start::Top, 1)).await?);
        }
        let from = |skip: usize| {
            let fields = [("kind", about.id), ("search", search), ("skip", &skip.to_string())];
            format!(
                "{root}/leaderboards?{}",
                form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
            )
        };
        let has_more = ids.len() > skip + limit;
        sections.push(html! {
            section.card.stack {
                h2 { (about.name) }
                ul.lines { @for board in &boards { (parts::board_line(root, board)) } }
                @if skip > 0 || has_more {
                    p.row {
                        @if skip > 0 { a.button href=(from(skip.saturating_sub(limit))) { "Previous" } }
                        @if has_more && wanted.is_some() { a.button href=(from(skip + limit)) { "Next" } }
                        @else if has_more { a.button href=(from(0)) { "More of " (about.name) } }
                    }
                }
            }
        });
    }
    let body = html! {
        div.row.spread {
            h1 { "Leaderboards" }
            form.row.search role="search" action={ (root) "/leaderboards" } {
                @if let Some(kind) = wanted { input type="hidden" name="kind" value=(kind); }
                input type="search" name="search" value=(search) aria-label="Game, pack or level" placeholder="Game, pack or level";
                button { "Find" }
            }
        }
        @if !sections.is_empty() { div.packed { @for section in &sections { (section) } } }
        @else if !search.is_empty() { p.card { "No leaderboard with results has those words in its title." } }
        @if search.is_empty() && !unplayed.is_empty() {
            section.card.stack {
                h2 { "No results yet" }
                p.muted { "Finish a game, and first place is yours." }
                p.row { @for about in unplayed { a.button href={ (root) "/play/" (about.id) } { "Play " (about.name) } } }
            }
        }
        @if wanted.is_some() || !search.is_empty() { p { a.button href={ (root) "/leaderboards" } { "All leaderboards" } } }
    };
    Ok(Page::new("Leaderboards", body).snapshot())
}

#[derive(Deserialize)]
pub(super) struct BoardParams {
    #[serde(default, deserialize_with = "any_case_option")]
    per: Option<Per>,
    #[serde(default, deserialize_with = "any_case_option")]
    period: Option<PeriodLength>,
    date: Option<String>,
    around: Option<PlayerId>,
    cursor: Option<String>,
    #[serde(default, deserialize_with = "any_case_option")]
    who: Option<Who>,
    limit: Option<usize>,
}

impl BoardParams {
    pub(super) fn query(&self) -> Extracted<BoardQuery<'_>> {
        let (per, length) = (self.per.unwrap_or_default(), self.period.unwrap_or_default());
        Ok(BoardQuery {
            per,
            who: self.who.filter(|_| per == Per::Player).unwrap_or_default(),
            length,
            date: self.date.as_deref().map(read_date).transpose()?,
            start: self.cursor.as_deref().map(Start::Cursor).or(self.around.map(Start::Around)).unwrap_or(Start::Top),
            limit: self.limit.unwrap_or(ROWS).clamp(1, 1000),
        })
    }
}

/// The query string that chooses a leaderboard's period, players and entries.
fn choice(BoardQuery { per, who, length, date, .. }: BoardQuery) -> String {
    let date = date.map(|date| format!("&date={date}")).unwrap_or_default();
    let who = if who == Who::All { String::new() } else { format!("&who={}", word(&who)) };
    format!("?per={}&period={}{date}{who}", word(&per), word(&length))
}

pub(super) async fn show(app: App, id: Extracted<Segment>, params: Extracted<Params<BoardParams>>) -> Result<Page> {
    let Service { rankings, clock, .. } = &app.service;
    let root = &app.site.root;
    let (Segment(id), Params(params)) = (id?, params?);
    let query = params.query()?;
    let page = rankings.page(&id, query).await?;
    let info = &page.info;
    let level = info.level.as_ref().map(|level| format!("?level={}/{}", level.pack, level.number)).unwrap_or_default();
    let contest = BoardId::from(&*info.id).contest().map(|contest| format!("{root}/contests/{contest}"));
    let play = contest.unwrap_or_else(|| format!("{root}/play/{}{level}", info.kind));
    let body = html! {
        div.row.spread { h1 { (info.title) } a.button.primary href=(play) { "Play" } }
        (tabs(&page, query, ""))
        section.card.stack {
            (period_links(&page, query, clock.now()))
            @if page.total == 0 {
                p.notice { "Nobody is on this leaderboard yet. " a href=(play) { "Take first place" } "." }
            }
            (entries(root, &page, query, ""))
        }
    };
    Ok(Page::new(&info.title, body).snapshot())
}

pub(super) async fn embed(
    app: App,
    id: Extracted<Segment>,
    params: Extracted<Params<BoardParams>>,
    look: Extracted<Params<Look>>,
) -> Result<Page> {
    let root = &app.site.root;
    let (Segment(id), Params(params), _) = (id?, params?, look?);
    let query = params.query()?;
    let page = app.rankings.page(&id, query).await?;
    let body = html! {
        section.stack {
            h1 { a href={ (root) "/leaderboards/" (page.info.id) (choice(query)) } { (page.info.title) } }
            @if page.items.is_empty() { p.muted { "Nobody is on this leaderboard yet." } } @else { (table(root, &page, params.around)) }
        }
    };
    Ok(Page::new(&page.info.title, body).snapshot())
}

/// The tabs that choose a leaderboard's period, players and entries. Each link's query ends with `kept`.
pub(super) fn tabs(page: &BoardPage, query: BoardQuery, kept: &str) -> Markup {
    let tab = |text, other, is_current| parts::tab(text, &(choice(other) + kept), is_current);
    html! {
        div.row.spread {
            @if !page.info.board.is_all_time_only {
                nav.tabs aria-label="Period" {
                    @for (length, text) in PeriodLength::ALL.into_iter().zip(["All time", "Day", "Week", "Month"]) {
                        (tab(text, BoardQuery { length, date: None, ..query }, length == query.length))
                    }
                }
            }
            @if query.per == Per::Player {
                nav.tabs aria-label="Players" {
                    @for (who, text) in [(Who::All, "Everyone"), (Who::People, "People"), (Who::Bots, "Programs")] {
                        (tab(text, BoardQuery { who, ..query }, who == query.who))
                    }
                }
            }
            @if !page.info.board.sums_games {
                nav.tabs aria-label="Entries" {
                    @for (per, text) in [(Per::Player, "Each player's best"), (Per::Game, "Every game")] {
                        (tab(text, BoardQuery { per, who: Who::All, ..query }, per == query.per))
                    }
                }
            }
        }
    }
}

fn period_links(page: &BoardPage, query: BoardQuery, now: Timestamp) -> Markup {
    let Some((start, end)) = page.period_start.zip(page.period_end) else { return html! {} };
    html! {
        div.row.spread {
            a href=(choice(BoardQuery { date: start.to_utc().date().previous_day(), ..query })) { "← Earlier" }
            b { (parts::day(start)) @if query.length != PeriodLength::Day { " to " (parts::day(end - std::time::Duration::from_secs(1))) } " (UTC)" }
            @if end <= now { a href=(choice(BoardQuery { date: Some(end.to_utc().date()), ..query })) { "Later →" } } @else { span {} }
        }
    }
}

/// A leaderboard's table, and the links to the rest of its entries.
pub(super) fn entries(root: &str, page: &BoardPage, query: BoardQuery, kept: &str) -> Markup {
    let here = choice(query) + kept;
    let around = if let Start::Around(player) = query.start { Some(player) } else { None };
    html! {
        @if page.total > 0 {
            div.row.spread.above-ranks {
                p.muted { (parts::number(page.total as i64)) " ranked" }
                a.button #find-me hidden href=(here) { "Where am I?" }
            }
        }
        @if !page.items.is_empty() {
            (table(root, page, around))
        } @else if page.total > 0 {
            p.notice { "That player has no entry here yet. " a href=(here) { "See the top" } "." }
        }
        div.row.spread {
            div.row {
                @if let Some(cursor) = &page.previous_cursor { a.button href={ (here) "&cursor=" (cursor) } { "Previous" } }
                @if let Some(cursor) = &page.next_cursor { a.button href={ (here) "&cursor=" (cursor) } { "Next" } }
            }
            p.row.links {
                a href={ (root) "/v1/leaderboards/" (page.info.id) (choice(query)) "&format=csv&limit=all" } { "Download as CSV" }
                a href={ (root) "/leaderboards?kind=" (page.info.kind) } { "Other leaderboards" }
            }
        }
    }
}

fn table(root: &str, page: &BoardPage, around: Option<PlayerId>) -> Markup {
    let own_best = page.items.iter().find(|entry| around == Some(entry.player.id)).map(|entry| entry.rank);
    let metrics = || page.info.board.columns().map(|(name, _)| name).enumerate();
    html! {
        table.ranks {
            thead { tr {
                th scope="col" { span.wide { "Rank" } span.narrow { "#" } }
                th.who scope="col" { "Player" }
                @for (index, name) in metrics() { th.figure.wide[index > 1] scope="col" { (parts::sentence(&parts::label(name))) } }
                th.figure.wide scope="col" { "Finished" }
                th scope="col" { span.visually-hidden { "Replay" } }
            } }
            tbody {
                @for entry in &page.items {
                    tr.here[around == Some(entry.player.id)] id=[(own_best == Some(entry.rank)).then_some("here")] data-player=(entry.player.id) {
                        td { (parts::rank(entry)) }
                        td.who { (parts::player_link(root, entry)) }
                        @for (index, name) in metrics() { td.figure.decisive[index == 0].wide[index > 1] { (parts::metric(&page.info, entry, name)) } }
                        td.figure.wide.muted { @if let Some(time) = entry.finished_at { (parts::day(time)) } }
                        td { (parts::replay_link(root, entry)) }
                    }
                }
            }
        }
    }
}
