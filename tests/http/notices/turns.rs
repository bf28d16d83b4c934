//! `GET /v1/players/me/turns`.

use std::thread::{JoinHandle, spawn};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{VOTE, hosted, take};
use crate::scripts::{nim, serving, table, upload};
use crate::support::{ADMIN, Client, Database, Process, Reply, eventually};

const TURNS: &str = "/v1/players/me/turns";

fn turns(player: &Client) -> Vec<Value> {
    player.items(TURNS, 1).iter().map(|game| game["id"].clone()).collect()
}

/// Starts a request that waits, on a server where no other does.
fn waiter(player: &Client) -> JoinHandle<Reply> {
    let (asking, anyone) = (player.clone(), Client::new(player.address()));
    eventually(|| (anyone.metric("streams") == 0).then_some(()));
    let waiter = spawn(move || asking.get(&format!("{TURNS}?wait=60")));
    eventually(|| (anyone.metric("streams") == 1).then_some(()));
    waiter
}

#[track_caller]
fn answer(waiter: JoinHandle<Reply>) -> Reply {
    let started = Instant::now();
    let reply = waiter.join().unwrap();
    assert!(started.elapsed() < Duration::from_secs(20), "nothing woke it");
    reply
}

#[test]
fn tables_are_listed_by_deadline_and_a_move_or_a_start_ends_a_wait() {
    let mut server = serving(&nim(""));
    let ada = server.twenty48(4).player;
    let [mut slow, mut quick] = [9000, 900].map(|seconds| hosted(&server, &ada, seconds));
    assert_eq!(turns(&ada), [quick[0]["id"].clone(), slow[0]["id"].clone()]);
    assert_eq!(ada.get(TURNS).ok()["items"][0], *quick[0].fetch());
    take(&mut slow[0], "1");
    take(&mut quick[0], "1");
    assert_eq!(ada.get(&format!("{TURNS}?wait=0.05")).ok(), json!({"items": [], "next_cursor": null}));

    let waiting = waiter(&ada);
    take(&mut slow[1], "1");
    assert_eq!(answer(waiting).ok()["items"][0]["version"], slow[1]["version"]);
    server.restart(|_| ());
    assert_eq!(turns(&ada), [slow[0]["id"].clone()]);
    take(&mut slow[0], "3");

    let waiting = waiter(&ada);
    let [started, _] = hosted(&server, &ada, 900);
    assert_eq!(answer(waiting).ok()["items"][0]["id"], started["id"]);
    assert_eq!(server.database.number("SELECT count(table_player) FROM seats WHERE kind = '2048'"), 0);
    ada.get(&format!("{TURNS}?wait=61")).problem(400, "bad_request", "0 to 60");
    server.get(TURNS).problem(401, "unauthorized", "Bearer");
}

#[test]
fn several_seats_can_be_on_turn_and_a_retired_one_is_not() {
    let server = serving(VOTE);
    let mut seats: [_; 4] = table(&server, json!({"players": 4, "turn_seconds": 900}));
    take(&mut seats[0], "yes");
    seats[1].act("resign", json!({}));
    assert_eq!(seats.map(|seat| turns(&seat.player).len()), [0, 0, 1, 1]);
}

#[test]
fn a_wait_ends_with_its_token_and_with_the_server() {
    let mut server = serving(&nim(""));
    let (ada, _) = server.player("ada");
    let waiting = waiter(&ada);
    let ada = server.with_token(ada.post("/v1/players/me/token", json!({})).ok()["token"].as_str().unwrap());
    ada.get("/v1/players/me").ok();
    assert_eq!(answer(waiting).status, 401);
    let waiting = waiter(&ada);
    server.restart(|_| ());
    assert_eq!(answer(waiting).ok()["items"], json!([]));
}

#[test]
fn a_table_that_was_stored_without_its_turns_is_listed_after_the_migration() {
    let mut server = serving(&nim(""));
    let [first, second] = table(&server, json!({"turn_seconds": 9000}));
    server.restart(|database| {
        let applied =
            if database.location.starts_with("postgres") { "turnkeep_migrations" } else { "_sqlx_migrations" };
        database.execute(&format!(
            "DROP INDEX games_by_untold_turn; DROP INDEX seats_at_tables; ALTER TABLE seats DROP COLUMN table_player;
             ALTER TABLE games DROP COLUMN turns; ALTER TABLE games DROP COLUMN untold_since;
             ALTER TABLE games DROP COLUMN told_until;
             DELETE FROM {applied} WHERE description = 'turns'",
        ));
    });
    assert_eq!(first.player.get(&format!("{TURNS}?wait=30")).ok()["items"][0]["id"], first["id"]);
    assert!(turns(&second.player).is_empty());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn another_servers_move_or_erasure_ends_a_wait() {
    let database = Database::postgres();
    let [one, two] = [(); 2].map(|()| Process::serve(&database.location, &["--admin-token", ADMIN]));
    upload(&one, &nim("")).ok();
    let [mut first, second] = table(&one, json!({"turn_seconds": 900}));
    let waiting = waiter(&second.player.at(two.address()));
    take(&mut first, "1");
    assert_eq!(answer(waiting).ok()["items"][0]["version"], first["version"]);
    let waiting = waiter(&first.player.at(two.address()));
    assert_eq!(first.player.delete("/v1/players/me"), 204);
    assert_eq!(answer(waiting).status, 401);

    // A write behind the servers' backs stands for one whose notification was lost.
    let [first, _] = table(&one, json!({"turn_seconds": 900}));
    database.execute("UPDATE seats SET table_player = NULL");
    let waiting = waiter(&first.player.at(two.address()));
    database.execute("UPDATE seats SET table_player = player");
    assert_eq!(answer(waiting).ok()["items"][0]["id"], first["id"]);
}
