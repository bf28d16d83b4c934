//! A player's page.

use maud::html;

use super::layout::Page;
use super::{Extracted, Result, parts, plot};
use crate::engine::PlayerId;
use crate::http::App;
use crate::http::extract::Id;
use crate::model::GameFilter;
use crate::service::games::Detail;
use crate::service::ranking::BoardPage;
use crate::service::{Service, Viewer};

const BEST_RESULTS: usize = 40;
const PLOTTED_GAMES: usize = 60;
const LISTED_GAMES: usize = 10;
const ACCOUNT_SCRIPT: &str = "account";
const ACCOUNT_STYLE: &str = "/assets/account/account.css";

pub(super) async fn show(app: App, id: Extracted<Id<PlayerId>>) -> Result<Page> {
    let Service { kinds, players, views, rankings, .. } = &app.service;
    let root = &app.site.root;
    let player = players.get(id?.0).await?;
    let name = Viewer::Anyone.name_of(&player);
    let mut best = rankings.best_results(player.id, BEST_RESULTS).await?;
    best.sort_by_cached_key(|BoardPage { info, .. }| {
        (info.kind, info.level.as_ref().map(|level| (level.pack.clone(), level.number)), info.id.clone())
    });
    let filter = GameFilter { player: Some(player.id), ..GameFilter::default() };
    let recent = views.list(&filter, Viewer::Anyone, Detail::Named, None, PLOTTED_GAMES).await?.items;
    let (kinds, mut rated) = (kinds.current().await?, Vec::new());
    for now in rankings.ratings(player.id, None, LISTED_GAMES).await?.items {
        let points = rankings.recent_points(player.id, &now, PLOTTED_GAMES as u32).await?;
        rated.extend(
            kinds.iter().find(|kind| kind.about().id == now.kind).map(|kind| (kind.about().name, now.rating, points)),
        );
    }
    let body = html! {
        div.row { h1 { bdi { (name) } } @if player.bot { span.badge { "bot" } } }
        div #account data-owner=(player.id) hidden {}
        @for (name, rating, points) in &rated {
            section.card.stack { h2 { "Rating in " (name) ": " (parts::number(*rating)) } (plot::ratings(points)) }
        }
        // A puzzle's score is not what it is ranked by.
        @for kind in kinds.iter().filter(|kind| kind.levels().is_err()) {
            @let finished = || recent.iter().filter(|game| game.kind == kind.about().id && game.outcome.is_some() && game.unranked.is_none());
            // Scores compare only on one board, so the plot keeps to that of the latest game.
            @let variant = finished().next().and_then(parts::variant_of);
            @let scores: Vec<_> = finished().rev().filter(|game| parts::variant_of(game) == variant).filter_map(|game| game.score).collect();
            @if !scores.is_empty() { section.card.stack { h2 { "Recent scores in " (kind.about().name) @if let Some(variant) = &variant { " (" (variant) ")" } } (plot::scores(&scores)) } }
        }
        div.columns {
            section.card.stack {
                h2 { "Best results" }
                @if best.is_empty() { p.muted { "No ranked game yet." } }
                @else { ul.lines {
                    @for page in &best { @for entry in &page.items {
                        li {
                            (parts::rank(entry))
                            div.who {
                                a href={ (root) "/leaderboards/" (page.info.id) "?around=" (player.id) } { (page.info.title) }
                                div.muted { @for name in entry.metrics.keys() { span.unbroken { (parts::result(&page.info, entry, name)) } " · " } span.unbroken { (parts::counted(page.total as i64, "players")) } }
                            }
                            (parts::replay_link(root, entry))
                        }
                    } }
                } }
            }
            section.card.stack {
                h2 { "Recent games" }
                @if recent.is_empty() { p.muted { "None yet. " a href={ (root) "/" } { "Choose a game" } "." } }
                @else { (parts::game_list(root, &recent[..recent.len().min(LISTED_GAMES)])) }
            }
        }
    };
    Ok(Page::new(name, body).snapshot().with_styles([ACCOUNT_STYLE]).with_script(ACCOUNT_SCRIPT))
}

/// The page `/you`, whose script finds the visitor's player, since only their browser has their token.
pub(super) async fn you() -> Page {
    let body = html! { h1 { "You" } div #account { noscript { p.card { "This page needs JavaScript, since only your browser knows who you are." } } } };
    Page::new("You", body).snapshot().with_styles([ACCOUNT_STYLE]).with_script(ACCOUNT_SCRIPT)
}
