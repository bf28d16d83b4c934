//! Moving games under way to a newer version of their script.

use serde_json::{Value, json};

use super::{ADMIN, assert_verifies, counter, new_game, nim, serving, table, upload};
use crate::contests::{enter, try_open};
use crate::support::{Client, Game, at_once};

const ADD: &str = "state.n += Number(move)";
const ENDLESS: &str = "result: () => null,";

fn upgrade(server: &Client, source: &str) -> Value {
    let answer = server.with_token(ADMIN).send("PUT", "/v1/admin/kinds/counter?upgrade=true", source).ok();
    json!([answer["upgraded"], answer["kept"]])
}

fn play(game: &mut Game, moves: &str) {
    assert_eq!(game.act("moves", json!({"moves": moves}))["rejected"], Value::Null);
}

#[test]
fn a_fix_reaches_the_games_that_lead_to_the_same_state() {
    let mut server = serving(&counter("", &format!("if (move === '3') null.x; {ADD}")));
    let [mut stuck, mut changed, mut finished, mut would_end] = [(); 4].map(|()| new_game(&server));
    play(&mut stuck, &"0 ".repeat(70));
    stuck.act("undo", json!({"count": 9}));
    stuck.attempt("moves", json!({"move": "3"})).problem(500, "script_failed", "play");
    play(&mut changed, "2");
    play(&mut finished, "5");
    play(&mut would_end, "4");
    let mended = counter(
        "result: (state) => (state.n === 4 ? { won: true } : null),",
        "state.n += move === '2' ? 1 : Number(move)",
    );
    assert_eq!(upload(&server, &mended).ok()["kept"], 3);
    let (version, mut stream) = (stuck.version(), server.stream(&format!("{}/events", stuck.path)));
    stream.next();
    assert_eq!((upgrade(&server, &mended), upgrade(&server, &mended)), (json!([1, 2]), json!([0, 2])));
    stuck.act("moves", json!({"moves": "3 0", "version": version}));
    assert_eq!(stream.next().unwrap()["state"]["n"], 3);
    drop(stream);
    server.restart(|_| ());
    let rules = [&mut stuck, &mut changed, &mut finished, &mut would_end].map(|game| game.fetch()["rules"].clone());
    assert_eq!(json!(rules), json!([2, 1, 1, 1]));
    play(&mut stuck, "1");
    assert_verifies(&stuck);
    server.database.assert_sound();
}

#[test]
fn an_open_contest_follows_unless_it_would_rank_otherwise() {
    let server = serving(&counter("", ADD));
    try_open(&server.with_token(ADMIN), json!({"kind": "counter"})).ok();
    let [mut early, mut late] = ["ada", "bo"].map(|name| enter(&server.player(name).0, json!({})));
    play(&mut early, "5");
    assert_eq!(upgrade(&server, &counter("leaderboard: { order: ['moves'], season: 2 },", ADD)), json!([0, 1]));
    assert_eq!(upgrade(&server, &counter("name: 'Mended',", ADD)), json!([1, 0]));
    assert_eq!(enter(&server.player("cy").0, json!({}))["rules"], 3);
    play(&mut late, "6");
    assert_eq!(server.items("/v1/leaderboards/contest.cup", 9)[0]["game_id"], late["id"]);
    server.database.assert_sound();
}

#[test]
fn a_table_keeps_its_seats_and_its_clock() {
    let server = serving(&nim(""));
    let [mut waiting] = table(&server, json!({}));
    let [mut first, mut second] = table(&server, json!({"bank_seconds": 900}));
    let clocks = first.act("moves", json!({"move": "1"}))["clocks"].clone();
    assert_eq!(upgrade(&server, &nim("name: 'Mended',")), json!([2, 0]));
    assert_eq!((second.fetch()["clocks"].clone(), &waiting.fetch()["rules"]), (clocks, &json!(2)));
    second.act("resign", json!({}));
    assert_verifies(&second);
}

/// Upgrades games again and again while their players move, by way of `route`.
pub fn race(server: &Client, route: impl Fn(&Game) -> Game + Sync) {
    upload(server, &counter(ENDLESS, ADD)).ok();
    let games = [(); 3].map(|()| new_game(server));
    let mut first = route(&games[0]);
    at_once([None, Some(0), Some(1), Some(2)], |player| match player {
        Some(number) => (0..40).for_each(|_| play(&mut route(&games[number]), "1")),
        None => (2..8).for_each(|version| {
            assert_eq!(upgrade(server, &counter(ENDLESS, &format!("{ADD}; {version}"))), json!([3, 0]))
        }),
    });
    games.iter().for_each(|game| assert_eq!(route(game).fetch()["state"]["n"], 40));
    upgrade(server, &counter(ENDLESS, "state.n += move === 'x' ? 100 : Number(move)"));
    assert_eq!(first.act("moves", json!({"move": "x"}))["state"]["n"], 140);
}

#[test]
fn no_move_is_lost_during_an_upgrade() {
    let server = serving(&counter("", ADD));
    race(&server, Game::clone);
    server.database.assert_sound();
}

#[test]
fn a_game_is_kept_if_the_new_rules_would_change_its_terms() {
    let secret = |fields: &str| counter(&format!("secrets: true, view: () => 0, {fields}"), ADD);
    let server = serving(&secret(""));
    let mut game = new_game(&server);
    assert_eq!(upgrade(&server, &secret("options: { goal: { default: 10 } },")), json!([1, 0]));
    std::thread::sleep(std::time::Duration::from_secs(1));
    for changed in [
        secret("options: { goal: { default: 20 } },"),
        secret("options: { goal: { default: 10 } }, timeLimit: 1,"),
        secret("options: { goal: { default: 10 } }, score: undefined,"),
        counter("options: { goal: { default: 10 } },", ADD),
    ] {
        assert_eq!(upgrade(&server, &changed), json!([0, 1]), "{changed}");
    }
    assert_eq!(game.fetch()["options"], json!({"goal": 10}));
}
