//! What a game gets from the server without a line of its own.

use serde_json::{Value, json};
use turnkeep::{Catalog, Kind};

use super::tic_tac_toe::TicTacToe;
use crate::play::repeats::already_applied;
use crate::support::{Client, Database, Game, TestServer};

const KIND: &str = "tic-tac-toe";

fn serve() -> TestServer {
    TestServer::with(Catalog::new().with(Kind::<TicTacToe>::new()), Database::new(), |_| ())
}

fn table(server: &Client) -> [Game; 2] {
    ["Ada", "Bo"]
        .map(|name| server.seat_in(server.post("/v1/rooms/blue/join", json!({"kind": KIND, "name": name})).ok()))
}

/// Marks squares in turn, from seat 0.
fn mark(seats: &mut [Game; 2], squares: &[&str]) {
    for (index, square) in squares.iter().enumerate() {
        seats[index % 2].act("moves", json!({"move": square}));
    }
}

#[test]
fn a_game_in_a_room_is_stored_replayed_and_ranked() {
    let mut server = serve();
    let mut seats = table(&server);
    mark(&mut seats, &["1", "4"]);
    server.restart(|_| ());
    assert_eq!(seats[0].fetch()["state"]["rows"], json!(["x..", "o..", "..."]));
    seats[0].attempt("moves", json!({"move": "4"})).problem(422, "illegal_move", "square 4 is taken");
    seats[0].attempt("moves", json!({"move": "10"})).problem(422, "invalid", "1 to 9");
    seats[1].attempt("moves", json!({"move": "5"})).problem(409, "not_your_turn", "");
    mark(&mut seats, &["2", "5", "3"]);

    let game = &seats[0];
    assert_eq!((&game["outcome"], &game["state"]["winner"]), (&json!("completed"), &json!(0)));
    assert!(game.get("?format=text").body.starts_with("xxx\noo.\n...\nx is Ada\no is Bo\n"));
    let history = server.items(&format!("{}/history?states=true", game.path), 2);
    assert_eq!(history[1]["state"]["rows"], json!(["x..", "...", "..."]));
    assert_eq!(history[5]["events"][1], json!({"type": "line", "squares": [1, 2, 3]}));
    assert_eq!(game.get("/replay").ok()["notation"], "1 4 2 5 3");

    let board = server.items(&format!("/v1/leaderboards/{KIND}"), 20);
    assert_eq!(
        Value::from_iter(board.iter().map(|entry| json!([entry["player"]["name"], entry["metrics"]]))),
        json!([["Ada", {"won": 1, "lost": 0, "played": 1}], ["Bo", {"won": 0, "lost": 1, "played": 1}]])
    );
}

#[test]
fn a_repeat_is_known_in_another_spelling_and_only_as_its_own_seat_s() {
    let server = serve();
    let mut seats = table(&server);
    mark(&mut seats, &["+05", "1"]);
    let landed = |seat: usize, square| already_applied(&seats[seat], "moves", 1, json!({"move": square}));
    assert_eq!([landed(0, "+05"), landed(0, "1"), landed(1, "5"), landed(1, "1")], [1, 0, 0, 1]);
}

#[test]
fn a_spectator_is_streamed_every_version() {
    let server = serve();
    let mut seats = table(&server);
    let stream = server.stream(&format!("{}/events?after=1", seats[0].path));
    mark(&mut seats, &["1", "2"]);
    seats[0].act("resign", json!({}));
    let seen = Value::from_iter(stream.map(|game| json!([game["state"]["rows"][0], game["state"]["winner"]])));
    assert_eq!(seen, json!([["x..", null], ["xo.", null], ["xo.", 1]]));
}

#[test]
fn a_server_bot_takes_its_turn() {
    let server = serve();
    let mut game = server.game(json!({"kind": KIND, "options": {"first": 1}}));
    game.act("join", json!({"add_bot": true}));
    assert_eq!(game.get("?after=1&wait=30").ok()["turn"], 0);
    assert_eq!(game.get("/history").ok()["items"][1]["by"], "bot");
}

#[test]
fn the_kind_describes_and_checks_its_options() {
    let server = serve();
    assert!(server.items("/v1/kinds", 20)[0]["options_schema"]["properties"]["first"].is_object());
    server.post("/v1/games", json!({"kind": KIND, "options": {"first": 2}})).problem(422, "invalid", "first");
}

#[test]
fn the_openapi_document_describes_the_games_of_the_catalog_and_no_others() {
    let schemas = &serve().get("/openapi.json").ok()["components"]["schemas"];
    assert!(schemas["TicTacToeOptions"]["properties"]["first"].is_object(), "{schemas}");
    assert!(schemas["TicTacToeState"]["properties"]["rows"].is_object());
    assert!(
        ["Twenty48", "Sokoban", "Dunslip", "SchwarzerPeter"]
            .iter()
            .all(|game| !schemas.to_string().contains(&format!("{game}Options")))
    );
}
