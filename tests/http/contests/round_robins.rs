//! Round robins, arranged games, and the results of contests.

use serde_json::{Value, json};

use super::{close, enter, try_open};
use crate::scripts::{ADMIN, nim, serving};
use crate::support::{Client, Game, TestServer, at_once, eventually, text, turnkeep, with_admin};

/// Opens a round robin in which seat 0 takes both sticks and wins, or takes one and loses.
pub fn open<const N: usize>(server: &Client, fields: Value) -> [(Client, String); N] {
    let entrants: [_; N] = std::array::from_fn(|number| server.player(&format!("entrant {number}")));
    let ids = Vec::from_iter(entrants.iter().map(|(_, id)| id));
    let mut body = json!({"kind": "counter", "options": {"sticks": 2}, "entrants": ids});
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    assert_eq!(try_open(&server.with_token(ADMIN), body).ok()["format"], "round_robin");
    entrants
}

/// Has two entrants begin a game, and gives their seats with the winner's first.
fn meet(winner: &Client, loser: &Client) -> [Game; 2] {
    let mut seats = [winner, loser].map(|entrant| enter(entrant, json!({})));
    // A short clock may have run out by the time of the fetch, so the status is that of the answer that filled the table.
    assert_eq!(json!([seats[1]["id"], seats[1]["status"]]), json!([seats[0].fetch()["id"], "active"]));
    seats
}

fn beat(winner: &Client, loser: &Client) -> Game {
    let [winner, mut loser] = meet(winner, loser);
    loser.act("resign", json!({}));
    winner
}

fn table(server: &Client) -> Value {
    let row = |row: &Value| ["points", "wins", "draws", "losses"].map(|name| row["metrics"][name].clone());
    server.items("/v1/leaderboards/contest.cup", 9).iter().map(|entry| json!(row(entry))).collect()
}

fn results(server: &Client) -> Value {
    eventually(|| Some(server.get("/v1/contests/cup/results")).filter(|reply| reply.status == 200)).json()
}

fn verify(games: &str, results: &Value, flags: &[&str]) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    let [rules, file] = ["rules.js", "results.json"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&rules, nim("onTimeout: 'move',")).unwrap();
    std::fs::write(&file, results.to_string()).unwrap();
    let rules = if results["contest"]["kind"] == "counter" { vec!["--rules", &rules] } else { Vec::new() };
    turnkeep(&[&["verify", "-", "--results", &file], &rules[..], flags].concat(), games.as_bytes())
}

#[track_caller]
pub fn assert_results_hold(server: &Client) -> String {
    let results = results(server);
    let (holds, output) = verify(&server.get("/v1/exports?contest=cup").body, &results, &[]);
    assert!(holds, "{output}");
    output
}

pub fn serve() -> TestServer {
    serving(&nim("onTimeout: 'move',"))
}

/// Has five entrants play all their games, each asking twice at once, by way of `route`.
pub fn race(server: &Client, route: impl Fn(usize, &Client) -> Client + Sync) {
    let entrants: [_; 5] = open(server, json!({"deals": 2}));
    at_once(entrants, |(entrant, _)| {
        loop {
            let asked = at_once([0, 1], |way| route(way, &entrant).post("/v1/contests/cup/games", json!({})));
            let Some(reply) = asked.iter().find(|reply| reply.status != 409) else { break };
            let mut game = entrant.seat_in(reply.ok());
            while game["status"] != "finished" {
                match game["legal_moves"] == json!([]) {
                    true => game.now = game.get(&format!("?after={}&wait=30", game.version())).ok(),
                    false => _ = game.act("moves", json!({"move": "2"})),
                }
            }
        }
    });
    assert_eq!(table(server), json!(vec![[16, 8, 0, 8]; 5]));
    assert_eq!(server.items("/v1/contests/cup/pairings", 7).len(), 40);
    close(&server.with_token(ADMIN));
    assert_results_hold(server);
}

#[test]
fn each_pair_plays_its_games_once_in_each_order() {
    let server = serve();
    race(&server, |_, entrant| entrant.clone());
    server.database.assert_sound();
}

