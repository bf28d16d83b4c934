//! What must hold of the readers of a script's fields and of its options.

use serde_json::Value;

use super::boards::Leaderboards;
use super::manifest::Manifest;
use super::options::Options;
use super::protocol::Edition;
use crate::engine::Help;

/// `input` is a manifest, and on its last line a client's options.
pub(crate) fn check_manifest(input: &str) {
    let (manifest, given) = input.rsplit_once('\n').unwrap_or((input, ""));
    let Ok(manifest) = Manifest::read(manifest, Edition::NEWEST) else { return };
    let (id, seats, boards) = (manifest.id.clone(), manifest.seats(), Leaderboards::of(&manifest, true));
    let (Ok(boards), Ok(options)) = (boards, Options::new(manifest.options, seats, true)) else { return };
    assert!(options.schema().is_object() && options.read("{}").is_ok());
    let Ok(chosen) = options.read(given) else { return };
    assert_eq!(options.read(&Value::from(chosen.clone()).to_string()).as_ref(), Ok(&chosen));
    if let Some(boards) = boards
        && let Ok(board) = boards.id_for(&id, &options, &chosen, Help::default())
    {
        assert_eq!(boards.check_follows(&boards), Ok(()));
        assert!(boards.board("", &Vec::from_iter(board.split('.').skip(1))).is_some(), "{board}");
    }
}
