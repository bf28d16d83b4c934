//! Moves, undo, history and lists.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::{TestServer, text};

#[test]
fn a_chosen_seed_gives_the_specified_game() {
    let server = TestServer::start();
    let game = server.game(json!({"kind": " 2048 ", "seed": 0, "moves": "LEFT, down 2(ur)"}));
    assert_eq!(game["state"]["board"], json!([[0, 0, 2, 8], [0, 0, 2, 4], [0, 0, 0, 0], [4, 0, 0, 0]]));
    assert_eq!((&game["unranked"], &game["applied"]), (&json!("chosen_seed"), &json!(6)));
    let by_hex = server.game(json!({"kind": 2048, "seed": game["seed"], "moves": ["l", "d", "u", "r", "u", "r"]}));
    assert_eq!(by_hex["state"], game["state"]);
}

#[test]
fn undo_redo_and_every_past_version_survive_a_restart() {
    let mut server = TestServer::start();
    let mut game = server.twenty48(8);
    let (mut line, mut length, mut past) = (vec![game["state"].clone()], 0, vec![game["state"].clone()]);
    for turn in 1..=400_usize {
        if turn % 11 == 0 {
            let count = length.min(if turn % 132 == 0 { 70 } else { 3 });
            game.act("undo", json!({"count": count}));
            length -= count;
        } else if turn % 22 == 1 && turn > 1 {
            game.act("redo", json!({"count": 2}));
            length += 2;
        } else {
            length += 1;
            line.truncate(length);
            line.push(game.step()["state"].clone());
        }
        assert_eq!((&game["state"], &game["move_count"]), (&line[length], &json!(length)));
        assert_eq!(game["can_redo"], length + 1 < line.len());
        past.push(line[length].clone());
    }
    server.restart(|_| ());
    let history = server.items(&format!("{}/history?states=true", game.path), 97);
    assert!(history.iter().map(|entry| &entry["state"]).eq(&past[1..]));
    for version in [0, 1, 63, 64, 65, 132, 133, 256, 400] {
        assert_eq!(game.get(&format!("?version={version}")).ok()["state"], past[version]);
    }
    game.get("?version=401").problem(404, "not_found", "version 400");
    assert_eq!(game.act("undo", json!({"count": "All"}))["state"], past[0]);
    game.attempt("undo", json!({})).problem(409, "nothing_to_undo", "0");
    assert_eq!(&game.act("redo", json!({"count": "all"}))["state"], line.last().unwrap());
    game.attempt("redo", json!({})).problem(409, "nothing_to_redo", "0");
}

#[test]
fn a_move_that_changes_nothing_spawns_nothing() {
    let server = TestServer::start();
    let mut game = server.game(json!({"kind": "2048", "options": {"board": [[2, 0], [0, 0]]}}));
    let before = game.fetch().clone();
    let problem = game.attempt("moves", json!({"move": "up"})).problem(422, "illegal_move", "up");
    assert_eq!(problem["legal_moves"], json!(["right", "down"]));
    assert_eq!(game.fetch(), &before);
}

#[test]
fn a_batch_keeps_what_it_played() {
    let server = TestServer::start();
    let options = json!({"board": [[32, 32], [16, 8]], "four_chance": 0});
    let mut game = server.game(json!({"kind": "2048", "options": options, "moves": "ul"}));
    assert_eq!((&game["applied"], &game["rejected"]["code"]), (&json!(0), &json!("illegal_move")));
    game.attempt("moves", json!({"moves": ["left", "sideways"]})).problem(422, "invalid", "sideways");
    game.act("moves", json!({"moves": "lr"}));
    assert_eq!(
        (&game["applied"], &game["rejected"]["index"], &game["rejected"]["code"]),
        (&json!(1), &json!(1), &json!("game_finished"))
    );
    assert_eq!(game["events"][1], json!({"type": "merge", "at": [0, 0], "value": 64}));
    game.attempt("resign", json!({})).problem(409, "game_finished", "finished");
}