#[test]
fn a_game_is_public_unrated_without_bots_and_forfeited_when_late() {
    let server = serve();
    let [(ada, id), (bo, _)] = open(&server, json!({"options": {"turn_seconds": 1}}));
    let waiting = enter(&ada, json!({}));
    assert_eq!((&waiting["status"], &waiting["contest"]), (&json!("waiting"), &json!({"id": "cup", "deal": null})));
    waiting.attempt("join", json!({"add_bot": true})).problem(403, "forbidden", "no bot");
    bo.post(&format!("{}/join", waiting.path), json!({})).problem(403, "forbidden", "matching");
    server.player("cy").0.post("/v1/contests/cup/games", json!({})).problem(403, "forbidden", "list");
    ada.post("/v1/contests/cup/games", json!({"deal": 1})).problem(422, "invalid", "deal");
    let mut game = enter(&bo, json!({}));
    assert_eq!(server.get(&game.path).ok()["id"], waiting["id"]);
    eventually(|| (game.fetch()["status"] == "finished").then_some(()));
    assert_eq!((&game["places"], &game["move_count"]), (&json!([2, 1]), &json!(0)));
    assert!(server.items(&format!("/v1/players/{id}/ratings"), 9).is_empty());
    let own = json!({"deal": null, "game_id": game["id"], "status": "finished", "counts": true});
    assert_eq!(
        (ada.items("/v1/contests/cup/games", 9), bo.items("/v1/contests/cup/games", 9)),
        (vec![own.clone()], vec![own])
    );
    assert_eq!(server.items("/v1/contests/cup/pairings", 9)[0]["points"], json!([0, 2]));
    for entrant in game["players"].as_array().unwrap() {
        assert_eq!(server.get(&format!("/v1/exports?contest=cup&player={}", text(&entrant["id"]))).lines().len(), 1);
    }
    server.database.assert_sound();
}

#[test]
fn the_close_lets_games_end_and_scores_those_never_begun() {
    let mut server = serve();
    let admin = server.with_token(ADMIN);
    let [(ada, _), (bo, _), (cy, _), (di, _)] = open(&server, json!({}));
    beat(&ada, &bo);
    let [_, mut loser] = meet(&ada, &cy);
    let mut waiting = enter(&di, json!({}));
    close(&admin);
    eventually(|| (waiting.fetch()["outcome"] == "abandoned").then_some(()));
    bo.post("/v1/contests/cup/games", json!({})).problem(409, "contest_not_open", "closed");
    server.restart(|_| ());
    server.get("/v1/contests/cup/results").problem(409, "contest_not_closed", "last game");
    assert_eq!(enter(&cy, json!({}))["id"], loser["id"]);
    cy.game(json!({"kind": "counter"})).attempt("join", json!({"add_bot": true})).problem(409, "no_hint", "contest");
    loser.act("resign", json!({}));
    assert!(assert_results_hold(&server).contains("never begun: 10."));
    assert_eq!(table(&server), json!([[12, 6, 0, 0], [4, 2, 0, 2], [4, 2, 0, 2], [0, 0, 0, 6]]));
    server.database.assert_sound();
}

#[test]
fn results_still_hold_after_what_the_admin_and_erasures_take_away() {
    let server = serve();
    let admin = server.with_token(ADMIN);
    let [(ada, ada_id), (bo, bo_id), (cy, _), (di, di_id)] = open(&server, json!({}));
    let delete =
        |game: &Game, rest: &str| assert_eq!(admin.delete(&format!("/v1/admin{}{rest}", &game.path[3..])), 204);
    beat(&ada, &bo);
    delete(&beat(&ada, &bo), "");
    let [struck, deleted, _] = [beat(&ada, &bo), beat(&cy, &ada), beat(&cy, &di)];
    admin.patch("/v1/admin/contests/cup", json!({"entrants": [ada_id, di_id]})).ok();
    assert_eq!(cy.delete("/v1/players/me?purge=true"), 204);
    admin.patch(&format!("/v1/admin/players/{di_id}"), json!({"banned": true})).ok();
    ada.post("/v1/contests/cup/games", json!({})).problem(409, "no_deals_left", "all your games");
    close(&admin);
    assert_eq!(results(&server)["entrants"].as_array().unwrap().len(), 4);
    delete(&struck, "/entries");
    delete(&deleted, "");
    assert_eq!(admin.delete(&format!("/v1/admin/players/{bo_id}?purge=true")), 204);
    let output = assert_results_hold(&server);
    assert!(output.contains("struck or deleted: 2.") && output.contains("banned or purged: 2."), "{output}");
    server.database.assert_sound();
    assert_eq!(
        (admin.delete("/v1/admin/contests/cup"), server.database.number("SELECT count(*) FROM pairings")),
        (204, 0)
    );
}

