//! A script for several players.

use serde_json::{Value, json};

use super::{assert_verifies, counter, nim, serving};
use crate::support::{Client, Game, eventually};

/// One game as each of its players sees it.
pub fn table<const N: usize>(server: &Client, options: Value) -> [Game; N] {
    let host = server.game(json!({"kind": "counter", "options": options}));
    let join = || server.seat_in(server.post(&format!("{}/join", host.path), json!({})).ok());
    std::array::from_fn(|seat| if seat == 0 { host.clone() } else { join() })
}

fn last_entry_once_finished(game: &mut Game) -> Value {
    eventually(|| (game.fetch()["status"] == "finished").then_some(()));
    let last = game.player.items(&format!("{}/history", game.path), 99).pop().unwrap();
    json!([last["type"], last["by"], last["seat"]])
}

#[test]
fn the_winner_is_first_and_whoever_resigns_is_last() {
    let mut server = serving(&nim(""));
    let [mut first, mut second, _] = table(&server, json!({"players": 3}));
    second.attempt("moves", json!({"move": "1"})).problem(409, "not_your_turn", "seat 0");
    let refusal = first.attempt("moves", json!({"move": "4"})).problem(422, "illegal_move", "not among");
    assert_eq!(refusal["legal_moves"], json!(["1", "2", "3"]));
    assert_eq!(first.act("moves", json!({"move": "2"}))["places"], json!(null));
    assert_eq!(second.act("moves", json!({"move": "3"}))["outcome"], "completed");
    let [_, mut quitter, mut next_quitter] = table(&server, json!({"players": 3}));
    quitter.act("resign", json!({}));
    next_quitter.act("resign", json!({}));
    server.restart(|_| ());
    assert_eq!([&second.fetch()["places"], &quitter.fetch()["places"]], [&json!([2, 1, 2]), &json!([1, 3, 2])]);
    assert_verifies(&second);
    server.database.assert_sound();
}

#[test]
fn a_secret_move_and_its_event_show_to_their_own_seat_alone_until_the_finish() {
    let fields = "players: 2, secrets: true, score: undefined, start: () => ({ bids: [] }), turn: ({ bids }) => bids.length,
        view: ({ bids }, seat) => ({ mine: bids[seat] ?? null }), result: ({ bids }) => (bids[1] ? { places: [7, 7] } : null),";
    let server = serving(&counter(fields, "state.bids.push(move); ctx.emit({ move }, [ctx.seat]); ctx.emit('bid')"));
    let [mut first, mut second] = table(&server, json!({}));
    first.attempt("join", json!({"add_bot": true})).problem(422, "invalid", "no way to choose a move");
    assert_eq!(first.act("moves", json!({"move": "swordfish"}))["events"], json!([{"move": "swordfish"}, "bid"]));
    for viewer in [&*server, &second.player] {
        for rest in ["", "?format=text", "/drawing", "/history?states=true", "/replay"] {
            let reply = viewer.get(&format!("{}{rest}", first.path));
            assert!(reply.status == 200 && !reply.body.contains("swordfish"), "{rest}: {}", reply.body);
        }
        assert_eq!(viewer.stream(&format!("{}/events?after=1", first.path)).next().unwrap()["events"], json!(["bid"]));
    }
    assert_eq!(second.act("moves", json!({"move": "tuna"}))["places"], json!([1, 1]));
    assert_eq!(server.get(&format!("{}/replay", first.path)).ok()["moves"], json!(["swordfish", "tuna"]));
}

#[test]
fn a_late_seat_forfeits_or_is_moved_for_and_forfeits_if_that_fails() {
    let cases = [
        ("", json!(["resign", "timeout", 0])),
        ("onTimeout: 'move', bot: () => '3',", json!(["move", "timeout", 0])),
        ("onTimeout: 'move', bot: () => null.x,", json!(["resign", "timeout", 0])),
    ];
    let servers = cases.each_ref().map(|(fields, _)| serving(&nim(fields)));
    let tables = servers.each_ref().map(|server| table(server, json!({"sticks": 3, "turn_seconds": 1})));
    for ([mut first, _], (_, expected)) in tables.into_iter().zip(cases) {
        assert_eq!(last_entry_once_finished(&mut first), expected);
        assert_verifies(&first);
    }
}

#[test]
fn a_server_bot_plays_the_scripts_bot_and_forfeits_if_that_fails() {
    for (bot, expected) in [("String(view.left)", "move"), ("'9'", "resign")] {
        let server = serving(&nim(&format!("bot: (view) => {bot},")));
        let [mut game] = table(&server, json!({}));
        game.act("join", json!({"add_bot": true}));
        game.act("moves", json!({"move": "2"}));
        let last = last_entry_once_finished(&mut game);
        assert_eq!((&last[0], &last[2]), (&json!(expected), &json!(1)));
        assert_verifies(&game);
    }
}
