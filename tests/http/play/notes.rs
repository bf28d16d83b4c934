//! Notes on moves.

use serde_json::{Value, json};

use crate::contests::{close, enter, try_open};
use crate::scripts::{nim, serving};
use crate::support::{Client, Game, TestServer, eventually, pacing, text, with_admin};

/// The notes that a client is shown, which are the same in a game's history, its export and a bulk export.
#[track_caller]
fn notes(client: &Client, game: &Game) -> Vec<(u64, String)> {
    let of = |entries: &[Value]| {
        let note = |entry: &Value| Some((entry["version"].as_u64()?, text(entry.get("note")?).to_owned()));
        entries.iter().filter_map(note).collect::<Vec<_>>()
    };
    let in_history = of(&client.items(&format!("{}/history", game.path), 100));
    let in_bulk = client.get("/v1/exports?status=all&states=true").lines();
    let in_bulk = in_bulk.into_iter().find(|export| export["id"] == game["id"]).unwrap();
    for export in [client.get(&format!("{}/replay", game.path)).ok(), in_bulk] {
        assert!(of(export["log"].as_array().unwrap()) == in_history);
    }
    in_history
}

#[test]
fn a_note_goes_on_the_last_move_that_is_played_and_stays_text() {
    let mut server = TestServer::start();
    let (mut game, odd) = (pacing(&server), "<b>\0 \\u0000 \"é\" 😀\u{2028}\n");
    game.act("moves", json!({"moves": "rl", "note": odd}));
    game.act("moves", json!({"moves": "rl", "note": ""}));
    assert_eq!(game.act("moves", json!({"moves": "rllr", "note": "stopped"}))["applied"], 2);
    game.player.post("/v1/moves", json!({"moves": [{"game": game["id"], "move": "right", "note": "bulk"}]})).ok();
    game.act("undo", json!({}));
    server.restart(|_| ());
    let expected = [(2, odd.into()), (6, "stopped".into()), (7, "bulk".into())];
    assert_eq!(notes(&game.player, &game), expected);
    assert_eq!(game.player.get("/v1/players/me/export").lines()[1]["log"][1]["note"], odd);
    assert_eq!(notes(&server, &game), []);
    game.act("resign", json!({}));
    assert_eq!(notes(&server, &game), expected);
    game.assert_verifies();
    server.database.assert_sound();
}

#[test]
fn a_bad_note_is_refused_by_name_and_its_move_is_not_played() {
    let server = TestServer::start();
    let (mut game, longest) = (pacing(&server), "é".repeat(8192));
    for note in [json!(longest.clone() + "!").to_string(), "7".into(), r#""\ud83d""#.into()] {
        let body = format!(r#"{{"move": "right", "note": {note}}}"#);
        game.player.send("POST", &format!("{}/moves", game.path), &body).problem(422, "invalid", "note");
        let body = format!(r#"{{"moves": [{{"game": {}, {}]}}"#, game["id"], &body[1..]);
        let answer = game.player.send("POST", "/v1/moves", body).ok();
        assert!(text(&answer["items"][0]["error"]["detail"]).starts_with("note"), "{answer}");
    }
    assert_eq!(game.act("moves", json!({"move": "right", "note": longest}))["version"], 1);
}

#[test]
fn a_ban_hides_a_players_notes_and_an_erasure_deletes_them() {
    let server = serving(&nim(""));
    let admin = server.with_token(crate::support::ADMIN);
    let players = ["ada", "bo"].map(|name| server.player(name));
    let mut game = players[0].0.game(json!({"kind": "counter", "options": {"players": 2}}));
    game.now = players[1].0.post(&format!("{}/join", game.path), json!({})).ok();
    let in_seat = |seat: usize| players.iter().find(|(_, id)| game["players"][seat]["id"] == **id).unwrap();
    let ((first, first_id), (second, _)) = (in_seat(0), in_seat(1));
    let play = |player: &Client, body| player.post(&format!("{}/moves", game.path), body).ok();
    let seen_by = |client| notes(client, &game).into_iter().map(|(_, note)| note).collect::<Vec<_>>().join(" ");
    play(first, json!({"move": "1", "note": "a"}));
    play(second, json!({"move": "1", "note": "b"}));
    assert_eq!([first, second, &server, &admin].map(seen_by), ["a", "b", "", "a b"]);
    play(first, json!({"move": "3"}));
    assert_eq!(seen_by(&server), "a b");

    let path = format!("/v1/admin/players/{first_id}");
    admin.patch(&path, json!({"banned": true})).ok();
    assert_eq!([second, &server, &admin].map(seen_by), ["b", "b", "a b"]);
    admin.patch(&path, json!({"banned": false})).ok();
    assert_eq!(seen_by(&server), "a b");
    assert_eq!(first.delete("/v1/players/me"), 204);
    assert_eq!((seen_by(&admin), server.database.number("SELECT count(*) FROM notes")), ("b".into(), 1));
    assert_eq!(admin.delete(&format!("/v1/admin/games/{}", text(&game["id"]))), 204);
    assert_eq!(server.database.number("SELECT count(*) FROM notes"), 0);
}

#[test]
fn a_contest_keeps_notes_until_it_has_closed() {
    let (server, admin) = with_admin(|_| ());
    try_open(&admin, json!({})).ok();
    let mut game = enter(&server.player("ada").0, json!({}));
    game.act("moves", json!({"move": game.some_move(), "note": "plan"}));
    game.act("resign", json!({}));
    assert_eq!(notes(&game.player, &game).len(), 1);
    assert_eq!(server.get(&format!("{}/history", game.path)).status, 403);
    close(&admin);
    eventually(|| server.get(&format!("{}/history", game.path)).body.contains("plan").then_some(()));
}

#[test]
fn long_notes_end_a_page_early_and_none_is_lost() {
    let server = TestServer::start();
    let mut game = pacing(&server);
    let expected: Vec<_> = (1..=70).map(|number| (2 * number, format!("{number:x>16384}"))).collect();
    for (_, note) in &expected {
        game.act("moves", json!({"moves": "rl", "note": note}));
    }
    let page_length = |client: &Client| {
        client.get(&format!("{}/history?limit=140", game.path)).ok()["items"].as_array().unwrap().len()
    };
    assert_eq!([&game.player, &server].map(page_length), [129, 140]);
    assert!(notes(&game.player, &game) == expected);
}

#[test]
fn past_the_storage_limit_a_move_under_a_deadline_is_played_only_without_its_note() {
    let (server, _) = with_admin(|settings| (settings.rate_limit, settings.storage_limit) = (500, 60_000));
    let (ada, _) = server.player("ada");
    let mut daily = ada.seat_in(ada.post("/v1/contests/daily-2048/games", json!({})).ok());
    daily.act("moves", json!({"move": daily.some_move(), "note": "x".repeat(16_000)}));
    let refusal = daily.attempt("moves", json!({"move": daily.some_move(), "note": "x"}));
    refusal.problem(429, "rate_limited", "without its `note`");
    assert_eq!(daily.step()["version"], 2);
}
