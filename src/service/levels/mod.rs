//! Finding levels, for lists and for new games.

pub(super) mod packs;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use super::games::variants::hash_of;
use super::levels::packs::starter_id;
use super::limits::{self, costs};
use super::{Error, Page, Result, Service, cursor};
use crate::engine::json::{self, quoted};
use crate::engine::levels::{AnyMap, is_level_id};
use crate::engine::{AnyKind, Damaged, Variant};
use crate::store::{Level, LevelPlace, LevelRef, Pack, PackLevel};

/// A puzzle's options with the map left unparsed, since a parsed one takes many times the memory.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LevelChoice {
    pub(crate) level: Option<String>,
    pub(crate) map: Option<Box<RawValue>>,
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

impl Service {
    /// With each level's map, if that is no longer than `map_bytes`.
    pub(crate) async fn list_levels(
        &self,
        pack: &Pack,
        viewer: Option<Uuid>,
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

    pub(crate) async fn level_map(&self, level: &Level) -> Result<AnyMap> {
        let map = self.store.level_map(&level.place.id).await?;
        limits::reserve(2 * map.json.len()).await?;
        Ok(map)
    }

    /// The variant that a client's options describe, and its level.
    pub(super) async fn variant_for(
        &self,
        kind: &Arc<dyn AnyKind>,
        options: Option<&RawValue>,
    ) -> Result<(Variant, Option<LevelPlace>)> {
        let given = options.map_or("{}", RawValue::get);
        let Ok(levels) = kind.levels() else { return Ok((self.variants.of(kind, given).await?, None)) };
        let LevelChoice { level, map } = json::read_options(given)?;
        let named = match (level, &map) {
            (Some(named), _) => normal_name(&named),
            (None, Some(_)) => return Ok((self.variants.of(kind, given).await?, None)),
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
        if let Some(map) = map {
            costs::reserve_to_parse(map.get()).await?;
            let map = levels.read_map(&serde_json::from_str(map.get()).unwrap_or_default());
            if map.map_err(|error| Error::invalid(format!("map: {error}")))?.id != level.place.id {
                return Err(Error::invalid(format!(
                    "map is not the map of level {}; send one or the other",
                    quoted(&named)
                )));
            }
        }
        let with_map = async {
            let map = RawValue::from_string(self.level_map(&level).await?.json);
            let map = map.map_err(|_| Damaged("the level's map is not JSON".into()))?;
            Ok(json::raw(&LevelChoice { level: Some(named.clone()), map: Some(map) }).to_string())
        };
        let key = hash_of(&format!("{} as {named}", level.place.id));
        Ok((self.variants.get_or_parse(kind, key, with_map).await?, Some(level.place)))
    }
}

/// One spelling for each way to name a level, since its games share their options by their text.
fn normal_name(named: &str) -> String {
    let named = named.trim().to_lowercase();
    let in_pack =
        named.rsplit_once('/').and_then(|(pack, number)| Some(format!("{pack}/{}", number.parse::<u32>().ok()?)));
    in_pack.unwrap_or(named)
}
