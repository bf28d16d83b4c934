//! Each parser of the project's own, with what must hold of it. The fuzz targets under
//! `tests/fuzz` and the seeded property tests below both call these.

use crate::engine::export::verify::verify_export;
use crate::engine::levels::{AnyMap, LevelFile};
use crate::engine::{BoardId, MAX_BATCH, Visibility, json};
use crate::service::cursor;
use crate::service::players::names;

/// Checks that parsed moves are within the limit, and parse alike when they are written out again.
pub fn notation(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    for kind in crate::cli::built_in_games().current() {
        let _ = kind.read_move(&text);
        if let Ok(moves) = kind.read_moves(&text) {
            assert!(moves.len() <= MAX_BATCH);
            let start = &moves[..moves.len().min(100)];
            assert_eq!(kind.read_moves(&start.join(" ")).as_deref(), Ok(start));
        }
    }
}

/// Checks that the maps of a level file survive an export and an import.
pub fn level_file(input: &[u8]) {
    let ids = |file: &LevelFile<AnyMap>| {
        file.levels.iter().filter_map(|level| Some(level.map.as_ref().ok()?.id.clone())).collect::<Vec<_>>()
    };
    for kind in crate::cli::built_in_games().current() {
        let Ok(levels) = kind.levels() else { continue };
        if let Some(file) = levels.read_file(input, Default::default()).ok().filter(|file| !ids(file).is_empty()) {
            let again = levels.read_file(levels.write_file(file.clone()).as_bytes(), Default::default());
            assert_eq!(again.as_ref().map(ids), Ok(ids(&file)));
        }
    }
}

/// Checks that an export is either refused, or leads to a position that can be shown.
pub fn export(input: &[u8]) {
    if let Ok(end) = verify_export(&crate::cli::built_in_games(), input, Default::default()) {
        assert!(json::raw(&Visibility::of_seat(&end, Some(0)).state(&end)).get().starts_with(['{', 'n']));
    }
}

/// Checks that a stored chunk is either refused, or gives entries that can be stored again.
pub fn chunk(input: &[u8]) {
    crate::store::check_chunk(input);
    // With the right checksum, so that the bytes behind it are read at all.
    crate::store::check_chunk(&[input, &crc32fast::hash(input).to_le_bytes()].concat());
}

/// Checks that any text is either refused or read as a cursor, and that another list's cursor is never misread.
pub fn cursor(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let _ = cursor::read::<crate::engine::GameId>("games", Some(&text));
    let written = cursor::write("packs", &input);
    assert_eq!(cursor::read::<Vec<u8>>("packs", Some(&written)).ok(), Some(Some(input.to_vec())));
    let _ = cursor::read::<(i64, String)>("packs", Some(&written));
}

/// Checks that a script's fields are either refused, or give stable options and leaderboards that their ids find.
pub fn manifest(input: &[u8]) {
    crate::scripts::fuzzing::check_manifest(&String::from_utf8_lossy(input));
}

/// Checks that an accepted name, and the id of a contest's leaderboard, stay the same when they are read again.
pub fn name(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(name) = names::player_name(&text) {
        assert!(!name.key.is_empty());
        assert_eq!(names::player_name(&name.shown), Ok(name));
    }
    let board = BoardId::from(&*text);
    assert_eq!(BoardId::from(&*board.to_string()), board);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use crate::engine::levels::Levels;
    use crate::games::{Dunslip, Sokoban};

    /// One of `samples`, with a few of its bytes replaced by others of its own.
    fn mangled(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
        (prop::sample::select(samples), prop::collection::vec(any::<(Index, Index)>(), 0..4)).prop_map(
            |(mut bytes, changes)| {
                for (to, from) in changes {
                    let to = to.index(bytes.len());
                    bytes[to] = *from.get(&bytes);
                }
                bytes
            },
        )
    }

    fn exports() -> Vec<Vec<u8>> {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");
        ["2048", "sokoban", "dunslip", "schwarzer-peter"]
            .map(|kind| std::fs::read(format!("{folder}/{kind}.json")).unwrap())
            .into()
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn notation(text in "([urdl0-9(), \n]|left|draw:|é){0,20}") {
            super::notation(text.as_bytes());
        }

        #[test]
        fn level_file(file in mangled(vec![Sokoban::STARTER.into(), Dunslip::STARTER.into()])) {
            super::level_file(&file);
        }

        #[test]
        fn export(file in mangled(exports())) {
            super::export(&file);
        }

        #[test]
        fn chunk(rest in prop::collection::vec(0..7_u8, 0..40)) {
            super::chunk(&[&[1], &rest[..]].concat());
        }

        #[test]
        fn manifest(file in mangled(vec![include_bytes!("../tests/fuzz/manifest.txt").into()])) {
            super::manifest(&file);
        }

        #[test]
        fn name(text in "(contest\\.)?([a-c.+0-9 ]|\\PC){0,8}") {
            super::name(text.as_bytes());
        }

        #[test]
        fn cursor(input: Vec<u8>) {
            super::cursor(&input);
        }
    }
}
