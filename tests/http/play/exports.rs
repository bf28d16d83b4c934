//! Exports, and `turnkeep verify` on them.

use serde_json::{Value, json};

use crate::support::{TestServer, text, turnkeep};

fn verify(export: &Value) -> (bool, String) {
    turnkeep(&["verify", "-"], export.to_string().as_bytes())
}

#[test]
fn the_seed_is_secret_until_the_end_and_then_ties_the_export_to_its_hash() {
    let server = TestServer::start();
    let mut game = server.twenty48(3);
    let promised = text(&game.step()["seed_hash"]).to_owned();
    let seen =
        ["", "/replay", "/history?states=true", "?version=0", "?format=text"].map(|rest| game.get(rest).body).concat();
    let (holds, output) = verify(&game.get("/replay").ok());
    assert!(!holds && output.contains("cannot be checked yet"), "{output}");

    let game = game.play_out();
    assert!(!seen.contains(text(&game["seed"])));
    let export = game.get("/replay").body;
    assert!(verify(&game.get("/replay").ok()).1.contains("agrees with itself"));
    assert!(turnkeep(&["verify", "-", "--seed-hash", &promised], export.as_bytes()).0);
    assert!(!turnkeep(&["verify", "-", "--seed-hash", &"0".repeat(64)], export.as_bytes()).0);
    let as_powershell_saves_it: Vec<u8> =
        format!("\u{feff}{}", export.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(turnkeep(&["verify", "-"], &as_powershell_saves_it).0);
}

#[test]
fn a_forged_or_cut_export_is_refused_with_what_differs() {
    let server = TestServer::start();
    let mut game = server.twenty48(3);
    game.step();
    game.act("undo", json!({}));
    let export = game.play_out().get("/replay").ok();
    for (place, forgery, cause) in [
        ("/result/score", json!(99_999), "`result`"),
        ("/seed", json!("00".repeat(32)), "`seed_hash`"),
        ("/leaderboards", json!(["2048-3x3"]), "`leaderboards`"),
        ("/seed_chosen", json!(true), "`unranked`"),
        ("/moves", json!([]), "`moves[0]`"),
        ("/notation", json!("l"), "`notation`"),
        ("/log/1/count", json!(2), "entry 2"),
        ("/log/2/version", json!(2), "entry 3"),
        ("/log/2/by", json!("bot"), "entry 3"),
        ("/log/2/at", json!("2001-01-01T00:00:00Z"), "entry 3"),
        ("/players", json!([]), "`players`"),
        ("/rules", json!(2), "rules version 2"),
        ("/format", json!(2), "newer"),
    ] {
        let mut forged = export.clone();
        *forged.pointer_mut(place).unwrap() = forgery;
        let (holds, output) = verify(&forged);
        assert!(!holds && output.contains(cause), "{place}: {output}");
    }
    let whole = export.to_string();
    let (holds, output) = turnkeep(&["verify", "-"], &whole.as_bytes()[..whole.len() - 9]);
    assert!(!holds && output.contains("not a whole"), "{output}");
}

#[test]
fn a_long_game_exports_whole() {
    let server = TestServer::start();
    let mut game =
        server.game(json!({"kind": "2048", "seed": 3, "options": {"width": 10, "height": 10}, "moves": "1200(urdl)"}));
    assert_eq!(game.act("undo", json!({"count": 700}))["move_count"], 4100);
    assert_eq!(game.get("/replay").ok()["log"].as_array().unwrap().len(), 4801);
    game.assert_verifies();
}
