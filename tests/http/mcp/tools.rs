//! Each tool in a game for one, and what it refuses.

use serde_json::json;

use super::{call, seated};
use crate::support::{TestServer, text, with_admin};

#[test]
fn a_newcomer_finds_a_game_plays_it_and_is_ranked() {
    let server = TestServer::start();
    let kinds = call(&server, "list_games", json!({})).says("kind: sokoban\n");
    assert_eq!(kinds, server.get("/v1/kinds").ok());

    let kind = server.get("/v1/kinds/2048").ok();
    let new = call(&server, "new_game", json!({"kind": "2048", "name": "Robbie"}));
    for part in [&kind["rules_text"], &kind["move_help"], &new.object["token"]] {
        assert!(new.text.contains(text(part)), "{new:?}");
    }
    let game = new.says("next: It is your turn");
    assert_eq!((text(&game["players"][0]["name"]), &game["players"][0]["bot"]), ("Robbie", &json!(true)));

    let mut same = server.seat_in(game.clone());
    let moved = call(&server, "move", seated(&game, json!({"move": game["legal_moves"][0], "note": "why not"})));
    assert_eq!(moved.says("applied: 1\n")["move_count"], 1);
    assert_eq!(same.get("/history").ok()["items"][0]["note"], "why not");
    let shown = call(&server, "get_game", seated(&game, json!({"wait": 60})));
    assert_eq!(shown.says(&same.get("?format=text").body), same.get("").ok());

    while same.fetch()["score"] == 0 {
        same.step();
    }
    assert_eq!(call(&server, "resign", seated(&game, json!({}))).says("id 2048-4x4")["outcome"], "resigned");
    let board = call(&server, "leaderboard", json!({"id": "2048-4x4", "token": game["token"]}));
    assert_eq!(board.says("you: 1. \"Robbie\""), server.get("/v1/leaderboards/2048-4x4").ok());
}

#[test]
fn a_token_in_the_header_or_an_argument_makes_no_new_player() {
    let server = TestServer::start();
    let [ada, bea] = ["ada", "bea"].map(|name| server.post("/v1/players", json!({"name": name})).ok());
    let with_header = server.with_token(text(&ada["token"]));
    for (token, player) in [(json!(null), &ada), (json!(""), &ada), (bea["token"].clone(), &bea)] {
        let game = call(&with_header, "new_game", json!({"kind": 2048, "token": token})).says("Rules: ");
        assert_eq!((&game["players"][0]["id"], game.get("token")), (&player["id"], None));
    }
    for wrong in ["tk_wrong", "two\nlines", "猫"] {
        call(&server, "new_game", json!({"kind": "2048", "token": wrong})).refuses("unauthorized", "new_game gave");
    }
}

#[test]
fn a_refusal_says_what_is_allowed() {
    let server = TestServer::start();
    for (tool, arguments, code, words) in [
        ("new_game", json!({"kind": "chess"}), "invalid", "sokoban"),
        ("new_game", json!({"kind": "2048", "seed": 1}), "invalid", "new_game takes kind, options"),
        ("new_game", json!({"kind": "2048", "options": {"width": 99}}), "invalid", "width"),
        ("new_game", json!({"kind": "2048", "against": "all"}), "invalid", "\"bots\" or \"anyone\""),
        ("new_game", json!({"kind": "2048", "against": "bots", "room": "red"}), "invalid", "only one of"),
        ("new_game", json!({"kind": "2048", "token": 7}), "invalid", "token must be a string"),
        ("get_game", json!({}), "invalid", "game is missing"),
        ("get_game", json!({"game": "x", "wait": 61}), "invalid", "0 to 60"),
        ("get_game", json!({"game": "x/history?"}), "bad_request", "no UUID"),
        ("get_game", json!({"game": "x".repeat(70_000)}), "invalid", "200 bytes"),
        ("leaderboard", json!({"id": "nothing"}), "not_found", "nothing"),
    ] {
        call(&server, tool, arguments).refuses(code, words);
    }
    let corridor = json!({"kind": "sokoban", "options": {"map": "######\n#@ $.#\n######"}, "name": "once"});
    call(&server, "new_game", json!({"kind": "chess", "name": "once"})).refuses("invalid", "chess");
    let game = call(&server, "new_game", corridor).says("legal moves");
    let legal = format!("legal moves: {}\n", text(&game["legal_moves"][0]));
    call(&server, "move", seated(&game, json!({"move": "up"}))).refuses("illegal_move", &legal);
    call(&server, "move", seated(&game, json!({"move": "sideways"}))).refuses("invalid", "right");
    call(&server, "move", seated(&game, json!({"move": "r", "note": "x".repeat(20_000)}))).refuses("invalid", "note");
    call(&server, "move", json!({"game": game["id"], "move": "r"})).refuses("unauthorized", "`token`");
    call(&server.player("other").0, "resign", json!({"game": game["id"]})).refuses("forbidden", "seat");
    assert_eq!(call(&server, "get_game", json!({"game": game["id"]})).says("You are not playing")["version"], 0);
}

#[test]
fn a_contest_is_played_deal_by_deal_and_stays_sealed() {
    let (server, admin) = with_admin(|_| ());
    let plan = json!({"id": "cup", "kind": "2048", "deals": 2, "closes_at": "2999-01-01T00:00:00Z"});
    admin.post("/v1/admin/contests", plan).ok();
    call(&server, "new_game", json!({"contest": "cup", "kind": "sokoban"})).refuses("invalid", "kind 2048");
    call(&server, "new_game", json!({"contest": "cup", "options": {"width": 5}})).refuses("invalid", "its own options");

    let first = call(&server, "new_game", json!({"contest": "cup", "kind": "2048"})).says("Rules: ");
    call(&server, "get_game", json!({"game": first["id"]})).refuses("sealed", "");
    call(&server, "resign", seated(&first, json!({}))).says("new_game with contest \"cup\"");
    let entrant = server.with_token(text(&first["token"]));
    let second = call(&entrant, "new_game", json!({"contest": "cup"})).says("your turn");
    assert_eq!(second["contest"]["deal"], 2);
    call(&entrant, "resign", json!({"game": second["id"]})).says("The game is over");
    call(&entrant, "new_game", json!({"contest": "cup"})).refuses("no_deals_left", "You are done");
}
