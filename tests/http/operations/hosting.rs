//! Limits, moderation, and what an operator's tools see.

use std::io::Read;
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use turnkeep::Settings;

use crate::support::{Client, Database, TestServer, text, turnkeep};

const ADMIN: &str = "an-admin-token-for-tests";

fn server_with(adjust: impl FnOnce(&mut Settings)) -> TestServer {
    TestServer::with(turnkeep::cli::built_in_games(), Database::new(), adjust)
}

fn moderated() -> (TestServer, Client) {
    let server = server_with(|settings| settings.admin_token = Some(ADMIN.into()));
    let admin = server.with_token(ADMIN);
    (server, admin)
}

#[test]
fn a_large_batch_is_a_debt_of_its_player_alone() {
    let server = server_with(|settings| settings.rate_limit = 2);
    let ((eager, _), (calm, _)) = (server.player("eager"), server.player("calm"));
    eager.game(json!({"kind": "sokoban", "options": {"map": "#######\n#@  $.#\n#######"}, "moves": "10000(rl)"}));
    let refusal = eager.get("/v1/players/me");
    refusal.problem(429, "rate_limited", "requests");
    assert!((100..=201).contains(&refusal.header("retry-after").parse::<u32>().unwrap()));
    calm.get("/v1/players/me").ok();
}

#[test]
fn sign_ups_are_limited_by_the_address_that_a_trusted_proxy_gives() {
    for (trusted, status_of_another) in [("127.0.0.1", 201), ("192.0.2.0/24", 429)] {
        let server = server_with(|settings| {
            (settings.rate_limit, settings.signup_limit, settings.trusted_proxies) = (500, 1, vec![trusted.into()])
        });
        let from = |address| server.with_header("x-forwarded-for", address).post("/v1/games", json!({"kind": "2048"}));
        from("2001:db8::1").ok();
        from("2001:db8::2").problem(429, "rate_limited", "new players");
        assert_eq!(from("2001:db8:0:1::1").status, status_of_another);
    }
}

#[test]
fn streams_and_connections_past_their_bounds_are_told_so() {
    let server = server_with(|settings| (settings.max_streams, settings.max_connections) = (1, 4));
    let game = server.twenty48(4);
    let _stream = server.stream(&format!("{}/events", game.path));
    game.get("/events").problem(503, "unavailable", "streams");
    game.get("?wait=30").problem(503, "unavailable", "streams");
    let _idle = [(); 4].map(|()| TcpStream::connect(server.address()).unwrap());
    Client::new(server.address()).get("/healthz").problem(503, "unavailable", "connections");
}

#[test]
#[ignore = "waits for the real timeouts"]
fn slow_headers_and_bodies_time_out() {
    let server = TestServer::start();
    let stalled =
        ["GET /healthz HTTP/1.1\r\nHo", "POST /v1/players HTTP/1.1\r\nHost: test\r\nContent-Length: 9\r\n\r\n{"].map(
            |start| {
                let mut socket = TcpStream::connect(server.address()).unwrap();
                socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
                std::io::Write::write_all(&mut socket, start.as_bytes()).unwrap();
                socket
            },
        );
    let [_, body] = stalled.map(|mut socket| {
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        answer
    });
    assert!(body.starts_with("HTTP/1.1 408"), "{body}");
}

#[test]
fn only_listed_origins_may_read_answers() {
    let server = server_with(|settings| settings.cors_origins = vec!["https://Game.example/".into()]);
    for (origin, allowed) in [("https://game.example", "https://game.example"), ("https://other.example", "")] {
        assert_eq!(
            server
                .with_header("origin", origin)
                .with_token("wrong")
                .get("/v1/kinds")
                .header("access-control-allow-origin"),
            allowed
        );
    }
    // Or a cache could hand this answer, which allows no origin, to a page.
    assert!(server.get("/v1/kinds").header("vary").contains("origin"));
    assert_eq!(
        server.with_header("origin", "https://game.example").get("/metrics").header("access-control-allow-origin"),
        ""
    );
}

#[test]
fn any_page_may_import_the_library_and_a_listed_one_read_the_date() {
    let server = server_with(|settings| settings.cors_origins = vec!["https://game.example".into()]);
    let stranger = server.with_header("origin", "https://other.example");
    for (path, allowed) in [("turnkeep/index.js", "*"), ("turnkeep/types.js", "*"), ("site.js", "")] {
        assert_eq!(stranger.get(&format!("/assets/{path}")).header("access-control-allow-origin"), allowed);
    }
    let answer = server.with_header("origin", "https://game.example").get("/v1/kinds");
    assert!(answer.header("access-control-expose-headers").split(',').any(|name| name == "date"));
}

#[test]
fn a_ban_hides_a_player_until_it_is_lifted() {
    let (server, admin) = moderated();
    let (ada, id) = server.player("ada");
    let (finished, active) = (ada.twenty48(3).play_out(), ada.twenty48(3));
    let edit =
        |client: &Client, body: Value| client.send("PATCH", &format!("/v1/admin/players/{id}"), body.to_string());
    edit(&server, json!({"banned": true})).problem(401, "unauthorized", "ADMIN_TOKEN");
    edit(&ada, json!({"banned": true})).problem(403, "forbidden", "admin");
    assert_eq!(edit(&admin, json!({"banned": true, "name": "renamed"})).ok()["banned"], true);
    active.attempt("resign", json!({})).problem(403, "forbidden", "banned");
    assert_eq!(server.items("/v1/leaderboards/2048-3x3?per=game", 20).len(), 0);
    edit(&admin, json!({"banned": false})).ok();
    let entry = &server.items("/v1/leaderboards/2048-3x3", 20)[0];
    assert_eq!((&entry["game_id"], text(&entry["player"]["name"])), (&finished["id"], "renamed"));

    let token = admin.post(&format!("/v1/admin/players/{id}/token"), json!({})).ok();
    ada.get("/v1/players/me").problem(401, "unauthorized", "token");
    server.with_token(text(&token["token"])).get("/v1/players/me").ok();
}

