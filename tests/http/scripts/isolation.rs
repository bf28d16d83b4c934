//! Nothing that a call leaves behind reaches another, and no call can take the server with it.

use serde_json::json;

use super::{assert_verifies, counter, new_game, nim, serving, table, upload};
use crate::support::{eventually, pacing};

const CRASH: &str = "{ let it = [1].values(); for (let i = 0; i < 15e4; i++) it = it.map(Map); it.next() }";

/// A copy of this test binary is started with this name as its argument, and so becomes a worker.
#[test]
fn turnkeep_script_worker() {
    turnkeep::init_script_workers();
    assert!(std::env::args().nth(1).is_none_or(|argument| argument != "turnkeep_script_worker"));
}

#[test]
fn every_call_starts_from_the_module_as_it_was_loaded() {
    let top = "let serial = 0; const PILE = [1, 2, 3], WORD = /\\w/g, next = ((count) => () => ++count)(0);";
    let play = "state.last = [++serial, PILE.push(0), WORD.exec('abc')[0], next(), (globalThis.seen = (globalThis.seen ?? 0) + 1), \
        ([].keys.seen = ([].keys.seen ?? 0) + 1)]; state.n += 1";
    let mut server = serving(&format!("{top} {}", counter("result: () => null,", play)));
    let mut game = new_game(&server);
    for count in [1, 1, 3, 70] {
        assert_eq!(
            game.act("moves", json!({"moves": vec!["go"; count]}))["state"]["last"],
            json!([1, 4, "a", 1, 1, 1])
        );
    }
    let end = game.act("resign", json!({}))["state"].clone();
    server.restart(|_| ());
    assert_eq!(game.fetch()["state"], end);
    assert_verifies(&game);
    server.database.assert_sound();
}

#[test]
fn a_move_named_proto_reaches_no_other_game() {
    let server =
        serving(&counter("start: () => ({ n: 0, tally: {} }),", "(state.tally[move] ??= { count: 0 }).count += 1"));
    let mut game = new_game(&server);
    new_game(&server).attempt("moves", json!({"move": "__proto__"})).problem(500, "script_failed", "count is NaN");
    assert_eq!(game.act("moves", json!({"moves": "dog dog"}))["state"]["tally"], json!({"dog": {"count": 2}}));
}

#[test]
fn a_crash_a_stuck_built_in_or_a_runaway_allocation_costs_one_move_of_its_batch() {
    let play = format!(
        "if (move === 'crash') {CRASH}; if (move === 'stuck') Array(4e9).join(''); \
         if (move === 'hoard') for (const all = []; ; ) all.push(Map.bind(null, 'x'.repeat(999))); state.n += 1"
    );
    let server = serving(&counter("", &play));
    let mut game = new_game(&server);
    for (score, (step, cause)) in (1..).zip([("crash", "crashed"), ("stuck", "limit of 2 s"), ("hoard", "64 MiB")]) {
        game.act("moves", json!({"moves": ["go", step, "go"]}));
        let detail = game["rejected"]["detail"].to_string();
        assert!(game["score"] == score && detail.contains("`play`") && detail.contains(cause), "{step}: {detail}");
    }
    assert_eq!(game.act("moves", json!({"move": "go"}))["score"], 4);
    assert_eq!(pacing(&server).act("moves", json!({"moves": "rl"}))["applied"], 2);
}

#[test]
fn a_crash_names_the_function_that_it_came_in() {
    let server = serving(&counter(&format!("score({{ n }}) {{ if (n) {CRASH}; return n }},"), "state.n += 1"));
    new_game(&server).attempt("moves", json!({"move": "go"})).problem(500, "script_failed", "`score` crashed");
}

#[test]
fn a_bot_that_crashes_forfeits() {
    let server = serving(&nim(&format!("bot() {CRASH},")));
    let [mut game] = table(&server, json!({}));
    game.act("join", json!({"add_bot": true}));
    game.act("moves", json!({"move": "1"}));
    eventually(|| (game.fetch()["places"] == json!([1, 2])).then_some(()));
}

#[test]
fn a_batch_plays_no_move_ahead_that_its_player_may_not_make() {
    let rules = nim("").replace("state.left -= move;", "if (ctx.seat) Array(4e9).join(''); state.left -= move;");
    let server = serving(&rules);
    let [mut first, _] = table(&server, json!({}));
    assert_eq!(first.act("moves", json!({"moves": "1 1"}))["rejected"]["code"], "not_your_turn");
    assert!(server.get("/metrics").body.contains("turnkeep_script_faults_total{kind=\"counter\"} 0\n"));
}

#[test]
fn a_limit_that_the_script_swallows_is_still_a_fault() {
    let server = serving(&counter("", "new Promise((resolve) => { resolve(); for (;;) state.n += 1 })"));
    new_game(&server).attempt("moves", json!({"move": "go"})).problem(500, "script_failed", "passed the limit");
    upload(&server, &counter("", "Error.prepareStackTrace = () => { state.n += 1 }; new Error()")).ok();
    assert_eq!(new_game(&server).act("moves", json!({"move": "go"}))["score"], 0);
}

#[test]
fn slow_moves_after_quick_ones_are_not_begun_past_their_requests_time() {
    let server = serving(&counter("result: () => null,", "while (move === 'slow') 'x'.repeat(1e6).indexOf('y')"));
    let (player, _) = server.player("Ada");
    let games = Vec::from_iter((0..22).map(|_| new_game(&player)));
    let send = |slow_from| {
        let step = |index| if index < slow_from { "quick" } else { "slow" };
        let moves = games.iter().zip(0..).map(|(game, index)| json!({"game": game["id"], "move": step(index)}));
        let answer = player.post("/v1/moves", json!({"moves": Vec::from_iter(moves)})).ok();
        answer["items"].as_array().unwrap().iter().filter(|item| item["error"]["code"] == "script_failed").count()
    };
    assert!((0..10).all(|_| send(22) == 0));
    // One client has at most four workers, and each slow move takes all of the request's time.
    assert!((1..=4).contains(&send(10)));
}

#[test]
fn a_game_that_ends_with_its_set_up_is_shown_without_its_rules() {
    let mut server = serving(&counter("start: () => ({ n: 5 }),", ""));
    let game = new_game(&server);
    for _ in 0..2 {
        server.restart(|_| ());
        assert_eq!(game.get("").ok()["outcome"], "won");
    }
    assert!(!server.get("/metrics").body.contains("script_time_seconds_total{kind=\"counter\"}"));
    server.database.assert_sound();
}
