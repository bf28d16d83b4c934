//! Puzzles: games that are played on a map, which come in packs and files.

mod dynamic;
mod error;
mod file;
mod layout;
mod puzzle;

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub(super) use dynamic::LevelsOf;
pub(crate) use dynamic::{AnyLevels, AnyMap, Naming, label};
pub(crate) use error::FileError;
pub use file::{FileLevel, LevelFile, read_fields};
pub use layout::Mark;
pub use puzzle::{Puzzle, PuzzleOptions};

use super::{Invalid, Rules, json, text};

/// The most levels in one file.
pub const MAX_LEVELS: usize = 20_000;
/// A limit for the squares along a map's side, which Dunslip keeps to. A game may set its own.
pub const MAX_SIDE: usize = 100;
/// The size of the largest file that can be uploaded.
pub const MAX_FILE_BYTES: usize = 8 << 20;
pub(crate) const ID_DIGITS: usize = 20;

/// A game that has levels. Its options are [`PuzzleOptions`]; the server fills in a level's map.
pub trait Levels: Rules<Options = PuzzleOptions> {
    /// A checked map. Its JSON is the normal form from which a level's id is made, so two
    /// spellings of one puzzle must serialise alike, and that must never change.
    type Map: Serialize;

    /// The level file of the built-in pack, `KIND-starter`.
    const STARTER: &'static str;

    /// Checks and normalises a map, however a client or a JSON file spells it.
    ///
    /// # Errors
    /// If it cannot be played. In a file, that level is skipped with this reason.
    fn read_map(map: &Value) -> Result<Self::Map, Invalid>;

    /// A map's width and height.
    fn size(map: &Self::Map) -> (usize, usize);

    /// Parts of a map, each of which is enough to know it by, such as its walls, or its pieces without the walls. While a
    /// contest is open, the server gives no help on a map that shares one with a level of that contest, even if it is
    /// shifted, turned or mirrored. By default only the level itself counts.
    fn layouts(_map: &Self::Map) -> Vec<Vec<Mark>> {
        Vec::new()
    }

    /// Reads a level file as it is on disk, or converted to UTF-8 if the uploader named its encoding.
    /// By default that is the JSON pack file.
    ///
    /// # Errors
    /// If the file as a whole cannot be read.
    fn read_file(bytes: &[u8]) -> Result<LevelFile<Self::Map>, Invalid> {
        LevelFile::from_json(&text::decode(bytes), Self::read_map)
    }

    /// Writes a file that [`Levels::read_file`] reads back with the same maps, titles and authors.
    fn write_file(file: &LevelFile<Self::Map>) -> String {
        file.to_json()
    }
}

/// A level's id: the start of the SHA-256 of its kind, a line feed, and its map as compact JSON.
pub(crate) fn level_id(kind: &str, map: &impl Serialize) -> String {
    hex::encode(&Sha256::digest(format!("{kind}\n{}", json::raw(map)))[..ID_DIGITS / 2])
}

/// Whether `text` is written as a level's id is.
pub fn is_level_id(text: &str) -> bool {
    text.len() == ID_DIGITS && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}
