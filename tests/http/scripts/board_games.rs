//! Moves at the same time, playing on, shared results and the time.

use serde_json::{Value, json};

use super::{ADMIN, assert_verifies, counter, new_game, nim, serving, table, upload};
use crate::play::repeats::already_applied;
use crate::support::{Client, Game, at_once, eventually, turnkeep};

/// Every seat picks in secret, for two rounds, and scores what it picks.
pub fn picking(fields: &str) -> String {
    let rules = "players: [2, 16], score: undefined, secrets: true,
        start: ({ players }) => ({ round: 0, picks: Array(players).fill(0), scores: Array(players).fill(0) }),
        turn: ({ picks }) => picks.flatMap((pick, seat) => (pick ? [] : [seat])).reverse(),
        legalMoves: (_, { seat }) => ['1', `70${seat}`], view: ({ round, picks }, seat) => ({ round, mine: picks[seat] ?? null }),
        result: ({ round, scores }) => (round < 2 ? null : { scores, winners: [scores.indexOf(Math.max(...scores))] }),";
    let play = "state.picks[ctx.seat] = +move; state.scores[ctx.seat] += +move;
        if (state.picks.every(Boolean)) { state.picks.fill(0); state.round += 1 }";
    counter(&format!("{rules} {fields}"), play)
}

/// The races at a table of `picking`. `route` says through which server each seat sends its request.
pub fn race(server: &Client, route: impl Fn(usize, &Game) -> Game + Sync) {
    let mut seats: [Game; 4] = table(server, json!({"players": 4}));
    for _ in 0..2 {
        let version = seats[0].fetch()["version"].clone();
        let replies = at_once([0, 1, 2, 3, 4, 5, 6, 7], |index| {
            let body = json!({"move": format!("70{}", index / 2), "version": version});
            let reply = route(index, &seats[index / 2]).attempt("moves", body);
            (reply.status, reply.json()["already_applied"].as_u64())
        });
        assert!(
            replies.chunks(2).all(|pair| pair.contains(&(200, None)) && pair.contains(&(409, Some(1)))),
            "{replies:?}"
        );
    }
    assert_eq!(seats[0].fetch()["scores"], json!([1400, 1402, 1404, 1406]));
    assert_verifies(&seats[0]);

    let mut seats: [Game; 3] = table(server, json!({"players": 3}));
    at_once([1, 2], |seat| route(seat, &seats[seat]).attempt("resign", json!({})).ok());
    let places = &seats[0].fetch()["places"];
    assert!([json!([1, 2, 3]), json!([1, 3, 2])].contains(places), "{places}");

    // The last opponent retires as the last move is made.
    let mut seats: [Game; 3] = table(server, json!({"players": 3}));
    for seat in [0, 1, 2, 1, 2] {
        seats[seat].act("moves", json!({"move": format!("70{seat}")}));
    }
    seats[1].act("resign", json!({}));
    let replies = at_once([(0, "moves", json!({"move": "1"})), (2, "resign", json!({}))], |(seat, action, body)| {
        route(seat / 2, &seats[seat]).attempt(action, body).status
    });
    let end = json!([replies, seats[0].fetch()["outcome"], seats[0]["places"]]);
    assert!(
        [json!([[200, 409], "completed", [2, 3, 1]]), json!([[409, 200], "resigned", [1, 3, 2]])].contains(&end),
        "{end}"
    );
    assert_verifies(&seats[0]);

    // A move against its seat's deadline either counts, or leaves both seats late together.
    let mut seats: [Game; 2] = table(server, json!({"turn_seconds": 1}));
    std::thread::sleep(std::time::Duration::from_millis(990));
    let is_played = route(1, &seats[0]).attempt("moves", json!({"move": "1"})).status == 200;
    eventually(|| (seats[0].fetch()["status"] == "finished").then_some(()));
    assert_eq!(
        json!([seats[0]["outcome"], seats[0]["places"], seats[0]["move_count"]]),
        if is_played { json!(["resigned", [1, 2], 1]) } else { json!(["abandoned", null, 0]) }
    );
}

#[test]
fn moves_retirements_and_deadlines_that_race_each_count_once() {
    let server = serving(&picking(""));
    race(&server, |_, seat| seat.clone());
    server.database.assert_sound();
}

