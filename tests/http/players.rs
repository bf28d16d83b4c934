//! Names and tokens.

use serde_json::json;

use crate::support::{Client, Reply, TestServer, text};

const CYRILLIC_MILO: &str = "\u{41c}ilo";

fn sign_up(server: &Client, name: &str) -> Reply {
    server.post("/v1/players", json!({"name": name}))
}

fn rename(player: &Client, name: &str) -> Reply {
    player.send("PATCH", "/v1/players/me", json!({"name": name}).to_string())
}

#[test]
fn names_are_unique_however_they_are_cased() {
    let server = TestServer::start();
    let (zoe, id) = server.player(" Zoe\u{308} ");
    assert_eq!(server.get(&format!("/v1/players/{id}")).ok(), json!({"id": id, "name": "Zoë", "bot": false}));
    server.post("/v1/games", json!({"kind": "2048", "name": "ZOË"})).problem(409, "name_taken", "name");
    assert_eq!(server.items("/v1/games", 20).len(), 0);
    let (other, _) = server.player("other");
    other.send("PATCH", "/v1/players/me", r#"{"name": "zoë"}"#).problem(409, "name_taken", "name");
    assert_eq!(zoe.send("PATCH", "/v1/players/me", r#"{"name": "ZOË"}"#).ok()["name"], "ZOË");
    assert_eq!(zoe.get("/v1/players/me").ok()["name"], "ZOË");
}

#[test]
fn no_route_gives_out_the_look_alike_of_a_name() {
    let server = TestServer::start();
    let (milo, other) = (server.player("Milo").0, server.player("other").0);
    for name in [CYRILLIC_MILO, "\u{41c}ILO", "Milo\u{2800}", "Mi\u{e0020}lo", "d\u{435}leted player"] {
        sign_up(&server, name).problem(409, "name_taken", "name");
        rename(&other, name).problem(409, "name_taken", "name");
        server.post("/v1/games", json!({"kind": "2048", "name": name})).problem(409, "name_taken", "name");
    }
    rename(&milo, CYRILLIC_MILO).ok();
    sign_up(&server, "milo").problem(409, "name_taken", "name");
    rename(&milo, "Zoë").ok();
    rename(&other, "Milo").ok();
    sign_up(&server, "Z\u{43e}ë").problem(409, "name_taken", "name");
    assert_eq!(milo.send("DELETE", "/v1/players/me", "").status, 204);
    sign_up(&server, "Z\u{43e}ë").ok();
}

#[test]
fn ascii_names_clash_by_case_alone() {
    let server = TestServer::start();
    for name in ["p1", "pl", "pI", "p10", "plO", "player0", "playerO", "Bern", "Bem"] {
        sign_up(&server, name).ok();
    }
    sign_up(&server, "PL").problem(409, "name_taken", "name");
}

/// SQL that gives the player called `present` a name which has no skeleton yet.
fn stored_as(present: &str, name: &str) -> String {
    let key = name.to_lowercase();
    format!("UPDATE players SET name = '{name}', name_key = '{key}', name_skeleton = NULL WHERE name = '{present}';")
}

#[test]
fn stored_names_stay_valid_and_bar_their_look_alikes() {
    let mut server = TestServer::start();
    let names = ["Milo", CYRILLIC_MILO, "\u{2800}", "ada\u{206a}"];
    let players = ["0", "1", "2", "3"].map(|name| server.player(name).0);
    let sql: String = names.iter().enumerate().map(|(number, name)| stored_as(&number.to_string(), name)).collect();
    server.restart(|database| database.execute(&sql));
    for name in ["Mil\u{43e}", "ada"] {
        sign_up(&server, name).problem(409, "name_taken", "name");
    }
    for (player, name) in players.iter().zip(names) {
        assert_eq!(rename(player, name).ok()["name"], name);
    }
    assert_eq!(rename(&players[0], "MILO").ok()["name"], "MILO");
    rename(&players[1], "Mil\u{43e}").problem(409, "name_taken", "name");
}

#[test]
fn a_server_starts_though_skeletons_cannot_be_stored_and_catches_up_later() {
    let mut server = TestServer::on_sqlite();
    let (ada, _) = server.player("ada");
    // The last of them lies beyond the first step, and cannot be written.
    let old_players = "WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 1200)
        INSERT INTO players (id, name, name_key, bot) SELECT CAST(format('%016d', n) AS BLOB), 'p' || n, 'p' || n, 0 FROM numbers;
        CREATE TRIGGER no_room BEFORE UPDATE ON players WHEN OLD.name = 'p1200' BEGIN SELECT RAISE(ABORT, 'no room'); END";
    server.restart(|database| database.execute(old_players));
    ada.twenty48(3).step();
    assert_eq!(sign_up(&server, "\u{440}1200").status, 500);
    server.database.execute("DROP TRIGGER no_room");
    for name in ["\u{440}1200", "\u{440}1"] {
        sign_up(&server, name).problem(409, "name_taken", "name");
    }
    sign_up(&server, "\u{440}1201").ok();
}

#[test]
fn invisible_characters_make_no_new_room_and_hide_no_stored_one() {
    let mut server = TestServer::start();
    let join = |server: &Client, room: &str| {
        server
            .post(&format!("/v1/rooms/{room}/join"), json!({"kind": "schwarzer-peter", "options": {"players": 4}}))
            .ok()
    };
    // The last three bytes are U+206A.
    let (marked, opened) = ("Main1%E2%81%AA", join(&server, "main1"));
    let joined = join(&server, marked);
    assert_eq!((&joined["id"], text(&joined["room"])), (&opened["id"], "main1"));
    server.restart(|database| database.execute("UPDATE games SET room = 'main1\u{206a}'"));
    assert_eq!(join(&server, marked)["id"], opened["id"]);
    assert_eq!(server.items(&format!("/v1/games?room={marked}"), 20)[0]["id"], opened["id"]);
}

#[test]
fn the_old_token_works_until_the_newest_is_first_used() {
    let server = TestServer::start();
    let (old, _) = server.player("ada");
    let [lost, newest] =
        [(); 2].map(|()| server.with_token(text(&old.post("/v1/players/me/token", json!({})).ok()["token"])));
    lost.get("/v1/players/me").problem(401, "unauthorized", "token");
    old.get("/v1/players/me").ok();
    newest.get("/v1/kinds").ok();
    old.get("/v1/players/me").problem(401, "unauthorized", "token");
    newest.get("/v1/players/me").ok();
}

#[test]
fn leaving_frees_the_name_and_keeps_the_games() {
    let server = TestServer::start();
    let (ada, id) = server.player("ada");
    let game = ada.twenty48(3).play_out();
    assert_eq!(server.items("/v1/leaderboards", 20).len(), 1);
    assert_eq!(ada.send("DELETE", "/v1/players/me", "").status, 204);
    ada.get("/v1/players/me").problem(401, "unauthorized", "token");
    server.get(&format!("/v1/players/{id}")).problem(404, "not_found", "player");
    assert_eq!(server.get(&game.path).ok()["players"][0]["name"], "deleted player");
    assert_eq!(
        (server.items("/v1/leaderboards", 20).len(), &server.get("/v1/leaderboards/2048-3x3").ok()["total"]),
        (0, &json!(0))
    );
    server.player("ada");
}