#[test]
fn verify_names_the_first_game_or_row_that_is_wrong() {
    let (server, admin) = with_admin(|_| ());
    let entrants = ["ada", "bo", "cy"].map(|name| server.player(name));
    let ids = entrants.each_ref().map(|(_, id)| id);
    try_open(&admin, json!({"deals": 2, "options": {"width": 3, "height": 3}, "entrants": ids})).ok();
    [0, 0, 1].into_iter().for_each(|entrant| _ = enter(&entrants[entrant].0, json!({})).play_out());
    close(&admin);
    assert!(assert_results_hold(&server).contains("95% interval"));
    let (results, games) = (results(&server), server.get("/v1/exports?contest=cup").body);
    assert_eq!(results["standings"][0]["mean"], results["standings"][0]["metrics"]["score"].as_f64().unwrap() / 2.0);
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, server.get("/v1/keys").body).unwrap();
    let with_keys = ["--keys", keys.path().to_str().unwrap()];
    assert!(verify(&games, &results, &with_keys).0);
    let (first, rest) = games.split_once('\n').unwrap();
    let first_id = serde_json::from_str::<Value>(first).unwrap()["id"].clone();
    let changed = |pointer: &str, value: Value| {
        let mut changed = results.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        changed
    };
    let (holds, output) = verify(&games, &changed("/standings/0/player/name", json!("eve")), &with_keys);
    assert!(!holds && output.contains("--results: its `signature` is wrong"), "{output}");
    let (rows, hashes) = (&results["standings"], &results["contest"]["seed_hashes"]);
    for (games, results, cause) in [
        (rest, results.clone(), text(&first_id)),
        (&games, changed("/games", json!(results["games"].as_array().unwrap()[1..])), "not among"),
        (&games, changed("/contest/seed_hashes", json!([hashes[1], hashes[0]])), "seed is not that of deal 1"),
        (&games, changed("/standings/1/metrics/score", json!(99_999)), "row 2 of the standings: `metrics`"),
        (&games, changed("/standings/2/metrics/deals", json!(1)), "row 3"),
        (&games, changed("/standings/0/interval/0", json!(1e9)), "row 1"),
        (&games, changed("/standings", json!([rows[0], rows[2]])), "row 2"),
        (&games, changed("/standings", json!([rows[0], rows[1], rows[2], rows[2]])), "row 4"),
    ] {
        let (holds, output) = verify(games, &results, &[]);
        assert!(!holds && output.contains(cause), "{cause}: {output}");
    }
}

#[test]
fn a_round_robin_that_cannot_be_played_is_refused() {
    let server = serve();
    let [ada, bo] = ["ada", "bo"].map(|name| server.player(name).1);
    for (fields, cause) in [
        (json!({"entrants": null}), "2 to 200"),
        (json!({"entrants": [ada, ada]}), "2 to 200"),
        (json!({"options": {"players": 3}}), "one for 3"),
        (json!({"deals": [{}]}), "must be a number"),
        (json!({"closes_at": null, "repeat": "day"}), "repeat"),
    ] {
        let mut body = json!({"kind": "counter", "entrants": [ada, bo]});
        body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        try_open(&server.with_token(ADMIN), body).problem(422, "invalid", cause);
    }
}

#[test]
fn a_game_in_rust_is_forfeited_too() {
    // One deal in 347 ends the game at once.
    let (server, mut game) = eventually(|| {
        let server = serve();
        let entrants = open(&server, json!({"kind": "schwarzer-peter", "options": {"players": 2, "turn_seconds": 1}}));
        let [_, game] = entrants.map(|(entrant, _)| enter(&entrant, json!({})));
        (game["status"] == "active").then_some((server, game))
    });
    eventually(|| (game.fetch()["outcome"] == "resigned").then_some(()));
    close(&server.with_token(ADMIN));
    assert_results_hold(&server);
    assert_eq!(table(&server), json!([[2, 1, 0, 0], [0, 0, 0, 1]]));
}

