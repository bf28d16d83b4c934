//! When the server refuses its own help.

use serde_json::{Value, json};
use turnkeep::Assists;

use super::EXAM;
use crate::contests::{close, try_open};
use crate::scripts::{counter, nim, table, upload};
use crate::support::{Client, Game, text, with_admin};

/// The `reason` for which a hint, autoplay and `/v1/help` all refuse; null if they do not.
fn refusal(game: &Game) -> Value {
    let asked = game.player.get(&format!("/v1/help?game={}", text(&game["id"]))).ok()["refusal"]["reason"].clone();
    for (action, body) in [("hint", json!({})), ("autoplay", json!({"strategy": "best", "max_moves": 1}))] {
        assert_eq!(game.attempt(action, body).json()["reason"], asked, "{action}");
    }
    asked
}

fn playtest(server: &Client, kind: &str, map: &Value) -> Game {
    server.game(json!({"kind": kind, "options": {"map": map}}))
}

#[test]
fn a_position_of_ones_own_gets_no_advice_in_a_game_with_chance() {
    let rules =
        counter("openSeed: true, bot: () => 'go', options: { from: { default: '' }, goal: { default: 1 } },", "");
    let (own, none) = (json!("not_offered"), Value::Null);
    for (assists, usual, copied) in
        [(Assists::Fair, &none, &own), (Assists::All, &none, &none), (Assists::None, &own, &own)]
    {
        let (server, _) = with_admin(|settings| settings.assists = assists);
        upload(&server, &rules).ok();
        for (request, expected) in [
            (json!({"kind": "2048", "seed": "x"}), usual),
            (json!({"kind": "2048", "options": {"board": [[2, 0, 0], [0, 4, 0]], "four_chance": 11}}), copied),
            (json!({"kind": "counter", "options": {"goal": 2}}), usual),
            (json!({"kind": "counter", "options": {"from": "a1"}}), copied),
            (json!({"kind": "counter", "seed": "that of a ranked game"}), copied),
        ] {
            assert_eq!(&refusal(&server.game(request.clone())), expected, "{request}");
        }
        server.twenty48(4).act("autoplay", json!({"strategy": "random"}));
    }
}

#[test]
fn an_open_contests_level_gets_no_help_however_it_is_drawn() {
    let (server, admin) = with_admin(|_| ());
    let deals = json!({"kind": "sokoban", "deals": [{"level": "sokoban-starter/1"}, {"map": EXAM}]});
    let mut upcoming = deals.clone();
    (upcoming["id"], upcoming["opens_at"]) = (json!("later"), json!("2998-01-01T00:00:00Z"));
    try_open(&admin, upcoming).ok();
    let exam = playtest(&server, "sokoban", &json!(EXAM));
    assert_eq!(refusal(&exam), Value::Null, "a refusal would give the map away");

    try_open(&admin, deals).ok();
    let square = |x: usize, y: usize| EXAM[y].chars().nth(x).unwrap_or('#');
    let mirrored: Vec<String> = (0..5).map(|y| (0..8).rev().map(|x| square(x, y)).collect()).collect();
    let turned: Vec<String> = (0..8).map(|x| (0..5).map(|y| square(x, y)).collect()).collect();
    let played_on = ["########", "#   #  #", "#  @$ .#", "#    ###", "######"];
    let decorated = ["#############", "#####   #  ###", "#*#  @ $  .#", "#####    ###", "    ######"];
    for map in [json!(EXAM), json!(mirrored), json!(turned), json!(played_on), json!(decorated)] {
        assert_eq!(refusal(&playtest(&server, "sokoban", &map)), "contest", "{map}");
        let solved = exam.player.post("/v1/solve", json!({"kind": "sokoban", "map": map}));
        assert_eq!(solved.problem(409, "no_hint", "until the contest cup closes")["until"], "2999-01-01T00:00:00.000Z");
    }
    for number in 2..=server.get("/v1/packs/sokoban-starter").ok()["level_count"].as_u64().unwrap() {
        let game = server.game(json!({"kind": "sokoban", "options": {"level": format!("sokoban-starter/{number}")}}));
        assert_eq!(
            server.get(&format!("/v1/help?game={}", text(&game["id"]))).ok()["refusal"],
            Value::Null,
            "{number}"
        );
    }
    close(&admin);
    assert_eq!(refusal(&exam), Value::Null);
}

#[test]
fn a_dungeon_is_known_by_its_walls_and_not_by_its_turn_limit() {
    let (server, admin) = with_admin(|_| ());
    try_open(&admin, json!({"kind": "dunslip", "deals": [{"level": "dunslip-starter/3"}]})).ok();
    let level =
        |number| server.game(json!({"kind": "dunslip", "options": {"level": format!("dunslip-starter/{number}")}}));
    let mut map = level(3)["options"]["map"].clone();
    map["turn_limit"] = json!(99);
    assert_eq!([refusal(&playtest(&server, "dunslip", &map)), refusal(&level(4))], [json!("contest"), Value::Null]);
}

#[test]
fn a_listed_contest_stops_all_help_in_its_kind_unless_it_allows_it() {
    let (server, admin) = with_admin(|_| ());
    upload(&server, &nim("")).ok();
    let [mut with_bot] = table(&server, json!({"players": 2}));
    with_bot.act("join", json!({"add_bot": true}));
    with_bot.act("resign", json!({}));
    upload(&server, &counter("", "")).ok();
    try_open(&admin, json!({"kind": "counter", "entrants": [], "repeat": "week", "closes_at": null})).ok();
    upload(&server, &nim("")).ok();
    let [host] = table(&server, json!({"players": 2}));
    host.attempt("join", json!({"add_bot": true})).problem(409, "no_hint", "Counter");
    with_bot.attempt("rematch", json!({})).problem(409, "no_hint", "Counter");
    assert_eq!(server.get("/v1/help?kind=counter").ok()["refusal"]["reason"], "contest");
    assert_eq!(refusal(&server.twenty48(4)), Value::Null);
    assert_eq!(admin.patch("/v1/admin/contests/cup", json!({"assists": true})).ok()["assists"], true);
    host.attempt("join", json!({"add_bot": true})).ok();
}

#[test]
fn a_search_that_a_contest_overtakes_gives_no_answer() {
    let (server, admin) = with_admin(|_| ());
    upload(&server, &counter("bot() { for (let i = 0; i < 2e5; i++); return 'go' }, result: () => null,", "")).ok();
    let game = server.game(json!({"kind": "counter"}));
    std::thread::scope(|scope| {
        // It goes on for the two seconds that a batch may take.
        let autoplay = scope.spawn(|| game.attempt("autoplay", json!({"strategy": "best", "max_moves": 10_000})));
        try_open(&admin, json!({"kind": "counter", "entrants": []})).ok();
        autoplay.join().unwrap().problem(409, "no_hint", "contest");
    });
    assert_eq!(game.get("").ok()["version"], 0);
}
