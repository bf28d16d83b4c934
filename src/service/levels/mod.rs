//! Puzzles' levels, and the packs that hold them.

mod import;
mod packs;

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use import::Imported;
pub(crate) use packs::{PackView, starter_id};

use super::limits::{self, costs};
use super::{Clock, Page, Result, cursor};
use crate::engine::levels::{AnyMap, is_level_id};
use crate::engine::{Catalog, PlayerId};
use crate::store::{Level, LevelPlace, LevelRef, PackLevel, Store};

/// A level's place in a pack.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LevelPlace)]
pub(crate) struct PlaceView {
    pub(crate) id: String,
    pub(crate) pack: String,
    pub(crate) number: u32,
    pub(crate) title: Option<String>,
    /// The next level, as `PACK/NUMBER`.
    pub(crate) next: Option<String>,
}

impl From<LevelPlace> for PlaceView {
    fn from(LevelPlace { id, pack, number, title, next }: LevelPlace) -> Self {
        Self { id, pack, number, title, next }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct LevelItem {
    /// The level's place in its file, skipped ones counted.
    pub(crate) number: u32,
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// With a token: whether its player has won this level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) solved: Option<bool>,
    /// JSON, for the pages' miniatures; none for a long map.
    #[serde(skip)]
    pub(crate) map: Option<String>,
}

/// A level's title, unless it only repeats the level's number.
pub(crate) fn telling_title(title: Option<&str>, number: u32) -> Option<&str> {
    title.filter(|title| *title != number.to_string())
}

/// Finds levels, and imports, lists and exports their packs.
pub(crate) struct Levels {
    catalog: Arc<Catalog>,
    store: Store,
    clock: Clock,
}

impl Levels {
    pub(super) fn new(catalog: Arc<Catalog>, store: Store, clock: Clock) -> Self {
        Self { catalog, store, clock }
    }

    /// With each level's map, if that is no longer than `map_bytes`.
    pub(crate) async fn list(
        &self,
        pack: &PackView,
        viewer: Option<PlayerId>,
        cursor: Option<&str>,
        limit: usize,
        map_bytes: u32,
    ) -> Result<Page<LevelItem>> {
        let after = cursor::read("levels", cursor)?.unwrap_or(0);
        costs::reserve_items(limit).await?;
        limits::reserve(limit * map_bytes as usize).await?;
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
                map: Some(map.json).filter(|json| !json.is_empty()),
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

    /// The level that `PACK/NUMBER` or an id names.
    pub(crate) async fn find(&self, named: &str) -> Result<Option<Level>> {
        let named = named.trim().to_lowercase();
        let which = match named.rsplit_once('/') {
            Some((pack, number)) if !pack.contains('\0') => {
                number.parse().ok().map(|number| LevelRef::InPack(pack, number))
            }
            _ => is_level_id(&named).then_some(LevelRef::Id(&named)),
        };
        let Some(which) = which else { return Ok(None) };
        Ok(self.store.level(which).await?)
    }

    pub(crate) async fn map(&self, level: &Level) -> Result<AnyMap> {
        let map = self.store.level_map(&level.place.id).await?;
        limits::reserve(2 * map.json.len()).await?;
        Ok(map)
    }
}
