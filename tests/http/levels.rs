//! Uploading, exporting and playing packs.

use serde_json::{Value, json};

use crate::support::{Client, TestServer, text};

const CORRIDOR: &str = "#####\n#@$.#\n#####";
const ROOM: &str = "######\n#    #\n#@$ .#\n######";

/// Uploads a Sokoban file, and gives its pack and levels.
fn upload(player: &Client, file: impl AsRef<[u8]>) -> (Value, Vec<Value>) {
    let pack = player.send("POST", "/v1/packs?kind=Sokoban", file).ok();
    let levels = player.items(&format!("/v1/packs/{}/levels", text(&pack["id"])), 1);
    (pack, levels)
}

#[test]
fn a_bad_level_is_skipped_and_next_passes_over_it() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let (pack, levels) = upload(&ada, format!("; One\n{CORRIDOR}\n\n; Two\n#####\n# $.#\n#####\n\n; Three\n{ROOM}"));
    let (id, skipped) = (text(&pack["id"]), &pack["skipped"][0]);
    assert_eq!(
        (&pack["level_count"], &skipped["number"], &skipped["line"], &skipped["title"]),
        (&json!(2), &json!(2), &json!(7), &json!("Two"))
    );
    let first = ada.game(json!({"kind": "sokoban", "options": {"level": format!("{id}/1")}, "moves": "R"}));
    assert_eq!(
        first["level"],
        json!({"id": levels[0]["id"], "pack": id, "number": 1, "title": "One", "next": format!("{id}/3"), "pack_name": "Untitled pack"})
    );
    let solved: Vec<_> =
        ada.items(&format!("/v1/packs/{id}/levels"), 20).iter().map(|level| level["solved"].clone()).collect();
    assert_eq!(solved, [true, false]);
    assert_eq!(server.items(&format!("/v1/packs/{id}/levels"), 20)[0].get("solved"), None);
    server
        .post("/v1/games", json!({"kind": "sokoban", "options": {"level": format!("{id}/2")}}))
        .problem(422, "invalid", "level");
    first.assert_verifies();
}

#[test]
fn one_puzzle_has_one_leaderboard_and_the_oldest_pack_names_it() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let (older, levels) =
        upload(&ada, json!({"name": "Older", "levels": [{"title": "Hall\n", "map": ROOM}]}).to_string());
    let (newer, _) = upload(&ada, "  6#|  #4-#|  #@$-.#|  6#");
    let slow = server
        .game(json!({"kind": "sokoban", "options": {"level": format!("{}/1", text(&newer["id"]))}, "moves": "udRR"}));
    let quick = server.game(json!({"kind": "sokoban", "options": {"level": levels[0]["id"]}, "moves": "2r"}));
    assert_eq!(quick["level"]["pack"], older["id"]);
    let board = server.get(&format!("/v1/leaderboards/{}", text(&quick["leaderboards"][0]))).ok();
    assert_eq!((&board["items"][0]["game_id"], &board["items"][1]["game_id"]), (&quick["id"], &slow["id"]));
    assert_eq!(board["title"], "Sokoban: Older 1, Hall");
}

#[test]
fn options_can_be_sent_again_but_a_map_cannot_pose_as_a_level() {
    let server = TestServer::start();
    for kind in ["sokoban", "dunslip"] {
        let game = server.game(json!({"kind": kind}));
        assert_eq!(game["level"]["next"], format!("{kind}-starter/2"));
        assert_eq!(
            server.game(json!({"kind": kind, "options": game["options"], "seed": 1}))["leaderboards"],
            game["leaderboards"]
        );
        let playtest = server.game(json!({"kind": kind, "options": {"map": game["options"]["map"]}}));
        assert_eq!((&playtest["unranked"], &playtest["level"]), (&json!("custom_start"), &Value::Null));
        let posing = json!({"level": format!("{kind}-starter/2"), "map": game["options"]["map"]});
        server.post("/v1/games", json!({"kind": kind, "options": posing})).problem(422, "invalid", "map");
    }
    server.post("/v1/games", json!({"kind": "dunslip", "options": {"level": "sokoban-starter/1"}})).problem(
        422,
        "invalid",
        "no dunslip level",
    );
}

