//! Being told: your turns, webhooks and Web Push.

mod push;
mod receiver;
mod turns;
mod webhooks;

use serde_json::{Value, json};

use crate::support::{Client, Game};

/// Rules by which every seat moves once, all at the same time.
const VOTE: &str = "export default { id: 'counter', name: 'Vote', players: [2, 4], legalMoves: () => ['yes'],
    start: ({ players }) => ({ due: [...Array(players).keys()] }), turn: ({ due }) => due,
    play(state, move, { seat }) { state.due = state.due.filter((other) => other !== seat) },
    result: ({ due }) => (due.length ? null : { winners: [0] }) };";

/// A table for two that `host` opens, as each of its players sees it.
fn hosted(server: &Client, host: &Client, turn_seconds: u32) -> [Game; 2] {
    let first = host.game(json!({"kind": "counter", "options": {"turn_seconds": turn_seconds}}));
    let second = server.seat_in(server.post(&format!("{}/join", first.path), json!({})).ok());
    [first, second]
}

fn take(game: &mut Game, sticks: &str) {
    game.act("moves", json!({"move": sticks}));
}

fn player_id(game: &Game) -> Value {
    game["players"][game["you"].as_u64().unwrap() as usize]["id"].clone()
}
