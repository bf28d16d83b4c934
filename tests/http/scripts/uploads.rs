//! Versions of a script, and its files.

use serde_json::json;

use super::{ADMIN, counter, new_game, serving, upload};
use crate::support::turnkeep;

#[test]
fn a_game_keeps_its_version_through_uploads_and_retirement() {
    let (first, second) =
        (format!("\u{feff}{}", counter("", "state.n += 1").replace('\n', "\r\n")), counter("", "state.n += 2"));
    let mut server = serving(&first);
    let mut old = new_game(&server);
    assert_eq!([(); 2].map(|()| upload(&server, &second).status), [201, 200]);
    upload(&server, &counter("", "state.n +* 1")).problem(422, "invalid", "rules.js:3");
    assert_eq!(server.get("/v1/kinds/counter/rules/1").body, first);
    server.get("/v1/kinds/counter/rules/3").problem(404, "not_found", "its newest is 2");
    assert_eq!(server.game(json!({"kind": "Counter", "moves": "go"}))["score"], 2);
    assert_eq!(server.get("/v1/kinds/counter").ok(), server.items("/v1/kinds", 2)[4]);
    assert_eq!(server.get("/v1/kinds/2048").ok()["rules_hash"], json!(null));

    assert_eq!(server.with_token(ADMIN).send("DELETE", "/v1/admin/kinds/counter", "").status, 204);
    server.restart(|_| ());
    server.post("/v1/games", json!({"kind": "counter"})).problem(422, "invalid", "takes no new games");
    server.get("/v1/kinds/counter").problem(404, "not_found", "counter");
    assert_eq!((server.items("/v1/kinds", 9).len(), server.items("/v1/games?kind=counter", 9).len()), (4, 2));
    assert_eq!(old.act("moves", json!({"moves": "a b c d e"}))["rules"], 1);
    assert_eq!(server.items("/v1/leaderboards/counter", 9)[0]["metrics"], json!({"score": 5, "moves": 5}));
    assert_eq!(upload(&server, &second).status, 200);
    assert_eq!(new_game(&server)["rules"], 2);
}

#[test]
fn only_the_admin_uploads_and_only_under_the_scripts_own_free_id() {
    let rules = counter("", "");
    let server = serving(&rules);
    server.player("ada").0.send("PUT", "/v1/admin/kinds/counter", &rules).problem(403, "forbidden", "admin");
    let admin = server.with_token(ADMIN);
    admin.send("PUT", "/v1/admin/kinds/other", &rules).problem(422, "invalid", "says counter");
    for id in ["2048", "sokoban-2", "contest"] {
        admin
            .send("PUT", &format!("/v1/admin/kinds/{id}"), counter(&format!("id: '{id}',"), ""))
            .problem(422, "invalid", "taken");
        admin.send("DELETE", &format!("/v1/admin/kinds/{id}"), "").problem(404, "not_found", id);
    }
    assert_eq!(admin.send("PUT", "/v1/admin/kinds/sokobanana", counter("id: 'sokobanana',", "")).status, 201);
}

#[test]
fn a_new_order_needs_a_new_season_and_the_old_board_stays() {
    let ranked_by = |board: &str, more: &str| counter(&format!("leaderboard: {board}, {more}"), "state.n += 1");
    let server = serving(&ranked_by("{ order: ['-score'] }", "options: { mode: { default: 'a', oneOf: ['a'] } },"));
    server.game(json!({"kind": "counter", "moves": "a b c d e"}));
    for board in ["{ order: ['moves'] }", "{ order: ['moves'], season: 'a' }"] {
        upload(&server, &ranked_by(board, "")).problem(422, "invalid", "season");
    }
    upload(&server, &ranked_by("{ order: ['moves'], season: 2 }", "")).ok();
    upload(&server, &ranked_by("{ order: ['moves'] }", "")).problem(422, "invalid", "season");
    server.game(json!({"kind": "counter", "moves": "a b c d e"}));
    let boards = server.items("/v1/leaderboards?kind=counter", 9);
    let orders: Vec<_> = boards.iter().map(|board| json!([board["id"], board["order"]])).collect();
    assert_eq!(orders, [json!(["counter.2", ["moves"]]), json!(["counter.a", ["-score"]])]);
    server.database.assert_sound();
}

#[test]
fn a_page_uses_the_files_that_were_uploaded() {
    let server = serving(&counter("", ""));
    let admin = server.with_token(ADMIN);
    for (name, page, content_type) in [
        ("board.js", "/play/counter", "text/javascript"),
        ("board.css", "/play/counter", "text/css"),
        ("art.svg", "/", "image/svg"),
    ] {
        let (public, private) =
            (format!("/v1/kinds/counter/files/{name}"), format!("/v1/admin/kinds/counter/files/{name}"));
        for content in ["old", "new"] {
            assert_eq!(admin.send("PUT", &private, content).status, 204);
        }
        let file = server.get(&public);
        assert!(file.body == "new" && file.header("content-type").starts_with(content_type));
        assert!(file.header("content-security-policy").contains("sandbox") && server.get(page).body.contains(&public));
        assert_eq!(server.with_header("if-none-match", file.header("etag")).get(&public).status, 304);
        assert_eq!(admin.send("DELETE", &private, "").status, 204);
        assert!(server.get(&public).status == 404 && !server.get(page).body.contains(&public));
    }
    admin.send("PUT", "/v1/admin/kinds/counter/files/evil.html", "").problem(404, "not_found", "board.js");
    admin.send("PUT", "/v1/admin/kinds/2048/files/board.js", "").problem(404, "not_found", "2048");
}

#[test]
fn verify_finds_a_stored_script_that_was_changed() {
    let mut server = serving(&counter("", ""));
    server.restart(|database| {
        database.execute("UPDATE script_versions SET manifest = replace(manifest, 'Counter', 'Forged')");
        let (holds, output) = turnkeep(&["verify", "--database", &database.location], b"");
        assert!(!holds && output.contains("version 1 of counter: its stored fields"), "{output}");
    });
}
