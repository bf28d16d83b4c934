//! Servers, connections and a database that fail.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::relay::{Fault, Relay};
use super::{OwnPostgres, assert_sound, at_once, eventually, pace, pacing, two_servers, via};
use crate::support::{Client, Database, Game, Process, turnkeep};

/// What a client was told of one game.
struct Account {
    game: Game,
    acknowledged: Vec<Value>,
    /// Writes that got no answer, or a 503.
    in_doubt: u64,
}

/// Plays through both servers in turn, without `version`, until told to stop.
fn play(servers: &[Client; 2], moves: &AtomicU64, is_over: &AtomicBool) -> Vec<Account> {
    let (mut accounts, mut turns) = (Vec::<Account>::new(), servers.iter().cycle());
    while let Some(server) = turns.next().filter(|_| !is_over.load(Relaxed)) {
        let Some(account) = accounts.last_mut().filter(|account| account.game["status"] == "active") else {
            let made = server.try_send("POST", "/v1/games", r#"{"kind": "2048", "options": {"width": 2}}"#);
            let game = made.ok().filter(|reply| reply.status != 503).map(|reply| server.seat_in(reply.ok()));
            accounts.extend(game.map(|game| Account { game, acknowledged: Vec::new(), in_doubt: 0 }));
            continue;
        };
        let (game, body) = (via(server, &account.game), json!({"move": account.game.some_move()}).to_string());
        match game.player.try_send("POST", &format!("{}/moves", game.path), body) {
            Err(ureq::Error::Io(error)) if error.kind() == std::io::ErrorKind::ConnectionRefused => {}
            Ok(reply) if reply.status == 200 => {
                account.game.now = reply.json();
                account.acknowledged.push(reply.json());
                moves.fetch_add(1, Relaxed);
            }
            // A write in doubt has landed, so the client must look again.
            Ok(reply) if matches!(reply.status, 409 | 422) && account.in_doubt > 0 => {
                let seen = server.try_send("GET", &game.path, "").ok().filter(|reply| reply.status == 200);
                account.game.now = seen.map_or(game.now, |reply| reply.json());
            }
            Ok(reply) if reply.status != 503 => panic!("{reply:?}"),
            _ => account.in_doubt += 1,
        }
    }
    accounts
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nothing_is_lost_or_doubled_when_the_database_and_a_server_are_killed() {
    let postgres = OwnPostgres(TempDir::new().unwrap());
    let url = postgres.run("start");
    let [doomed, survivor] = two_servers(&url, &[]);
    let (servers, moves, is_over) = ([doomed.clone(), survivor.clone()], AtomicU64::new(0), AtomicBool::new(false));
    let let_them_play = || {
        let goal = moves.load(Relaxed) + 300;
        eventually(|| (moves.load(Relaxed) > goal).then_some(()));
    };
    let mut watched = pacing(&survivor);
    let stream = survivor.stream(&format!("{}/events", watched.path));
    let accounts = std::thread::scope(|scope| {
        let players = scope.spawn(|| at_once([(); 6], |()| play(&servers, &moves, &is_over)));
        let faults = scope.spawn(|| {
            let_them_play();
            postgres.run("crash");
            for path in ["/readyz", &watched.path] {
                survivor.get(path).problem(503, "unavailable", "try again");
            }
            assert_eq!(survivor.get("/healthz").status, 200);
            postgres.run("start");
            let_them_play();
            drop(doomed);
            let_them_play();
        });
        let faults = faults.join();
        is_over.store(true, Relaxed);
        faults.unwrap();
        players.join().unwrap()
    });
    for Account { game, acknowledged, in_doubt } in accounts.iter().flatten() {
        for seen in acknowledged {
            assert_eq!(
                survivor.get(&format!("{}?version={}", game.path, seen["version"])).ok()["state"],
                seen["state"]
            );
        }
        let stored = survivor.get(&game.path).ok()["version"].as_u64().unwrap();
        assert!((0..=*in_doubt).contains(&stored.checked_sub(acknowledged.len() as u64).unwrap()));
    }
    let finished = survivor.items("/v1/games?status=finished", 1000);
    let with_a_score = finished.iter().filter(|game| game["score"] != 0).count();
    assert_eq!(survivor.get("/v1/leaderboards/2048-2x4?per=game").ok()["total"], with_a_score);
    watched.act("resign", json!({}));
    assert_eq!(stream.count(), 2);
    assert_sound(&url);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_whose_answer_is_lost_counts_once() {
    let database = Database::postgres();
    let relay = Relay::before(&database.location);
    let server = Process::serve(&relay.url, &[]);
    let mut game = server.twenty48(4);
    while game["score"] == 0 {
        game.step();
    }
    let version = game.version();
    relay.set(Fault::CutAt(b"INSERT 0 1\0"));
    game.attempt("moves", json!({"move": game.some_move()})).problem(503, "unavailable", "");
    assert_eq!(game.fetch()["version"], version + 1);
    relay.set(Fault::CutAt(b"COMMIT\0"));
    game.attempt("resign", json!({})).problem(503, "unavailable", "");
    game.attempt("resign", json!({})).problem(409, "game_finished", "");
    assert_eq!(game.fetch()["version"], version + 2);
    assert_eq!(server.get("/v1/leaderboards/2048-4x4?per=game").ok()["total"], 1);
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_falls_silent_is_a_503_until_it_is_back() {
    let database = Database::postgres();
    let relay = Relay::before(&database.location);
    let server = Process::serve(&relay.url, &[]);
    let mut game = pacing(&server);
    game.act("moves", pace());
    relay.set(Fault::Silence);
    game.attempt("moves", pace()).problem(503, "unavailable", "");
    assert_eq!(server.get("/readyz").status, 503);
    relay.set(Fault::None);
    assert_eq!(
        eventually(|| Some(game.attempt("moves", pace())).filter(|reply| reply.status != 503)).ok()["version"],
        4
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_that_takes_too_long_does_not_land_afterwards() {
    let database = Database::postgres();
    let server = Process::serve(&database.location, &[]);
    let mut game = pacing(&server);
    database.execute(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(12); RETURN new; END';
        CREATE TRIGGER dawdling BEFORE INSERT ON chunks FOR EACH ROW EXECUTE FUNCTION dawdle()",
    );
    game.attempt("moves", pace()).problem(503, "unavailable", "");
    // This waits for the statement, if it is still running.
    database.execute("DROP FUNCTION dawdle CASCADE");
    assert_eq!(game.fetch()["version"], 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_game_that_the_database_has_taken_back_is_loaded_again() {
    let database = Database::postgres();
    let server = Process::serve(&database.location, &[]);
    let mut game = pacing(&server);
    game.act("moves", pace());
    database.execute("DELETE FROM chunks; UPDATE games SET version = 0");
    game.get("").problem(503, "unavailable", "earlier state");
    assert_eq!(game.act("moves", pace())["version"], 2);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_write_that_the_database_refuses_fails_no_other() {
    let database = Database::postgres();
    let server = Process::serve(&database.location, &[]);
    let games = [(); 8].map(|()| pacing(&server));
    database.execute(&format!("ALTER TABLE chunks ADD CHECK (game <> '{}')", games[3]["id"].as_str().unwrap()));
    for (action, body) in [("moves", pace()), ("moves", json!({"moves": "200(lr)"}))] {
        let statuses = at_once(games.each_ref(), |game| game.attempt(action, body.clone()).status);
        assert_eq!(statuses, [200, 200, 200, 500, 200, 200, 200, 200]);
    }
}

#[test]
fn a_password_is_not_printed_wherever_its_url_is_put() {
    // Port 0 reaches nothing.
    let url = "postgres://ada:hunter2@127.0.0.1:0/games";
    for arguments in [
        &["verify", "--database", url][..],
        &["verify", url],
        &["copy", url],
        &["copy", "--from", url, "--to", url],
        &["history", url],
        &["backup", "--database", url, "out.db"],
        &["serve", "--bind", url],
        &["serve", "--bind", "127.0.0.1:0", "--database", "postgres://127.0.0.1:0/games?Password=hunter2"],
        &["verify", "--database", "host=127.0.0.1 password=hunter2"],
        &["verify", "--database", "ada:hunter2@127.0.0.1/games"],
        &["verify", "--database", "jdbc:postgresql://127.0.0.1/games?password=hunter2"],
    ] {
        let (succeeded, output) = turnkeep(arguments, b"");
        assert!(!succeeded && output.contains("turnkeep: ") && !output.contains("hunter2"), "{arguments:?}: {output}");
    }
}