#[test]
fn the_built_in_packs_are_stored_once_and_export_whole() {
    let mut server = TestServer::start();
    server.restart(|_| ());
    let (ada, _) = server.player("ada");
    let packs = server.items("/v1/packs", 1);
    assert_eq!(packs.iter().map(|pack| text(&pack["id"])).collect::<Vec<_>>(), ["dunslip-starter", "sokoban-starter"]);
    for pack in &packs {
        let path = format!("/v1/packs/{}", text(&pack["id"]));
        let copy = ada.send(
            "POST",
            &format!("/v1/packs?kind={}", text(&pack["kind"])),
            server.get(&format!("{path}?format=text")).body,
        );
        assert_eq!((&copy.ok()["name"], &copy.ok()["author"]), (&pack["name"], &pack["author"]));
        let levels = server.items(&format!("{path}/levels"), 100);
        assert!(levels.len() >= 20);
        assert_eq!(server.items(&format!("{}/levels", copy.header("location")), 100), levels);
    }
}

#[test]
fn the_encoding_is_guessed_unless_it_is_given() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let file = |name: &str| format!("Collection: {name}\n\n{CORRIDOR}\n");
    let read = |query: &str, file: &[u8]| {
        let pack = ada.send("POST", &format!("/v1/packs?kind=sokoban{query}"), file).ok();
        [text(&pack["name"]).to_owned(), text(&pack["encoding"]).to_owned()]
    };
    for (name, encoding) in [
        ("Café", encoding_rs::UTF_8),
        ("Café", encoding_rs::WINDOWS_1252),
        ("Старый склад", encoding_rs::WINDOWS_1251),
        ("ふるい倉庫のなか", encoding_rs::SHIFT_JIS),
        ("推箱子的简单关卡", encoding_rs::GBK),
    ] {
        assert_eq!(read("", &encoding.encode(&file(name)).0), [name, encoding.name()]);
    }
    let damaged = [file("Jardín").as_bytes(), b"; \xc3\n"].concat();
    assert_eq!(read("&encoding=utf8", &damaged), ["Jardín", "UTF-8"]);
    let unmarked: Vec<_> = file("Jardín").encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(read("&encoding=UTF-16BE", &unmarked), ["Jardín", "UTF-16BE"]);
    ada.send("POST", "/v1/packs?kind=sokoban&encoding=morse", CORRIDOR).problem(400, "bad_request", "morse");
}

#[test]
fn a_pack_whose_export_could_not_be_imported_is_refused() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let map = json!({"width": 2, "height": 1, "player": [0, 0], "exit": [1, 0]});
    let level = json!({"title": "t".repeat(200), "author": "a".repeat(200), "map": map}).to_string();
    // The file fills the limit, and its export has a line feed more for each level.
    let file = format!("[{}]", vec![&*level; ((8 << 20) - 1) / (level.len() + 1)].join(","));
    ada.send("POST", "/v1/packs?kind=dunslip", file).problem(422, "invalid", "export would be larger than 8 MiB");
}

#[test]
fn a_file_that_cannot_be_used_stores_nothing() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    server.send("POST", "/v1/packs?kind=sokoban", CORRIDOR).problem(401, "unauthorized", "token");
    for (query, file, cause) in [
        ("", CORRIDOR.into(), "kind is missing"),
        ("kind=2048", CORRIDOR.into(), "has no levels"),
        ("kind=sokoban", "#####\n# $.#\n#####".into(), "player"),
        ("kind=sokoban", format!("{CORRIDOR}\n\n").repeat(20_001), "20000"),
        ("kind=dunslip", CORRIDOR.into(), "not JSON"),
    ] {
        ada.send("POST", &format!("/v1/packs?{query}"), file).problem(422, "invalid", cause);
    }
    ada.send("POST", "/v1/packs?kind=sokoban", vec![b' '; (8 << 20) + 1]).problem(413, "too_large", "8 MiB");
    assert_eq!(server.items("/v1/packs", 20).len(), 2);
}

/// Checks that `found` has each field of `expected`, and that the manual lists the reason.
fn assert_reason(found: &Value, expected: &Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&found[field], value, "{field} of {found}");
    }
    assert!(include_str!("../../docs/level-files.md").contains(&format!("`{}`", text(&expected["reason"]))));
}

