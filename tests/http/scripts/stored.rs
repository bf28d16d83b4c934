//! Scripts, contests and ratings as format 2 stored them on both databases, and a game of the scripts' second edition.
//! The files under `tests/fixtures` never change.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::ADMIN;
use crate::support::{Database, TestServer, eventually, text, turnkeep};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2");
/// No secret: it belongs to the made-up player Ada, who exists only in the fixture database.
const FIXTURE_TOKEN: &str = "tk_AaLVi50DciqSQZ3Sx-4J-_SzyFObyW_edegJo0_oP9WbBkfS";

fn serve(file: &str) -> TestServer {
    let database = Database::sqlite();
    std::fs::write(&database.location, std::fs::read(format!("{FOLDER}/{file}")).unwrap()).unwrap();
    serve_on(database)
}

fn serve_on(database: Database) -> TestServer {
    TestServer::with(turnkeep::cli::built_in_games(), database, |settings| {
        // The unfinished game gets older with every run, and must not be abandoned for it.
        settings.idle_expiry = Duration::from_hours(200 * 365 * 24);
        settings.admin_token = Some(ADMIN.into());
    })
}

#[test]
fn every_state_of_every_stored_game_is_what_it_was() {
    assert_exports_are_frozen(&serve("games.db"));
}

#[test]
fn stored_standings_and_ratings_are_what_they_were() {
    assert_results_are_frozen(&serve("games.db"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_stored_postgresql_database_is_migrated_and_loses_nothing() {
    let database = Database::postgres();
    database.execute(&std::fs::read_to_string(format!("{FOLDER}/postgres.sql")).unwrap());
    let server = serve_on(database);
    assert_exports_are_frozen(&server);
    assert_results_are_frozen(&server);

    // Each of this game's moves is a row of its own.
    let ada = server.with_token(FIXTURE_TOKEN);
    let mut game = ada.seat_in(ada.items("/v1/games?status=active&kind=2048", 9).remove(0));
    game.fetch();
    assert_eq!(
        (game.version(), &game["state"]["board"]),
        (3, &json!([[2, 0, 4, 2], [0, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]]))
    );
    game.play_out();
    server.database.assert_sound();
}

fn assert_results_are_frozen(server: &TestServer) {
    let ranks = |board: &str, metrics: [&str; 2]| {
        let entries = server.items(&format!("/v1/leaderboards/{board}"), 9);
        let row = |entry: &Value| {
            json!([entry["rank"], entry["player"]["name"], metrics.map(|name| &entry["metrics"][name])])
        };
        Value::from_iter(entries.iter().map(row))
    };
    assert_eq!(ranks("contest.cup", ["deals", "score"]), json!([[1, "Ada", [2, 20]], [2, "Zoë", [1, 16]]]));
    assert_eq!(ranks("contest.cup.1", ["score", "moves"]), json!([[1, "Ada", [16, 6]], [2, "Zoë", [16, 6]]]));
    assert_eq!(ranks("contest.cup.2", ["score", "moves"]), json!([[1, "Ada", [4, 6]]]));
    let cup = server.get("/v1/contests/cup").ok();
    assert_eq!(cup["status"], "closed");
    assert_eq!(cup["seeds"][1], "2428af22a7d20209e6bab59a05219eda722786db4f845655dc561c9f8dd61615");

    let points = ["rating", "games"];
    assert_eq!(ranks("reversi.rating", points), json!([[1, "Zoë", [1138, 1]], [2, "Ada", [927, 1]]]));
    assert_eq!(
        ranks("sticks.rating", points),
        json!([[1, "Kim", [1367, 2]], [2, "Ada", [1229, 3]], [3, "Zoë", [811, 3]]])
    );
    let ada = server.with_token(FIXTURE_TOKEN).get("/v1/players/me").ok();
    let sticks = server.items(&format!("/v1/players/{}/ratings", text(&ada["id"])), 9).remove(1);
    let is_near = |field: &str, stored: f64| (sticks[field].as_f64().unwrap() - stored).abs() < 1e-12;
    assert!(is_near("mu", 27.120_765_627_668_444) && is_near("sigma", 7.129_483_118_800_525), "{sticks}");
}

fn assert_exports_are_frozen(server: &TestServer) {
    let frozen = std::fs::read_to_string(format!("{FOLDER}/exports.ndjson")).unwrap();
    let exports = server.get("/v1/exports?states=true").body;
    assert_eq!(exports.lines().count(), frozen.lines().count());
    for (now, frozen) in exports.lines().zip(frozen.lines()) {
        // As text, so that the last bit of each number counts.
        let [now, frozen] = [now, frozen].map(|line| serde_json::from_str::<HashMap<&str, &RawValue>>(line).unwrap());
        for (field, value) in &frozen {
            let stored = match *field {
                "players" => value.get().replace('}', r#","retired":false}"#),
                _ => value.get().to_owned(),
            };
            assert_eq!(now[field].get(), stored, "{field}");
        }
        assert_eq!(now.get("edition").map(|edition| edition.get()), now.get("rules_hash").map(|_| "1"));
    }
    server.database.assert_sound();

    let mut arguments = vec!["verify".to_owned(), format!("{FOLDER}/exports.ndjson")];
    for kind in ["flood", "mines", "reversi", "quirks", "sticks"] {
        let path = server.database.folder.path().join(kind);
        std::fs::write(&path, server.get(&format!("/v1/kinds/{kind}/rules/1")).body).unwrap();
        arguments.extend(["--rules".into(), path.display().to_string()]);
    }
    let (holds, output) = turnkeep(&Vec::from_iter(arguments.iter().map(String::as_str)), b"");
    assert!(holds && output.contains("Games that hold: 11"), "{output}");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
fn the_first_edition_keeps_the_mathematics_of_the_platform() {
    let (export, rules) =
        (std::fs::read_to_string(format!("{FOLDER}/curves.json")).unwrap(), format!("{FOLDER}/curves.js"));
    assert!(turnkeep(&["verify", "-", "--rules", &rules], export.as_bytes()).0);
    let in_the_second = export.replacen('{', r#"{"edition":2,"#, 1);
    let (holds, output) = turnkeep(&["verify", "-", "--rules", &rules], in_the_second.as_bytes());
    assert!(!holds && output.contains("its `state` is not what the replay gives"), "{output}");
}

#[test]
fn the_second_edition_computes_what_it_did_on_every_platform() {
    let [export, rules] = ["json", "js"].map(|extension| format!("{FOLDER}/../edition2/language.{extension}"));
    let export = std::fs::read_to_string(export).unwrap();
    let (holds, output) = turnkeep(&["verify", "-", "--rules", &rules], export.as_bytes());
    assert!(holds, "{output}");
    let (holds, output) = turnkeep(&["verify", "-", "--rules", &rules], export.replace("STRASSE", "STRASE").as_bytes());
    assert!(!holds && output.contains("is not what the replay gives"), "{output}");
}

#[test]
fn an_unfinished_game_goes_on_in_its_edition_and_a_changed_upload_gets_the_new_one() {
    let server = serve("games.db");
    let ada = server.with_token(FIXTURE_TOKEN);
    let mut game = ada.seat_in(ada.items("/v1/games?status=active", 9).remove(0));
    game.act("undo", json!({"count": 9}));
    assert_eq!(
        game.act("moves", json!({"moves": "promise overflow"}))["state"]["last"],
        json!({"overflow": "RangeError"})
    );
    server.database.assert_sound();

    let (rules, admin) = (server.get("/v1/kinds/quirks/rules/1").body, server.with_token(ADMIN));
    let upload = |rules: &str| admin.send("PUT", "/v1/admin/kinds/quirks", rules);
    assert_eq!(upload(&rules).ok()["edition"], 1);
    upload(&format!("{rules}\n")).problem(422, "invalid", "secrets");
    assert_eq!(upload(&rules.replace("  view:", "  secrets: false, view:")).ok()["edition"], 3);
    ada.post("/v1/games", json!({"kind": "quirks", "moves": "overflow"})).problem(500, "script_failed", "call stack");
}

#[test]
fn a_contest_that_was_open_keeps_its_shared_seeds() {
    let server = serve("games.db");
    let game = server.post("/v1/contests/marathon/games", json!({})).ok();
    let promised = &server.get("/v1/contests/marathon").ok()["seed_hashes"][0];
    assert_eq!((&game["seed_hash"], game["deal_seed_hash"].is_null()), (promised, true));
    server.database.assert_sound();
}

#[test]
fn a_finished_game_is_replayed_once() {
    let mut server = serve("games.db");
    let finished = server.items("/v1/games?status=finished", 99);
    server.restart(|database| assert_eq!(database.number("SELECT count(*) FROM endings"), 8));
    assert_eq!(server.items("/v1/games?status=finished", 99), finished);
    assert!(!server.get("/metrics").body.contains("turnkeep_script_time_seconds_total{"));
    server.database.assert_sound();
    assert_eq!(server.with_token(ADMIN).delete(&format!("/v1/admin/games/{}", text(&finished[3]["id"]))), 204);
    assert_eq!(server.database.number("SELECT count(*) FROM endings"), 7);
}

#[test]
fn a_game_that_replays_to_another_score_is_damaged() {
    let server = serve("unfaithful.db");
    let entries = server.items("/v1/leaderboards/serial", 9);
    assert_eq!(Value::from_iter(entries.iter().map(|entry| entry["metrics"]["score"].clone())), json!([15, 6]));
    for entry in entries {
        server.get(&format!("/v1/games/{}", text(&entry["game_id"]))).problem(500, "damaged", "its entry on serial");
    }
}

#[test]
fn a_table_of_a_stored_script_plays_on_after_a_resignation() {
    let mut server = serve("games.db");
    let [mut first, mut second, mut third] = ["a", "b", "c"].map(|name| {
        let (player, body) = (server.player(name).0, json!({"kind": "sticks", "options": {"players": 3}}));
        player.seat_in(player.post("/v1/rooms/stored/join", body).ok())
    });
    first.act("moves", json!({"move": "1"}));
    assert_eq!(second.act("resign", json!({}))["status"], "active");
    eventually(|| (third.fetch()["turn"] == 2).then_some(()));
    server.restart(|_| ());
    assert_eq!(third.act("resign", json!({}))["places"], json!([1, 3, 2]));
    server.database.assert_sound();
}
