//! The site's key, signed exports, and `turnkeep verify --keys`.

use serde_json::{Value, json};

use crate::scripts::{counter, new_game, serving};
use crate::support::{Process, TestServer, pacing, turnkeep};

fn verify(exports: &str, keys: impl AsRef<[u8]>, flags: &[&str]) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    let [file, keys_file] = ["games", "keys"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&file, exports).unwrap();
    std::fs::write(&keys_file, keys).unwrap();
    turnkeep(&[&["verify", &file, "--keys", &keys_file], flags].concat(), b"")
}

#[track_caller]
fn assert_says((holds, output): (bool, String), expected: bool, words: &str) {
    assert!(holds == expected && output.contains(words), "{output}");
}

#[test]
fn every_export_of_a_finished_game_is_signed() {
    let server = TestServer::start();
    let ((zoe, _), keys) = (server.player("Zoë \"😀\""), server.get("/v1/keys").body);
    let mut long = pacing(&zoe);
    long.act("moves", json!({"moves": "1100(rl)", "note": "\0\u{1f}\u{7f}\t\"/\\ 😀\u{2028}"}));
    long.act("undo", json!({"count": 2}));
    assert_says(verify(&long.get("/replay").body, &keys, &[]), false, "only once it is finished");
    long.act("resign", json!({}));
    zoe.twenty48(3).play_out();
    assert_says(verify(&long.get("/replay").body, &keys, &[]), true, "has the site's signature");
    let own = zoe.get("/v1/players/me/export").body.split_once('\n').unwrap().1.to_owned();
    for exports in [server.get("/v1/exports").body, server.get("/v1/exports?states=true").body, own] {
        assert_says(verify(&exports, &keys, &[]), true, "Games that hold: 2.");
    }
}

#[test]
fn a_change_that_the_replay_cannot_see_breaks_the_signature() {
    let server = TestServer::start();
    let (game, keys) = (server.player("ada").0.twenty48(3).play_out(), server.get("/v1/keys").body);
    let mut export = game.get("/replay").ok();
    export.sort_all_objects();
    assert_says(verify(&format!("{export:#}"), &keys, &[]), true, "has the site's signature");
    let whole = export.to_string();
    export.as_object_mut().unwrap().remove("signature");
    for (forged, cause) in [
        (whole.replace("\"ada\"", "\"eve\""), "`signature` is wrong"),
        (whole.replacen('{', r#"{"prize":1,"#, 1), "`signature` is wrong"),
        (whole.replacen(r#""by":"#, r#""note":"mine","by":"#, 1), "`signature` is wrong"),
        (whole.replacen('{', r#"{"prize":1,"prize":2,"#, 1), "duplicate"),
        (export.to_string(), "no `signature`"),
    ] {
        assert_says(verify(&forged, &keys, &[]), false, cause);
        assert_says(turnkeep(&["verify", "-"], forged.as_bytes()), true, "No signature was checked");
    }
    assert_says(verify(&whole, TestServer::start().get("/v1/keys").body, &[]), false, "not among those given");
    assert_says(turnkeep(&["verify", "-"], whole.repeat(2).as_bytes()), false, "stands twice");
}

#[test]
fn keys_are_read_as_people_save_them() {
    let server = TestServer::start();
    let (export, keys) = (server.twenty48(3).play_out().get("/replay").body, server.get("/v1/keys").ok());
    let key: &Value = &keys["keys"][0];
    let from_powershell: Vec<u8> = format!("\u{feff}{keys:#}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let among_others = json!({"keys": [{"kty": "RSA", "n": "AQAB", "e": "AQAB"}, key]});
    for file in [from_powershell, key.to_string().into(), among_others.to_string().into()] {
        assert_says(verify(&export, file, &[]), true, "has the site's signature");
    }
    for (file, cause) in
        [("", "no Ed25519 key"), ("<html>", "not JSON"), (r#"{"crv": "Ed25519", "x": "AQAB"}"#, "32 bytes")]
    {
        assert_says(verify(&export, file, &[]), false, cause);
    }
}

#[test]
fn a_scripts_odd_states_are_signed() {
    let rules = counter("", "state.n += 5; state.odd = { '\\ud83d': ['😀'[1], 2 ** 63, 1e21, 0.1 + 0.2], b: 5e-324 }");
    let server = serving(&rules);
    assert_eq!(new_game(&server).attempt("moves", json!({"move": "go"})).status, 200);
    let file = server.database.folder.path().join("rules.js");
    std::fs::write(&file, rules).unwrap();
    let exports = server.get("/v1/exports?states=true");
    let check = |exports: &str| verify(exports, server.get("/v1/keys").body, &["--rules", file.to_str().unwrap()]);
    assert_says(check(&exports.body), true, "has the site's signature");
    assert_says(check(&exports.body.replace("\\ude00", "\\ude01")), false, "`state` is not what the replay gives");
}

#[test]
fn the_first_backup_holds_the_key() {
    let server = TestServer::on_sqlite();
    let [backup, restored] =
        ["backup.db", "restored.db"].map(|name| server.database.folder.path().join(name).to_str().unwrap().to_owned());
    assert!(turnkeep(&["backup", "--database", &server.database.location, &backup], b"").0);
    assert!(turnkeep(&["restore", "--database", &restored, &backup], b"").0);
    assert_eq!(Process::serve(&restored, &[]).get("/v1/keys").ok(), server.get("/v1/keys").ok());
}