#[test]
fn a_refused_file_has_its_reason_as_data() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let first = json!({"reason": "open_walls", "at": [3, 1]});
    for (kind, file, expected) in [
        ("dunslip", CORRIDOR, json!({"reason": "bad_json", "line": 1, "column": 1, "breaks_off": false})),
        ("dunslip", "{\"levels\": [\n{", json!({"reason": "bad_json", "line": 2, "breaks_off": true})),
        ("dunslip", r#"{"title": "A", "levels": []}"#, json!({"reason": "unknown_field", "field": "title"})),
        ("dunslip", r#"{"levels": 3}"#, json!({"reason": "no_levels"})),
        ("dunslip", "[]", json!({"reason": "no_levels"})),
        ("dunslip", &json!(vec![0; 20_002]).to_string(), json!({"reason": "too_many_levels", "limit": 20_000})),
        ("sokoban", "Hello", json!({"reason": "no_levels"})),
        ("sokoban", "<SokobanLevels>\n<Level>\n</Title>", json!({"reason": "bad_xml", "line": 3})),
        ("sokoban", r#"<!DOCTYPE a [<!ENTITY b "c">]><a/>"#, json!({"reason": "xml_entities"})),
        ("sokoban", "```\n[[\"#\"]]\n```", json!({"reason": "text_around_levels", "line": 1, "start": 2})),
        ("sokoban", &"a\n".repeat(1_000_001), json!({"reason": "too_many_lines", "limit": 1_000_000})),
        ("sokoban", "99999999#|#@$.#|5#", json!({"reason": "pack_too_large", "limit": 16 << 20})),
        ("sokoban", "\n#####\n#@$. \n#####", json!({"reason": "no_usable_level", "line": 2, "first": first})),
    ] {
        assert_reason(
            &ada.send("POST", &format!("/v1/packs?kind={kind}"), file).problem(422, "invalid", ""),
            &expected,
        );
    }
}

#[test]
fn a_refused_map_has_its_reason_as_data_in_a_game_and_in_a_file() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let room = |field: &str, value: Value| {
        let mut room = json!({"width": 3, "height": 2, "player": [0, 0], "exit": [2, 1]});
        room[field] = value;
        room
    };
    let sokoban = vec![
        (json!(""), json!({"reason": "empty_board"})),
        (json!("#$.#"), json!({"reason": "no_player"})),
        (json!("#@#"), json!({"reason": "no_box"})),
        (json!("#@@$.#"), json!({"reason": "too_many_players", "count": 2})),
        (json!("#@$$.#"), json!({"reason": "boxes_and_goals_differ", "boxes": 2, "goals": 1})),
        (json!("###\n#x#"), json!({"reason": "unknown_character", "row": 2, "character": "x"})),
        (json!("#".repeat(256)), json!({"reason": "too_wide", "limit": 255})),
        (json!("#\n".repeat(256)), json!({"reason": "too_high", "limit": 255})),
    ];
    let dunslip = vec![
        (room("width", json!(101)), json!({"reason": "out_of_range", "field": "width", "limit": 100})),
        (room("player", json!([1])), json!({"reason": "not_a_square", "piece": "player"})),
        (room("goblins", json!([[3, 0]])), json!({"reason": "off_board", "piece": "goblins", "at": [3, 0]})),
        (room("pits", json!([[2, 1]])), json!({"reason": "shared_square", "piece": "pits", "other_piece": "exit"})),
        (room("dragons", json!([])), json!({"reason": "unknown_field", "field": "dragons"})),
        (room("exit_opens", json!("never")), json!({"reason": "bad_value", "field": "exit_opens"})),
        (json!({"width": 3, "height": 2, "player": [0, 0]}), json!({"reason": "missing_field", "field": "exit"})),
    ];
    for (kind, good, cases) in [("sokoban", json!(CORRIDOR), sokoban), ("dunslip", room("pits", json!([])), dunslip)] {
        for (map, expected) in cases {
            let game = ada.post("/v1/games", json!({"kind": kind, "options": {"map": map}}));
            assert_reason(&game.problem(422, "invalid", "map: "), &expected);
            let pack = ada.post(&format!("/v1/packs?kind={kind}"), json!([good, map])).ok();
            assert_reason(&pack["skipped"][0]["problem"], &expected);
        }
    }
    for (file, expected) in [
        (json!([CORRIDOR, 7]).to_string(), json!({"reason": "malformed"})),
        (json!([CORRIDOR, " ".repeat(1 << 20)]).to_string(), json!({"reason": "level_too_large", "limit": 1 << 20})),
        (format!("{CORRIDOR}\n\n5#|#@$.#|2(#"), json!({"reason": "bad_run_lengths"})),
        (format!("{CORRIDOR}\n\n1 #####\n2 #@$.#\n3 #####"), json!({"reason": "numbered_rows", "line": 5})),
    ] {
        assert_reason(&upload(&ada, file).0["skipped"][0]["problem"], &expected);
    }
}