#[test]
fn the_admin_arranges_a_game() {
    let server = serve();
    let [(_, ada), (bo_client, bo), (_, cy)] = ["ada", "bo", "cy"].map(|name| server.player(name));
    let arrange = |body| server.with_token(ADMIN).post("/v1/admin/games", body);
    let game = arrange(json!({"kind": "counter", "seats": [bo, cy, ada]})).ok();
    assert_eq!(
        (&game["status"], &game["you"], &game["players"][2]["id"]),
        (&json!("active"), &json!(null), &json!(ada))
    );
    bo_client.seat_in(game).act("moves", json!({"move": "1"}));
    assert_eq!(server.items(&format!("/v1/games?player={ada}"), 9).len(), 1);
    for (seats, cause) in
        [(json!([ada]), "2 to 4"), (json!([ada, ada]), "twice"), (json!([ada, "0".repeat(32)]), "not exist")]
    {
        arrange(json!({"kind": "counter", "seats": seats})).problem(422, "invalid", cause);
    }
    arrange(json!({"kind": "counter", "options": {"players": 3}, "seats": [ada, bo]})).problem(422, "invalid", "for 3");
    server.database.assert_sound();
}

#[test]
fn the_notes_of_a_public_game_wait_for_the_last_game_of_its_round_robin() {
    let server = serve();
    let [(ada, _), (bo, _)] = open(&server, json!({}));
    let on_turn = |seats: [Game; 2]| seats.into_iter().find(|game| game["you"] == 0).unwrap();
    let mut first = on_turn(meet(&ada, &bo));
    assert_eq!(first.act("moves", json!({"move": "2", "note": "my opening"}))["status"], "finished");
    let shows_note = || {
        ["history", "replay"]
            .map(|route| server.get(&format!("{}/{route}", first.path)).ok().to_string().contains("my opening"))
    };
    let mut last = on_turn(meet(&ada, &bo));
    assert_eq!(shows_note(), [false; 2]);
    close(&server.with_token(ADMIN));
    assert_eq!(shows_note(), [false; 2]);
    last.act("resign", json!({}));
    results(&server);
    assert_eq!(shows_note(), [true; 2]);
}

#[test]
fn the_blocks_of_the_cross_table_show_each_game_once_for_each_seat() {
    let server = serve();
    // So many games each way leave room for two entrants in a block.
    let [(ada, _), (bo, _), (cy, _)] = open(&server, json!({"deals": 200}));
    let games = [beat(&ada, &bo), beat(&ada, &cy), beat(&cy, &ada), beat(&ada, &cy)];
    let block = |query: &str| server.get(&format!("/contests/cup?{query}")).body;
    let pages = ["rows=1", "rows=2&columns=3", "rows=99&columns=0", "rows=3&columns=3"].map(block).concat();
    for (game, class) in games.iter().flat_map(|game| [(game, "won"), (game, "lost")]) {
        assert_eq!(pages.matches(&format!(r#"class="{class}" href="/games/{}""#, text(&game["id"]))).count(), 1);
    }
    assert_eq!(server.get("/v1/contests/cup").ok()["games_each"], 800);
}

#[test]
fn an_erased_entrant_leaves_their_table_and_loses_their_game() {
    let server = serve();
    let [(ada, _), (bo, _), (cy, _)] = open(&server, json!({"options": {"turn_seconds": 86_400}}));
    let [mut game, _] = meet(&ada, &bo);
    let waiting = enter(&cy, json!({}));
    [&bo, &cy].into_iter().for_each(|entrant| assert_eq!(entrant.delete("/v1/players/me"), 204));
    let seat = game.fetch()["you"].as_u64().unwrap() as usize;
    assert_eq!((&game["places"][seat], &server.get(&waiting.path).ok()["outcome"]), (&json!(1), &json!("abandoned")));
}

#[test]
fn a_game_counts_for_neither_if_both_run_out_of_time_together() {
    let server = serving(&nim("turn: () => [0, 1],"));
    let [(ada, _), (bo, _)] = open(&server, json!({"options": {"turn_seconds": 1}}));
    let [mut game, _] = meet(&ada, &bo);
    eventually(|| (game.fetch()["status"] == "finished").then_some(()));
    assert_eq!((&game["outcome"], table(&server)), (&json!("abandoned"), json!(vec![[0; 4]; 2])));
    server.database.assert_sound();
}
