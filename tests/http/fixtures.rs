//! Data that an earlier version stored, which every later one must open and verify.
//!
//! The files under `tests/fixtures/v1` never change: if a test here fails, the code has broken
//! somebody's data. A later format gets a new folder beside that one.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Database, TestServer, text, turnkeep};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");
const KINDS: [&str; 4] = ["2048", "sokoban", "dunslip", "schwarzer-peter"];
/// No secret: it belongs to the made-up player Ada, who exists only in the fixture database.
const FIXTURE_TOKEN: &str = "tk_AaKsnzt2cWu5LC5HJAoZxEW_RGTaY_vJab1pRSZFmQe83Nru";

fn export(kind: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{FOLDER}/{kind}.json")).unwrap()).unwrap()
}

fn copy() -> Database {
    let database = Database::sqlite();
    std::fs::write(&database.location, std::fs::read(format!("{FOLDER}/games.db")).unwrap()).unwrap();
    database
}

fn serve() -> TestServer {
    // The unfinished game gets older with every run, and must not be abandoned for it.
    let centuries = Duration::from_hours(200 * 365 * 24);
    TestServer::with(turnkeep::cli::built_in_games(), copy(), |settings| settings.idle_expiry = centuries)
}

#[track_caller]
fn assert_verifies(arguments: &[&str]) {
    let (holds, output) = turnkeep(&[&["verify"], arguments].concat(), b"");
    assert!(holds, "{output}");
}

#[test]
fn the_stored_files_verify() {
    for kind in KINDS {
        assert_verifies(&[&format!("{FOLDER}/{kind}.json")]);
    }
    assert_verifies(&["--database", &copy().location]);
}

#[test]
fn stored_games_export_as_they_did() {
    let server = serve();
    for mut stored in KINDS.map(export) {
        (stored["deal_seed"], stored["deal_seed_hash"]) = Default::default();
        stored["players"].as_array_mut().unwrap().iter_mut().for_each(|seat| seat["retired"] = json!(false));
        let mut export = server.get(&format!("/v1/games/{}/replay", text(&stored["id"]))).ok();
        let signature = export.as_object_mut().unwrap().remove("signature");
        assert_eq!(signature.is_some(), stored["result"]["status"] == "finished");
        assert_eq!(export, stored);
    }
}

/// Its first moves and their snapshots are in a chunk; an undo and two moves are still in the journal.
#[test]
fn a_stored_token_plays_the_unfinished_game_on() {
    let mut server = serve();
    let ada = server.with_token(FIXTURE_TOKEN);
    assert_eq!(ada.get("/v1/players/me").ok()["name"], "Ada");
    let mut game = ada.seat_in(ada.items("/v1/games?status=active", 20).remove(0));
    game.fetch();
    assert_eq!((game.version(), &game["move_count"], &game["score"]), (133, &json!(129), &json!(1276)));
    assert_eq!(
        game["state"]["board"],
        json!([[4, 2, 8, 4, 0], [16, 8, 64, 0, 0], [4, 32, 128, 0, 0], [2, 2, 2, 0, 0], [0, 0, 0, 2, 0]])
    );
    game.step();
    // Back past a snapshot, so that an earlier one is needed too.
    assert_eq!(game.act("undo", json!({"count": 10}))["move_count"], 120);
    game.step();
    game.act("resign", json!({}));
    game.assert_verifies();
    server.restart(|database| assert_verifies(&["--database", &database.location]));
}

#[test]
fn stored_ranks_are_there() {
    let server = serve();
    let ranks = |kind: &str| {
        let entries = server.items(&format!("/v1/leaderboards/{}", text(&export(kind)["leaderboards"][0])), 20);
        Value::from_iter(entries.iter().map(|entry| json!([entry["rank"], entry["player"]["name"], entry["metrics"]])))
    };
    assert_eq!(ranks("2048"), json!([[1, "Ada", {"score": 56, "moves": 11, "max_tile": 16}]]));
    assert_eq!(ranks("sokoban"), json!([[1, "Ada", {"moves": 3, "pushes": 2}]]));
    assert_eq!(
        ranks("schwarzer-peter"),
        json!([[1, "Ada", {"survived": 1, "played": 1}], [2, "Zoë", {"survived": 0, "played": 1}]])
    );
}

#[test]
fn the_uploaded_pack_can_be_played() {
    let server = serve();
    let pack = server.items("/v1/packs?kind=sokoban", 20).into_iter().find(|pack| pack["name"] == "Corridors").unwrap();
    let id = text(&pack["id"]);
    let levels = server.with_token(FIXTURE_TOKEN).items(&format!("/v1/packs/{id}/levels"), 20);
    let solved = Value::from_iter(levels.iter().map(|level| json!([level["title"], level["solved"]])));
    assert_eq!(solved, json!([["Long", true], ["Short", false]]));
    let game = server.game(json!({"kind": "sokoban", "options": {"level": format!("{id}/2")}, "moves": "r"}));
    assert_eq!(game["outcome"], "won");
}
