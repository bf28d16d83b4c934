//! What a level file holds, and the JSON form that every game with levels can read.

use std::fmt;

use serde::de::{DeserializeOwned, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use super::{FileError, MAX_LEVELS};
use crate::engine::{Invalid, json, text};

/// The most bytes of one level in a JSON file: as many as a request may hold, so any playable map can be imported.
const MAX_LEVEL_BYTES: usize = 1 << 20;

/// A level file. The server trims names and titles, and cuts them to one line of 200 characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelFile<M> {
    /// The collection's name.
    pub name: Option<String>,
    /// The collection's author.
    pub author: Option<String>,
    /// Every level in the file, unusable ones too; at most [`MAX_LEVELS`].
    pub levels: Vec<FileLevel<M>>,
}

/// One level of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileLevel<M> {
    /// The line of the file on which the level starts, from 1.
    pub line: usize,
    /// The level's title.
    pub title: Option<String>,
    /// The level's own author. A level without one has the collection's.
    pub author: Option<String>,
    /// The level's map, or why it cannot be played.
    pub map: Result<M, Invalid>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonPack<'a> {
    name: Option<String>,
    author: Option<String>,
    #[serde(borrow)]
    levels: JsonLevels<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonLevel<T, M> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<T>,
    map: M,
}

impl<M> LevelFile<M> {
    /// Reads `{"name", "author", "levels": [{"title", "author", "map"}]}`, or a bare array of maps.
    ///
    /// # Errors
    /// If the text is neither, or holds more than [`MAX_LEVELS`] levels. A bad map is an error of its level alone.
    pub fn from_json(text: &str, read_map: impl Fn(&Value) -> Result<M, Invalid>) -> Result<Self, Invalid> {
        if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
            let (line, column, cause) = (error.line(), error.column(), error.to_string());
            return Err(FileError::BadJson { line, column, breaks_off: error.is_eof(), cause }.into());
        }
        let source = &mut serde_json::Deserializer::from_str(text);
        let is_bare = text.trim_start().starts_with('[');
        let pack = if is_bare {
            serde_path_to_error::deserialize(source).map(|levels| JsonPack { name: None, author: None, levels })
        } else {
            serde_path_to_error::deserialize(source)
        };
        let JsonPack { name, author, levels } = pack.map_err(|error| {
            let cause = format!("the file is no JSON pack file: {}", json::describe(&error));
            match top_field(error.path()).filter(|field| !["name", "author", "levels"].contains(&&**field)) {
                Some(field) => FileError::UnknownField { field, cause },
                None => FileError::NoLevels { cause },
            }
        })?;
        if levels.0.len() > MAX_LEVELS {
            return Err(FileError::TooManyLevels { limit: MAX_LEVELS }.into());
        }
        let (mut line, mut counted) = (1, 0);
        let levels = levels.0.into_iter().map(|level| {
            let offset = level.get().as_ptr().addr() - text.as_ptr().addr();
            line += text[counted..offset].matches('\n').count();
            counted = offset;
            read_level(level, is_bare, line, &read_map)
        });
        Ok(Self { name, author, levels: levels.collect() })
    }

    /// Converts each usable map with `change`, whose error makes that level unusable.
    pub(crate) fn convert<B>(self, change: impl Fn(M) -> Result<B, Invalid>) -> LevelFile<B> {
        let level =
            |FileLevel { line, title, author, map }| FileLevel { line, title, author, map: map.and_then(&change) };
        LevelFile { name: self.name, author: self.author, levels: self.levels.into_iter().map(level).collect() }
    }

    /// Writes the JSON pack file, with one level to a line.
    pub fn to_json(&self) -> String
    where
        M: Serialize,
    {
        let levels = self.levels.iter().filter_map(|FileLevel { title, author, map, .. }| {
            Some(
                json::raw(&JsonLevel { title: title.as_ref(), author: author.as_ref(), map: map.as_ref().ok()? })
                    .to_string(),
            )
        });
        let levels = levels.collect::<Vec<_>>().join(",\n");
        format!(
            "{{\"name\":{},\"author\":{},\"levels\":[\n{levels}\n]}}\n",
            json::raw(&self.name),
            json::raw(&self.author)
        )
    }
}

/// Reads a JSON object, such as a map, into a struct whose `fields` are given with the required ones first.
///
/// # Errors
/// With the reason `missing_field`, `unknown_field` or `bad_value`, and the `field`.
pub fn read_fields<T: DeserializeOwned>(object: &Value, fields: &[&str]) -> Result<T, Invalid> {
    // Only a failure pays for the slower reading that names the field.
    T::deserialize(object).or_else(|_| serde_path_to_error::deserialize(object)).map_err(|error| {
        let (cause, missing) = (json::describe(&error), fields.iter().find(|field| object.get(field).is_none()));
        Invalid::from(match top_field(error.path()) {
            Some(field) if fields.contains(&&*field) => FileError::BadValue { field, cause },
            Some(field) => FileError::UnknownField { field, cause },
            None => FileError::MissingField { field: missing.copied().unwrap_or_default().into(), cause },
        })
    })
}

fn top_field(path: &serde_path_to_error::Path) -> Option<String> {
    if let Segment::Map { key } = path.iter().next()? { Some(text::shortened(key, json::PATH_CHARS)) } else { None }
}

fn read_level<M>(
    level: &RawValue,
    is_bare: bool,
    line: usize,
    read_map: impl Fn(&Value) -> Result<M, Invalid>,
) -> FileLevel<M> {
    let unusable = |title, cause| FileLevel { line, title, author: None, map: Err(cause) };
    if level.get().len() > MAX_LEVEL_BYTES {
        return unusable(None, FileError::LevelTooLarge { limit: MAX_LEVEL_BYTES }.into());
    }
    let value: Value = match serde_json::from_str(level.get()) {
        Ok(value) => value,
        Err(error) => return unusable(None, Invalid::new(error.to_string())),
    };
    if is_bare && value.get("map").is_none() {
        return FileLevel { line, title: None, author: None, map: read_map(&value) };
    }
    // People number their levels without quotes, too.
    let text_of = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    match read_fields::<JsonLevel<Value, Value>>(&value, &["map", "title", "author"]) {
        Ok(JsonLevel { title, author, map }) if value.is_object() => FileLevel {
            line,
            title: title.as_ref().map(text_of),
            author: author.as_ref().map(text_of),
            map: read_map(&map),
        },
        Err(cause) if value.is_object() => unusable(value.get("title").map(text_of), cause),
        _ => unusable(None, Invalid::new("expected an object with a `map`")),
    }
}

/// The unread levels of a file. One more than [`MAX_LEVELS`] are kept, so that the rest take no memory.
struct JsonLevels<'a>(Vec<&'a RawValue>);

impl<'a, 'de: 'a> Deserialize<'de> for JsonLevels<'a> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_seq(Self(Vec::new()))
    }
}

impl<'a, 'de: 'a> Visitor<'de> for JsonLevels<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an array of levels")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut levels: A) -> Result<Self, A::Error> {
        while let Some(level) = levels.next_element::<&RawValue>()? {
            self.0.extend((self.0.len() <= MAX_LEVELS).then_some(level));
        }
        Ok(self)
    }
}
