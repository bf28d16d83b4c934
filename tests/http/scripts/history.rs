//! What a script's past costs, and what needs no script at all.

use serde_json::{Value, json};

use super::{assert_verifies, counter, new_game, serving};
use crate::support::Client;

/// Each move mixes its text and its chance into `n`, so that a state tells the whole line of play that led to it.
fn mixer() -> String {
    let play = "state.n = (state.n * 31 + move.length + ctx.random.below(999)) % 1e9; ctx.emit(state.n)";
    counter("result: () => null,", play)
}

fn has_run_a_script(server: &Client) -> bool {
    server.get("/metrics").body.contains("turnkeep_script_time_seconds_total{kind=\"counter\"}")
}

#[test]
fn every_version_is_what_it_was_after_any_mixture_of_moves_undos_and_hints() {
    let mut server = serving(&mixer().replace("result: () => null,", "result: () => null, bot: () => 'x',"));
    let (mut game, mut dice) = (new_game(&server), turnkeep::Chance::new([3; 32], 0));
    let mut states = vec![game["state"].clone()];
    while states.len() < 300 {
        let (action, body) = match dice.below(8) {
            0 | 1 => ("undo", json!({"count": 1 + dice.below(6)})),
            2 => ("redo", json!({"count": 1 + dice.below(3)})),
            3 => ("hint", json!({})),
            _ => ("moves", json!({"move": "x".repeat(1 + dice.below(5))})),
        };
        let reply = game.attempt(action, body);
        states.extend((reply.status == 200).then(|| reply.json()["state"].clone()));
    }
    server.restart(|_| ());
    for (version, state) in states.iter().enumerate() {
        assert_eq!(&game.get(&format!("?version={version}")).ok()["state"], state, "version {version}");
    }
    let history = game.player.items(&format!("{}/history?states=true", game.path), 37);
    assert_eq!(Vec::from_iter(history.iter().map(|entry| entry["state"].clone())), states[1..]);
    game.act("resign", json!({}));
    assert_verifies(&game);
    server.database.assert_sound();
}

#[test]
fn an_undo_and_a_redo_store_no_state() {
    let play = "state.n += 1; state.noise = Array.from({ length: 2000 }, Math.random)";
    let mut server = serving(&counter("result: () => null,", play));
    let mut game = server.game(json!({"kind": "counter", "moves": "a b c"}));
    for action in ["undo", "redo"].repeat(70) {
        game.act(action, json!({}));
    }
    let stored = "SELECT CAST(sum(length(entries)) AS bigint) FROM chunks";
    server.restart(|database| assert!(database.number(stored) < 15_000, "one state takes more than that"));
}

#[test]
fn a_finished_game_and_the_pages_that_name_games_run_no_script() {
    let mut server = serving(&mixer());
    let (ada, id) = server.player("ada");
    let [mut finished, unfinished] = [(); 2].map(|()| ada.game(json!({"kind": "counter", "moves": "go ".repeat(21)})));
    let end: Value = finished.act("resign", json!({})).clone();
    server.restart(|_| ());
    assert_eq!(finished.fetch(), &end);
    assert_eq!(server.items("/v1/games?status=finished", 9)[0]["state"], end["state"]);
    // The player's page names the finished game among their best results too.
    for (page, mentions) in [("/".into(), 2), (format!("/players/{id}"), 3)] {
        let page = server.get(&page).body;
        assert!(page.contains(&unfinished.path[3..]) && page.matches("21 moves").count() == mentions, "{page}");
    }
    assert!(!has_run_a_script(&server));
    unfinished.get("").ok();
    assert!(has_run_a_script(&server));
}
