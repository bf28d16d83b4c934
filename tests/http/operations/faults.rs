//! What goes wrong on a machine that is left alone for a year.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};

use crate::support::{Database, Process, TestServer, pacing, text, turnkeep};

/// Runs `meanwhile` while another connection has run `sql` and not yet ended its transaction.
fn holding<T>(database: &Database, sql: &'static str, meanwhile: impl FnOnce() -> T) -> T {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let mut other = runtime.block_on(SqliteConnection::connect(&format!("sqlite:{}", database.location))).unwrap();
    runtime.block_on(sqlx::raw_sql(sql).execute(&mut other)).unwrap();
    let result = meanwhile();
    runtime.block_on(other.close()).unwrap();
    result
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_writes_but_not_reads_until_there_is_room() {
    let database = Database::sqlite();
    let server = Process::serve(&database.location, &[]);
    let limit_files_to = |bytes| {
        rlimit::prlimit(server.child.id() as i32, rlimit::Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None)
            .unwrap()
    };
    let mut game = pacing(&server);
    let unused = server.with_token(text(&game.player.post("/v1/players/me/token", json!({})).ok()["token"]));
    limit_files_to(std::fs::metadata(format!("{}-wal", database.location)).unwrap().len() + 50_000);
    let refusal = loop {
        let reply = game.attempt("moves", json!({"moves": "rl"}));
        match reply.status {
            200 => game.now = reply.json(),
            _ => break reply,
        }
    };
    refusal.problem(503, "unavailable", "try again");
    server.post("/v1/games", json!({"kind": "2048"})).problem(503, "unavailable", "try again");
    limit_files_to(0);
    unused.get(&game.path).ok();
    let acknowledged = game.version();
    assert_eq!((game.fetch()["version"].as_u64(), server.items("/v1/games", 20).len()), (Some(acknowledged), 1));
    limit_files_to(rlimit::INFINITY);
    game.act("moves", json!({"moves": "rl"}));
    drop(server);
    assert_eq!(Process::serve(&database.location, &[]).get(&game.path).ok()["version"], acknowledged + 2);
}

#[test]
fn a_write_waits_out_the_lock_of_another_process() {
    let server = TestServer::on_sqlite();
    let mut game = server.twenty48(4);
    let waiting = holding(&server.database, "BEGIN IMMEDIATE", || {
        let mut mover = game.clone();
        let waiting = std::thread::spawn(move || mover.step().clone());
        std::thread::sleep(Duration::from_secs(2));
        assert_eq!(
            (waiting.is_finished(), &game.fetch()["version"], server.get("/readyz").status),
            (false, &json!(0), 200)
        );
        waiting
    });
    assert_eq!(waiting.join().unwrap()["version"], 1);
}

#[test]
fn the_log_grows_behind_a_long_backup_and_shrinks_afterwards() {
    let server = TestServer::on_sqlite();
    let log_bytes = || std::fs::metadata(format!("{}-wal", server.database.location)).unwrap().len();
    let play = || pacing(&server).attempt("moves", json!({"moves": "100(rl)"})).ok();
    // A backup is one long read, as this is.
    holding(&server.database, "BEGIN; SELECT count(*) FROM games", || {
        while log_bytes() < 20 << 20 {
            play();
        }
    });
    assert!((0..50).any(|_| (play(), log_bytes()).1 <= 16 << 20));
}

#[test]
fn a_backup_under_load_is_whole_and_overwrites_nothing() {
    let server = TestServer::on_sqlite();
    let mut game = pacing(&server);
    let acknowledged = game.act("moves", json!({"moves": "rl"}))["version"].as_u64();
    let copy = Database::sqlite();
    let back_up = || turnkeep(&["backup", "--database", &server.database.location, &copy.location], b"");
    std::thread::scope(|scope| {
        let backup = scope.spawn(back_up);
        while !backup.is_finished() {
            game.act("moves", json!({"moves": "20(rl)"}));
        }
        assert!(backup.join().unwrap().0);
    });
    let written = std::fs::read(&copy.location).unwrap();
    assert!(back_up().1.contains("overwrites nothing"));
    assert_eq!(std::fs::read(&copy.location).unwrap(), written);
    assert!(turnkeep(&["verify", "--database", &copy.location], b"").0);
    assert!(Process::serve(&copy.location, &[]).get(&game.path).ok()["version"].as_u64() >= acknowledged);
}

#[test]
fn one_damaged_game_says_so_and_the_rest_play_on() {
    let mut server = TestServer::on_sqlite();
    let [mut damaged, mut sound] = [(); 2].map(|()| server.twenty48(4));
    damaged.step();
    sound.step();
    let id = text(&damaged["id"]);
    server.restart(|database| {
        database.execute(&format!("UPDATE chunks SET entries = zeroblob(20) WHERE game = x'{}'", id.replace('-', "")))
    });
    damaged.get("").problem(500, "damaged", "checksum");
    sound.step();
    assert_eq!(server.items("/v1/games", 20).len(), 1);
    let (holds, output) = turnkeep(&["verify", "--database", &server.database.location], b"");
    assert!(!holds && output.contains(id) && !output.contains(text(&sound["id"])), "{output}");
}

#[cfg(unix)]
#[test]
fn sigterm_ends_streams_and_the_log_is_json_without_tokens() {
    let database = Database::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnkeep"));
    command.args([
        "--bind",
        "127.0.0.1:0",
        "--database",
        &database.location,
        "--log-format",
        "json",
        "--log-level",
        "debug",
    ]);
    let mut server = Process::spawn(command.stderr(Stdio::piped()));
    let game = server.with_header("x-request-id", "from-the-proxy").twenty48(4);
    let token = text(&game["token"]);
    server.get(&format!("/v1/games/{token}"));
    server.get(&format!("/v1/kinds?token={token}"));
    let stream = game.player.stream(&format!("{}/events", game.path));
    let healthcheck = ["healthcheck", "--bind", &server.address().to_string()];
    assert!(turnkeep(&healthcheck, b"").0);
    Command::new("sh").args(["-c", &format!("kill -TERM {}", server.child.id())]).status().unwrap();
    assert!(stream.count() <= 1 && server.child.wait().unwrap().success());
    assert!(!turnkeep(&healthcheck, b"").0);

    let mut log = String::new();
    server.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines.iter().any(|line| line["request_id"] == "from-the-proxy" && line["status"] == 201)
            && !log.contains(&token[3..]),
        "{log}"
    );
}
