//! What one client may hold and spend, and that the others keep their room.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use turnkeep::Settings;

use crate::support::{Client, Database, TestServer, eventually, pacing, text, turnkeep};

fn limited(adjust: impl FnOnce(&mut Settings)) -> TestServer {
    TestServer::with(turnkeep::cli::built_in_games(), Database::new(), |settings| {
        settings.rate_limit = 500;
        adjust(settings);
    })
}

fn new_token(server: &Client) -> String {
    text(&server.post("/v1/players", json!({})).ok()["token"]).into()
}

/// Sends a request's head and no more.
fn begin(server: &Client, request: &str, token: &str, length: usize) -> TcpStream {
    let mut socket = TcpStream::connect(server.address()).unwrap();
    write!(
        socket,
        "{request} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n"
    )
    .unwrap();
    socket
}

fn status_of(socket: &TcpStream) -> u16 {
    let mut line = String::new();
    BufReader::new(socket).read_line(&mut line).unwrap();
    line.split(' ').nth(1).unwrap().parse().unwrap()
}

fn reserved_bytes(server: &Client) -> usize {
    server.metric("reserved_bytes")
}

/// A Dunslip map of about 50 KB.
fn large_map() -> Value {
    let walls: Vec<_> = (0..2000).map(|index| json!({"at": [index % 50, 2 + index / 50], "side": "down"})).collect();
    json!({"width": 50, "height": 50, "player": [0, 0], "exit": [49, 49], "walls": walls})
}

#[test]
fn one_player_gets_a_quarter_of_the_streams() {
    let server = limited(|settings| settings.max_streams = 8);
    let [hog, other] = [(); 2].map(|()| pacing(&server));
    let _held = [(); 2].map(|()| hog.player.stream(&format!("{}/events", hog.path)));
    let refusal = hog.get("?wait=30");
    refusal.problem(429, "rate_limited", "your streams");
    assert_eq!(refusal.header("retry-after"), "1");
    other.get("?wait=0").ok();
}

#[test]
fn one_address_gets_only_so_many_connections_unless_it_is_a_proxy() {
    for (proxy, status) in [("192.0.2.1", 429), ("127.0.0.1", 200)] {
        let server = limited(|settings| {
            (settings.max_connections_per_address, settings.trusted_proxies) = (3, vec![proxy.into()])
        });
        let _idle = [(); 3].map(|()| TcpStream::connect(server.address()).unwrap());
        assert_eq!(server.get("/healthz").status, status);
    }
}

#[test]
fn an_upload_holds_memory_for_what_has_arrived_and_only_within_its_share() {
    let server = limited(|_| ());
    let hog = new_token(&server);
    let announce = || begin(&server, "POST /v1/packs?kind=sokoban", &hog, 8 << 20);
    let [mut stalled, mut second, _idle] = [(); 3].map(|()| announce());
    stalled.write_all(&vec![b' '; 7 << 20]).unwrap();
    eventually(|| (reserved_bytes(&server) == 6 * (7 << 20)).then_some(()));
    second.write_all(&vec![b' '; 3 << 20]).unwrap();
    assert_eq!(status_of(&second), 429);
    server.player("other").0.send("POST", "/v1/packs?kind=sokoban", "#####\n#@$.#\n#####\n\n".repeat(1100)).ok();
    drop(stalled);
    eventually(|| (reserved_bytes(&server) == 0).then_some(()));
}

#[test]
fn an_export_holds_its_memory_until_it_is_read_or_dropped() {
    let server = TestServer::start();
    let mut game = pacing(&server);
    game.act("moves", json!({"moves": "50000(rl)"}));
    let unread = begin(&server, &format!("GET {}/replay", game.path), &new_token(&server), 0);
    assert_eq!(status_of(&unread), 200);
    assert!(reserved_bytes(&server) > 1 << 20);
    drop(unread);
    eventually(|| (reserved_bytes(&server) == 0).then_some(()));
}

