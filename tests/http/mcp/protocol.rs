//! The handshake, the rule on `Origin`, the log, and the page that gives the address.

use std::fs::File;
use std::process::Command;

use serde_json::json;

use super::{call, request, send_call, speaking_mcp};
use crate::support::{BINARY, Client, Database, Process, TestServer, text, with_admin};

#[test]
fn a_client_gets_six_tools_and_no_session() {
    let server = TestServer::start();
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let welcome = request(&server, "initialize", hello.clone());
    assert_eq!(welcome.header("mcp-session-id"), "");
    assert!(text(&welcome.ok()["result"]["instructions"]).contains("list_games"));
    request(&server.with_token("tk_wrong"), "initialize", hello).problem(401, "unauthorized", "token");

    let listed = request(&server, "tools/list", json!({})).ok();
    let tools = listed["result"]["tools"].as_array().unwrap();
    let names: Vec<_> = tools.iter().map(|tool| text(&tool["name"])).collect();
    assert_eq!(names, ["list_games", "new_game", "get_game", "move", "resign", "leaderboard"]);
    assert!(tools.iter().all(|tool| tool["inputSchema"]["properties"]["token"]["type"] == "string"));
    assert!(text(&send_call(&server, "hint", json!({})).json()["error"]["message"]).contains("list_games"));

    let no_stream = speaking_mcp(&server).get("/mcp");
    assert_eq!((no_stream.status, no_stream.header("allow")), (405, "POST"));
    assert_eq!(speaking_mcp(&server).send("POST", "/mcp", "{").status, 400);
}

fn status_from(client: &Client, origin: &str) -> u16 {
    request(&client.with_header("origin", origin), "tools/list", json!({})).status
}

#[test]
fn only_the_sites_own_pages_and_named_origins_may_call() {
    let server = TestServer::start();
    assert_eq!(status_from(&server, &format!("http://{}", server.address())), 200);
    for (host, status) in [("localhost:8080", 200), ("[::1]", 200), ("rebound.example", 403)] {
        assert_eq!(status_from(&server.with_header("host", host), &format!("http://{host}")), status, "{host}");
    }
    send_call(&server.with_header("origin", "https://other.example"), "new_game", json!({"kind": "2048"})).problem(
        403,
        "forbidden",
        "--cors-origin",
    );
    assert_eq!(server.items("/v1/games", 10).len(), 0);

    let proxied = server.with_header("host", "games.example").with_header("x-forwarded-proto", "https");
    call(&proxied, "list_games", json!({})).says("2048");
    let origins = ["https://games.example", "http://games.example", "https://games.example:444", "null"];
    assert_eq!(origins.map(|origin| status_from(&proxied, origin)), [200, 403, 403, 403]);

    let (server, _) = with_admin(|settings| {
        settings.public_url = Some("https://school.example/games".into());
        settings.cors_origins = vec!["*".into(), "https://App.example".into()];
    });
    let renamed = server.with_header("host", "other.example");
    let origins = ["https://school.example", "https://app.example", "http://other.example"];
    assert_eq!(origins.map(|origin| status_from(&renamed, origin)), [200, 200, 403]);
    let asking =
        server.with_header("origin", "https://app.example").with_header("access-control-request-method", "POST");
    assert!(asking.send("OPTIONS", "/mcp", "").header("access-control-allow-headers").contains("mcp-protocol-version"));
}

#[test]
fn the_page_and_the_guide_give_the_sites_own_address() {
    let (server, _) = with_admin(|settings| settings.public_url = Some("https://school.example/games".into()));
    for path in ["/agents", "/llms.txt"] {
        assert!(server.get(path).body.contains("https://school.example/games/mcp"), "{path}");
    }
    assert!(server.get("/").body.contains("href=\"/games/agents\""));
}

#[test]
fn no_token_reaches_the_log() {
    let database = Database::new();
    let log = database.folder.path().join("log");
    let flags = ["serve", "--bind", "127.0.0.1:0", "--log-level", "debug", "--database", &database.location];
    let server = Process::spawn(Command::new(BINARY).args(flags).stderr(File::create(&log).unwrap()));
    let game = call(&server, "new_game", json!({"kind": "2048"})).says("token");
    let token = text(&game["token"]);
    call(&server, "get_game", json!({"game": token, "token": token})).refuses("bad_request", "UUID");
    call(&server.with_token(token), "leaderboard", json!({"id": token})).refuses("not_found", "");
    let unknown = json!({"jsonrpc": "2.0", "id": token, "method": token});
    assert!(speaking_mcp(&server).post("/mcp", unknown).json()["error"].is_object());

    let log = std::fs::read_to_string(log).unwrap();
    assert!(log.contains("/mcp") && log.contains("/v1/games") && !log.contains("tk"), "{log}");
}
