//! The pages of leaderboards.

use std::sync::Arc;

use axum::extract::State;
use maud::{Markup, html};
use serde::Deserialize;
use time::Date;

use super::layout::Page;
use super::{Result, parts};
use crate::engine::json::word;
use crate::engine::{Per, PeriodLength, PlayerId};
use crate::http::extract::{Params, Segment, any_case_option, read_date};
use crate::http::kind_filter;
use crate::service::Clock;
use crate::service::kinds::Kinds;
use crate::service::ranking::{BoardPage, BoardQuery, Rankings, Start};

const ROWS: usize = 25;
const BOARDS: usize = 30;

#[derive(Deserialize)]
pub(super) struct IndexParams {
    kind: Option<String>,
    cursor: Option<String>,
}

pub(super) async fn index(
    State(kinds): State<Arc<Kinds>>,
    State(rankings): State<Arc<Rankings>>,
    params: crate::http::Result<Params<IndexParams>>,
) -> Result<Page> {
    let Params(IndexParams { kind, cursor }) = params?;
    let wanted = kind_filter(&kinds, kind.as_deref()).await?;
    let listed = match wanted {
        Some(id) => vec![kinds.find_played(id).await?],
        None => kinds.current().await?,
    };
    let mut sections = Vec::new();
    for about in listed.iter().map(|kind| kind.about()) {
        let boards = rankings.list(Some(about.id), wanted.and(cursor.as_deref()), BOARDS).await?;
        sections.push(html! {
            section.card.stack {
                h2 { (about.name) }
                @if boards.items.is_empty() { p.muted { "No results yet. " a href={ "/play/" (about.id) } { "Play the first game" } "." } }
                @else { ul.lines { @for board in &boards.items { li { a href={ "/leaderboards/" (board.id) } { (board.title) } } } } }
                @if let Some(cursor) = boards.next_cursor { p { a.button href={ "/leaderboards?kind=" (about.id) "&cursor=" (cursor) } { "More" } } }
            }
        });
    }
    Ok(Page::new(
        "Leaderboards",
        html! { h1 { "Leaderboards" } div.columns { @for section in sections { (section) } } },
    ))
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
    before: Option<String>,
}

/// The query string that chooses a list.
fn choice(per: Per, length: PeriodLength, date: Option<Date>) -> String {
    format!(
        "?per={}&period={}{}",
        word(&per),
        word(&length),
        date.map(|date| format!("&date={date}")).unwrap_or_default()
    )
}

pub(super) async fn show(
    State(rankings): State<Arc<Rankings>>,
    State(clock): State<Clock>,
    id: crate::http::Result<Segment>,
    params: crate::http::Result<Params<BoardParams>>,
) -> Result<Page> {
    let (Segment(id), Params(params)) = (id?, params?);
    let (per, length, date) = (
        params.per.unwrap_or_default(),
        params.period.unwrap_or_default(),
        params.date.as_deref().map(read_date).transpose()?,
    );
    let paged = params.cursor.as_deref().map(Start::Cursor).or(params.before.as_deref().map(Start::Before));
    let start = paged.or(params.around.map(Start::Around)).unwrap_or(Start::Top);
    let page = rankings.page(&id, BoardQuery { per, length, date, start, limit: ROWS }).await?;
    let (info, here) = (&page.info, choice(per, length, date));
    let level = info.level.as_ref().map(|level| format!("?level={}/{}", level.pack, level.number)).unwrap_or_default();
    let body = html! {
        div.row.spread { h1 { (info.title) } a.button.primary href={ "/play/" (info.kind) (level) } { "Play" } }
        div.row.spread {
            @if !info.board.is_all_time_only {
                nav.tabs aria-label="Period" {
                    @for (other, text) in PeriodLength::ALL.into_iter().zip(["All time", "Day", "Week", "Month"]) { (parts::tab(text, &choice(per, other, None), other == length)) }
                }
            }
            @if !info.board.sums_games {
                nav.tabs aria-label="Entries" {
                    @for (other, text) in [(Per::Player, "Each player's best"), (Per::Game, "Every game")] { (parts::tab(text, &choice(other, length, date), other == per)) }
                }
            }
        }
        section.card.stack {
            @if let (Some(start), Some(end)) = (page.period_start, page.period_end) {
                @let (first, after) = (start.to_utc().date(), end.to_utc().date());
                div.row.spread {
                    a href=(choice(per, length, first.previous_day())) { "← Earlier" }
                    b { (parts::day(start)) @if length != PeriodLength::Day { " to " (parts::day(end - std::time::Duration::from_secs(1))) } " (UTC)" }
                    @if end <= clock.now() { a href=(choice(per, length, Some(after))) { "Later →" } } @else { span {} }
                }
            }
            @if !page.items.is_empty() { (table(&page, params.around)) }
            @else if page.total > 0 { p.notice { "That player has no entry here yet. " a href=(here) { "See the top" } "." } }
            @else { p.notice { "Nobody is on this leaderboard yet. " a href={ "/play/" (info.kind) (level) } { "Take first place" } "." } }
            div.row.spread {
                div.row {
                    @if let Some(cursor) = &page.previous_cursor { a.button href={ (here) "&before=" (cursor) } { "Previous" } }
                    @if let Some(cursor) = &page.next_cursor { a.button href={ (here) "&cursor=" (cursor) } { "Next" } }
                    @if page.total > 0 { a.button #find-me hidden href=(here) { "Where am I?" } }
                }
                p.muted {
                    (parts::number(page.total as i64)) " ranked · "
                    a href={ "/v1/leaderboards/" (info.id) (here) "&format=csv&limit=1000" } title="The top 1,000" { "CSV" } " · "
                    a href={ "/leaderboards?kind=" (info.kind) } { "Other leaderboards" }
                }
            }
        }
    };
    Ok(Page::new(&info.title, body))
}

fn table(page: &BoardPage, around: Option<PlayerId>) -> Markup {
    let metrics = || page.info.board.metrics.iter().map(|metric| metric.name()).enumerate();
    html! {
        table.ranks {
            thead { tr {
                th scope="col" { span.wide { "Rank" } span.narrow { "#" } }
                th.who scope="col" { "Player" }
                @for (index, name) in metrics() { th.figure.wide[index > 1] scope="col" { (parts::label(name)) } }
                th.figure.wide scope="col" { "Finished" }
                th scope="col" { span.visually-hidden { "Replay" } }
            } }
            tbody {
                @for entry in &page.items {
                    tr.here[around == Some(entry.player.id)] data-player=(entry.player.id) {
                        td { (parts::rank(entry)) }
                        td.who { (parts::player_link(entry)) }
                        @for (index, name) in metrics() { td.figure.decisive[index == 0].wide[index > 1] { (parts::metric(entry, name)) } }
                        td.figure.wide.muted { (parts::day(entry.finished_at)) }
                        td { (parts::replay_link(entry)) }
                    }
                }
            }
        }
    }
}