#[test]
fn a_pick_outlives_a_restart_and_shows_to_nobody_else() {
    let mut server = serving(&picking(""));
    let [mut first, mut second, mut third] = table(&server, json!({"players": 3}));
    second.act("moves", json!({"move": "701", "version": 2}));
    assert_eq!(json!([second["turns"], second["turn"], second["legal_moves"]]), json!([[0, 2], 0, []]));
    assert_eq!(json!([third.fetch()["turn"], third["legal_moves"]]), json!([2, ["1", "702"]]));
    server.restart(|_| ());
    let replies = [
        third.attempt("moves", json!({"move": "1", "version": 1})),
        third.attempt("moves", json!({"move": "9"})),
        third.attempt("resign", json!({"version": 2})),
        third.get("/history?states=true"),
        third.get("/replay"),
        third.get("?format=text"),
    ];
    assert_eq!(replies.each_ref().map(|reply| reply.status), [409, 422, 409, 200, 200, 200]);
    let pick = ["\"701\"", ":701"];
    assert!(replies.iter().all(|reply| !pick.iter().any(|pick| reply.body.contains(pick))));
    assert_eq!(
        [
            already_applied(&second, "moves", 2, json!({"move": "701"})),
            already_applied(&second, "moves", 2, json!({"move": "1"}))
        ],
        [1, 0]
    );
    first.act("moves", json!({"move": "1", "version": 2}));
    assert_eq!(third.act("moves", json!({"move": "1", "version": 2}))["state"]["round"], 1);
    assert_eq!(already_applied(&first, "moves", 2, json!({"move": "700"})), 0, "the new round is another turn");
}

#[test]
fn a_bot_does_not_search_a_pick_that_its_view_hides() {
    // The second seat wins by matching the first one's pick of twenty, which a search would do every time.
    let rules = "players: 2, score: undefined, secrets: false, start: () => ({ picks: [null, null] }), view: () => ({}),
        turn: ({ picks }) => [0, 1].filter((seat) => picks[seat] === null), legalMoves: () => [...'abcdefghijklmnopqrst'],
        result: ({ picks }) => (picks.includes(null) ? null : { winners: [+(picks[0] === picks[1])] }),";
    let server = serving(&counter(rules, "state.picks[ctx.seat] = move"));
    let mut games = [(); 8].map(|()| new_game(&server));
    for game in &mut games {
        game.act("join", json!({"add_bot": true}));
        game.act("moves", json!({"move": "k"}));
    }
    let places = games.map(|mut game| eventually(|| game.fetch()["places"][0].as_u64()));
    assert!(places.iter().filter(|&&place| place == 2).count() < 6, "{places:?}");
}

#[test]
fn a_wrong_list_of_seats_on_turn_is_a_fault_that_says_so() {
    let server = serving(&nim(""));
    for (turn, cause) in [
        ("[]", "empty list"),
        ("[1, 1]", "a seat twice"),
        ("[0, 3]", "from 0 to 2"),
        ("[1, 2]", "seat 2, which has retired"),
    ] {
        upload(
            &server,
            &nim(&format!("onRetire() {{}}, players: 3, turn: ({{ last }}) => (last === null ? 0 : {turn}),")),
        )
        .ok();
        let [first, _, mut third] = table(&server, json!({}));
        third.act("resign", json!({}));
        first.attempt("moves", json!({"move": "1"})).problem(500, "script_failed", cause);
    }
    // A ban takes its player out even so, and ends the game.
    let [mut first, _, _] = table(&server, json!({}));
    first.attempt("resign", json!({})).problem(500, "script_failed", "seat 0, which has retired");
    let path = format!("/v1/admin/players/{}", first["players"][0]["id"].as_str().unwrap());
    server.with_token(ADMIN).patch(&path, json!({"banned": true})).ok();
    assert_eq!(first.fetch()["places"], json!([3, 1, 1]));
}

