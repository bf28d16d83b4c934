//! The pages on which a script takes over: a game, a new game, and the designer.

use maud::{Markup, html};

use super::assets::GameFiles;
use super::layout::Page;
use super::{Extracted, Result, contest, parts};
use crate::engine::{AnyKind, Game, GameId, Timestamp};
use crate::http::App;
use crate::http::extract::{Id, Segment};
use crate::service::kinds::Kinds;
use crate::service::{Code, Error, Service, Viewer};

/// The element that a page's script fills, with the facts of the kind as data attributes.
pub(super) fn mount(
    kind: &dyn AnyKind,
    files: &GameFiles,
    game: Option<String>,
    is_sealed: bool,
    without_script: Markup,
) -> Markup {
    let (about, options) = (kind.about(), kind.options_schema());
    let turn_seconds = options.pointer("/properties/turn_seconds").filter(|_| about.max_seats > 1);
    html! {
        div #app data-kind=(about.id) data-name=(about.name) data-game=[game] data-sealed[is_sealed] data-seats=(about.max_seats)
            data-levels[kind.levels().is_ok()] data-search[about.allows_help && (about.has_bot || kind.search().is_ok())]
            data-no-undo[!about.allows_help] data-free-moves[!about.lists_moves] data-no-bots[!about.can_play_itself()]
            data-options=[kind.rules_hash().map(|_| options.to_string())]
            data-turn-seconds=[turn_seconds] data-timed[about.is_timed] data-forfeits[about.forfeits_on_timeout]
            data-plays-on[about.plays_on] data-undo-in-turn[about.has_undo_in_turn]
            data-script=[files.own("board.js")] data-built-in=[files.is_built_in().then_some(about.id)]
        { (without_script) }
    }
}

fn game_page(kind: &dyn AnyKind, files: &GameFiles, title: String, body: Markup) -> Page {
    let about = kind.about();
    let body = html! {
        (body)
        @if !about.rules_text.is_empty() { details.card { summary { "How to play " (about.name) } p { (about.rules_text) } } }
    };
    let board = files.own("board.js");
    // The page predicts the moves of such a game with its rules.
    let is_predicted = board.is_some() && about.has_open_seed && about.max_seats == 1;
    let rules = is_predicted.then(|| format!("/v1/kinds/{}/rules/{}", about.id, about.version));
    Page::new(title, body).with_styles(files.styles()).with_preloads(board.into_iter().chain(rules))
}

pub(super) fn needs_script(root: &str) -> Markup {
    html! { noscript { p.card { "This page needs JavaScript. You can also play with " a href={ (root) "/docs" } { "plain HTTP" } "." } } }
}

pub(super) async fn show(app: App, id: Extracted<Id<GameId>>) -> Result<Page> {
    let Service { kinds, games, views, clock, .. } = &app.service;
    let root = &app.site.root;
    let live = games.get(id?.0).await?;
    let game = match views.view(&live, live.position(), Viewer::Anyone).await {
        Err(Error::Sealed { opens_at }) => {
            return sealed(root, kinds, live.position().game(), contest::countdown(opens_at, clock.now()), opens_at)
                .await;
        }
        game => game?,
    };
    let (kind, title) = (&*game.position.game().kind, parts::game_title(&game));
    let (files, text) = (GameFiles::of(kinds, kind).await?, views.text_or_state(&game).await);
    let drawn = html! { noscript {
        div.card.stack {
            pre { (text) }
            p {
                (parts::sentence(&parts::standing(&game)))
                ". Moves: " (game.move_count) "." @if let Some(score) = game.score { " Score: " (parts::number(score)) "." }
            }
        }
    } };
    let rules_file = kind.rules_hash().map(|_| format!("{}-rules-{}.js", game.kind, game.rules));
    let body = html! {
        h1 { bdi { (title) } }
        @if let Some((level, name)) = game.level.as_ref().and_then(|level| Some((level, level.pack_name.as_ref()?))) {
            p.muted.pack-name { "From " a href={ (root) "/packs/" (level.pack) } { bdi { (name) } } }
        }
        (mount(kind, &files, Some(game.id.to_string()), false, drawn))
    };
    let check = html! {
        details #check .card {
            summary { "Check this game yourself" }
            div.stack {
                p { "The export holds every move, and once the game is finished, the number that decided its luck. This command replays it offline, and compares the result." }
                pre.command {
                    "turnkeep verify " (game.id) ".json --seed-hash " (game.seed_hash.to_hex())
                    @if let Some(rules) = &rules_file { " --rules " (rules) }
                }
                p.row {
                    a.button href={ (root) "/v1/games/" (game.id) "/replay" } download={ (game.id) ".json" } { "Download the export" }
                    @if let Some(rules) = &rules_file { a.button href={ (root) "/v1/kinds/" (game.kind) "/rules/" (game.rules) } download=(rules) { "Download the rules" } }
                }
            }
        }
    };
    Ok(game_page(kind, &files, title, body).followed_by(check).with_script("game"))
}

/// The page of a sealed game, which names only its kind and contest. The script shows the game to its own player.
async fn sealed(root: &str, kinds: &Kinds, game: &Game, countdown: Markup, opens_at: Timestamp) -> Result<Page> {
    let (kind, name) = (&*game.kind, game.about().name);
    let files = GameFiles::of(kinds, kind).await?;
    let notice = html! {
        section #sealed .card.stack {
            h2 { "This game is sealed" }
            p { "It is part of a contest, and opens to everyone " (countdown) ", on " (parts::day(opens_at)) "." }
            @if let Some(contest) = &game.origin.contest { p { a.button href={ (root) "/contests/" (contest.id) } { "See the standings" } } }
        }
    };
    let body = html! { h1 { (name) } (mount(kind, &files, Some(game.origin.id.to_string()), true, notice)) };
    Ok(game_page(kind, &files, name.into(), body).with_script("game"))
}

pub(super) async fn play(app: App, id: Extracted<Segment>) -> Result<Page> {
    let root = &app.site.root;
    let kind = app.kinds.get(&id?.0).await?;
    let files = GameFiles::of(&app.kinds, &*kind).await?;
    let body = html! {
        h1 { (kind.about().name) }
        // The script puts the pack's name here, which must not move the board.
        @if kind.levels().is_ok() { p.pack-name { "\u{a0}" } }
        (mount(&*kind, &files, None, false, needs_script(root)))
    };
    Ok(game_page(&*kind, &files, format!("Play {}", kind.about().name), body).with_script("play"))
}

pub(super) async fn design(app: App, id: Extracted<Segment>) -> Result<Page> {
    let root = &app.site.root;
    let kind = app.kinds.get(&id?.0).await?;
    let files = GameFiles::of(&app.kinds, &*kind).await?;
    kind.levels().map_err(|none| Code::NotFound.with(none.to_string()))?;
    let title = format!("Design {} levels", kind.about().name);
    let body = html! { h1 { (title) } (mount(&*kind, &files, None, false, needs_script(root))) };
    Ok(game_page(&*kind, &files, title, body).with_tool("design").with_styles(["/assets/design/design.css"]))
}