#[test]
fn an_admin_removes_entries_and_packs_and_the_games_stay() {
    let (server, admin) = moderated();
    let (ada, _) = server.player("ada");
    let pack = ada.send("POST", "/v1/packs?kind=sokoban", "######\n#@ $.#\n######").ok();
    let request =
        |moves| json!({"kind": "sokoban", "options": {"level": format!("{}/1", text(&pack["id"]))}, "moves": moves});
    let [best, mut other] = ["rr", "rlr"].map(|moves| ada.game(request(moves)));
    assert_eq!(admin.send("DELETE", &format!("/v1/admin/packs/{}", text(&pack["id"])), "").status, 204);
    admin.send("DELETE", "/v1/admin/packs/sokoban-starter", "").problem(403, "forbidden", "built-in");
    server.get(&format!("/v1/levels/{}", text(&best["level"]["id"]))).problem(404, "not_found", "level");
    admin.send("DELETE", &format!("/v1/admin/games/{}/entries", text(&other["id"])), "").problem(
        409,
        "game_not_finished",
        "not finished",
    );
    other.act("moves", json!({"move": "r"}));
    assert_eq!(admin.send("DELETE", &format!("/v1/admin/games/{}/entries", text(&best["id"])), "").status, 204);
    assert_eq!(
        server.items(&format!("/v1/leaderboards/{}", text(&best["leaderboards"][0])), 20)[0]["game_id"],
        other["id"]
    );
    let (holds, output) = turnkeep(&["verify", "--database", &server.database.location], b"");
    assert!(holds, "{output}");
    TestServer::start().send("DELETE", "/v1/admin/packs/x", "").problem(404, "not_found", "has no admin");
}

#[test]
fn metrics_count_by_route_pattern() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    game.step();
    server.get("/v1/made-up");
    let metrics = server.get("/metrics").body;
    assert!(
        metrics.contains(
            "turnkeep_http_requests_total{method=\"POST\",route=\"/v1/games/{id}/moves\",status=\"200\"} 1\n"
        ),
        "{metrics}"
    );
    assert!(
        metrics.contains("turnkeep_history_entries_total 1\n")
            && !metrics.contains(text(&game["id"]))
            && !metrics.contains("made-up")
    );
}

#[test]
fn the_openapi_document_has_every_route_of_the_manual_and_no_other() {
    let (server, _) = moderated();
    let document = server.get("/openapi.json").ok();
    assert_eq!(document["openapi"], "3.1.0");
    let mut described = std::collections::BTreeSet::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"] {
            let served = server.send(method, &path.replace(['{', '}'], ""), "").status != 405;
            assert_eq!(served, item.get(method.to_lowercase()).is_some(), "{method} {path}");
            described.extend(served.then(|| format!("{method} {path}")));
        }
    }
    let in_tables = include_str!("../../../docs/api.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(['`', '?']).next());
    let documented = in_tables.filter(|cell| cell.contains(" /") && !cell.contains("/openapi"));
    assert_eq!(described, documented.map(String::from).collect());
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
    for file in server.get("/docs").body.split('"').filter(|part| part.starts_with('/')) {
        assert_eq!(server.get(file).status, 200, "{file}");
    }
    assert!(server.get("/docs/ui/swagger-initializer.js").body.contains("\"validatorUrl\": \"none\""));
}

#[test]
fn a_bad_setting_stops_the_start_with_one_line() {
    let (database, taken) = (Database::sqlite(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let missing = database.folder.path().join("missing/games.db");
    for (flag, value, advice) in [
        ("--bind", &*taken.local_addr().unwrap().to_string(), "--bind"),
        ("--bind", "8080", "ADDRESS:PORT"),
        ("--database", missing.to_str().unwrap(), "create the folder"),
        ("--idle-expiry", "30", "30d"),
        ("--rate-limit", "lots", "--rate-limit"),
        ("--log-format", "xml", "json"),
        ("--trusted-proxy", "10.0.0.0/33", "10.0.0.0/8"),
        ("--cors-origin", "game.example", "https://"),
        ("--cors-origin", "https://*.game.example", "list each"),
        ("--keep-alive", "0s", "75s"),
        ("--signups", "some", "signed-in"),
        ("--keep-unranked", "30", "30d"),
        ("--keep-unranked", "0s", "for ever"),
        ("--pack-quota", "much", "64MiB"),
        ("--footer-link", "Privacy", "TEXT=URL"),
        ("--footer-link", "Run=javascript:alert(1)", "https"),
        ("--public-url", "example.org/games", "https://"),
        ("--public-url", "https://example.org/?a", "https://"),
        ("--oidc-issuer", "https://id.example", "--oidc-client-id"),
        ("--admin-token", "secret", "16 or more"),
        ("--admin-token-file", missing.to_str().unwrap(), "cannot read"),
    ] {
        let defaults = [["--bind", "127.0.0.1:0"], ["--database", &database.location]];
        let arguments: Vec<_> =
            defaults.into_iter().filter(|[other, _]| *other != flag).flatten().chain([flag, value]).collect();
        let (started, output) = turnkeep(&arguments, b"");
        assert!(
            !started && output.lines().count() == 1 && output.contains(advice) && !output.contains("secret"),
            "{flag}: {output}"
        );
    }
}
