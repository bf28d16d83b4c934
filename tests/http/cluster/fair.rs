//! The races of fair play, between two servers.

use std::time::Duration;

use serde_json::{Value, json};

use super::{assert_sound, at_once, two_servers, via};
use crate::contests::{close, enter, try_open};
use crate::fair::ratings::{about_to_win, wait_out_midnight, win};
use crate::fair::standings;
use crate::scripts::{nim, table, upload};
use crate::support::{ADMIN, Database, Game, Process, eventually, text};

const FLAGS: [&str; 2] = ["--admin-token", ADMIN];

#[test]
#[ignore = "needs PostgreSQL"]
fn of_a_fifth_and_a_sixth_game_at_once_one_is_rated() {
    wait_out_midnight();
    let database = Database::postgres();
    let servers = two_servers(&database.location, &[&FLAGS[..], &["--rate-limit", "10000"]].concat());
    upload(&servers[0], &nim("")).ok();
    for round in 0..3 {
        let [farmer, feeder] = ["a", "b"].map(|name| servers[0].with_token(ADMIN).player(&format!("{name}{round}")).0);
        (0..4).for_each(|_| assert_eq!(win(&about_to_win(&farmer, &feeder)), Value::Null));
        let seats = servers.each_ref().map(|server| {
            let host = feeder.game(json!({"kind": "counter"}));
            let seat = via(server, &farmer.seat_in(host.get("").ok()));
            (host, seat)
        });
        let games = at_once(seats, |(mut host, seat)| {
            seat.attempt("join", json!({})).ok();
            host.act("moves", json!({"move": "2"}));
            seat
        });
        assert_eq!(at_once(games, |game| win(&game)).iter().filter(|unrated| unrated.is_null()).count(), 1);
    }
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_contest_stops_hints_on_the_other_server_and_keeps_those_who_leave_as_it_closes() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &FLAGS);
    let (admin, practice) = (one.with_token(ADMIN), other.twenty48(4));
    let pupils = ["a", "b", "c", "d"].map(|name| admin.player(name));
    practice.attempt("hint", json!({})).ok();
    try_open(&admin, json!({"entrants": pupils.each_ref().map(|(_, id)| id)})).ok();
    practice.attempt("hint", json!({})).problem(409, "no_hint", "contest");
    let [a, b, c, d] = pupils.map(|(pupil, _)| {
        let mut game = enter(&pupil.at(other.address()), json!({}));
        while game["score"] == 0 {
            game.step();
        }
        Some(game)
    });
    let act = |game: Option<Game>| {
        game.map_or_else(|| close(&admin), |game| _ = game.player.delete("/v1/players/me?purge=true"))
    };
    at_once([a, b, None, c, d], act);
    eventually(|| (standings(&one, "cup") == json!(vec![("deleted player", 1); 4])).then_some(()));
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_purge_leaves_none_of_the_games_that_its_player_goes_on_making() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &FLAGS);
    for round in 0..10 {
        let (player, id) = other.player(&format!("p{round}"));
        at_once([0, 1, 2, 3, 4], |role| {
            if role == 0 {
                std::thread::sleep(Duration::from_millis(20));
                assert_eq!(one.with_token(ADMIN).delete(&format!("/v1/admin/players/{id}?purge=true")), 204);
            }
            while player.post("/v1/games", json!({"kind": "2048"})).status == 201 {}
        });
    }
    assert_eq!(database.number("SELECT (SELECT count(*) FROM games) + (SELECT count(*) FROM seats)"), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_outage_of_all_servers_moves_a_deadline_alike_on_each() {
    let database = Database::postgres();
    let first = Process::serve(&database.location, &FLAGS);
    upload(&first, &nim("")).ok();
    let [_, game] = table(&first, json!({"turn_seconds": 3600}));
    drop(first);
    std::thread::sleep(Duration::from_secs(2));
    let servers = two_servers(&database.location, &FLAGS);
    let time = |value: &Value| {
        time::OffsetDateTime::parse(text(value), &time::format_description::well_known::Rfc3339).unwrap()
    };
    let moved = eventually(|| {
        let [one, other] = servers.each_ref().map(|server| time(&server.get(&game.path).ok()["turn_deadline"]));
        Some(one - time(&game["turn_deadline"])).filter(|moved| one == other && moved.is_positive())
    });
    assert!(moved >= Duration::from_secs(2), "{moved}");
}
