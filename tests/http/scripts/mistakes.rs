//! A script that goes wrong costs its own request, and nothing else.

use serde_json::json;

use super::{counter, new_game, nim, serving};

#[test]
fn a_fault_stores_nothing_of_its_move_and_the_game_goes_on() {
    let server = serving(&counter("", "state.n += 1; if (move === 'bad') throw new Error('swordfish')"));
    let mut game = new_game(&server);
    let problem =
        game.attempt("moves", json!({"moves": "bad go"})).problem(500, "script_failed", "`play` threw at rules.js:3");
    assert!(!problem.to_string().contains("swordfish"));
    server.post("/v1/games", json!({"kind": "counter", "moves": "bad"})).problem(500, "script_failed", "play");
    assert_eq!(server.items("/v1/games", 9).len(), 1);
    assert_eq!(game.act("moves", json!({"move": "go"}))["state"], json!({"n": 1}));
    game.attempt("moves", json!({"move": "é".repeat(257)})).problem(422, "invalid", "256 characters");
    assert!(server.get("/metrics").body.contains("turnkeep_script_faults_total{kind=\"counter\"} 2\n"));
}

#[test]
fn a_move_cannot_be_tried_out_by_sending_one_that_fails_after_it() {
    let server = serving(&counter("", "state.n += 1; if (move === 'bad') throw new Error('swordfish')"));
    let mut game = server.game(json!({"kind": "counter", "moves": "go bad go"}));
    let rejected = json!({"index": 1, "code": "script_failed", "detail": "`play` threw at rules.js:3"});
    assert_eq!((&game["rejected"], &game["score"]), (&rejected, &json!(1)));
    assert_eq!(game.act("moves", json!({"moves": "go bad go"}))["rejected"], rejected);
    assert_eq!(game.fetch()["state"], json!({"n": 2}));
}

#[test]
fn autoplay_keeps_the_moves_before_one_that_fails_and_a_hint_plays_none() {
    let server = serving(&counter("bot: () => 'go',", "if (++state.n === 3) null.x"));
    let mut game = new_game(&server);
    game.act("autoplay", json!({"strategy": "best"}));
    assert_eq!((&game["score"], &game["rejected"]["code"]), (&json!(2), &json!("script_failed")));
    assert_eq!(game.act("hint", json!({}))["hint"], "go");
}

#[test]
fn a_start_that_fails_seats_nobody() {
    let server = serving(&nim("start: (ctx) => ({ left: 5 / (3 - ctx.players), turn: 0 }),"));
    let mut host = server.game(json!({"kind": "counter", "options": {"players": 3}}));
    host.act("join", json!({"add_bot": true}));
    host.attempt("join", json!({"add_bot": true})).problem(500, "script_failed", "state.left is Infinity");
    assert_eq!(host.fetch()["players"].as_array().unwrap().len(), 2);
}

#[test]
fn a_move_that_cannot_be_drawn_is_still_played_and_says_so() {
    let server = serving(&counter("draw: ({ n }) => (n ? null.x : 'start'),", "state.n += 1"));
    let game = new_game(&server);
    let reply = game.attempt("moves?format=text", json!({"move": "go"}));
    assert!(
        reply.status == 200 && reply.body.starts_with("{\"n\":1}\nnot drawn: `draw` threw at rules.js:2\n"),
        "{}",
        reply.body
    );
    game.get("/drawing").problem(500, "script_failed", "draw");
}

#[test]
fn a_slow_batch_stops_in_time_and_keeps_what_it_played() {
    let server = serving(&counter("result: () => null,", "for (let i = 0; i < 2e5; i++); state.n += 1"));
    let mut game = new_game(&server);
    game.act("moves", json!({"moves": "go ".repeat(100_000)}));
    assert_eq!(game["rejected"]["code"], "out_of_time");
    assert_eq!([&game["rejected"]["index"], &game["score"]], [&game["applied"]; 2]);
}

#[test]
fn the_largest_states_are_stored_and_exported() {
    let mut server = serving(&counter("result: () => null,", "state.n += 1; state.text = move.repeat(262000)"));
    let mut game = server.game(json!({"kind": "counter", "moves": "a b"}));
    for action in ["undo", "redo"].repeat(4) {
        game.act(action, json!({}));
    }
    server.restart(|_| ());
    assert_eq!(game.fetch()["state"]["text"], "b".repeat(262_000));
    assert_eq!(game.get("/replay").ok()["log"].as_array().unwrap().len(), 10);
    server.database.assert_sound();
}
