//! Puzzles' levels, and the packs that hold them.

mod import;
mod packs;
mod places;

use std::sync::Arc;

use quick_cache::sync::Cache;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

pub(crate) use import::{FileMaps, Imported, PackFile, read_maps};
pub(crate) use packs::starter_id;
pub(crate) use places::PlaceView;

use super::page::PAGE_BYTES;
use super::{Clock, Page, Result, Viewer, cursor};
use crate::engine::levels::{AnyMap, is_level_id};
use crate::engine::{Catalog, PlayerId};
use crate::limits::{self, costs};
use crate::model::{Level, Pack, PackLevel};
use crate::store::{LevelRef, Store};

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct LevelItem {
    /// The level's place in its file, from 1, with skipped levels counted.
    pub(crate) number: u32,
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// With a token: whether its player has won this level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) solved: Option<bool>,
    /// The level's map, if the request has `maps=true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    pub(crate) map: Option<Box<RawValue>>,
}

/// A level's title without the level's number, which many titles repeat or start with.
pub(crate) fn title_without_number(title: Option<&str>, number: u32) -> Option<&str> {
    let after_number = title?
        .strip_prefix(&number.to_string())
        .filter(|rest| rest.is_empty() || rest.starts_with([' ', ':']) || rest.starts_with(". "));
    let title = after_number.map_or(title?, |rest| rest.trim_start_matches([' ', '.', ':', '-']));
    let unquoted = title.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).filter(|_| after_number.is_some());
    Some(unquoted.unwrap_or(title)).filter(|title| !title.is_empty())
}

/// Normalises a level's `PACK/NUMBER` or id, so that each has one spelling.
pub(super) fn normal_name(named: &str) -> String {
    let named = named.trim().to_lowercase();
    let in_pack =
        named.rsplit_once('/').and_then(|(pack, number)| Some(format!("{pack}/{}", number.parse::<u32>().ok()?)));
    in_pack.unwrap_or(named)
}

/// Finds levels, and imports, lists and exports their packs.
pub(crate) struct Levels {
    catalog: Arc<Catalog>,
    store: Store,
    clock: Clock,
    /// The most bytes of packs for one player.
    pack_quota: u64,
    places: places::PlaceCache,
    /// The levels that were found lately, by the store's revision and the name that was asked for.
    named: Cache<(u64, String), Level>,
}

impl Levels {
    pub(super) fn new(catalog: Arc<Catalog>, store: Store, clock: Clock, pack_quota: u64) -> Self {
        Self { catalog, store, clock, pack_quota, places: places::new_cache(), named: Cache::new(1000) }
    }

    /// A page of a pack's levels, each with its map if that is no longer than `map_bytes`.
    pub(crate) async fn list(
        &self,
        pack: &Pack,
        viewer: Option<PlayerId>,
        cursor: Option<&str>,
        limit: usize,
        map_bytes: u32,
    ) -> Result<Page<LevelItem>> {
        let after = cursor::read("levels", cursor)?.unwrap_or(0);
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        limits::reserve_and_offload(limit * map_bytes as usize).await?;
        let item = |(PackLevel { number, title, author, map }, solved): (PackLevel, bool)| {
            let author = author.or_else(|| pack.author.clone());
            LevelItem {
                number,
                id: map.id,
                title,
                author,
                width: map.width,
                height: map.height,
                solved: viewer.and(Some(solved)),
                map: RawValue::from_string(map.json).ok(),
            }
        };
        let items = self
            .store
            .pack_levels(&pack.id, after, limit + 1, viewer, map_bytes)
            .await?
            .into_iter()
            .map(item)
            .collect();
        Ok(Page::cut(items, limit, |last| cursor::write("levels", &last.number)))
    }

    /// A page of a pack's levels with all their maps. Large maps make the page shorter.
    pub(crate) async fn list_with_maps(
        &self,
        pack: &Pack,
        viewer: Option<PlayerId>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<LevelItem>> {
        let after = cursor::read("levels", cursor)?.unwrap_or(0);
        let largest = self.store.largest_map(&pack.id, after, limit).await?.max(1);
        self.list(pack, viewer, cursor, limit.min(PAGE_BYTES / largest as usize).max(1), largest).await
    }

    /// The level that `PACK/NUMBER` or an id names.
    pub(crate) async fn find(&self, named: &str, viewer: Viewer) -> Result<Option<Level>> {
        let named = normal_name(named);
        let which = match named.rsplit_once('/') {
            Some((pack, number)) if !pack.contains('\0') => {
                number.parse().ok().map(|number| LevelRef::InPack(pack, number))
            }
            _ => is_level_id(&named).then_some(LevelRef::Id(&named)),
        };
        let Some(which) = which else { return Ok(None) };
        if viewer.is_admin() {
            return Ok(self.store.level(which, true).await?);
        }
        let key = (self.store.revision().await?, named.clone());
        if let Some(level) = self.named.get(&key) {
            return Ok(Some(level));
        }
        // Only what is found is kept, since any other name could be of any length.
        let found = Box::pin(self.store.level(which, false)).await?;
        Ok(found.inspect(|level| self.named.insert(key, level.clone())))
    }

    pub(crate) async fn map(&self, level: &Level) -> Result<AnyMap> {
        let map = self.store.level_map(&level.place.id).await?;
        limits::reserve_and_offload(2 * map.json.len()).await?;
        Ok(map)
    }
}
