//! What an operator and a newcomer meet: tokens, ports, pipes and wrong addresses.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{
    ADMIN, BINARY, Client, Database, Process, TestServer, eventually, pacing, text, turnkeep, with_admin,
};

#[test]
fn a_new_admin_token_works_at_once_and_ends_the_last() {
    let server = TestServer::start();
    server.get("/v1/admin/players").problem(404, "not_found", "turnkeep admin-token");
    assert_eq!(server.get("/admin").status, 404);
    let tokens = [(); 2].map(|()| turnkeep(&["admin-token", "--database", &server.database.location], b"").1);
    let statuses = tokens.each_ref().map(|token| server.with_token(token.trim()).get("/v1/admin/players").status);
    assert_eq!((statuses, server.get("/v1/admin/players").status, server.get("/admin").status), ([401, 200], 401, 200));
    pacing(&server).act("moves", json!({"moves": "rl"}));
}

#[test]
fn metrics_take_the_admins_token_or_one_that_opens_nothing_else() {
    const SCRAPER: &str = "the-token-of-a-scraper";
    let (server, _) =
        with_admin(|settings| (settings.public_metrics, settings.metrics_token) = (false, Some(SCRAPER.into())));
    server.get("/metrics").problem(401, "unauthorized", "--metrics-token");
    let player = server.post("/v1/players", json!({})).ok();
    let statuses =
        [text(&player["token"]), ADMIN, SCRAPER].map(|token| server.with_token(token).get("/metrics").status);
    assert_eq!(statuses, [401, 200, 200]);
    assert_eq!(server.with_token(SCRAPER).get("/v1/admin/players").status, 401);
}

#[test]
fn the_variable_port_counts_unless_there_is_a_bind() {
    let (database, port) = (Database::new(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
    let serve = |port: &str, flags: &[&str]| {
        Process::spawn(Command::new(BINARY).args(["--database", &database.location]).args(flags).env("PORT", port))
    };
    assert_eq!(serve(&port.to_string(), &[]).address().to_string(), format!("127.0.0.1:{port}"));
    serve("none", &["--bind", "127.0.0.1:0"]).get("/v1/kinds").ok();
}

#[test]
fn a_command_whose_reader_has_gone_finishes() {
    let (server, (reader, writer)) = (TestServer::start(), std::io::pipe().unwrap());
    drop(reader);
    let mut verify = Command::new(BINARY);
    verify.args(["verify", "--database", &server.database.location]).stdout(writer).stderr(Stdio::piped());
    let output = verify.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_wrong_path_or_method_leads_to_the_right_one() {
    let server = TestServer::start();
    let game = pacing(&server).path;
    for (path, nearest) in [
        (&*format!("{game}/move"), "POST /v1/games/{id}/moves,"),
        ("/v1/game", "GET or POST /v1/games,"),
        ("/v1/games/", "/v1/games,"),
        ("/v2/kinds", "/v1/kinds,"),
        ("/kinds", "/v1/kinds,"),
        ("/v1/leaderboard/2048-4x4", "/v1/leaderboards/{id},"),
    ] {
        server.get(path).problem(404, "not_found", nearest);
    }
    server.get(&format!("{game}/undo")).problem(405, "method_not_allowed", "takes POST");
    let guide = server.get("/v1").body;
    assert_eq!(guide, server.get("/llms.txt").body);
    let first_game = format!("curl http://{}/v1/games -d '{{\"kind\": \"2048\"}}'", server.address());
    assert!(guide.contains(&first_game) && guide.contains("\n- POST /v1/games/{id}/moves: "), "{guide}");
}

/// All that the server sends to a client that has closed its sending side.
fn half_closed(server: &Client, request: &str, token: &str, body: &str) -> String {
    let (mut socket, mut answer) = (TcpStream::connect(server.address()).unwrap(), String::new());
    let head = format!("Host: test\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
    write!(socket, "{request} HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
    socket.shutdown(Shutdown::Write).unwrap();
    socket.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
    socket.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn a_client_that_closes_its_sending_side_is_answered_and_its_waits_end() {
    let server = TestServer::start();
    let token = text(&server.post("/v1/players", json!({})).ok()["token"]).to_owned();
    let game = pacing(&server.with_token(&token)).path;
    for round in 1..=20 {
        let answer = half_closed(&server, &format!("POST {game}/moves"), &token, r#"{"moves": "rl"}"#);
        assert!(answer.contains(&format!("\"version\":{}", 2 * round)), "{answer}");
    }
    for rest in ["?wait=60", "/events"] {
        assert!(half_closed(&server, &format!("GET {game}{rest}"), &token, "").starts_with("HTTP/1.1 200"));
    }
    eventually(|| (server.metric("streams") == 0).then_some(()));
}

#[test]
fn nobody_can_pass_for_the_admin_or_the_site() {
    let server = TestServer::start();
    for name in ["admin", "Admin ", "\u{430}dmin", "TurnKeep"] {
        server.post("/v1/players", json!({"name": name})).problem(409, "name_taken", "");
    }
}

#[test]
fn a_declared_encoding_comes_before_a_guess_unless_the_file_is_utf_8() {
    let server = TestServer::start();
    let file = "<?xml version='1.0' encoding='ISO-8859-1'?><SokobanLevels><Title>© ® Ève</Title><LevelCollection>\
        <Level Id='1'><L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>";
    let (ada, _) = server.player("ada");
    for (bytes, encoding) in
        [(file.chars().map(|mark| mark as u8).collect(), "windows-1252"), (Vec::from(file), "UTF-8")]
    {
        let pack = ada.send("POST", "/v1/packs?kind=sokoban", bytes).ok();
        assert_eq!((text(&pack["name"]), text(&pack["encoding"])), ("© ® Ève", encoding));
    }
}

#[test]
fn the_admin_finds_a_common_name_and_a_rare_one_newest_first() {
    let (server, admin) = with_admin(|_| ());
    let names: Vec<_> =
        (0..520).map(|number| format!("{} {number}", if number % 100 == 0 { "Rare" } else { "Common" })).collect();
    names.iter().for_each(|name| drop(server.player(name)));
    for prefix in ["Common", "Rare", ""] {
        let found = admin.items(&format!("/v1/admin/players?name={prefix}"), 200);
        let wanted = names.iter().rev().filter(|name| name.starts_with(prefix));
        assert!(found.iter().map(|player| text(&player["name"])).eq(wanted), "{prefix}");
    }
}
