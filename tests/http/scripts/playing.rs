//! A script for one player has all that a built-in game has.

use serde_json::json;

use super::{assert_verifies, counter, new_game, serving, verify_with};
use crate::support::{text, turnkeep};

#[test]
fn a_long_game_is_undone_streamed_and_verified_across_a_restart() {
    let rules =
        counter("result: () => null,", "state.n += ctx.random.below(100); state.last = move; ctx.emit({ n: state.n })");
    let mut server = serving(&rules);
    let mut game = new_game(&server);
    game.act("moves", json!({"moves": "Go\n ".repeat(149)}));
    let before = game["state"].clone();
    let after = game.act("moves", json!({"move": " Go, Zoë! "}))["state"].clone();
    assert_eq!((&after["last"], &game["events"]), (&json!("Go, Zoë!"), &json!([{"n": after["n"]}])));
    game.act("undo", json!({"count": 90}));

    server.restart(|_| ());
    assert_eq!(game.act("redo", json!({"count": "all"}))["state"], after);
    assert_eq!(game.get("?version=149").ok()["state"], before);
    assert_eq!(game.get("/history?after=148&states=true").ok()["items"][0]["state"], before);
    assert_eq!(server.stream(&format!("{}/events?after=148", game.path)).next().unwrap()["state"], before);
    assert_eq!(game.act("resign", json!({}))["leaderboards"], json!(["counter.assisted"]));
    let entry = &server.items("/v1/leaderboards/counter.assisted", 9)[0];
    assert_eq!(entry["metrics"], json!({"score": after["n"], "moves": 150}));
    assert_verifies(&game);
    server.database.assert_sound();

    let export = game.get("/replay").body;
    for ((holds, output), cause) in [
        (turnkeep(&["verify", "-"], export.as_bytes()), "fetch /v1/kinds/counter/rules/1"),
        (verify_with(&export, &format!("{rules}\n")), "`rules_hash` is"),
        (verify_with(&export.replace("\"score\":", "\"score\":1"), &rules), "`result` is"),
        (verify_with(&export.replace("\"kind\":\"counter\"", "\"kind\":\"other\""), &rules), "`kind` is"),
    ] {
        assert!(!holds && output.contains(cause), "{output}");
    }
}

#[test]
fn a_game_is_ranked_once_it_has_a_move_or_with_won_only_once_it_is_won() {
    for (won_only, ranked) in [(false, json!([{"spare": 3}, {"spare": 0}])), (true, json!([{"spare": 0}]))] {
        let board = format!(
            "leaderboard: {{ order: ['-spare'], metrics: ({{ n }}) => ({{ spare: 5 - n }}), wonOnly: {won_only} }},"
        );
        let server = serving(&counter(&board, "state.n += 1"));
        for moves in [0, 2, 5] {
            server.game(json!({"kind": "counter", "moves": vec!["go"; moves]})).attempt("resign", json!({}));
        }
        let chosen = server.game(json!({"kind": "counter", "seed": 1, "moves": "a b c d e"}));
        assert_eq!((text(&chosen["outcome"]), text(&chosen["unranked"])), ("won", "chosen_seed"));
        let entries = server.items("/v1/leaderboards/counter", 9);
        assert_eq!(json!(entries.iter().map(|entry| &entry["metrics"]).collect::<Vec<_>>()), ranked);
    }
}

#[test]
fn an_open_seed_shows_from_the_start_and_is_ranked() {
    let server = serving(&counter("openSeed: true,", "state.n += 1 + ctx.random.below(2)"));
    let mut game = new_game(&server);
    assert_eq!((text(&game["seed"]).len(), &game["unranked"]), (64, &json!(null)));
    assert_verifies(&game);
    assert_eq!(game.act("moves", json!({"moves": "a b c d e f"}))["rejected"]["code"], "game_finished");
    assert_eq!(server.items("/v1/leaderboards/counter", 9)[0]["game_id"], game["id"]);
}

#[test]
fn help_comes_from_the_bot_or_at_random_and_never_with_secrets() {
    let listed = "legalMoves: () => ['1', '2'],";
    for (fields, hint, random) in [
        (format!("{listed} bot: (view, moves) => moves[1],"), Some("2"), true),
        (listed.into(), None, true),
        ("bot: (view, moves, ctx) => String(1 + ctx.random.below(1)),".into(), Some("1"), false),
        (format!("{listed} bot: () => '1', secrets: true, view: () => ({{}}),"), None, false),
    ] {
        let server = serving(&counter(&fields, "state.n += Number(move)"));
        let game = new_game(&server);
        assert_eq!(game.attempt("hint", json!({})).json()["hint"].as_str(), hint);
        for (strategy, is_offered) in [("best", hint.is_some()), ("random", random)] {
            let answer = new_game(&server).attempt("autoplay", json!({"strategy": strategy})).json();
            let expected = if is_offered { ("outcome", "won") } else { ("reason", "not_offered") };
            assert_eq!(answer[expected.0], expected.1, "{strategy} with {fields}");
        }
    }
}

#[test]
fn secrets_rule_out_undo_and_a_chosen_seed() {
    let server = serving(&counter("secrets: true, view: (state, seat) => ({ seat }),", "state.n += 1"));
    server.post("/v1/games", json!({"kind": "counter", "seed": 1})).problem(422, "invalid", "seed");
    let game = server.game(json!({"kind": "counter", "moves": "go"}));
    assert_eq!((&game["state"], &game["can_undo"]), (&json!({"seat": 0}), &json!(false)));
    assert_eq!(server.get(&game.path).ok()["state"], json!({"seat": null}));
    game.attempt("undo", json!({})).problem(409, "undo_not_allowed", "secrets");
}

#[test]
fn a_board_is_drawn_as_cells_and_as_text_that_stays_text() {
    let draw = "name: '<b>Counter</b>', draw: ({ n }) => [['<i>', { text: n, move: 'go', tone: 2 }], ['a', '😀'[0]]],";
    let server = serving(&counter(draw, "state.n += 1"));
    let game = server.game(json!({"kind": "counter", "moves": "go"}));
    assert!(game.get("?format=text").body.starts_with("<i> 1\na   \u{fffd}\nid: "));
    let at_start = game.get("/drawing?version=0").ok();
    assert_eq!(at_start["cells"][0][1], json!({"text": "0", "move": "go", "label": null, "tone": 2}));
    for page in ["/", "/play/counter", "/leaderboards", "/leaderboards/counter", &game.path[3..]] {
        let page = server.get(page).body;
        assert!(page.contains("&lt;b&gt;Counter") && !page.contains("<b>Counter") && !page.contains("<i>"), "{page}");
    }
    assert!(server.get("/metrics").body.contains("turnkeep_kind_entries_total{kind=\"counter\"} 1\n"));
}
