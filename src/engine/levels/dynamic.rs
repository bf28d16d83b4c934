//! Levels with their types erased, as the server stores and serves them.

use std::marker::PhantomData;

use serde_json::Value;

use super::{FileError, LevelFile, Levels, MAX_FILE_BYTES, MAX_LEVELS, PuzzleOptions, layout, level_id};
use crate::engine::text::is_unprintable;
use crate::engine::{Invalid, json};

const LABEL_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AnyMap {
    /// The id of the level that has this map.
    pub(crate) id: String,
    pub(crate) json: String,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

/// The names and author that an upload gives a pack, beside those in its file.
#[derive(Default)]
pub(crate) struct Naming {
    /// A name for the pack that overrides the one in its file.
    pub(crate) name: Option<String>,
    pub(crate) fallback_name: Option<String>,
    pub(crate) fallback_author: Option<String>,
}

pub(crate) trait AnyLevels: Send + Sync {
    fn starter(&self) -> &'static str;
    fn read_map(&self, map: &Value) -> Result<AnyMap, Invalid>;
    fn map_in(&self, options: &str) -> Option<AnyMap>;
    /// Fingerprints the map in a game's options: once as a whole, and once for each of its [layouts](Levels::layouts).
    fn fingerprints(&self, options: &str) -> Vec<String>;
    /// Reads a level file as it is stored: with a name, and small enough to export and import again.
    fn read_file(&self, bytes: &[u8], naming: Naming) -> Result<LevelFile<AnyMap>, Invalid>;
    fn write_file(&self, file: LevelFile<AnyMap>) -> String;
}

pub(in crate::engine) struct LevelsOf<R>(pub(in crate::engine) PhantomData<fn() -> R>);

impl<R: Levels> AnyLevels for LevelsOf<R> {
    fn starter(&self) -> &'static str {
        R::STARTER
    }

    fn read_map(&self, map: &Value) -> Result<AnyMap, Invalid> {
        R::read_map(map).and_then(erase::<R>)
    }

    fn map_in(&self, options: &str) -> Option<AnyMap> {
        erase::<R>(map_in::<R>(options)?).ok()
    }

    fn fingerprints(&self, options: &str) -> Vec<String> {
        let Some(map) = map_in::<R>(options) else { return Vec::new() };
        R::layouts(&map).iter().map(|marks| layout::fingerprint(marks)).chain([level_id(R::ABOUT.id, &map)]).collect()
    }

    fn read_file(&self, bytes: &[u8], naming: Naming) -> Result<LevelFile<AnyMap>, Invalid> {
        let mut file = R::read_file(bytes)?;
        if file.levels.len() > MAX_LEVELS {
            return Err(FileError::TooManyLevels { limit: MAX_LEVELS }.into());
        }
        file.name =
            [naming.name, file.name, naming.fallback_name, Some("Untitled pack".into())].into_iter().find_map(label);
        file.author = label(file.author).or(naming.fallback_author);
        for level in &mut file.levels {
            (level.title, level.author) = (label(level.title.take()), label(level.author.take()));
        }
        if R::write_file(&file).len() > MAX_FILE_BYTES {
            return Err(FileError::PackTooLarge { limit: MAX_FILE_BYTES }.into());
        }
        Ok(file.convert(erase::<R>))
    }

    fn write_file(&self, file: LevelFile<AnyMap>) -> String {
        R::write_file(&file.convert(|map| R::read_map(&serde_json::from_str(&map.json).unwrap_or_default())))
    }
}

fn map_in<R: Levels>(options: &str) -> Option<R::Map> {
    R::read_map(&serde_json::from_str::<PuzzleOptions>(options).ok()?.map?).ok()
}

fn erase<R: Levels>(map: R::Map) -> Result<AnyMap, Invalid> {
    let (json, (width, height)) = (json::raw(&map), R::size(&map));
    Ok(AnyMap { id: level_id(R::ABOUT.id, &json), json: json.get().into(), width, height })
}

/// Makes one printable line of a name or title; `None` if nothing visible is left.
pub(crate) fn label(text: Option<String>) -> Option<String> {
    let line: String = text?
        .trim()
        .chars()
        .take(LABEL_CHARS)
        .map(|character| if is_unprintable(character) { ' ' } else { character })
        .collect();
    Some(line.trim().to_owned()).filter(|line| !line.is_empty())
}
