use serde_json::json;

use crate::support::{TestServer, text};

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
