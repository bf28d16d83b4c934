//! Ratings of games for several players.

use serde_json::{Value, json};

use crate::scripts::{ADMIN, nim, serving, table};
use crate::support::{Client, Game, text, turnkeep};

/// A game of two that the second seat has won.
fn decided(server: &Client) -> [Game; 2] {
    let [mut loser, mut winner] = table(server, json!({}));
    loser.act("moves", json!({"move": "2"}));
    winner.act("moves", json!({"move": "3"}));
    [loser, winner]
}

fn board(server: &Client) -> Value {
    server.items("/v1/leaderboards/counter.rating", 9).iter().map(|entry| entry["metrics"].clone()).collect()
}

#[test]
fn a_finish_rates_its_players_once_and_outlives_a_strike_a_ban_and_an_erasure() {
    let server = serving(&nim(""));
    let [loser, winner] = decided(&server);
    let [lost, won] = [0, 1].map(|seat| text(&winner["players"][seat]["id"]));
    assert_eq!(winner["leaderboards"], json!(["counter.rating"]));
    assert_eq!(
        winner.get("/ratings").ok()["items"][0],
        json!({"player": won, "place": 1, "before": 1000, "after": 1138})
    );
    let admin = server.with_token(ADMIN);
    admin.send("DELETE", &format!("/v1/admin/games/{}/entries", text(&winner["id"])), "");
    assert_eq!(board(&server), json!([{"rating": 1138, "games": 1}, {"rating": 927, "games": 1}]));
    assert_eq!(server.get("/v1/leaderboards/counter.rating?period=day&per=game").ok()["total"], 2);
    assert!(server.get(&format!("/players/{won}")).body.contains("Rating in Counter: 1,138"));

    let [mut first, mut second] =
        [&winner, &loser].map(|seat| seat.player.seat_in(seat.attempt("rematch", json!({})).ok()));
    first.act("moves", json!({"move": "1"}));
    second.act("moves", json!({"move": "1"}));
    loser.player.send("DELETE", "/v1/players/me", "");
    assert_eq!(first.fetch()["places"], json!([1, 2]));
    let rating = &server.items(&format!("/v1/players/{won}/ratings"), 9)[0];
    assert_eq!(board(&server), json!([{"rating": rating["rating"], "games": 2}]));
    server.get(&format!("/v1/players/{lost}/ratings")).problem(404, "not_found", "player");
    admin.send("PATCH", &format!("/v1/admin/players/{won}"), r#"{"banned": true}"#).ok();
    assert_eq!(board(&server), json!([]));
    server.database.assert_sound();
}

#[test]
fn a_resignation_counts_only_once_each_seat_has_moved() {
    let server = serving(&nim(""));
    for (moves, rated) in [(0, 0), (1, 0), (2, 2)] {
        let mut seats: [Game; 2] = table(&server, json!({}));
        seats.iter_mut().take(moves).for_each(|seat| _ = seat.act("moves", json!({"move": "1"})));
        seats[1].act("resign", json!({}));
        assert_eq!(seats[1].get("/ratings").ok()["items"].as_array().unwrap().len(), rated);
    }
    server.database.assert_sound();
}

#[test]
fn verify_finds_a_rating_that_does_not_follow() {
    for (forgery, fault) in [
        ("UPDATE rating_changes SET mu = mu + 0.001 WHERE place = 1", "change 1 of the rating in counter"),
        ("UPDATE rating_changes SET place = 3 WHERE place = 2", "other places"),
        ("DELETE FROM ranks", "counter.rating/all/p"),
    ] {
        let mut server = serving(&nim(""));
        decided(&server);
        server.restart(|database| {
            database.execute(forgery);
            let (holds, output) = turnkeep(&["verify", "--database", &database.location], b"");
            assert!(!holds && output.contains(fault), "{output}");
        });
    }
}
