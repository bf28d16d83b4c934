//! The home page.

use maud::{Markup, html};

use super::assets::GameFiles;
use super::layout::Page;
use super::{Result, parts};
use crate::engine::{AnyKind, Status};
use crate::http::{App, Signups};
use crate::model::GameFilter;
use crate::service::games::Detail;
use crate::service::levels::starter_id;
use crate::service::ranking::{BoardPage, BoardQuery, Start};
use crate::service::views::GameView;
use crate::service::{Service, Viewer};

const LEADERS: usize = 3;
const LISTED_GAMES: usize = 5;

pub(super) async fn show(app: App) -> Result<Page> {
    let Service { kinds, games, views, rankings, .. } = &app.service;
    let root = &app.site.root;
    let mut cards = Vec::new();
    for kind in &kinds.current().await? {
        let board = match games.variants.main_board(kind).await {
            Some(id) => Some(rankings.page(&id, BoardQuery::all_time(Start::Top, LEADERS)).await?),
            None => None,
        };
        cards.push(card(root, &**kind, &GameFiles::of(kinds, &**kind).await?, board.as_ref()));
    }
    let mut lists = Vec::new();
    for (status, heading) in [(Status::Active, "In play"), (Status::Finished, "Finished lately")] {
        let filter = GameFilter { status: Some(status), ..GameFilter::default() };
        let mut listed = views.list(&filter, Viewer::Anyone, Detail::Named, None, 4 * LISTED_GAMES).await?.items;
        listed.retain(is_worth_showing);
        listed.truncate(LISTED_GAMES);
        lists.push((heading, listed));
    }
    let body = html! {
        div.hero {
            h1 { "Your move." }
            p.muted { @if app.site.signups == Signups::Open { "Pick a game and play at once, with no sign-up. " } "Every result is ranked, and one click from its replay." }
        }
        div #your-games hidden {}
        (super::contest::challenges(&app).await?)
        div.games { @for card in cards { (card) } }
        div.columns {
            @for (heading, listed) in lists.iter().filter(|(_, listed)| !listed.is_empty()) {
                section.card.stack { h2 { (heading) } (parts::game_list(root, listed)) }
            }
        }
    };
    Ok(Page::new("Play, rank, replay", body).with_styles([super::contest::STYLE]).with_script("home"))
}

/// Whether the home page lists a game: not if it has no move, or is a playtest or solver run of a designer's draft.
fn is_worth_showing(game: &GameView) -> bool {
    let is_playtest = game.level.is_none() && game.position.game().kind.levels().is_ok();
    game.move_count > 0 && !is_playtest
}

fn card(root: &str, kind: &dyn AnyKind, files: &GameFiles, board: Option<&BoardPage>) -> Markup {
    let about = kind.about();
    html! {
        section.card.game-card {
            img src={ (root) (files.art()) } alt="" width="120" height="120";
            div.stack {
                h2 { (about.name) }
                p.muted { (about.rules_text.split_inclusive(". ").next().unwrap_or_default()) }
                p.row {
                    a.button.primary href={ (root) "/play/" (about.id) } aria-label={ "Play " (about.name) } { "Play" }
                    @if kind.levels().is_ok() { a.button href={ (root) "/packs/" (starter_id(about.id)) } aria-label={ "Levels of " (about.name) } { "Levels" } }
                }
            }
            @if let Some(board) = board { (leaders(root, board)) }
        }
    }
}

fn leaders(root: &str, board: &BoardPage) -> Markup {
    let decisive = board.info.board.metrics.first().map_or("", |metric| metric.name());
    html! {
        div.leaders {
            h3 { a href={ (root) "/leaderboards/" (board.info.id) } { (board.info.title) } }
            @if board.items.is_empty() { p.muted { "Nobody leads yet. Finish a game, and first place is yours." } }
            @else {
                ol.lines {
                    @for entry in &board.items {
                        li data-player=(entry.player.id) {
                            (parts::rank(entry))
                            div.who { (parts::player_link(root, entry)) }
                            span.figure { b { (parts::metric(&board.info, entry, decisive)) } " " span.muted { (decisive.replace('_', " ")) } }
                            (parts::replay_link(root, entry))
                        }
                    }
                }
            }
        }
    }
}
