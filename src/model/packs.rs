//! Packs and their levels.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::levels::AnyMap;
use crate::engine::{PlayerId, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub(crate) struct Pack {
    #[schema(examples("sokoban-starter"))]
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) author: Option<String>,
    pub(crate) level_count: u32,
    /// The player who uploaded the pack; null for a built-in pack, and once that player is erased.
    #[schema(value_type = Option<uuid::Uuid>)]
    pub(crate) uploader: Option<PlayerId>,
    /// When the pack was uploaded; the start of 1970 for a built-in pack.
    pub(crate) created_at: Timestamp,
    /// Whether the pack is hidden, because its uploader is banned or is being purged.
    #[serde(skip)]
    pub(crate) hidden: bool,
}

impl Pack {
    /// The end of a built-in pack's id, which follows the id of its kind.
    pub(crate) const BUILT_IN_SUFFIX: &str = "-starter";

    pub(crate) fn is_built_in(id: &str) -> bool {
        id.ends_with(Self::BUILT_IN_SUFFIX)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PackFilter {
    pub(crate) kind: Option<&'static str>,
    pub(crate) uploader: Option<PlayerId>,
    /// The case-folded text that a pack's name must start with.
    pub(crate) name: Option<String>,
    pub(crate) with_hidden: bool,
    pub(crate) newest_first: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackLevel {
    pub(crate) number: u32,
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) map: AnyMap,
}

/// A level's place in a pack. Games store it as JSON, so its fields are part of the format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LevelPlace {
    pub(crate) id: String,
    pub(crate) pack: String,
    pub(crate) number: u32,
    pub(crate) title: Option<String>,
    /// The next level of the pack, as `PACK/NUMBER`.
    pub(crate) next: Option<String>,
}

impl LevelPlace {
    /// The level's place as games store it: an uploaded level's title must not outlive its pack.
    pub(crate) fn without_uploaded_title(&self) -> Self {
        Self { title: self.title.clone().filter(|_| Pack::is_built_in(&self.pack)), ..self.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub(crate) kind: String,
    pub(crate) pack_name: String,
    pub(crate) place: LevelPlace,
}
