//! Bad requests, and their errors.

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;

use crate::support::{Database, TestServer, pacing, text};

#[test]
fn bad_bodies_name_their_cause_and_store_nothing() {
    let server = TestServer::start();
    for (body, status, code, cause) in [
        ("{kind", 400, "bad_request", "not JSON"),
        (r#"{"knid": "#, 400, "bad_request", "not JSON"),
        (&"[".repeat(100_000), 400, "bad_request", "not JSON"),
        (r#"["2048"]"#, 422, "invalid", "object"),
        ("", 422, "invalid", "kind is missing"),
        (r#"{"kind": "chess"}"#, 422, "invalid", "2048"),
        (r#"{"kind": "2048", "score": 9}"#, 422, "invalid", "score"),
        (r#"{"kind": "2048", "seed": 1.5}"#, 422, "invalid", "seed"),
        (r#"{"kind": "2048", "moves": 4}"#, 422, "invalid", "moves"),
        (r#"{"kind": "2048", "moves": "999999999(999999999(lr))"}"#, 422, "invalid", "100000"),
        (r#"{"kind": "2048", "options": []}"#, 422, "invalid", "options"),
        (r#"{"kind": "2048", "name": "ada", "options": {"widht": 5}}"#, 422, "invalid", "widht"),
        (r#"{"kind": "2048", "options": {"height": "tall"}}"#, 422, "invalid", "height"),
        (r#"{"kind": "2048", "name": "a\u0000b"}"#, 422, "invalid", "name"),
    ] {
        server.send("POST", "/v1/games", body).problem(status, code, cause);
    }
    let problem = server.send("POST", "/v1/games", " ".repeat((1 << 20) + 1)).problem(413, "too_large", "1 MiB");
    assert!(problem["reason"] == "body_too_large" && problem["limit"] == 1 << 20, "{problem}");
    assert_eq!(server.items("/v1/games", 20).len(), 0);
    server.send("POST", "/v1/games", "\u{feff}{\"kind\": \"2048\", \"name\": \"ada\"}\r\n").ok();
}

#[test]
fn bad_addresses_are_problem_documents() {
    let server = TestServer::start();
    for (path, cause) in [
        ("/v1/games/seven", "seven"),
        ("/v1/games/%ff", "UTF-8"),
        ("/v1/games?cursor=!!", "cursor"),
        ("/v1/games?limit=1001", "limit"),
        ("/v1/games?status=over", "status"),
        ("/v1/games?stauts=active", "stauts"),
        ("/v1/leaderboards/2048-4x4?period=day&date=2026-02-30", "date"),
    ] {
        server.get(path).problem(400, "bad_request", cause);
    }
    server.get("/v1/nothing").problem(404, "not_found", "/v1/nothing");
    server.get("/v1/leaderboards/2048-9x9").problem(404, "not_found", "2048-9x9");
    let wrong_method = server.send("PUT", "/v1/games", "{}");
    wrong_method.problem(405, "method_not_allowed", "PUT");
    assert!(wrong_method.header("allow").contains("POST"));
    server.send("POST", "/healthz", "").problem(405, "method_not_allowed", "POST");
}

#[test]
fn of_several_faults_the_first_in_the_documented_order_wins() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    game.act("resign", json!({}));
    let (stranger, _) = server.player("stranger");
    let (moves, missing) = (format!("{}/moves", game.path), "/v1/games/00000000-0000-7000-8000-000000000000/moves");
    let nonsense = json!({"move": "sideways", "version": 9});
    server.with_token("wrong").get("/v1/nothing").problem(401, "unauthorized", "token");
    server.post(missing, nonsense.clone()).problem(401, "unauthorized", "Bearer");
    stranger.post(missing, nonsense.clone()).problem(404, "not_found", "no game");
    stranger.post(&moves, nonsense.clone()).problem(403, "forbidden", "seat");
    game.attempt("moves", nonsense).problem(422, "invalid", "sideways");
    game.attempt("moves", json!({"move": "up", "version": 9})).problem(409, "version_conflict", "1");
    game.attempt("moves", json!({"move": "up", "version": 1})).problem(409, "game_finished", "finished");
}

#[test]
fn a_refusal_before_the_body_is_in_keeps_the_connection_or_says_that_it_closes() {
    let server = TestServer::start();
    let mut socket = TcpStream::connect(server.address()).unwrap();
    socket.write_all(b"POST /v1/solve HTTP/1.1\r\nHost: test\r\nContent-Length: 2\r\n\r\n").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(100));
    socket.write_all(b"{}GET /healthz HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n").unwrap();
    let answers = std::io::read_to_string(socket).unwrap();
    assert!(answers.starts_with("HTTP/1.1 401") && answers.ends_with("ok\n"), "{answers}");
    assert_eq!(server.send("POST", "/v1/solve", " ".repeat(900_000)).header("connection"), "close");
}

#[test]
fn a_full_history_takes_only_a_resignation() {
    let server = TestServer::with(turnkeep::cli::built_in_games(), Database::new(), |settings| settings.rate_limit = 0);
    let mut game = pacing(&server);
    game.act("moves", json!({"moves": "rl"}));
    for _ in 0..10 {
        game.act("moves", json!({"moves": "50000(rl)"}));
    }
    assert_eq!((game.version(), &game["rejected"]["code"]), (1_000_000, &json!("log_full")));
    for (action, body) in [("moves", json!({"move": "right"})), ("undo", json!({})), ("hint", json!({}))] {
        game.attempt(action, body).problem(409, "log_full", "can still be resigned");
    }
    assert_eq!(game.act("resign", json!({}))["outcome"], "resigned");
}

#[test]
fn the_manual_lists_every_error_code_under_its_status() {
    let document = TestServer::start().get("/openapi.json").ok();
    let rows: Vec<_> = include_str!("../../../docs/api.md").lines().collect();
    let responses = document["components"]["responses"].as_object().unwrap();
    assert!(responses.len() > 10);
    for (status, response) in responses {
        for code in response["description"].as_str().unwrap().split(", ") {
            assert!(rows.iter().any(|row| row.starts_with(&format!("| {status} |")) && row.contains(code)), "{code}");
        }
    }
}

#[test]
fn what_only_a_program_can_use_is_the_hint() {
    let server = TestServer::start();
    for (path, hint) in [("/v1/kinds/go", "GET /v1/kinds"), ("/v1/packs/none", "GET /v1/packs")] {
        let problem = server.get(path).json();
        assert!(text(&problem["hint"]).contains(hint) && !text(&problem["detail"]).contains(hint), "{problem}");
    }
}
