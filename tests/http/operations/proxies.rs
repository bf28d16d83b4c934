//! What proxies, caches and HTTP libraries rely on.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::support::{Database, TestServer};

#[test]
fn an_idle_connection_is_shut_down_while_the_server_still_reads_it() {
    let server = TestServer::with(turnkeep::cli::built_in_games(), Database::new(), |settings| {
        settings.keep_alive = Duration::from_secs(1)
    });
    let mut socket = TcpStream::connect(server.address()).unwrap();
    socket.write_all(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).unwrap();
    assert!(response.ends_with("ok\n"), "{response}");
    // A socket that was closed outright would answer the first write with a reset, and fail the second.
    for _ in 0..2 {
        socket.write_all(b"GET").unwrap();
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn headers_end_at_32_kib() {
    let server = TestServer::start();
    for (kibibytes, status) in [(31, 200), (33, 431), (40, 431)] {
        assert_eq!(server.with_header("x-filler", &"x".repeat(kibibytes << 10)).get("/v1/kinds").status, status);
    }
}

#[test]
fn only_pages_and_their_files_may_be_cached() {
    let server = TestServer::start();
    let game = server.twenty48(4).path;
    for path in [&*game, &format!("{game}/replay"), "/v1/leaderboards/2048-4x4?format=csv", "/v1/packs/none", "/readyz"]
    {
        assert_eq!(server.get(path).header("cache-control"), "no-store", "{path}");
    }
    assert_eq!(server.get("/assets/site.css").header("cache-control"), "no-cache");
}

#[test]
fn pages_ignore_the_password_of_a_proxy() {
    let server = TestServer::start();
    let visitor = server.with_header("authorization", "Basic dXNlcjpwYXNz");
    for path in ["/", "/leaderboards", "/docs", "/openapi.json", "/v1/kinds"] {
        assert_eq!(visitor.get(path).status, 200, "{path}");
    }
    visitor.get("/v1/players/me").problem(401, "unauthorized", "Bearer");
}
