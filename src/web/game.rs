//! The pages on which a script takes over: a game, a new game, and the designer.

use std::sync::Arc;

use axum::extract::State;
use maud::{Markup, html};

use super::layout::Page;
use super::{Result, assets, parts};
use crate::engine::json::word;
use crate::engine::{AnyKind, Catalog, GameId};
use crate::http::ApiError;
use crate::http::extract::{Id, Segment};
use crate::service::games::Games;

fn kind_in_path(catalog: &Catalog, id: crate::http::Result<Segment>) -> Result<Arc<dyn AnyKind>> {
    Ok(catalog.find(&id?.0).map_err(|unknown| ApiError::NotFound(unknown.to_string()))?.clone())
}

/// Where a page's script puts its work, with what it needs to know of the kind.
pub(super) fn mount(kind: &dyn AnyKind, game: Option<String>, without_script: Markup) -> Markup {
    let about = kind.about();
    html! {
        div #app data-kind=(about.id) data-name=(about.name) data-game=[game] data-seats=(about.max_seats)
            data-levels[kind.levels().is_ok()] data-search[kind.search().is_ok()]
            data-script=(assets::of_game_or_plain(about.id, "board.js")) data-editor=[assets::of_game(about.id, "editor.js")]
        { (without_script) }
    }
}

fn game_page(kind: &dyn AnyKind, title: String, body: Markup, script: &'static str) -> Page {
    let body = html! { (body) details.card { summary { "How to play " (kind.about().name) } p { (kind.about().rules_text) } } };
    let styles = ["/assets/table/table.css".into(), assets::of_game_or_plain(kind.about().id, "board.css")];
    Page::new(title, body).with_styles(styles).with_script(script)
}

fn needs_script() -> Markup {
    html! { noscript { p.card { "This page needs JavaScript. You can also play with " a href="/docs" { "plain HTTP" } "." } } }
}

pub(super) async fn show(State(games): State<Arc<Games>>, id: crate::http::Result<Id<GameId>>) -> Result<Page> {
    let live = games.get(id?.0).await?;
    let game = games.view(&live, live.position(), None).await?;
    let (kind, title) = (&*game.position.game().kind, parts::game_title(&game));
    let drawn = html! { noscript {
        div.card.stack {
            pre { (game.drawing()) }
            p {
                (parts::sentence(&game.outcome.map_or_else(|| word(&game.status), |outcome| word(&outcome))))
                ". Moves: " (game.move_count) "." @if let Some(score) = game.score { " Score: " (parts::number(score)) "." }
            }
        }
    } };
    let body = html! {
        h1 { bdi { (title) } }
        (mount(kind, Some(game.id.to_string()), drawn))
        details.card {
            summary { "Check this game yourself" }
            div.stack {
                p { "The export holds the whole history, and once the game is finished, its seed. This command replays it offline, and compares the result." }
                pre.command { "turnkeep verify " (game.id) ".json --seed-hash " (game.seed_hash.to_hex()) }
                p { a.button href={ "/v1/games/" (game.id) "/replay" } download={ (game.id) ".json" } { "Download the export" } }
            }
        }
    };
    Ok(game_page(kind, title, body, "/assets/table/game-page.js"))
}

pub(super) async fn play(State(catalog): State<Arc<Catalog>>, id: crate::http::Result<Segment>) -> Result<Page> {
    let kind = kind_in_path(&catalog, id)?;
    let body = html! { h1 { (kind.about().name) } (mount(&*kind, None, needs_script())) };
    Ok(game_page(&*kind, format!("Play {}", kind.about().name), body, "/assets/table/play-page.js"))
}

pub(super) async fn design(State(catalog): State<Arc<Catalog>>, id: crate::http::Result<Segment>) -> Result<Page> {
    let kind = kind_in_path(&catalog, id)?;
    kind.levels().map_err(|none| ApiError::NotFound(none.to_string()))?;
    let title = format!("Design a {} level", kind.about().name);
    let body = html! { h1 { (title) } (mount(&*kind, None, needs_script())) };
    Ok(game_page(&*kind, title, body, "/assets/design/design-page.js").with_styles(["/assets/design/design.css"]))
}
