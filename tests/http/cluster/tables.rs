//! Races at a table, across two servers.

use serde_json::json;

use super::{assert_sound, at_once, two_servers, via};
use crate::play::seating::{find_match, ids};
use crate::scripts::board_games::{picking, race};
use crate::scripts::{ADMIN, nim, table, upload};
use crate::support::{Database, Game, Process, text, turnkeep};

fn serving(database: &Database) -> [Process; 2] {
    let servers = two_servers(&database.location, &["--admin-token", ADMIN]);
    upload(&servers[0], &nim("")).ok();
    servers
}

#[test]
#[ignore = "needs PostgreSQL"]
fn entrants_who_ask_two_servers_at_once_play_each_pairing_once() {
    let database = Database::postgres();
    let servers = serving(&database);
    upload(&servers[0], &nim("onTimeout: 'move',")).ok();
    crate::contests::round_robins::race(&servers[0], |way, entrant| entrant.at(servers[way].address()));
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn leaving_joining_and_rematches_have_one_winner() {
    let database = Database::postgres();
    let [one, other] = serving(&database);
    for _ in 0..5 {
        let [first, second, mut third] = table(&one, json!({"players": 4}));
        at_once([(&one, &first), (&other, &second)], |(server, seat)| {
            via(server, seat).attempt("leave", json!({})).ok()
        });
        assert_eq!((ids(third.fetch()).len(), &third["you"]), (1, &json!(0)));

        let [mut host, guest] = table(&one, json!({"players": 3}));
        let (newcomer, path) = (other.at(other.address()), &host.path);
        let [left, _] = at_once([(&guest.player, "leave"), (&newcomer, "join")], |(client, action)| {
            client.post(&format!("{path}/{action}"), json!({})).status
        });
        let seated = ids(host.fetch()).len();
        assert!([(200, 2), (409, 3)].contains(&(left, seated)), "{left} with {seated} seated");

        let seats: [Game; 4] = table(&one, json!({"players": 4, "sticks": 99}));
        seats[..3].iter().for_each(|seat| _ = seat.attempt("resign", json!({})).ok());
        let asked = at_once([0, 1, 2, 3], |seat| {
            via([&one, &other][seat % 2], &seats[seat]).attempt("rematch", json!({})).ok()
        });
        let again = seats[0].get("/rematch").ok();
        assert!(again["status"] == "active" && asked.iter().all(|game| game["id"] == again["id"]));
    }
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_crowd_that_asks_both_servers_at_once_is_seated_once_in_pairs() {
    let database = Database::postgres();
    let [one, other] = serving(&database);
    let players: [_; 12] = std::array::from_fn(|number| one.player(&format!("player {number}")).0);
    let asks: [_; 24] = std::array::from_fn(|ask| players[ask / 2].at([&one, &other][ask % 2].address()));
    let games = at_once(asks, |player| find_match(&player, json!({}))["id"].clone());
    assert!(games.chunks(2).all(|twice| twice[0] == twice[1]));
    assert_eq!([one.items("/v1/games?status=active", 99).len(), one.items("/v1/games", 99).len()], [6, 6]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_players_games_that_finish_at_once_are_each_rated_once() {
    let database = Database::postgres();
    let [one, other] = serving(&database);
    let (champion, id) = one.player("champion");
    let games: [_; 8] = std::array::from_fn(|number| {
        let [game] = table(&champion, json!({"sticks": 1}));
        one.post(&format!("{}/join", game.path), json!({})).ok();
        via([&one, &other][number % 2], &game)
    });
    at_once(games, |game| game.attempt("moves", json!({"move": "1"})).ok());
    assert_eq!(other.items(&format!("/v1/players/{id}/ratings"), 9)[0]["games"], 8);
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_has_the_ratings_and_the_tables_that_wait() {
    let (source, target) = (Database::sqlite(), Database::postgres());
    let old = Process::serve(&source.location, &["--admin-token", ADMIN]);
    upload(&old, &nim("")).ok();
    let [winner, _] = table(&old, json!({"sticks": 1}));
    winner.attempt("moves", json!({"move": "1"})).ok();
    let path = format!("/v1/players/{}/ratings", text(&winner["players"][0]["id"]));
    let (ratings, waiting) = (old.get(&path).body, find_match(&old, json!({})));
    drop(old);
    let (copied, output) = turnkeep(&["copy", "--from", &source.location, "--to", &target.location], b"");
    assert!(copied, "{output}");
    let new = Process::serve(&target.location, &[]);
    assert_eq!((new.get(&path).body, &find_match(&new, json!({}))["id"]), (ratings, &waiting["id"]));
    assert_sound(&target.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn moves_retirements_and_deadlines_that_race_each_count_once() {
    let database = Database::postgres();
    let servers = serving(&database);
    upload(&servers[0], &picking("")).ok();
    for _ in 0..3 {
        race(&servers[0], |index, seat| via(&servers[index % 2], seat));
    }
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_upgrade_on_one_server_reaches_the_games_on_another() {
    let database = Database::postgres();
    let [one, other] = serving(&database);
    crate::scripts::upgrades::race(&one, |game| via(&other, game));
    assert_sound(&database.location);
}