#[test]
fn batches_that_were_admitted_together_still_pay_one_after_the_other() {
    let server = limited(|settings| settings.rate_limit = 5);
    let (token, body) = (new_token(&server), format!("{:17000}", r#"{"moves": "10000(rl)"}"#));
    let game = pacing(&server.with_token(&token));
    let mut sockets = [(); 4].map(|()| begin(&server, &format!("POST {}/moves", game.path), &token, body.len()));
    let (most, rest) = body.as_bytes().split_at(body.len() - 1);
    sockets.iter_mut().for_each(|socket| socket.write_all(most).unwrap());
    eventually(|| (reserved_bytes(&server) >= 4 * 8 * most.len()).then_some(()));
    sockets.iter_mut().for_each(|socket| socket.write_all(rest).unwrap());
    let mut statuses = sockets.each_ref().map(status_of);
    statuses.sort();
    assert_eq!(statuses, [200, 429, 429, 429]);
    assert_eq!(server.get(&game.path).ok()["version"], 20_000);
}

#[test]
fn autoplay_pays_only_for_the_moves_that_it_played() {
    let server = limited(|settings| settings.rate_limit = 5);
    let (mut short, mut long) = (server.twenty48(2), server.twenty48(16));
    short.act("autoplay", json!({"strategy": "random", "max_moves": 10_000}));
    short.get("").ok();
    long.act("autoplay", json!({"strategy": "random", "max_moves": 5000}));
    long.get("").problem(429, "rate_limited", "requests");
}

#[test]
fn games_of_a_large_level_share_its_map_and_outlive_its_pack() {
    let mut server = TestServer::with(turnkeep::cli::built_in_games(), Database::new(), |settings| {
        settings.admin_token = Some("an-admin-token-for-tests".into())
    });
    let (ada, _) = server.player("ada");
    let pack = text(&ada.post("/v1/packs?kind=dunslip", json!([large_map()])).ok()["id"]).to_owned();
    let games = ["1", "01", "+1"]
        .map(|number| ada.game(json!({"kind": "dunslip", "options": {"level": format!("{pack}/{number}")}})));
    let admin = server.with_token("an-admin-token-for-tests");
    assert_eq!(admin.send("DELETE", &format!("/v1/admin/packs/{pack}"), "").status, 204);
    server.restart(|database| {
        assert_eq!(database.number("SELECT count(*) FROM shared_options"), 1);
        assert_eq!(database.number("SELECT count(*) FROM games WHERE options = ''"), 3);
    });
    for mut game in games {
        let options = game["options"].clone();
        assert_eq!(options["map"]["walls"].as_array().unwrap().len(), 2000);
        assert_eq!(game.act("moves", json!({"move": "right"}))["options"], options);
    }
    let (holds, output) = turnkeep(&["verify", "--database", &server.database.location], b"");
    assert!(holds, "{output}");
}

#[test]
fn a_players_games_are_filtered_by_kind_status_and_room() {
    let server = TestServer::start();
    let ((ada, id), (grace, _)) = (server.player("ada"), server.player("grace"));
    let (finished, active, puzzle) = (ada.twenty48(2).play_out(), ada.twenty48(4), pacing(&ada));
    let join =
        |client: &Client, room| client.post(&format!("/v1/rooms/{room}/join"), json!({"kind": "schwarzer-peter"})).ok();
    join(&grace, "dealt");
    let (dealt, waiting) = (join(&ada, "dealt"), join(&ada, "empty"));
    let cards = format!("&status={}&kind=schwarzer-peter", text(&dealt["status"]));
    for (filter, expected) in [
        ("&status=waiting", vec![&waiting]),
        (&cards, vec![&dealt]),
        ("&kind=2048", vec![&active.now, &finished.now]),
        ("&kind=2048&status=finished", vec![&finished.now]),
        ("&kind=sokoban&status=active", vec![&puzzle.now]),
        ("&room=dealt", vec![&dealt]),
        ("&room=dealt&status=waiting", vec![]),
    ] {
        let found = ada.items(&format!("/v1/games?player={id}{filter}"), 1);
        assert!(found.iter().map(|game| &game["id"]).eq(expected.iter().map(|game| &game["id"])), "{filter}");
    }
    assert_eq!(server.items("/v1/games?room=empty&status=waiting", 1).len(), 1);
}

#[test]
fn past_the_storage_limit_a_player_can_still_end_their_games_and_meet_their_deadlines() {
    let server =
        limited(|settings| (settings.storage_limit, settings.trusted_proxies) = (100_000, vec!["127.0.0.1".into()]));
    let (ada, _) = server.player("ada");
    let (mut casual, mut daily) =
        (pacing(&ada), ada.seat_in(ada.post("/v1/contests/daily-2048/games", json!({})).ok()));
    casual.act("moves", json!({"moves": "2000(rl)"}));
    for refusal in [
        casual.attempt("moves", json!({"moves": "rl"})),
        casual.attempt("undo", json!({})),
        ada.post("/v1/moves", json!({"moves": [{"game": casual["id"], "move": "right"}]})),
        ada.post("/v1/games", json!({"kind": "2048"})),
        ada.send("POST", "/v1/packs?kind=sokoban", "#####\n#@$.#\n#####"),
    ] {
        refusal.problem(429, "rate_limited", "storage limit");
        assert!(refusal.header("retry-after").parse::<u32>().unwrap() > 3600);
    }
    daily.step();
    casual.act("resign", json!({}));
    assert_eq!(ada.delete("/v1/players/me"), 204);

    let playtest =
        |client: &Client| client.post("/v1/games", json!({"kind": "dunslip", "options": {"map": large_map()}})).status;
    let [one, other] = ["192.0.2.1", "192.0.2.2"].map(|address| server.with_header("x-forwarded-for", address));
    assert_eq!([&one, &one, &one, &other].map(playtest), [201, 201, 429, 201]);
}

#[test]
fn a_download_goes_on_past_a_game_that_is_deleted_meanwhile() {
    let (server, admin) = crate::support::with_admin(|_| ());
    let [mut long, mut short] = [(); 2].map(|()| pacing(&server));
    short.act("resign", json!({}));
    for _ in 0..3 {
        long.act("moves", json!({"moves": "50000(rl)"}));
    }
    let unread = server.with_header("accept-encoding", "identity").open("GET", "/v1/exports?status=all", b"").unwrap();
    let mut text = BufReader::new(unread.into_body().into_reader());
    text.fill_buf().unwrap();
    assert_eq!(admin.delete(&long.path.replace("/v1", "/v1/admin")), 204);
    let text = std::io::read_to_string(text).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((lines.len(), &lines[0]["deleted"], &lines[1]["id"]), (2, &json!(true), &short["id"]));
    let (holds, output) = turnkeep(&["verify", "-"], text.as_bytes());
    assert!(holds && output.contains("Games that hold: 1."), "{output}");
}