#[test]
fn a_retired_seat_is_played_by_the_server_comes_last_and_can_be_matched_anew() {
    let server = serving(&nim("bot: () => '1',"));
    let request = json!({"kind": "counter", "options": {"players": 3, "sticks": 2}});
    let mut seats = [(); 3].map(|()| server.seat_in(server.post("/v1/match", request.clone()).ok()));
    seats.iter_mut().for_each(|seat| _ = seat.fetch());
    seats.sort_by_key(|seat| seat["you"].as_u64());
    let [first, second, _] = &mut seats;
    assert_eq!(second.act("resign", json!({}))["players"][1]["retired"], true);
    assert_eq!(already_applied(second, "resign", 2, json!({})), 1);
    second.attempt("resign", json!({})).problem(409, "not_your_turn", "already out");
    assert_ne!(second.player.post("/v1/match", request).ok()["id"], second["id"]);
    first.act("moves", json!({"move": "1"}));
    // By the rules, the retired seat has won.
    assert_eq!(eventually(|| Some(first.fetch()["places"].clone()).filter(Value::is_array)), json!([1, 3, 1]));
    assert_verifies(first);
}

#[test]
fn a_table_ends_with_a_resignation_if_nobody_can_move_for_the_seat_or_no_player_is_left() {
    let server = serving(&nim("legalMoves: undefined,"));
    let [_, mut second, _] = table(&server, json!({"players": 3}));
    assert_eq!(second.act("resign", json!({}))["places"], json!([1, 3, 1]));
    upload(&server, &nim("")).ok();
    let mut game = server.game(json!({"kind": "counter", "options": {"players": 3}}));
    (0..2).for_each(|_| _ = game.act("join", json!({"add_bot": true})));
    assert_eq!(game.act("resign", json!({}))["places"], json!([3, 1, 1]));
}

#[test]
fn an_earlier_edition_keeps_its_options_and_its_stored_resignations() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2");
    let [export, rules] = ["json", "js"].map(|end| format!("{folder}/resigned-table.{end}"));
    let (holds, output) = turnkeep(&["verify", &export, "--rules", &rules], b"");
    assert!(holds && output.contains("resigned"), "{output}");

    let mut server = serving(&nim(""));
    server.restart(|database| database.execute("UPDATE script_versions SET edition = 2"));
    server
        .post("/v1/games", json!({"kind": "counter", "options": {"bank_seconds": 9}}))
        .problem(422, "invalid", "bank");
    let [_, mut second, mut third] = table(&server, json!({"players": 3}));
    second.act("resign", json!({}));
    assert_eq!(third.act("resign", json!({}))["places"], json!([1, 3, 2]));
    assert_verifies(&second);
}

#[test]
fn fields_that_cannot_go_together_are_refused() {
    let server = serving(&counter("leaderboard: { order: ['moves'] },", ""));
    for (source, cause) in [
        (picking("undo: 'turn',"), "undo: cannot go with `secrets`"),
        (nim("undo: true,"), "undo"),
        (nim("timeLimit: 5,"), "only for one player"),
        (counter("timeLimit: () => -1,", ""), "`timeLimit` failed"),
        (counter("onRetire() {},", ""), "three or more"),
        (nim("options: { bank_seconds: { default: 1 } },"), "the server adds it"),
        (counter("openSeed: true, start: (ctx) => ({ n: ctx.elapsed }),", ""), "`openSeed` has no clock"),
        (counter("score: () => Date.now(),", ""), "no clock outside start"),
    ] {
        upload(&server, &source).problem(422, "invalid", cause);
    }
    upload(&server, &nim("")).ok();
    let with = |options: Value| server.post("/v1/games", json!({"kind": "counter", "options": options}));
    with(json!({"increment_seconds": 2})).problem(422, "invalid", "needs bank_seconds");
    assert_eq!(with(json!({"bank_seconds": 300})).ok()["options"]["turn_seconds"], 14 * 86_400);
}

#[test]
fn check_tries_retirements_and_refuses_an_unknown_field_of_a_result() {
    let folder = tempfile::tempdir().unwrap();
    for (fields, cause) in [
        ("result: ({ left }) => (left ? null : { winners: [0], score: [1, 2] }),", "unknown field score"),
        ("players: 3, onRetire() {},", "which has retired"),
    ] {
        std::fs::write(folder.path().join("rules.js"), nim(fields)).unwrap();
        let (holds, output) = turnkeep(&["check", folder.path().to_str().unwrap()], b"");
        assert!(!holds && output.contains(cause), "{output}");
    }
}
