//! Turns the options that a client sends into a variant, with a named level's map filled in.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::variants::{Variants, hash_of};
use crate::engine::text::quoted;
use crate::engine::{AnyKind, Damaged, Help, Variant, json, ratings};
use crate::limits::{self, costs};
use crate::model::{Deal, LevelPlace};
use crate::service::levels::{normal_name, starter_id};
use crate::service::{Error, Result, Viewer};

/// A puzzle's options with the map left unparsed, since a parsed one takes many times the memory.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LevelChoice {
    pub(crate) level: Option<String>,
    pub(crate) map: Option<Box<RawValue>>,
}

impl Variants {
    /// The leaderboard that a game of this kind plays for if its player chooses nothing.
    pub(crate) async fn main_board(&self, kind: &Arc<dyn AnyKind>) -> Option<String> {
        if kind.about().has_ratings {
            return Some(ratings::board_id(kind.about().id));
        }
        let (variant, _) = self.of_request(kind, None).await.ok()?;
        variant.setup.plays_for(Help::default()).ok()?.into_iter().next()
    }

    /// The variant of a contest's deal, from the deal's stored options.
    pub(crate) async fn of_deal(&self, kind: &Arc<dyn AnyKind>, deal: &Deal) -> Result<Variant> {
        self.of(kind, &deal.options).await
    }

    /// The variant that a client's options describe, and its level.
    pub(crate) async fn of_request(
        &self,
        kind: &Arc<dyn AnyKind>,
        options: Option<&RawValue>,
    ) -> Result<(Variant, Option<LevelPlace>)> {
        let given = options.map_or("{}", RawValue::get);
        let Ok(levels) = kind.levels() else { return Ok((self.of(kind, given).await?, None)) };
        let LevelChoice { level, map } = json::read_options(given)?;
        let named = match (level, &map) {
            // Its games share their options by their text.
            (Some(named), _) => normal_name(&named),
            (None, Some(_)) => return Ok((self.of(kind, given).await?, None)),
            (None, None) => format!("{}/1", starter_id(kind.about().id)),
        };
        let level = self.levels.find(&named, Viewer::Anyone).await?.filter(|level| level.kind == kind.about().id);
        if let Some(map) = map {
            limits::reserve_and_offload(costs::parsing(map.get())).await?;
            let map = levels.read_map(&serde_json::from_str(map.get()).unwrap_or_default());
            let map = map.map_err(|error| error.in_field("map"))?;
            if level.as_ref().is_none_or(|level| level.place.id != map.id) {
                if let Some(place) = self.levels.former_place(&named, &map.id).await? {
                    let options = LevelChoice { level: Some(named), map: RawValue::from_string(map.json).ok() };
                    return Ok((self.of(kind, json::raw(&options).get()).await?, Some(place)));
                }
                if level.is_some() {
                    return Err(Error::invalid(format!(
                        "map is not the map of level {}; send one or the other",
                        quoted(&named)
                    )));
                }
            }
        }
        let level = level.ok_or_else(|| {
            Error::invalid(format!(
                "level {} is no {} level; name one as PACK/NUMBER or by its id",
                quoted(&named),
                kind.about().id
            ))
        })?;
        let with_map = async {
            let map = RawValue::from_string(self.levels.map(&level).await?.json);
            let map = map.map_err(|_| Damaged("the level's map is not JSON".into()))?;
            Ok(json::raw(&LevelChoice { level: Some(named.clone()), map: Some(map) }).to_string())
        };
        let key = hash_of(&format!("{} as {named}", level.place.id));
        Ok((self.get_or_parse(kind, key, with_map).await?, Some(level.place)))
    }
}
