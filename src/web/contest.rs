//! The pages of contests, and today's challenges on the home page.

use std::collections::HashMap;
use std::sync::Arc;

use maud::{Markup, html};
use serde::Deserialize;

use super::assets::GameFiles;
use super::cross_table::{self, BlockParams};
use super::layout::Page;
use super::leaderboard::{self, BoardParams};
use super::{Extracted, Result, parts};
use crate::engine::json::word;
use crate::engine::{BoardId, Timestamp};
use crate::http::App;
use crate::http::extract::{Params, Segment};
use crate::model::{Admission, Contest, ContestStage, ContestStatus, Repeat};
use crate::service::Service;
use crate::service::contests::{ContestFilter, Contests};
use crate::service::ranking::{BoardQuery, Start};

const STYLE: &str = "/assets/contests/contests.css";
const SCRIPT: &str = "contest";
const LISTED: usize = 30;
const CHALLENGES: usize = 3;
const PAST_PERIODS: usize = 5;
/// The most deals for which a contest's page shows tabs. With more, a deal is chosen by its number.
const DEAL_TABS: u32 = 12;

#[derive(Deserialize)]
pub(super) struct IndexParams {
    series: Option<String>,
    /// The cursor into the list of closed contests.
    cursor: Option<String>,
}

pub(super) async fn index(app: App, params: Extracted<Params<IndexParams>>) -> Result<Page> {
    let Service { kinds, contests, clock, .. } = &app.service;
    let root = &app.site.root;
    let (Params(IndexParams { series, cursor }), now) = (params?, clock.now());
    let (mut sections, mut games) = (Vec::new(), HashMap::new());
    for (status, heading) in
        [(ContestStatus::Open, "Open now"), (ContestStatus::Upcoming, "Coming up"), (ContestStatus::Closed, "Closed")]
    {
        let is_past = status == ContestStatus::Closed;
        let filter = ContestFilter { status: Some(status), series: series.clone() };
        let mut page =
            contests.list(&filter, cursor.as_deref().filter(|_| is_past), if is_past { LISTED } else { 1000 }).await?;
        if !is_past {
            page.items.retain(|contest| kinds.is_offered(contest.kind));
            page.items.reverse();
        }
        for contest in &page.items {
            if !games.contains_key(contest.kind) {
                games.insert(contest.kind, name_and_art(&app, contest).await?);
            }
        }
        let more = page.next_cursor.filter(|_| is_past).zip(page.items.first());
        sections.extend((!page.items.is_empty() && (is_past || cursor.is_none())).then(|| html! {
            section.stack {
                h2 { (heading) }
                div.contest-cards { @for contest in &page.items { (card(root, contest, &games[contest.kind], now)) } }
                @if let Some((cursor, any)) = more {
                    p { a.button href={ "?cursor=" (cursor) @if series.is_some() { "&series=" (any.series) } } { "Earlier contests" } }
                }
            }
        }));
    }
    let body = html! {
        h1 { "Contests" }
        p.muted { "Play the same deals as everyone else, or meet them all face to face, and see who is best when time is up." }
        @if sections.is_empty() { p.card { "There is no contest just now. " a href={ (root) "/" } { "Choose a game" } "." } }
        @for section in sections { (section) }
    };
    Ok(Page::new("Contests", body).snapshot().with_styles([STYLE]).with_script(SCRIPT))
}

/// The name and the picture of the game that a contest plays. One that this server no longer has goes by its id.
async fn name_and_art(app: &App, contest: &Contest) -> Result<(&'static str, Markup)> {
    let Ok(kind) = app.kinds.find_played(contest.kind).await else { return Ok((contest.kind, html! {})) };
    let art = GameFiles::of(&app.kinds, &*kind).await?.art();
    Ok((kind.about().name, html! { img src={ (app.site.root) (art) } alt="" width="72" height="72"; }))
}

fn card(root: &str, contest: &Contest, (game, art): &(&str, Markup), now: Timestamp) -> Markup {
    html! {
        a.card.contest-head href={ (root) "/contests/" (contest.id) } {
            (art)
            div { h3 { (title(contest)) } p.muted { (game) " · " (deals(contest)) } p.muted { (timing(contest, now)) } }
        }
    }
}

fn title(contest: &Contest) -> Markup {
    html! { bdi { (contest.name) } @if contest.repeat.is_some() { ", " (parts::day(contest.opens_at)) } }
}

fn deals(contest: &Contest) -> String {
    let (count, plural) = (parts::number(contest.deals.into()), if contest.deals == 1 { "" } else { "s" });
    match (contest.is_round_robin(), contest.deals) {
        (true, _) => format!("round robin, {count} game{plural} each way"),
        (false, 1) => "one try".into(),
        (false, _) => format!("{count} deals"),
    }
}

