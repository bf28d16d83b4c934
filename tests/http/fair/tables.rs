//! Who finds a table, who may sit at it, and who has to leave it.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::contests::{enter, try_open};
use crate::scripts::{ADMIN, nim, serving, table};
use crate::support::{Client, Game, text};

fn open_room(client: &Client, room: &str, listed: bool) -> Game {
    let body = json!({"kind": "counter", "options": {"players": 3}, "listed": listed});
    client.seat_in(client.post(&format!("/v1/rooms/{room}/join"), body).ok())
}

#[test]
fn a_waiting_table_is_listed_only_to_those_who_were_told() {
    let server = serving(&nim(""));
    let (lobby, private) = (open_room(&server, "lobby", true), open_room(&server, "private", false));
    let rooms = |client: &Client, query| {
        Value::from_iter(client.items(&format!("/v1/games{query}"), 1).iter().map(|game| game["room"].clone()))
    };
    for viewer in [&private.player, &server.with_token(ADMIN)] {
        assert_eq!(rooms(viewer, ""), json!(["private", "lobby"]));
        assert_eq!(viewer.get("/v1/exports?status=all").lines().len(), 2);
    }
    assert_eq!(
        [rooms(&lobby.player, "?status=waiting"), rooms(&server, "?room=Private")],
        [json!(["lobby"]), json!(["private"])]
    );
    assert_eq!(server.get(&private.path).ok()["room"], Value::Null);
    for _ in 0..2 {
        open_room(&server, "private", false);
    }
    assert_eq!(rooms(&server, ""), json!([null, "lobby"]));
    assert_eq!(server.get("/v1/exports?status=active&min_moves=0").lines()[0]["id"], private["id"]);
    server.post("/v1/rooms/alone/join", json!({"kind": "2048"})).problem(422, "invalid", "several players");
}

#[test]
fn an_export_of_active_games_goes_by_their_last_move() {
    let server = serving(&nim(""));
    let mut game = server.twenty48(4);
    std::thread::sleep(std::time::Duration::from_millis(5));
    let moved_at = text(&game.step()["updated_at"]).to_owned();
    let count = |query: &str| server.get(&format!("/v1/exports?status=active&{query}")).lines().len();
    assert_eq!([count("min_moves=1"), count("min_moves=2"), count(&format!("since={moved_at}"))], [1, 0, 1]);
}

#[test]
fn a_player_whose_seat_was_freed_cannot_come_back_but_one_who_left_can() {
    let server = serving(&nim(""));
    let [mut host, mut guest] = [(); 2].map(|()| open_room(&server, "blue", false));
    guest.act("leave", json!({}));
    guest.act("join", json!({}));
    host.act("leave", json!({"seat": 1}));
    guest.attempt("join", json!({})).problem(403, "forbidden", "freed your seat");
    guest.player.post("/v1/rooms/blue/join", json!({"kind": "counter"})).problem(403, "forbidden", "freed your seat");
}

#[test]
fn a_ban_frees_waiting_seats_and_resigns_games_with_others_at_once() {
    let server = serving(&nim(""));
    let [mut stayer, banned] = table(&server, json!({}));
    let (waiting, alone) = (open_room(&banned.player, "blue", false), banned.player.twenty48(4));
    let ban = json!({"ids": [banned["players"][1]["id"]], "action": "ban"});
    server.with_token(ADMIN).post("/v1/admin/players/bulk", ban).ok();
    assert_eq!(stayer.fetch()["places"], json!([1, 2]));
    assert_eq!([&waiting.get("").ok()["outcome"], &alone.get("").ok()["status"]], ["abandoned", "active"]);
    server.database.assert_sound();
}

#[test]
fn a_request_that_began_before_a_purge_stores_nothing_after_it() {
    let server = serving(&nim(""));
    try_open(&server.with_token(ADMIN), json!({"deals": 2})).ok();
    let [host] = table(&server, json!({}));
    let attempt = enter(&server, json!({}));
    let begin = |(path, body): (String, Value)| {
        let (mut stream, body) = (TcpStream::connect(server.address()).unwrap(), body.to_string());
        let head = format!("Host: x\r\nConnection: close\r\nExpect: 100-continue\r\nContent-Length: {}", body.len());
        write!(stream, "POST {path} HTTP/1.1\r\n{head}\r\nAuthorization: Bearer {}\r\n\r\n", text(&attempt["token"]))
            .unwrap();
        // The server asks for the body once it has taken the token.
        stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
        (stream, body)
    };
    let begun = [
        ("/v1/games".into(), json!({"kind": "2048"})),
        ("/v1/match".into(), json!({"kind": "counter"})),
        ("/v1/contests/cup/games".into(), json!({"deal": 2})),
        (format!("{}/join", host.path), json!({})),
        (format!("{}/moves", attempt.path), json!({"move": attempt.some_move()})),
    ]
    .map(begin);
    assert_eq!(attempt.player.delete("/v1/players/me?purge=true"), 204);
    for (mut stream, body) in begun {
        stream.write_all(body.as_bytes()).unwrap();
        let answer = std::io::read_to_string(stream).unwrap();
        assert!(["has been erased", "token is unknown"].iter().any(|cause| answer.contains(cause)), "{answer}");
    }
    assert_eq!(server.database.number("SELECT count(*) FROM seats"), 2);
}
