//! Games in JavaScript.

mod assets;
pub mod board_games;
mod commands;
mod debugging;
mod history;
mod isolation;
mod mistakes;
mod playing;
mod seats;
mod stored;
pub mod upgrades;
mod uploads;
#[cfg(target_os = "linux")]
mod workers;

pub use seats::table;

pub use crate::support::ADMIN;
use crate::support::{Client, Game, Reply, TestServer, turnkeep, with_admin};

/// A game that is won at five, with `fields` on line 2, which override the others, and `play` on line 3.
pub fn counter(fields: &str, play: &str) -> String {
    format!(
        "export default {{ id: 'counter', name: 'Counter', start: () => ({{ n: 0 }}), score: (state) => state.n, \
         result: (state) => (state.n >= 5 ? {{ won: true }} : null),\n{fields}\nplay(state, move, ctx) {{ {play} }} }};\n"
    )
}

/// Seats take one to three sticks in turn, and whoever takes the last of `sticks` wins.
pub fn nim(fields: &str) -> String {
    let rules = "players: [2, 4], score: undefined, options: { sticks: { default: 5, min: 1, max: 99 } },
        start: (ctx) => ({ left: ctx.options.sticks, turn: 0, last: null }), turn: (state) => state.turn,
        legalMoves: (state) => ['1', '2', '3'].slice(0, state.left),
        result: (state) => (state.left ? null : { winners: [state.last] }),";
    let play = "state.left -= move; state.last = ctx.seat; state.turn = (ctx.seat + 1) % ctx.players";
    counter(&format!("{rules} {fields}"), play)
}

pub fn upload(server: &Client, source: &str) -> Reply {
    server.with_token(ADMIN).send("PUT", "/v1/admin/kinds/counter", source)
}

pub fn serving(source: &str) -> TestServer {
    let (server, _) = with_admin(|_| ());
    upload(&server, source).ok();
    server
}

pub fn new_game(server: &Client) -> Game {
    server.game(serde_json::json!({"kind": "counter"}))
}

fn verify_with(export: &str, rules: &str) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.js"), rules).unwrap();
    turnkeep(&["verify", "-", "--rules", folder.path().to_str().unwrap()], export.as_bytes())
}

/// Checks a game's export offline, with the rules that its server gives to anyone.
#[track_caller]
pub fn assert_verifies(game: &Game) {
    let rules = game.player.get(&format!("/v1/kinds/counter/rules/{}", game["rules"])).body;
    let (holds, output) = verify_with(&game.get("/replay").body, &rules);
    assert!(holds, "{output}");
}
