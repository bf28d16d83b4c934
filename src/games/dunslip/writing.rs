//! Writes a pack as JSON.

use serde_json::json;
use serde_json::value::RawValue;

use super::map::{Map, Wall};
use crate::json;
use crate::levels::{LevelFile, MAX_FILE_BYTES};

/// Writes a pack with its maps in normal form, or without default fields if the file is otherwise too large.
pub(super) fn write(file: &LevelFile<Map>) -> String {
    Some(file.to_json()).filter(|text| text.len() <= MAX_FILE_BYTES).unwrap_or_else(|| write_short(file))
}

pub(super) fn write_short(file: &LevelFile<Map>) -> String {
    file.clone().convert(|map| Ok(shortest(map))).to_json()
}

/// A map's JSON without the fields that have their defaults.
fn shortest(mut map: Map) -> Box<RawValue> {
    // `up` and `left` are shorter than `down` and `right`.
    let from_beyond =
        |&Wall { at, side }| Some(Wall { at: side.step(at, map.width, map.height)?, side: side.opposite() });
    map.walls = map.walls.iter().filter_map(from_beyond).collect();
    let mut fields = json!(map);
    fields
        .as_object_mut()
        .expect("a map is an object")
        .retain(|_, value| !value.is_null() && *value != json!([]) && value != "always");
    json::raw(&fields)
}
