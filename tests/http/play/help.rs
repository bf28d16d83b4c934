//! Hints, autoplay and the solver.

use serde_json::{Value, json};

use crate::support::{TestServer, text};

#[test]
fn following_hints_wins_a_puzzle_even_across_a_restart() {
    let mut server = TestServer::start();
    for (kind, level) in [("sokoban", "sokoban-starter/7"), ("dunslip", "dunslip-starter/21")] {
        let mut game = server.game(json!({"kind": kind, "options": {"level": level}}));
        let mut visited = vec![game["state"].clone()];
        while game["status"] == "active" {
            if visited.len() == 5 {
                server.restart(|_| ());
            }
            let hint = game.act("hint", json!({}))["hint"].clone();
            assert!(!visited.contains(&game.act("moves", json!({"move": hint}))["state"]));
            visited.push(game["state"].clone());
        }
        assert_eq!((&game["outcome"], &game["unranked"]), (&json!("won"), &json!("assisted")));
        game.assert_verifies();
    }
    assert_eq!(server.items("/v1/leaderboards", 20).len(), 0);
}

#[test]
fn a_hint_comes_from_the_position_as_it_stands() {
    let server = TestServer::start();
    let mut game =
        server.game(json!({"kind": "sokoban", "options": {"map": "######\n#    #\n# $@ #\n# .  #\n######"}}));
    game.act("hint", json!({}));
    game.act("moves", json!({"move": "left"}));
    assert_eq!(game.attempt("hint", json!({})).problem(409, "no_hint", "undo")["reason"], "lost");
    assert_eq!(game.act("undo", json!({"version": 2}))["version"], 3);
    assert_eq!(game.act("autoplay", json!({"strategy": "Best", "max_moves": 1}))["applied"], 1);
    assert_eq!(game.act("autoplay", json!({"strategy": "best"}))["outcome"], "won");
    game.attempt("hint", json!({})).problem(409, "game_finished", "finished");
}

#[test]
fn help_is_on_the_record() {
    let server = TestServer::start();
    let mut game = server.twenty48(3);
    game.attempt("autoplay", json!({"strategy": "best", "max_moves": 10_001})).problem(422, "invalid", "max_moves");
    game.attempt("hint", json!({"version": 4})).problem(409, "version_conflict", "0");
    assert_eq!(
        game.act("autoplay", json!({"strategy": "best", "max_moves": 2}))["leaderboards"],
        json!(["2048-3x3-assisted"])
    );
    game.act("hint", json!({}));
    assert!(game["legal_moves"].as_array().unwrap().contains(&game["hint"]));
    assert_eq!(game.act("autoplay", json!({"strategy": "random", "max_moves": 10_000}))["status"], "finished");
    let history = server.items(&format!("{}/history", game.path), 1000);
    assert_eq!((text(&history[1]["by"]), text(&history[2]["type"])), ("autoplay", "assist"));
    game.assert_verifies();
    let cards = server.game(json!({"kind": "schwarzer-peter"}));
    assert_eq!(
        cards.attempt("autoplay", json!({"strategy": "random"})).problem(409, "no_hint", "offers")["reason"],
        "not_offered"
    );
}

#[test]
fn a_move_made_during_a_search_is_kept() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    let helped = game.clone();
    let search = std::thread::spawn(move || {
        helped.attempt("autoplay", json!({"strategy": "best", "max_moves": 30, "version": 0}))
    });
    let moved = game.attempt("moves", json!({"move": game.some_move(), "version": 0}));
    let outcome = (moved.status, search.join().unwrap().status, game.fetch()["version"].as_u64().unwrap());
    assert!(matches!(outcome, (200, 409, 1) | (409, 200, 30)), "{outcome:?}");
}

#[test]
fn the_solver_says_only_what_it_has_proved() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let solve = |body| ada.post("/v1/solve", body);
    let shortest = solve(json!({"kind": "sokoban", "map": "######\n#@ $.#\n######", "optimize": "MOVES"})).ok();
    assert_eq!(shortest, json!({"status": "solved", "moves": ["right", "right"], "optimal": true}));
    assert_eq!(
        solve(json!({"kind": "sokoban", "map": "#####\n#$@.#\n#####"})).ok(),
        json!({"status": "unsolvable", "moves": null, "optimal": false})
    );
    let treasures: Vec<Value> = (1..399).map(|number| json!([number % 20, number / 20])).collect();
    let vast = json!({"width": 20, "height": 20, "player": [0, 0], "exit": [19, 19], "treasures": treasures, "exit_opens": "all"});
    assert_eq!(solve(json!({"kind": "dunslip", "map": vast, "time_ms": 20})).ok()["status"], "unknown");
    for (body, cause) in [
        (json!({"kind": "2048", "level": "x"}), "no levels"),
        (json!({"kind": "dunslip"}), "`level` or `map`"),
        (json!({"kind": "dunslip", "level": "dunslip-starter/1", "optimize": "pushes"}), "optimize"),
        (json!({"kind": "dunslip", "level": "dunslip-starter/1", "time_ms": 30_001}), "time_ms"),
    ] {
        solve(body).problem(422, "invalid", cause);
    }
}
