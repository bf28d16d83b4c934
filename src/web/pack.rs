//! The pages of level packs.

use maud::html;
use serde::Deserialize;

use super::assets::GameFiles;
use super::layout::Page;
use super::{Extracted, Result, game, parts};
use crate::engine::PlayerId;
use crate::engine::text::folded;
use crate::http::App;
use crate::http::extract::{Params, Segment};
use crate::model::PackFilter;
use crate::service::levels::{starter_id, title_without_number};
use crate::service::{Service, Viewer};

const STYLE: &str = "/assets/packs/packs.css";
const PACKS: usize = 40;
const LEVELS: usize = 60;
/// The most bytes of a map that gets a miniature. In that of a larger map, nothing could be made out.
const MINIATURE_BYTES: u32 = 16 << 10;

#[derive(Deserialize)]
pub(super) struct Paging {
    cursor: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct IndexParams {
    name: Option<String>,
    uploader: Option<PlayerId>,
    cursor: Option<String>,
}

pub(super) async fn index(app: App, params: Extracted<Params<IndexParams>>) -> Result<Page> {
    let Service { kinds, levels, .. } = &app.service;
    let root = &app.site.root;
    let Params(IndexParams { name, uploader, cursor }) = params?;
    let name = name.filter(|name| !name.trim().is_empty());
    let filter =
        PackFilter { name: name.as_deref().map(folded), uploader, newest_first: true, ..PackFilter::default() };
    let mut packs = levels.list_packs(&filter, cursor.as_deref(), PACKS).await?;
    let mut puzzles = kinds.current().await?;
    puzzles.retain(|kind| kind.levels().is_ok());
    let name_of =
        |id: &str| puzzles.iter().map(|kind| kind.about()).find(|about| about.id == id).map(|about| about.name);
    // The built-in packs are the oldest, but the best to start with.
    if name.is_none() && uploader.is_none() {
        packs.items.retain(|pack| pack.id != starter_id(&pack.kind));
        for kind in puzzles.iter().rev().filter(|_| cursor.is_none()) {
            packs.items.insert(0, levels.pack(&starter_id(kind.about().id), Viewer::Anyone).await?);
        }
    }
    packs.items.retain(|pack| name_of(&pack.kind).is_some());
    let more = packs.next_cursor.map(|cursor| {
        let fields =
            [("name", name.clone()), ("uploader", uploader.map(|id| id.to_string())), ("cursor", Some(cursor))];
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields.into_iter().filter_map(|(key, value)| Some((key, value?))))
            .finish()
    });
    let tools: serde_json::Value =
        puzzles.iter().map(|kind| serde_json::json!({"id": kind.about().id, "name": kind.about().name})).collect();
    let body = html! {
        div.row.spread {
            h1 { "Level packs" }
            div.row { @for kind in &puzzles { a.button href={ (root) "/design/" (kind.about().id) } { "Design for " (kind.about().name) } } }
        }
        div #pack-tools data-kinds=(tools) {}
        section.card.stack {
            form.row.search role="search" action={ (root) "/packs" } {
                input type="search" name="name" value=[&name] aria-label="The start of a pack's name" placeholder="Name starts with…";
                button { "Find" }
            }
            @if packs.items.is_empty() { p.muted { "No pack was found. " a href={ (root) "/packs" } { "See all packs" } "." } }
            ul.lines {
                @for pack in &packs.items {
                    li {
                        div {
                            a href={ (root) "/packs/" (pack.id) } { bdi { (pack.name) } }
                            div.muted { (parts::counted(pack.level_count.into(), "levels")) @if let Some(author) = &pack.author { " · by " bdi { (author) } } }
                        }
                        span.badge { (name_of(&pack.kind).unwrap_or_default()) }
                    }
                }
            }
            @if let Some(more) = more { p { a.button href={ "?" (more) } { "More packs" } } }
        }
    };
    Ok(Page::new("Level packs", body).snapshot().with_styles([STYLE]).with_script("packs"))
}

pub(super) async fn show(app: App, id: Extracted<Segment>, paging: Extracted<Params<Paging>>) -> Result<Page> {
    let Service { catalog, levels, .. } = &app.service;
    let root = &app.site.root;
    let (pack, cursor) = (levels.pack(&id?.0, Viewer::Anyone).await?, paging?.0.cursor);
    let (kind, page) =
        (catalog.find(&pack.kind)?, levels.list(&pack, None, cursor.as_deref(), LEVELS, MINIATURE_BYTES).await?);
    let files = GameFiles::in_binary(kind.about().id);
    let source =
        format!("/v1/packs/{}/levels?limit={LEVELS}&cursor={}", pack.id, cursor.as_deref().unwrap_or_default());
    let grid = html! {
        ol.levels data-source=(source) {
            @for level in &page.items {
                li data-number=(level.number) data-map=[level.map.as_deref()] {
                    a.card href={ (root) "/play/" (pack.kind) "?level=" (pack.id) "/" (level.number) } {
                        span.miniature aria-hidden="true" {}
                        span { b { (level.number) } " " @if let Some(title) = title_without_number(level.title.as_deref(), level.number) { bdi { (title) } } }
                    }
                }
            }
        }
    };
    let body = html! {
        div.row.spread {
            div {
                h1 { bdi { (pack.name) } }
                p.muted { (kind.about().name) " · " (parts::counted(pack.level_count.into(), "levels")) @if let Some(author) = &pack.author { " · by " bdi { (author) } } }
            }
            div.row {
                a.button href={ (root) "/v1/packs/" (pack.id) "?format=text" } download={ (pack.id) ".txt" } { "Download" }
                a.button href={ (root) "/design/" (pack.kind) } { "Design your own" }
            }
        }
        div #owner-tools data-pack=(pack.id) data-uploader=[pack.uploader] hidden {}
        (game::mount(&**kind, &files, None, false, grid))
        p.row {
            @if cursor.is_some() { a.button href={ (root) "/packs/" (pack.id) } { "First levels" } }
            @if let Some(cursor) = page.next_cursor { a.button href={ "?cursor=" (cursor) } { "More levels" } }
        }
    };
    Ok(Page::new(&pack.name, body)
        .snapshot()
        .with_styles([STYLE])
        .with_styles(files.own("board.css"))
        .with_script("pack"))
}