#[test]
fn of_racing_requests_one_wins_with_a_version_and_none_is_lost_without() {
    let server = TestServer::start();
    let mut game = server.twenty48(12);
    let race = |body: &(dyn Fn(usize) -> Value + Sync)| {
        let replies: Vec<_> = std::thread::scope(|scope| {
            let game = &game;
            let racers: Vec<_> =
                (0..16).map(|number| scope.spawn(move || game.attempt("moves", body(number)))).collect();
            racers.into_iter().map(|racer| racer.join().unwrap()).collect()
        });
        let mut versions: Vec<_> = replies
            .iter()
            .filter(|reply| reply.status == 200)
            .map(|reply| reply.json()["version"].as_u64().unwrap())
            .collect();
        versions.sort_unstable();
        versions
    };
    assert_eq!(race(&|_| json!({"move": game.some_move(), "version": 0})), [1]);
    let versions = race(&|number| json!({"move": (["u", "r", "d", "l"][number % 4])}));
    game.fetch();
    assert!(versions.len() > 1 && versions.into_iter().eq(2..=game.version()));
}

#[test]
fn a_retry_after_a_lost_answer_plays_nothing_twice() {
    let server = TestServer::start();
    let game = server.twenty48(4);
    let lost = game.attempt("resign", json!({"version": 0})).ok();
    assert_eq!(game.attempt("resign", json!({"version": 0})).problem(409, "version_conflict", "1")["game"], lost);
}

#[test]
fn clients_that_hang_up_leave_the_game_whole() {
    let mut server = TestServer::start();
    let mut game = server.twenty48(16);
    let body = r#"{"moves": "urdl"}"#;
    let request = format!(
        "POST {}/moves HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n{body}",
        game.path,
        text(&game["token"]),
        body.len()
    );
    for number in 0..40 {
        let mut socket = TcpStream::connect(server.address()).unwrap();
        socket.write_all(&request.as_bytes()[..request.len() - number % 2]).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(50 * number as u64));
    }
    let shown = game.act("resign", json!({}))["state"].clone();
    server.restart(|_| ());
    assert_eq!(game.fetch()["state"], shown);
    game.assert_verifies();
}

#[test]
fn a_game_is_drawn_for_clients_that_prefer_text() {
    let server = TestServer::start();
    let drawn = server.post("/v1/games?format=TEXT", json!({"kind": "2048", "options": {"board": [[2, 0], [0, 16]]}}));
    assert!(
        drawn.body.starts_with("+------+------+\n|    2 |      |\n+------+------+\n|      |   16 |\n"),
        "{}",
        drawn.body
    );
    assert!(drawn.body.contains("\ntoken: tk_") && drawn.body.contains("\nversion: 0\n"));
    for (accept, given) in [
        ("text/plain", "text/plain"),
        ("application/json, text/plain, */*", "application/json"),
        ("application/json;q=0.5, text/plain", "text/plain"),
        ("text/plain, application/json, */*", "application/json"),
        ("text/plain;q=0.1, */*", "application/json"),
        ("text/plain;q=0", "application/json"),
        ("TEXT/Plain; charset=utf-8, */*", "text/plain"),
        ("text/html, image/gif, *; q=.2, */*; q=.2", "application/json"),
    ] {
        assert!(
            server
                .with_header("accept", accept)
                .get(drawn.header("location"))
                .header("content-type")
                .starts_with(given)
        );
    }
}

#[test]
fn games_are_listed_newest_first_and_filtered() {
    let server = TestServer::start();
    let (ada, id) = server.player("ada");
    let games = [ada.twenty48(2).play_out(), server.twenty48(4), ada.twenty48(4)];
    let listed = |query: &str| -> Vec<_> {
        let place = |item: Value| games.iter().position(|game| game["id"] == item["id"]).unwrap();
        server.items(&format!("/v1/games?{query}"), 1).into_iter().map(place).collect()
    };
    assert_eq!(listed("kind=2048"), [2, 1, 0]);
    assert_eq!(listed("status=Active"), [2, 1]);
    assert_eq!(listed(&format!("player={id}")), [2, 0]);
    assert_eq!(listed(&format!("player={id}&status=finished&kind=2048")), [0]);
}
