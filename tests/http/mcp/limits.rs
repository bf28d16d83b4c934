//! The routes' limits, as they hold for tools.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};
use turnkeep::Signups;

use super::{call, seated, send_call};
use crate::support::{Client, eventually, text, with_admin};

/// Runs up a debt of minutes, at a rate of one request a second.
fn overspend(client: &Client) {
    let corridor = json!({"map": "#######\n#@  $.#\n#######"});
    client.post("/v1/games", json!({"kind": "sokoban", "options": corridor, "moves": "5000(rl)"})).ok();
}

#[test]
fn a_token_argument_counts_against_its_player_as_the_header_does() {
    let (server, admin) = with_admin(|settings| settings.rate_limit = 1);
    let [ada, bea, cyd] = [(); 3].map(|()| admin.post("/v1/players", json!({})).ok()["token"].clone());
    let list = |token: &Value| send_call(&server, "list_games", json!({"token": token}));
    overspend(&server.with_token(text(&ada)));
    let refusal = list(&ada);
    refusal.problem(429, "rate_limited", "");
    assert_ne!(refusal.header("retry-after"), "");
    assert!((0..100).any(|_| list(&bea).status == 429));

    // The address has paid nothing for those calls, and its own debt holds up a guess, but no player.
    overspend(&server);
    list(&json!("tk_guess")).problem(429, "rate_limited", "");
    call(&server, "list_games", json!({"token": cyd})).says("2048");
}

#[test]
fn sign_ups_are_limited_by_the_forwarded_address_or_closed() {
    let (server, _) = with_admin(|settings| {
        (settings.rate_limit, settings.signup_limit) = (500, 1);
        settings.trusted_proxies = vec!["127.0.0.1".into()];
    });
    let new_game = |address| call(&server.with_header("x-forwarded-for", address), "new_game", json!({"kind": "2048"}));
    new_game("192.0.2.1").says("new player");
    new_game("192.0.2.1").refuses("rate_limited", "next: Wait ");
    new_game("192.0.2.2").says("new player");

    let (server, _) = with_admin(|settings| settings.signups = Signups::Closed);
    call(&server, "new_game", json!({"kind": "2048"})).refuses("signups_closed", "admin");
    assert!(server.get("/agents").body.contains("Bearer TOKEN"));
}

#[test]
fn a_ban_holds() {
    let (server, admin) = with_admin(|_| ());
    let game = call(&server, "new_game", json!({"kind": "2048"})).says("token");
    admin.patch(&format!("/v1/admin/players/{}", text(&game["players"][0]["id"])), json!({"banned": true})).ok();
    call(&server, "move", seated(&game, json!({"move": game["legal_moves"][0]}))).refuses("forbidden", "banned");
    call(&server, "new_game", json!({"kind": "2048", "token": game["token"]})).refuses("forbidden", "banned");
}

/// Sends a message's head, and as much of its body as is given.
fn begin(server: &Client, length: usize, body: &str) -> TcpStream {
    let mut socket = TcpStream::connect(server.address()).unwrap();
    let types = "Content-Type: application/json\r\nAccept: application/json, text/event-stream";
    write!(socket, "POST /mcp HTTP/1.1\r\nHost: test\r\n{types}\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
    socket
}

#[test]
fn a_body_is_bounded_and_its_memory_is_reserved() {
    let (server, _) = with_admin(|settings| settings.rate_limit = 500);
    let answer = std::io::read_to_string(begin(&server, 2 << 20, "")).unwrap();
    assert!(answer.starts_with("HTTP/1.1 413"), "{answer}");

    let with_values = |count| json!({"kind": "2048", "options": {"padding": vec![0; count]}});
    call(&server, "new_game", with_values(49_000)).refuses("invalid", "padding");
    send_call(&server, "new_game", with_values(50_000)).problem(413, "too_large", "50000");

    let unfinished = begin(&server, 500_000, &" ".repeat(400_000));
    eventually(|| (server.metric("reserved_bytes") >= 400_000).then_some(()));
    drop(unfinished);
    eventually(|| (server.metric("reserved_bytes") == 0).then_some(()));
}

#[test]
fn a_wait_takes_one_of_its_players_streams_until_the_client_hangs_up() {
    let (server, _) = with_admin(|settings| (settings.rate_limit, settings.max_streams) = (500, 4));
    let game = call(&server, "new_game", json!({"kind": "schwarzer-peter", "room": "red"})).says("free");
    let params = json!({"name": "get_game", "arguments": seated(&game, json!({"wait": 60}))});
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
    let waiting = begin(&server, message.len(), &message);
    eventually(|| (server.metric("streams") == 1).then_some(()));
    call(&server, "get_game", seated(&game, json!({"wait": 1}))).refuses("rate_limited", "your streams");

    let hung_up = std::time::Instant::now();
    drop(waiting);
    eventually(|| (server.metric("streams") == 0).then_some(()));
    assert!(hung_up.elapsed().as_secs() < 15);
}
