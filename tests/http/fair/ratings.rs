//! Which games are rated, and for whom.

use serde_json::{Value, json};

use crate::scripts::{nim, serving, table, upload};
use crate::support::{Client, Game, eventually, text, with_admin};

/// A game of two that `winner` wins with its next move, `3`.
pub fn about_to_win(winner: &Client, loser: &Client) -> Game {
    let mut host = loser.game(json!({"kind": "counter"}));
    let seat = winner.seat_in(winner.post(&format!("{}/join", host.path), json!({})).ok());
    host.act("moves", json!({"move": "2"}));
    seat
}

/// Why the game that this wins is not rated.
pub fn win(game: &Game) -> Value {
    game.attempt("moves", json!({"move": "3"})).ok();
    let ratings = game.get("/ratings").ok();
    assert_eq!(ratings["items"].as_array().unwrap().len(), if ratings["unrated"].is_null() { 2 } else { 0 });
    ratings["unrated"].clone()
}

/// The cap begins anew at midnight.
pub fn wait_out_midnight() {
    let left = 86_400 - std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() % 86_400;
    if left < 60 {
        std::thread::sleep(std::time::Duration::from_secs(left + 1));
    }
}

#[test]
fn five_games_a_day_are_rated_against_one_opponent_or_the_guests_of_one_address() {
    wait_out_midnight();
    let (server, admin) = with_admin(|settings| {
        (settings.rate_limit, settings.trusted_proxies) = (10_000, vec!["127.0.0.1".into()]);
    });
    upload(&server, &nim("")).ok();
    let from = |client: &Client, address: &str| client.with_header("x-forwarded-for", address);
    let (farmer, _) = admin.player("farmer");
    for host in 1..=5 {
        assert_eq!(win(&about_to_win(&farmer, &from(&server, &format!("2001:db8::{host}")))), Value::Null);
    }
    let sixth = about_to_win(&farmer, &from(&server, "2001:db8::6"));
    let path = format!("{}/ratings", sixth.path);
    assert_eq!(
        [&farmer, &server].map(|viewer| viewer.get(&path).ok()["unrated"].clone()),
        [json!("daily_cap"), Value::Null]
    );
    assert_eq!(win(&sixth), "daily_cap");
    assert_eq!(win(&about_to_win(&farmer, &from(&admin.player("pupil").0, "2001:db8::7"))), Value::Null);

    let (traveller, _) = server.player("traveller");
    let results =
        Vec::from_iter((1..=6).map(|host| win(&about_to_win(&farmer, &from(&traveller, &format!("192.0.2.{host}"))))));
    assert_eq!(json!(results), json!([null, null, null, null, null, "daily_cap"]));
    server.database.assert_sound();
}

#[test]
fn the_cap_is_settled_when_a_game_begins() {
    wait_out_midnight();
    let (server, admin) = with_admin(|settings| settings.rate_limit = 10_000);
    upload(&server, &nim("")).ok();
    let [cheat, spare, honest] = ["cheat", "spare", "honest"].map(|name| admin.player(name).0);
    let join =
        |player: &Client, game: &Game| player.seat_in(player.post(&format!("{}/join", game.path), json!({})).ok());
    let mut lost = cheat.game(json!({"kind": "counter", "options": {"players": 3}}));
    let [mut second, mut third] = [&spare, &honest].map(|player| join(player, &lost));
    lost.act("moves", json!({"move": "1"}));
    second.act("moves", json!({"move": "1"}));

    // The table of three has the first of the day's five places, and a game that nobody plays gives its place back.
    let mut unplayed = join(&spare, &cheat.game(json!({"kind": "counter"})));
    let mut others = Vec::from_iter((0..4).map(|_| about_to_win(&cheat, &spare)));
    unplayed.act("resign", json!({}));
    assert_eq!(unplayed.get("/ratings").ok()["unrated"], "too_few_moved");
    others.extend((0..2).map(|_| about_to_win(&cheat, &spare)));
    let expected = json!([null, null, null, "daily_cap", null, "daily_cap"]);
    assert_eq!(Value::from_iter(others.iter().map(|game| game.get("/ratings").ok()["unrated"].clone())), expected);
    assert_eq!(Value::from_iter(others.iter().map(win)), expected);

    third.act("moves", json!({"move": "3"}));
    assert_eq!(lost.get("/ratings").ok()["items"].as_array().unwrap().len(), 3);
    server.database.assert_sound();
}

