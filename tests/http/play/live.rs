//! Streams and waiting requests.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{TestServer, text};

fn versions(stream: impl Iterator<Item = Value>) -> Vec<u64> {
    stream.map(|game| game["version"].as_u64().unwrap()).collect()
}

#[test]
fn a_stream_gives_every_version_as_it_is_stored_and_ends_with_the_game() {
    let server = TestServer::start();
    let mut game = server.game(json!({"kind": "2048", "seed": 5, "options": {"width": 9, "height": 9}}));
    let stream = server.stream(&format!("{}/events", game.path));
    let reader = std::thread::spawn(|| stream.skip_while(|seen| seen["version"] == 0).collect::<Vec<_>>());
    game.step();
    game.act("moves", json!({"moves": "50(urdl)"}));
    game.act("undo", json!({"count": 90}));
    game.step();
    game.act("resign", json!({}));
    let history = server.items(&format!("{}/history?states=true", game.path), 1000);
    let essence = |games: Vec<Value>| {
        games.iter().map(|game| json!([game["version"], game["state"], game["events"]])).collect::<Vec<_>>()
    };
    assert_eq!(essence(reader.join().unwrap()), essence(history));
}

#[test]
fn nothing_is_lost_between_a_fetch_and_a_subscription() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    let (events, fetched) = (format!("{}/events", game.path), game.step()["version"].to_string());
    game.step();
    let resumed = server.with_header("last-event-id", &fetched).stream(&events);
    game.act("resign", json!({}));
    assert_eq!(versions(resumed), [2, 3]);
    assert_eq!(versions(server.stream(&format!("{events}?after=0"))), [1, 2, 3]);
    assert_eq!(versions(server.stream(&events)), [3]);
    assert_eq!(server.with_header("last-event-id", "3").get(&events).status, 204);
    server.with_header("last-event-id", "last").get(&events).problem(400, "bad_request", "Last-Event-ID");
}

#[test]
fn a_reader_over_a_thousand_behind_skips_to_the_present() {
    let server = TestServer::start();
    let mut game = server.game(json!({"kind": "sokoban", "options": {"map": "#######\n#@  $.#\n#######"}}));
    let events = format!("{}/events", game.path);
    let mut stream = server.stream(&events);
    stream.next();
    game.act("moves", json!({"moves": "500(rl)r"}));
    assert_eq!(versions(stream.take(1)), [1001]);
    assert_eq!(versions(server.stream(&format!("{events}?after=0")).take(1)), [1001]);
    assert_eq!(versions(server.stream(&format!("{events}?after=1")).take(2)), [2, 3]);
}

#[test]
fn a_replaced_token_ends_its_stream() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    let mut stream = game.player.stream(&format!("{}/events", game.path));
    assert_eq!(stream.next().unwrap()["you"], 0);
    game.player = server.with_token(text(&game.player.post("/v1/players/me/token", json!({})).ok()["token"]));
    game.step();
    assert_eq!(stream.next(), None);
}

#[test]
fn a_waiting_request_answers_at_the_next_version_or_at_its_time() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    assert_eq!(game.get("?after=0&wait=0.05").ok()["version"], 0);
    game.get("?after=0&wait=61").problem(400, "bad_request", "wait");
    let watcher = game.clone();
    let waiting = std::thread::spawn(move || watcher.get("?after=1&wait=60").ok());
    game.step();
    std::thread::sleep(Duration::from_millis(100));
    assert!(!waiting.is_finished());
    game.step();
    assert_eq!(waiting.join().unwrap()["version"], 2);
}
