//! Each parser of the project's own, with what must hold of it. The fuzz targets under
//! `tests/fuzz` and the seeded property tests below both call these.

use std::path::{Component, Path};

use crate::engine::export::verify::verify_export;
use crate::engine::levels::{AnyMap, LevelFile};
use crate::engine::{BoardId, MAX_BATCH, Visibility, json};
use crate::service::cursor;
use crate::service::kinds::AssetPath;
use crate::service::notices::{PushHosts, Webhook};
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

/// Checks what `turnkeep verify` makes of a contest's results and of exports, which may be of `tests/fuzz/rules.js`.
pub fn results(input: &[u8]) {
    crate::cli::check_lines(&String::from_utf8_lossy(input));
}

/// Checks that keys read back the same, and that a signature holds for its own document alone.
pub fn signature(input: &[u8]) {
    crate::engine::export::signing::check_signed(input);
}

/// Checks that a stored chunk, a snapshot or a script worker's message is either refused, or can be written again.
pub fn chunk(input: &[u8]) {
    crate::engine::check_snapshot(input);
    crate::scripts::fuzzing::check_message(input);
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

/// Checks that a source map is either refused, or gives a trace with one printable line for each call.
pub fn source_map(input: &[u8]) {
    crate::scripts::fuzzing::check_source_map(input);
}

/// Checks the readers of an asset's path, a push address and its hosts, a webhook's settings, and a tool call's token.
/// None of them sends anything.
pub fn address(input: &[u8]) {
    let text = &*String::from_utf8_lossy(input);
    if let Ok(path) = text.parse::<AssetPath>() {
        assert!(Path::new(&path.text).components().all(|part| matches!(part, Component::Normal(_))));
        assert!(path.text.parse().ok() == Some(path));
    }
    if let Ok(url) = PushHosts::default().check(text) {
        let (scheme, rest) = url.as_str().split_once("://").unwrap();
        let host = rest.split('/').next().unwrap();
        assert_eq!((scheme, Some(host)), ("https", url.domain()));
        let owners = [".googleapis.com", ".mozilla.com", ".apple.com", ".windows.com"];
        assert!(owners.iter().any(|owner| host.ends_with(owner)));
        assert_eq!(PushHosts::default().check(url.as_str()), Ok(url));
    }
    if let Ok(hosts) = PushHosts::new(&[text.into()])
        && let Ok(url) = hosts.check(&format!("https://{}/path", text.trim()))
        && !text.trim().is_empty()
    {
        assert_eq!((url.username(), url.password(), url.path()), ("", None, "/path"));
    }
    // An error is the same for all wrong secrets, and so repeats none.
    let fault = |secret| Webhook::new("http://127.0.0.1/", Some(secret)).err();
    assert!(fault(text).map_or(text.len() >= "whsec_".len() + 32, |error| Some(error) == fault("")));
    let _ = Webhook::new(text, None);
    crate::http::check_token_argument(text);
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

    const RESULTS: [&str; 3] = [
        include_str!("../tests/fuzz/results/deals.ndjson"),
        include_str!("../tests/fuzz/results/round-robin.ndjson"),
        include_str!("../tests/fuzz/results/entries.ndjson"),
    ];

    fn lines(text: &str) -> Vec<Vec<u8>> {
        text.lines().map(Vec::from).collect()
    }

    #[test]
    fn every_line_of_the_seeds_for_results_holds() {
        crate::init_script_workers();
        for seed in RESULTS {
            assert_eq!(crate::cli::check_lines(seed), seed.lines().count());
        }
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
        fn snapshot_or_message(bytes in prop::collection::vec(prop::sample::select(&[0, 0, 0, 0, 1, 1, 2, 15][..]), 0..40)) {
            super::chunk(&bytes);
        }

        #[test]
        fn results(file in mangled(RESULTS.map(Vec::from).into())) {
            crate::init_script_workers();
            super::results(&file);
        }

        #[test]
        fn signature(file in mangled(lines(include_str!("../tests/fuzz/signature.txt")))) {
            super::signature(&file);
        }

        #[test]
        fn source_map(file in mangled(lines(include_str!("../tests/fuzz/source_map.txt")))) {
            super::source_map(&file);
        }

        #[test]
        fn address(text in mangled(lines(include_str!("../tests/fuzz/address.txt")))) {
            super::address(&text);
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
