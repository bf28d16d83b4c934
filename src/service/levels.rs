//! Finding levels, for lists and for new games.

use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use super::packs::starter_id;
use super::{Error, Page, Result, Service, cursor};
use crate::engine::json::{self, quoted};
use crate::engine::levels::{PuzzleOptions, is_level_id};
use crate::engine::{AnyKind, Damaged};
use crate::store::{Level, LevelPlace, LevelRef, Pack, PackLevel};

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
    /// JSON, for the pages' miniatures.
    #[serde(skip)]
    pub(crate) map: String,
}

/// A level's title, unless it only repeats the level's number.
pub(crate) fn telling_title(title: Option<&str>, number: u32) -> Option<&str> {
    title.filter(|title| *title != number.to_string())
}

impl Service {
    pub(crate) async fn list_levels(
        &self,
        pack: &Pack,
        viewer: Option<Uuid>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<LevelItem>> {
        let after = cursor::read("levels", cursor)?.unwrap_or(0);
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
                map: map.json,
            }
        };
        let items = self.store.pack_levels(&pack.id, after, limit + 1, viewer).await?.into_iter().map(item).collect();
        Ok(Page::cut(items, limit, |last| cursor::write("levels", &last.number)))
    }

    /// The level that `PACK/NUMBER` or an id names.
    pub(crate) async fn find_level(&self, named: &str) -> Result<Option<Level>> {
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

    /// A game's options with its level's map filled in, and that level.
    pub(super) async fn with_level(
        &self,
        kind: &dyn AnyKind,
        options: Option<&RawValue>,
    ) -> Result<(String, Option<LevelPlace>)> {
        let given = options.map_or("{}", RawValue::get);
        let Ok(levels) = kind.levels() else { return Ok((given.into(), None)) };
        let PuzzleOptions { level, map } = json::read_options(given)?;
        let named = match (level, &map) {
            (Some(named), _) => named.trim().to_lowercase(),
            (None, Some(_)) => return Ok((given.into(), None)),
            (None, None) => format!("{}/1", starter_id(kind.about().id)),
        };
        let unknown = || {
            Error::invalid(format!(
                "level {} is no {} level; name one as PACK/NUMBER or by its id",
                quoted(&named),
                kind.about().id
            ))
        };
        let level = self.find_level(&named).await?.filter(|level| level.kind == kind.about().id).ok_or_else(unknown)?;
        if let Some(map) = map
            && levels.read_map(&map).map_err(|error| Error::invalid(format!("map: {error}")))?.id != level.map.id
        {
            return Err(Error::invalid(format!(
                "map is not the map of level {}; send one or the other",
                quoted(&named)
            )));
        }
        let map = serde_json::from_str(&level.map.json).map_err(|_| Damaged("the level's map is not JSON".into()))?;
        Ok((json::raw(&PuzzleOptions { level: Some(named), map }).to_string(), Some(level.place)))
    }
}
