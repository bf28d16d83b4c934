//! The home page.

use maud::{Markup, html};

use super::assets::GameFiles;
use super::layout::Page;
use super::{Result, parts};
use crate::engine::{About, Status};
use crate::http::{App, Signups};
use crate::service::Service;
use crate::service::ranking::{BoardQuery, Start};

const LISTED_GAMES: usize = 5;

pub(super) async fn show(app: App) -> Result<Page> {
    let Service { kinds, games, views, rankings, .. } = &app.service;
    let root = &app.site.root;
    let (offered, mut cards, mut boards) = (kinds.current().await?, Vec::new(), Vec::new());
    for kind in &offered {
        cards.push(card(root, kind.about(), &GameFiles::of(kinds, &**kind).await?));
        if let Some(id) = games.variants.main_board(kind).await {
            boards.push(rankings.page(&id, BoardQuery::all_time(Start::Top, 1)).await?);
        }
    }
    boards.retain(|board| !board.items.is_empty());
    let mut lists = Vec::new();
    for (status, heading) in [(Status::Active, "In play"), (Status::Finished, "Finished lately")] {
        lists.push((heading, views.worth_watching(&offered, status, LISTED_GAMES).await?));
    }
    let body = html! {
        div.hero {
            h1 { "Your move." }
            p.muted { @if app.site.signups == Signups::Open { "Pick a game, and play. No sign-up." } @else { "Pick a game, and play." } }
        }
        div #your-games hidden {}
        div.games { @for card in cards { (card) } }
        (super::contest::challenges(&app).await?)
        div.columns.lobby {
            section.card.stack {
                h2 { "Who leads" }
                @if boards.is_empty() { p.muted { "Nobody yet. Finish a game, and first place is yours." } }
                @else { ul.lines { @for board in &boards { (parts::board_line(root, board)) } } }
            }
            @for (heading, listed) in lists.iter().filter(|(_, listed)| !listed.is_empty()) {
                section.card.stack { h2 { (heading) } (parts::game_list(root, listed)) }
            }
        }
    };
    Ok(Page::new("Play, rank, replay", body).snapshot().with_script("home"))
}

/// A game's card. The styles stretch its link over all of it.
fn card(root: &str, about: &About, files: &GameFiles) -> Markup {
    html! {
        section.card.game-card data-kind=(about.id) {
            img src={ (root) (files.art()) } alt="" width="120" height="120";
            div {
                h2 { (about.name) }
                p.muted { (about.rules_text.split_inclusive(". ").next().unwrap_or_default()) }
                div.row {
                    a.button.primary href={ (root) "/play/" (about.id) } aria-label={ "Play " (about.name) } { "Play" }
                    @if about.max_seats > 1 {
                        span.muted { (about.min_seats) @if about.max_seats > about.min_seats { "–" (about.max_seats) } " players" }
                    }
                }
            }
        }
    }
}
