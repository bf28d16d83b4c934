//! Playing with others through the tools.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{call, seated};
use crate::scripts::{nim, serving};
use crate::support::{Client, Database, Process, TestServer, at_once, eventually, text, with_admin};

fn table(server: &Client, mut how: Value) -> super::Answer {
    (how["kind"], how["options"]) = (json!("schwarzer-peter"), json!({"players": 2}));
    call(server, "new_game", how)
}

/// Plays a game to its end, and sends each call to the next of the servers.
fn play_out(servers: &[&Client], first: &Value) -> Value {
    let mut servers = servers.iter().cycle();
    loop {
        let game = call(servers.next().unwrap(), "get_game", seated(first, json!({"wait": 60}))).says("next: ");
        if game["status"] == "finished" {
            return game;
        }
        call(servers.next().unwrap(), "move", seated(first, json!({"move": game["legal_moves"][0]}))).says("next: ");
    }
}

#[test]
fn bots_fill_the_other_seats() {
    let server = TestServer::start();
    for against in [json!("bots"), json!(null)] {
        let asked = json!({"kind": "schwarzer-peter", "options": {"players": 3}, "against": against});
        // A small hand can be gone at the deal, or before the resignation.
        let game = eventually(|| {
            Some(call(&server, "new_game", asked.clone()).says("You are a new player"))
                .filter(|game| game["state"]["hand_sizes"][0].as_u64().unwrap() >= 4)
        });
        let bots = game["players"].as_array().unwrap().iter().filter(|seat| seat["server_bot"] == true);
        assert_eq!((&game["status"], bots.count()), (&json!("active"), 2));
        call(&server, "resign", seated(&game, json!({}))).says("your place is 3");
    }
}

#[test]
fn two_agents_in_a_room_wait_for_their_turns() {
    let server = TestServer::start();
    let first = table(&server, json!({"room": "grün/1"})).says("Seats are still free");
    call(&server, "move", seated(&first, json!({"move": "0"}))).refuses("game_waiting", "get_game with wait");
    let started = Instant::now();
    call(&server, "get_game", seated(&first, json!({"wait": 0.3}))).says("Seats are still free");
    assert!(started.elapsed() >= Duration::from_millis(300));

    let second = table(&server, json!({"room": "grün/1"})).says("your seat: 1");
    let [one, other] = at_once([first, second], |game| play_out(&[&server], &game));
    assert!(one["id"] == other["id"] && one["places"].is_array(), "{one} {other}");
}

#[test]
fn a_matched_seat_is_kept_while_its_agent_waits_and_freed_by_resigning() {
    let server = TestServer::start();
    let game = table(&server, json!({"against": "anyone"})).says("Seats are still free");
    let last_asked = || server.database.number("SELECT asked_at FROM match_seats");
    let mut before = last_asked();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| call(&server, "get_game", seated(&game, json!({"wait": 60}))));
        // Once as the wait begins, and once in its course.
        for _ in 0..2 {
            before = eventually(|| Some(last_asked()).filter(|&asked| asked > before));
        }
        assert!(!waiting.is_finished());
        call(&server, "resign", seated(&game, json!({}))).says("The game is over");
        assert_eq!(waiting.join().unwrap().says("new_game")["outcome"], "abandoned");
    });
}

#[test]
fn a_wait_gives_the_game_that_ends_as_it_begins_and_takes_no_new_seat() {
    let server = serving(&nim("result: () => ({ winners: [0] }),"));
    let [ada, bo] = ["ada", "bo"].map(|name| server.player(name).0);
    let seek = json!({"kind": "counter", "against": "anyone"});
    for _ in 0..30 {
        let id = call(&ada, "new_game", seek.clone()).says("Seats are still free")["id"].clone();
        let calls = [(&ada, "get_game", json!({"game": id, "wait": 5})), (&bo, "new_game", seek.clone())];
        for game in at_once(calls, |(player, tool, arguments)| call(player, tool, arguments).says("next: ")) {
            assert_eq!(game["id"], id);
        }
    }
    assert_eq!(server.database.number("SELECT count(*) FROM games WHERE status = 'finished'"), 30);
    assert_eq!(server.database.number("SELECT count(*) FROM games"), 30);
}

#[test]
fn two_agents_play_a_round_robin_and_a_waiting_seat_is_kept() {
    let (server, admin) = with_admin(|_| ());
    let players = [(); 2].map(|()| admin.post("/v1/players", json!({})).ok());
    let plan = json!({"id": "cup", "kind": "schwarzer-peter", "options": {"players": 2},
        "entrants": [players[0]["id"], players[1]["id"]], "closes_at": "2999-01-01T00:00:00Z"});
    admin.post("/v1/admin/contests", plan).ok();
    let entrants = players.map(|player| server.with_token(text(&player["token"])));
    let enter = |entrant: &Client| call(entrant, "new_game", json!({"contest": "cup"}));
    enter(&server).refuses("forbidden", "list");

    let waiting = enter(&entrants[0]).says("Seats are still free");
    let last_asked = || server.database.number("SELECT asked_at FROM match_seats");
    let before = last_asked();
    eventually(|| {
        let kept = call(&entrants[0], "get_game", json!({"game": waiting["id"]})).says("Seats are still free");
        assert_eq!(kept["id"], waiting["id"]);
        (last_asked() > before).then_some(())
    });
    at_once([(&entrants[0], waiting), (&entrants[1], enter(&entrants[1]).says("Rules: "))], |(entrant, first)| {
        assert!(play_out(&[entrant], &first)["places"].is_array());
        assert!(play_out(&[entrant], &enter(entrant).says("Rules: "))["places"].is_array());
        enter(entrant).refuses("no_deals_left", "You are done");
    });
    assert_eq!(call(&server, "leaderboard", json!({"id": "contest.cup"})).says("\"points\":")["total"], 2);
}

#[test]
fn a_stop_ends_a_wait_with_an_answer() {
    let mut server = TestServer::start();
    let (client, game) = (server.at(server.address()), table(&server, json!({"room": "red"})).says("free"));
    let waiting = std::thread::spawn(move || call(&client, "get_game", seated(&game, json!({"wait": 60}))));
    eventually(|| (server.metric("streams") == 1).then_some(()));
    server.restart(|_| ());
    waiting.join().unwrap().says("Seats are still free");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn any_server_of_two_answers_any_call() {
    let database = Database::postgres();
    let [one, other] = at_once([(); 2], |()| Process::serve(&database.location, &[]));
    let seats = [&one, &other].map(|server| table(server, json!({"against": "anyone"})).says("Rules: "));
    let [first, second] = at_once(seats, |game| play_out(&[&one, &other, &other], &game));
    assert!(first["id"] == second["id"] && first["places"].is_array(), "{first} {second}");
    database.assert_sound();
}