#[test]
fn guests_who_resign_cannot_feed_a_board_of_wins_and_their_address_is_not_kept() {
    wait_out_midnight();
    let (mut server, _) = with_admin(|settings| settings.rate_limit = 10_000);
    let (farmer, id) = server.player("farmer");
    for _ in 0..20 {
        let host = farmer.game(json!({"kind": "schwarzer-peter"}));
        server.seat_in(server.post(&format!("{}/join", host.path), json!({})).ok()).attempt("resign", json!({}));
    }
    let row = &server.get(&format!("/v1/leaderboards/schwarzer-peter?around={id}&limit=1")).ok()["items"][0];
    // A deal that ends the game at once is rated, and counts beside those that are not.
    let rated =
        server.items(&format!("/v1/players/{id}/ratings"), 9).first().map_or(0, |own| own["games"].as_i64().unwrap());
    assert_eq!(row["metrics"]["played"], 5 + rated);
    server.restart(|database| database.execute("UPDATE opponents SET day = day - 1"));
    let kept = "SELECT (SELECT count(*) FROM guest_seats) + (SELECT count(*) FROM opponents)";
    eventually(|| (server.database.number(kept) == 0).then_some(()));
    server.database.assert_sound();
}

#[test]
fn a_seat_that_only_the_clock_has_played_is_left_out_of_even_a_long_game() {
    let mut server =
        serving(&nim("onTimeout: 'move', bot: () => '1', turn: (state) => (state.left > 1 ? state.left % 2 : 2),"));
    let mut seats: [Game; 4] = table(&server, json!({"players": 4, "sticks": 99, "turn_seconds": 2}));
    // Seat 2 has the last turn, and seat 3 has none.
    let mut left = 99;
    while left > 1 {
        left = seats[left % 2].act("moves", json!({"move": "1"}))["state"]["left"].as_u64().unwrap() as usize;
    }
    server.restart(|_| ());
    eventually(|| (seats[0].fetch()["status"] == "finished").then_some(()));
    let rated = seats[0].get("/ratings").ok()["items"].as_array().unwrap().clone();
    let seat_of = |change: &Value| (0..4).find(|&seat| seats[0]["players"][seat]["id"] == change["player"]).unwrap();
    assert_eq!(Vec::from_iter(rated.iter().map(seat_of)), [0, 1, 3]);
    server.database.assert_sound();
}

#[test]
fn a_match_draws_its_seats_and_a_rematch_moves_them_on() {
    let server = serving(&nim(""));
    let players = ["a", "b", "c"].map(|name| server.player(name).0);
    let order =
        |game: &Game| String::from_iter(game["players"].as_array().unwrap().iter().map(|seat| text(&seat["name"])));
    let ask_all = |path: &str, body: Value| {
        let [mut first, _, mut last] =
            players.each_ref().map(|player| player.seat_in(player.post(path, body.clone()).ok()));
        first.act("resign", json!({}));
        last.act("resign", json!({}));
        last
    };
    let mut drawn = std::collections::BTreeSet::new();
    let game = eventually(|| {
        let game = ask_all("/v1/match", json!({"kind": "counter", "options": {"players": 3}}));
        drawn.insert(order(&game));
        (drawn.len() == 6 && order(&game) == "bac").then_some(game)
    });
    let rematch = ask_all(&format!("{}/rematch", game.path), json!({}));
    assert_eq!(order(&rematch), "cba");
    crate::scripts::assert_verifies(&rematch);
    assert_eq!(rematch.get("/replay").ok()["log"][1]["order"], json!([2, 1, 0]));
    server.database.assert_sound();
}

#[test]
fn a_guest_who_resigns_at_once_cannot_feed_the_others_ratings() {
    wait_out_midnight();
    let (server, admin) = with_admin(|settings| settings.rate_limit = 10_000);
    upload(&server, &nim("")).ok();
    let (farmer, id) = admin.player("farmer");
    for round in 0..8 {
        let mut host = farmer.game(json!({"kind": "counter", "options": {"players": 3, "sticks": 99}}));
        let [mut honest, mut spare] = [admin.player(&format!("honest {round}")).0, server.clone()]
            .map(|client| client.seat_in(client.post(&format!("{}/join", host.path), json!({})).ok()));
        host.act("moves", json!({"move": "1"}));
        honest.act("moves", json!({"move": "1"}));
        spare.act("resign", json!({}));
        honest.act("resign", json!({}));
    }
    assert_eq!(server.items(&format!("/v1/players/{id}/ratings"), 9)[0]["games"], 5);
}
