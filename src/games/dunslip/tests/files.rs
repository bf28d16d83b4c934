//! The JSON level file.

use super::*;
use crate::engine::levels::{MAX_FILE_BYTES, MAX_LEVELS};

const PACK: &str = r#"{"name": "Caves", "author": "Zoë", "levels": [
  {"title": "Entrée", "map": {"width": 2, "height": 1, "player": [0, 0], "exit": [1, 0]}},

  {"title": "Too far",
   "map": {"width": 2, "height": 1, "player": [0, 0], "exit": [2, 0]}},
  {"title": "Misspelt", "mpa": {}},
  7,
  {"title": 5, "map": {"width": 3, "height": 1, "player": [0, 0], "exit": [1, 0]}}
]}"#;

fn refusal(text: &str) -> String {
    Dunslip::read_file(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_bad_level_keeps_its_place_line_and_title() {
    let file = Dunslip::read_file(PACK.as_bytes()).unwrap();
    assert_eq!((file.name.as_deref(), file.author.as_deref()), (Some("Caves"), Some("Zoë")));
    let found: Vec<_> =
        file.levels.iter().map(|level| (level.line, level.title.as_deref(), level.map.is_ok())).collect();
    let expected = [
        (2, Some("Entrée"), true),
        (4, Some("Too far"), false),
        (6, Some("Misspelt"), false),
        (7, None, false),
        (8, Some("5"), true),
    ];
    assert_eq!(found, expected);
    for (level, cause) in file.levels[1..].iter().zip(["exit is [2, 0]", "`mpa`", "`map`"]) {
        assert!(level.map.as_ref().unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_bare_array_holds_maps() {
    let file = Dunslip::read_file(format!(" [{},\n{}]", worked_puzzle(), busy_room()).as_bytes()).unwrap();
    let found: Vec<_> = file.levels.into_iter().map(|level| (level.line, level.map)).collect();
    assert_eq!(found, [(1, Dunslip::read_map(&worked_puzzle())), (2, Dunslip::read_map(&busy_room()))]);
    assert_eq!(file.name, None);
}

#[test]
fn a_file_holds_a_limited_number_of_levels() {
    let file_of = |count| format!("[{}]", vec!["{}"; count].join(","));
    assert_eq!(Dunslip::read_file(file_of(MAX_LEVELS).as_bytes()).unwrap().levels.len(), MAX_LEVELS);
    assert!(refusal(&file_of(MAX_LEVELS + 1)).contains("at most 20000 levels"));
}

#[test]
fn default_fields_are_left_out_of_an_export_that_would_be_too_large() {
    let mut file = Dunslip::read_file(PACK.as_bytes()).unwrap();
    let room = MAX_FILE_BYTES - Dunslip::write_file(&file).len();
    assert!(Dunslip::write_file(&file).contains("turn_limit"));
    file.name = Some(format!("Caves{}", "s".repeat(room + 1)));
    let text = Dunslip::write_file(&file);
    assert!(text.len() <= MAX_FILE_BYTES && !text.contains("turn_limit"));
}

#[test]
fn a_file_that_is_no_pack_is_refused_whole() {
    assert!(refusal(&PACK[..PACK.len() - 1]).contains("not JSON"));
    assert!(refusal(r#"{"name": "Caves"}"#).contains("`levels`"));
}

#[test]
fn a_file_saved_another_way_reads_the_same() {
    let expected = Dunslip::read_file(PACK.as_bytes()).unwrap();
    let marked = format!("\u{feff}{PACK}");
    for (way, bytes) in [
        ("CRLF", PACK.replace('\n', "\r\n").into_bytes()),
        ("trailing spaces and indentation", PACK.replace('\n', "  \n\t").into_bytes()),
        ("UTF-8 with a mark", marked.clone().into_bytes()),
        ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(PACK).0.into_owned()),
    ] {
        assert_eq!(Dunslip::read_file(&bytes).as_ref(), Ok(&expected), "{way}");
    }
}
