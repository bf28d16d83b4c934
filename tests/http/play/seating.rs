//! Leaving a table, rematches and matching.

use serde_json::{Value, json};

use crate::scripts::{assert_verifies, nim, serving, table};
use crate::support::{Client, Game};

pub fn ids(game: &Value) -> Vec<Value> {
    game["players"].as_array().unwrap().iter().map(|seated| seated["id"].clone()).collect()
}

pub fn find_match(player: &Client, options: Value) -> Game {
    player.seat_in(player.post("/v1/match", json!({"kind": "counter", "options": options})).ok())
}

#[test]
fn a_seat_that_is_left_goes_to_the_next_and_the_game_still_verifies() {
    let mut server = serving(&nim(""));
    let [mut host, mut guest, mut third] = table(&server, json!({"players": 4}));
    let seated = ids(&third.now);
    guest.attempt("leave", json!({"seat": 2})).problem(403, "forbidden", "first player");
    host.attempt("leave", json!({"seat": 3})).problem(422, "invalid", "nobody sits in seat 3");
    assert_eq!(ids(host.act("leave", json!({}))), seated[1..]);
    assert!(server.items(&format!("/v1/games?player={}", seated[0].as_str().unwrap()), 9).is_empty());
    // Past a snapshot, which has to know that the creator has gone.
    for _ in 0..40 {
        guest.act("join", json!({"add_bot": true}));
        guest.act("leave", json!({"seat": 2}));
    }
    server.restart(|_| ());
    host.act("join", json!({}));
    assert_eq!(
        ids(guest.act("join", json!({"add_bot": true}))),
        [&seated[1..], &[seated[0].clone(), json!(null)]].concat()
    );
    guest.attempt("leave", json!({})).problem(409, "game_started", "resign");
    host.act("resign", json!({}));
    third.act("resign", json!({}));
    assert_eq!(guest.act("resign", json!({}))["places"], json!([2, 3, 4, 1]));
    assert_verifies(&host);
    server.database.assert_sound();
}

#[test]
fn a_table_that_only_bots_are_left_at_is_abandoned() {
    let server = serving(&nim(""));
    let [mut host] = table(&server, json!({"players": 3}));
    host.act("join", json!({"add_bot": true}));
    assert_eq!(host.act("leave", json!({}))["outcome"], "abandoned");
    assert_eq!(server.get(&host.path[3..]).status, 200);
    assert_verifies(&host);
}

#[test]
fn a_rematch_has_the_same_options_and_bots_and_is_only_for_the_same_players() {
    let server = serving(&nim(""));
    let [mut first, mut second] = table(&server, json!({"players": 3, "sticks": 50}));
    first.act("join", json!({"add_bot": true}));
    first.attempt("rematch", json!({})).problem(409, "game_not_finished", "rematch");
    first.act("resign", json!({}));
    second.act("resign", json!({}));
    first.get("/rematch").problem(404, "not_found", "rematch");
    let ask = |seat: &Game| seat.player.seat_in(seat.attempt("rematch", json!({})).ok());
    let mut given_up = ask(&first);
    server.post(&format!("{}/join", given_up.path), json!({})).problem(403, "forbidden", "rematch");
    given_up.act("leave", json!({}));
    let [opened, again, dealt] = [&second, &second, &first].map(ask);
    assert_eq!([&again["id"], &dealt["id"], &first.get("/rematch").ok()["id"]], [&opened["id"]; 3]);
    assert_eq!(
        (&dealt["status"], &dealt["options"], &ids(&dealt.now)[0]),
        (&json!("active"), &first["options"], &json!(null))
    );
}

#[test]
fn matching_pairs_those_who_ask_for_the_same_until_their_game_is_over() {
    let server = serving(&nim(""));
    let [_private] = table(&server, json!({}));
    let (first, other_options) = (find_match(&server, json!({})), find_match(&server, json!({"sticks": 9})));
    assert_eq!(find_match(&first.player, json!({"sticks": 5}))["players"], first["players"]);
    server.post(&format!("{}/join", first.path), json!({})).problem(403, "forbidden", "matching");
    first.attempt("leave", json!({"seat": 0})).problem(403, "forbidden", "own seat");
    let mut second = find_match(&server, json!({}));
    assert_eq!(
        (&second["id"], &second["status"], &second["seating"]),
        (&first["id"], &json!("active"), &json!("match"))
    );
    assert_eq!(find_match(&first.player, json!({}))["id"], first["id"]);
    second.act("resign", json!({}));
    assert_eq!(find_match(&first.player, json!({}))["status"], "waiting");
    other_options.attempt("leave", json!({})).ok();
    assert_ne!(find_match(&other_options.player, json!({"sticks": 9}))["id"], other_options["id"]);
    server.post("/v1/match", json!({"kind": "2048"})).problem(422, "invalid", "one player");
}

#[test]
fn a_bot_that_searches_takes_a_win() {
    let server = serving(&nim(""));
    // Of its three moves only one wins, so chance would pass this once in 81 times.
    let mut games = [(); 4].map(|()| table::<1>(&server, json!({"sticks": 4}))[0].clone());
    for game in &mut games {
        game.act("join", json!({"add_bot": true}));
        game.act("moves", json!({"move": "1"}));
    }
    for game in games {
        assert_eq!(game.get("?after=2&wait=30").ok()["places"], json!([2, 1]));
    }
}
