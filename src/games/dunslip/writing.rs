//! Writes a pack as JSON.

use serde::Serialize;

use super::map::{ExitOpens, Map, Wall};
use crate::grid::Square;
use crate::levels::{FileLevel, LevelFile, MAX_FILE_BYTES};

/// A Dunslip map as it is written without its default fields.
#[derive(Serialize)]
struct ShortMap<'a> {
    width: u8,
    height: u8,
    player: Square,
    exit: Square,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walls: Vec<Wall>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    treasures: &'a [Square],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    goblins: &'a [Square],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pits: &'a [Square],
    #[serde(skip_serializing_if = "Option::is_none")]
    turn_limit: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_opens: Option<ExitOpens>,
}

impl<'a> ShortMap<'a> {
    fn of(map: &'a Map) -> Self {
        let &Map {
            width,
            height,
            player,
            exit,
            ref walls,
            ref treasures,
            ref goblins,
            ref pits,
            turn_limit,
            exit_opens,
        } = map;
        // `up` and `left` are shorter than `down` and `right`.
        let from_beyond = |&Wall { at, side }| Some(Wall { at: side.step(at, width, height)?, side: side.opposite() });
        let walls = walls.iter().filter_map(from_beyond).collect();
        let exit_opens = Some(exit_opens).filter(|&rule| rule != ExitOpens::default());
        Self { width, height, player, exit, walls, treasures, goblins, pits, turn_limit, exit_opens }
    }
}

/// Writes a pack with its maps in normal form, or without default fields if the file is otherwise too large.
pub(super) fn write(file: &LevelFile<Map>) -> String {
    Some(file.to_json()).filter(|text| text.len() <= MAX_FILE_BYTES).unwrap_or_else(|| write_short(file))
}

pub(super) fn write_short(file: &LevelFile<Map>) -> String {
    let levels = file.levels.iter().map(|FileLevel { line, title, author, map }| FileLevel {
        line: *line,
        title: title.clone(),
        author: author.clone(),
        map: map.as_ref().map(ShortMap::of).map_err(Clone::clone),
    });
    LevelFile { name: file.name.clone(), author: file.author.clone(), levels: levels.collect() }.to_json()
}