fn timing(contest: &Contest, now: Timestamp) -> Markup {
    match contest.status(now) {
        ContestStatus::Upcoming => html! { "Opens " (countdown(contest.opens_at, now)) },
        ContestStatus::Open => html! { "Closes " (countdown(contest.closes_at, now)) },
        ContestStatus::Closed => {
            html! { "Closed " (parts::day(contest.closes_at - std::time::Duration::from_millis(1))) }
        }
    }
}

/// Shows the time left until `time`, which the page's script keeps up to date.
pub(super) fn countdown(time: Timestamp, now: Timestamp) -> Markup {
    let minutes = (time.0.saturating_sub(now.0).max(0) as u64).div_ceil(60_000);
    let left = match (minutes / (24 * 60), minutes / 60) {
        (0, 0) => format!("{minutes} min"),
        (0..=1, hours) => format!("{hours} h {} min", minutes % 60),
        (days, _) => format!("{days} days"),
    };
    html! { time data-countdown datetime=(time) title=(time) { "in " (left) } }
}

/// The button that enters a contest. The page's script enables it, so that no press is lost.
fn play_button(contest: &Contest) -> Markup {
    html! { button.primary type="button" disabled data-enter=(contest.id) aria-label={ "Play " (contest.name) } { "Play" } }
}

/// Links to the last periods of a repeating contest that someone entered.
async fn past_periods(root: &str, contests: &Contests, contest: &Contest) -> Result<Markup> {
    let Some(repeat) = contest.repeat else { return Ok(html! {}) };
    let filter = ContestFilter { status: Some(ContestStatus::Closed), series: Some(contest.series.clone()) };
    let past = contests.list(&filter, None, PAST_PERIODS).await?;
    Ok(html! {
        @if !past.items.is_empty() {
            p.muted.past {
                @if repeat == Repeat::Day { "Past days: " } @else { "Past weeks: " }
                @for (index, period) in past.items.iter().enumerate() {
                    @if index > 0 { " · " }
                    a href={ (root) "/contests/" (period.id) } { (parts::day(period.opens_at)) }
                }
                @if past.next_cursor.is_some() { " · " a href={ (root) "/contests?series=" (contest.series) } { "More" } }
            }
        }
    })
}

#[derive(Deserialize)]
pub(super) struct DealParams {
    deal: Option<u32>,
}

pub(super) async fn show(
    app: App,
    id: Extracted<Segment>,
    deal: Extracted<Params<DealParams>>,
    blocks: Extracted<Params<BlockParams>>,
    params: Extracted<Params<BoardParams>>,
) -> Result<Page> {
    let Service { kinds, contests, rankings, clock, .. } = &app.service;
    let root = &app.site.root;
    let (contest, deal, Params(params), now) = (contests.find(&id?.0).await?, deal?.0.deal, params?, clock.now());
    let (query, status) = (params.query()?, contest.status(now));
    let board = rankings.page(&BoardId::of_contest(&contest.id, deal).to_string(), query).await?;
    let about = kinds.find_played(contest.kind).await.map(|kind| *kind.about()).ok();
    let (game, art) = name_and_art(&app, &contest).await?;
    let has_own_luck = about.is_some_and(|about| about.has_chance && contest.has_own_luck(&about));
    let kept = deal.map(|deal| format!("&deal={deal}")).unwrap_or_default();
    let body = html! {
        div.row.spread {
            div.contest-head {
                (art)
                div {
                    h1 { (title(&contest)) }
                    p.muted {
                        (game) " · " (deals(&contest)) " · " (timing(&contest, now))
                        @match contest.entry {
                            Admission::Open => {},
                            Admission::SignedIn => " · for players who are signed in",
                            Admission::Listed => " · for the players on its list",
                        }
                    }
                }
            }
            @if status == ContestStatus::Open && kinds.is_offered(contest.kind) { (play_button(&contest)) }
        }
        div #progress data-contest=(contest.id) data-deals=(contest.deals) data-status=(word(&status)) data-name=(contest.name)
            data-entry=(word(&contest.entry)) data-format=(word(&contest.format)) {}
        div.row.spread { (deal_choice(root, &contest, deal)) (leaderboard::tabs(&board, query, &kept)) }
        div #standings data-live[status == ContestStatus::Open || contest.stage == ContestStage::Closing] {
            section.card.stack {
                h2 { @if let Some(deal) = deal { "Deal " (deal) } @else { "Standings" } }
                @if contest.is_round_robin() { p.muted { "A win earns 2 points, and a draw 1." } }
                @else if board.total == 0 { p.notice { @if status == ContestStatus::Open { "Nobody has finished yet. You could be the first." } @else if status == ContestStatus::Upcoming { "It has not begun yet." } @else { "Nobody finished." } } }
                @else if deal.is_none() && contest.deals > 1 { p.muted { "Each figure is the sum over a player's deals." } }
                (leaderboard::entries(root, &board, query, &kept))
            }
            @if contest.is_round_robin() { (cross_table::card(&app, &contest, blocks?.0).await?) }
            @if contest.stage == ContestStage::Closed { (downloads(&app, &contest).await) }
            @else { p.muted { (terms(&contest, has_own_luck)) } }
        }
        (past_periods(root, contests, &contest).await?)
    };
    Ok(Page::new(&contest.name, body).snapshot().with_styles([STYLE]).with_script(SCRIPT))
}

