//! What must hold of the readers of a script's fields, options and source map, and of its worker's messages.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::boards::Leaderboards;
use super::manifest::Manifest;
use super::options::Options;
use super::protocol::{Edition, Frame, Reply, Request, Task, encode};
use super::source::Source;
use crate::engine::Help;
use crate::engine::text::is_unprintable;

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

/// `input` is a message to a worker or from one. What is read of it must be framed and read back the same.
pub(crate) fn check_message(input: &[u8]) {
    fn check<'a, T: Serialize + Deserialize<'a>>(input: &'a [u8], framed: &'a mut Vec<u8>) {
        let Ok(message) = postcard::from_bytes::<T>(input) else { return };
        *framed = encode(&message);
        let (length, body) = framed.split_first_chunk().unwrap();
        assert_eq!(u32::from_le_bytes(*length) as usize, body.len());
        assert_eq!(encode(&postcard::from_bytes::<T>(body).unwrap())[4..], *body);
    }
    check::<Reply>(input, &mut Vec::new());
    check::<(Request, Task)>(input, &mut Vec::new());
}

/// `input` is a source map. Whatever it says, a trace has one printable line for each call.
pub(crate) fn check_source_map(input: &[u8]) {
    let _ = Source::new(input).map(|source| source.map().is_ok());
    let script = format!("f('é😀');\n\ng();\n//# sourceMappingURL=data:;base64,{}", STANDARD.encode(input));
    let Ok(source) = Source::new(script.as_bytes()) else { return };
    let Ok(map) = source.map() else { return };
    let places = [(0, 0), (1, 1), (1, 5), (1, 99), (2, 1), (3, 2), (9, 1)];
    let trace = map.trace(&places.map(|(line, column)| Frame { function: "f".into(), line, column }));
    assert_eq!(trace.matches(is_unprintable).count(), places.len(), "{trace}");
}
