use std::marker::PhantomData;

use serde_json::Value;

use super::{FileLevel, LevelFile, Levels, level_id};
use crate::engine::{Invalid, json};

/// A checked map of any game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AnyMap {
    /// The id of the level that it is.
    pub(crate) id: String,
    pub(crate) json: String,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

pub(crate) trait AnyLevels: Send + Sync {
    fn starter(&self) -> &'static str;
    fn read_map(&self, map: &Value) -> Result<AnyMap, Invalid>;
    fn read_file(&self, bytes: &[u8]) -> Result<LevelFile<AnyMap>, Invalid>;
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

    fn read_file(&self, bytes: &[u8]) -> Result<LevelFile<AnyMap>, Invalid> {
        Ok(convert(R::read_file(bytes)?, erase::<R>))
    }

    fn write_file(&self, file: LevelFile<AnyMap>) -> String {
        R::write_file(&convert(file, |map| R::read_map(&serde_json::from_str(&map.json).unwrap_or_default())))
    }
}

fn erase<R: Levels>(map: R::Map) -> Result<AnyMap, Invalid> {
    let (json, (width, height)) = (json::raw(&map), R::size(&map));
    Ok(AnyMap { id: level_id(R::ABOUT.id, &json), json: json.get().into(), width, height })
}

fn convert<A, B>(file: LevelFile<A>, change: impl Fn(A) -> Result<B, Invalid>) -> LevelFile<B> {
    let level = |FileLevel { line, title, author, map }: FileLevel<A>| FileLevel {
        line,
        title,
        author,
        map: map.and_then(&change),
    };
    LevelFile { name: file.name, author: file.author, levels: file.levels.into_iter().map(level).collect() }
}
