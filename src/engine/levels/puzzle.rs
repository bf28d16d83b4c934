//! The options that all games with levels share.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{Levels, is_level_id, level_id};
use crate::engine::{Help, Invalid, Unranked};

/// The options of every game that has levels.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PuzzleOptions {
    /// The level to play, as `PACK/NUMBER` or a level's id. The default is the starter pack's first level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<String>,
    /// The map to play on. Without `level`, the game is an unranked playtest; with it, this must be that level's map.
    pub(crate) map: Option<Value>,
}

/// The map that a game is played on, and the level that it is, if any.
#[derive(Clone, Debug)]
pub struct Puzzle<M> {
    /// The checked map that the game is played on.
    pub map: M,
    /// The level as the client named it, and its id.
    level: Option<(String, String)>,
}

impl<M: Serialize> Puzzle<M> {
    /// Checks a puzzle's options, for use in [`Rules::new`](crate::Rules::new).
    ///
    /// # Errors
    /// If the map is missing or cannot be played, or is not that of the level.
    pub fn new<R: Levels<Map = M>>(options: PuzzleOptions) -> Result<Self, Invalid> {
        let map = options.map.ok_or_else(|| Invalid::new("options has no map"))?;
        let map = R::read_map(&map).map_err(|error| error.in_field("map"))?;
        let level = options.level.map(|named| (named, level_id(R::ABOUT.id, &map)));
        if level.as_ref().is_some_and(|(named, id)| is_level_id(named) && named != id) {
            return Err(Invalid::new("map is not the map of that level"));
        }
        Ok(Self { map, level })
    }

    /// Gives the puzzle's options back, for use in [`Rules::options`](crate::Rules::options).
    pub fn options(&self) -> PuzzleOptions {
        PuzzleOptions {
            level: self.level.as_ref().map(|(named, _)| named.clone()),
            map: Some(serde_json::json!(self.map)),
        }
    }

    /// The id of the level that the game is ranked on, for use in [`Rules::plays_for`](crate::Rules::plays_for).
    ///
    /// # Errors
    /// If the game is a playtest, or the server has helped.
    pub fn ranked_level(&self, help: Help) -> Result<&str, Unranked> {
        let (_, id) = self.level.as_ref().ok_or(Unranked::CustomStart)?;
        if help.assisted { Err(Unranked::Assisted) } else { Ok(id) }
    }
}