/// Says how a contest that has no results yet is played, or what it waits for.
fn terms(contest: &Contest, has_own_luck: bool) -> Markup {
    html! {
        @if contest.stage != ContestStage::Open {
            "No more games begin. The results follow when the last one has ended."
        } @else if contest.is_round_robin() {
            "Everyone meets everyone else, in both seats. Anyone can watch, and whoever runs out of time loses. "
            "At the close, a game that was never begun goes to whichever of the two has played more."
        } @else {
            "Everyone plays the same deals, once each, with no undo and no hints. "
            @if has_own_luck { "Only the start is shared: after it, each game has its own luck. " }
            "Replays open at the deadline, when unfinished games count as they stand."
        }
    }
}

/// The files with which anyone can check a closed contest, and the command that does so.
async fn downloads(app: &App, contest: &Contest) -> Markup {
    let (root, id, version) = (&app.site.root, &contest.id, contest.rules.unwrap_or(contest.checked_rules));
    let is_script = app.kinds.version(contest.kind, version).await.is_ok_and(|kind| kind.rules_hash().is_some());
    let rules = is_script.then(|| format!("{}-rules-{version}.js", contest.kind));
    html! {
        section.card.stack {
            h2 { "Check the results yourself" }
            p { "The results and the games are signed. This command replays every game offline, and checks that the standings follow." }
            pre.command {
                "turnkeep verify " (id) ".ndjson --results " (id) "-results.json --keys keys.json"
                @if let Some(rules) = &rules { " --rules " (rules) }
            }
            p.row {
                a.button href={ (root) "/v1/contests/" (id) "/results" } download={ (id) "-results.json" } { "The results" }
                a.button href={ (root) "/v1/exports?contest=" (id) } download={ (id) ".ndjson" } { "The games" }
                a.button href={ (root) "/v1/keys" } download="keys.json" { "The site's keys" }
                @if let Some(rules) = &rules { a.button href={ (root) "/v1/kinds/" (contest.kind) "/rules/" (version) } download=(rules) { "The rules" } }
            }
        }
    }
}

fn deal_choice(root: &str, contest: &Contest, chosen: Option<u32>) -> Markup {
    let standings = parts::tab("All deals", &format!("{root}/contests/{}", contest.id), chosen.is_none());
    let deals = *contest.shared_deals().end();
    html! {
        @if deals > DEAL_TABS {
            form.row {
                nav.tabs aria-label="Deals" { (standings) }
                label.row { "Deal" input type="number" name="deal" min="1" max=(contest.deals) value=[chosen] required; }
                button { "Show" }
            }
        } @else if deals > 1 {
            nav.tabs aria-label="Deals" {
                (standings)
                @for deal in 1..=contest.deals { (parts::tab(&deal.to_string(), &format!("?deal={deal}"), chosen == Some(deal))) }
            }
        }
    }
}

/// A card for each repeating contest that anyone can play now.
pub(super) async fn challenges(app: &App) -> Result<Markup> {
    let Service { kinds, contests, rankings, clock, .. } = &app.service;
    let (root, now) = (&app.site.root, clock.now());
    let mut periods = contests.current_periods(None).await?;
    periods.sort_by_key(|period| period.closes_at);
    let is_for_all = |contest: &&Arc<Contest>| {
        contest.status(now) == ContestStatus::Open
            && contest.entry != Admission::Listed
            && kinds.is_offered(contest.kind)
    };
    let mut cards = Vec::new();
    for contest in periods.iter().filter(is_for_all).take(CHALLENGES) {
        let board = rankings
            .page(&BoardId::of_contest(&contest.id, None).to_string(), BoardQuery::all_time(Start::Top, 1))
            .await?;
        let decisive = contest.metrics.first().map_or("", |metric| metric.name());
        cards.push(html! {
            section.card.challenge {
                div.row.spread {
                    div {
                        h2 {
                            @if contest.repeat == Some(Repeat::Day) { "Today's challenge: " } @else { "This week's challenge: " }
                            a href={ (root) "/contests/" (contest.id) } { bdi { (contest.name) } }
                        }
                        p.muted {
                            "One try, from the same start for everyone. " (timing(contest, now)) "."
                            @if let Some(leader) = board.items.first().filter(|first| first.game_id.is_some()) {
                                " " (parts::player_link(root, leader)) " leads with " (parts::result(&board.info, leader, decisive)) "."
                            }
                        }
                    }
                    (play_button(contest))
                }
                p data-own-result=(contest.id) {}
                (past_periods(root, contests, contest).await?)
            }
        });
    }
    Ok(html! { @for card in cards { (card) } })
}
