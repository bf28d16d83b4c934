//! The pages of level packs.

use std::sync::Arc;

use axum::extract::State;
use maud::html;
use serde::Deserialize;

use super::assets::GameFiles;
use super::layout::Page;
use super::{Result, game};
use crate::engine::Catalog;
use crate::http::extract::{Params, Segment};
use crate::service::levels::{Levels, telling_title};

const PACKS: usize = 40;
const LEVELS: usize = 60;
/// A longer map gets no miniature, in which nothing of it could be made out.
const MINIATURE_BYTES: u32 = 16 << 10;

#[derive(Deserialize)]
pub(super) struct Paging {
    cursor: Option<String>,
}

pub(super) async fn index(
    State(catalog): State<Arc<Catalog>>,
    State(levels): State<Arc<Levels>>,
    paging: crate::http::Result<Params<Paging>>,
) -> Result<Page> {
    let packs = levels.list_packs(None, paging?.0.cursor.as_deref(), PACKS).await?;
    let body = html! {
        div.row.spread {
            h1 { "Level packs" }
            div.row { @for kind in catalog.current().filter(|kind| kind.levels().is_ok()) { a.button href={ "/design/" (kind.about().id) } { "Design for " (kind.about().name) } } }
        }
        section.card.stack {
            ul.lines {
                @for pack in &packs.items {
                    li {
                        div {
                            a href={ "/packs/" (pack.id) } { bdi { (pack.name) } }
                            div.muted { "Levels: " (pack.level_count) @if let Some(author) = &pack.author { " · by " bdi { (author) } } }
                        }
                        span.badge { (catalog.find(&pack.kind).map_or(&*pack.kind, |kind| kind.about().name)) }
                    }
                }
            }
            @if let Some(cursor) = packs.next_cursor { p { a.button href={ "?cursor=" (cursor) } { "More packs" } } }
        }
    };
    Ok(Page::new("Level packs", body))
}

pub(super) async fn show(
    State(catalog): State<Arc<Catalog>>,
    State(levels): State<Arc<Levels>>,
    id: crate::http::Result<Segment>,
    paging: crate::http::Result<Params<Paging>>,
) -> Result<Page> {
    let (pack, cursor) = (levels.pack(&id?.0).await?, paging?.0.cursor);
    let (kind, page) =
        (catalog.find(&pack.kind)?, levels.list(&pack, None, cursor.as_deref(), LEVELS, MINIATURE_BYTES).await?);
    let files = GameFiles::in_binary(kind.about().id);
    let source =
        format!("/v1/packs/{}/levels?limit={LEVELS}&cursor={}", pack.id, cursor.as_deref().unwrap_or_default());
    let grid = html! {
        ol.levels data-source=(source) {
            @for level in &page.items {
                li data-number=(level.number) data-map=[&level.map] {
                    a.card href={ "/play/" (pack.kind) "?level=" (pack.id) "/" (level.number) } {
                        span.miniature aria-hidden="true" {}
                        span { b { (level.number) } " " @if let Some(title) = telling_title(level.title.as_deref(), level.number) { bdi { (title) } } }
                    }
                }
            }
        }
    };
    let body = html! {
        div.row.spread {
            div {
                h1 { bdi { (pack.name) } }
                p.muted { (kind.about().name) " · levels: " (pack.level_count) @if let Some(author) = &pack.author { " · by " bdi { (author) } } }
            }
            div.row {
                a.button href={ "/v1/packs/" (pack.id) "?format=text" } download={ (pack.id) ".txt" } { "Download" }
                a.button href={ "/design/" (pack.kind) } { "Design your own" }
            }
        }
        (game::mount(&**kind, &files, None, grid))
        p.row {
            @if cursor.is_some() { a.button href={ "/packs/" (pack.id) } { "First levels" } }
            @if let Some(cursor) = page.next_cursor { a.button href={ "?cursor=" (cursor) } { "More levels" } }
        }
    };
    Ok(Page::new(&pack.name, body).with_styles(files.own("board.css")).with_script("/assets/pack-page.js"))
}
