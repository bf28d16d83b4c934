//! `turnkeep copy`.

use std::collections::BTreeMap;

use serde_json::json;

use super::relay::{Fault, Relay};
use super::{assert_sound, pace, pacing, via};
use crate::scripts::{counter, upload};
use crate::support::{ADMIN, Client, Database, Process, text, turnkeep};

fn copy(from: &Database, to: &str) -> (bool, String) {
    turnkeep(&["copy", "--from", &from.location, "--to", to], b"")
}

/// All but the shared memory, which any reader writes to.
fn files(database: &Database) -> BTreeMap<String, Vec<u8>> {
    let paths =
        std::fs::read_dir(database.folder.path()).unwrap().map(|file| file.unwrap().path().display().to_string());
    paths.filter(|path| !path.ends_with("-shm")).map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

/// Everything that anyone can read.
fn everything(server: &Client) -> Vec<String> {
    let mut paths = Vec::new();
    for (list, parts) in
        [("games", &["", "/replay"]), ("leaderboards", &["", "?per=game"]), ("packs", &["", "/levels"])]
    {
        for item in server.items(&format!("/v1/{list}"), 3) {
            paths.extend(parts.map(|part| format!("/v1/{list}/{}{part}", text(&item["id"]))));
        }
    }
    paths.iter().map(|path| server.get(path).ok().to_string()).collect()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_of_a_killed_server_holds_all_that_it_had() {
    let (source, target) = (Database::sqlite(), Database::postgres());
    let old = Process::serve(&source.location, &["--admin-token", ADMIN]);
    upload(&old, &counter("", "")).ok();
    old.with_token(ADMIN).send("PUT", "/v1/admin/kinds/counter/files/assets/a.png", "picture");
    let (zoe, _) = old.player("Zoë \\ '猫'");
    zoe.twenty48(3).play_out();
    old.twenty48(3).play_out();
    zoe.send("POST", "/v1/packs?kind=sokoban", "#####\n#@$.#\n#####\n").ok();
    let mut puzzle = zoe.game(json!({"kind": "dunslip"}));
    let hint = puzzle.act("hint", json!({}))["hint"].clone();
    let mut unfolded = pacing(&zoe);
    unfolded.act("moves", json!({"moves": "200(lr)"}));
    unfolded.act("moves", pace());
    let (copied, output) = copy(&source, &target.location);
    assert!(!copied && output.contains("stop it first"), "{output}");
    let seen = everything(&old);
    let acts = old.with_token(ADMIN).items("/v1/admin/acts", 9);
    drop(old);

    drop(Process::serve(&target.location, &[]));
    let before = files(&source);
    let (copied, output) = copy(&source, &target.location);
    assert!(copied && output.contains("Players: 2. Games: 4. Packs: 3."), "{output}");
    assert!(files(&source) == before);
    let new = Process::serve(&target.location, &["--admin-token", ADMIN]);
    assert_eq!(everything(&new), seen);
    assert_eq!((acts.len(), new.with_token(ADMIN).items("/v1/admin/acts", 9)), (2, acts));
    assert_eq!(new.get("/v1/kinds/counter/files/assets/a.png").body, "picture");
    assert_eq!(via(&new, &unfolded).act("moves", pace())["version"], 404);
    assert_eq!(via(&new, &puzzle).act("hint", json!({}))["hint"], hint);
    new.twenty48(3).play_out();
    assert_sound(&target.location);
    let (copied, output) = copy(&source, &target.location);
    assert!(!copied && output.contains("overwrites nothing"), "{output}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_that_is_cut_off_or_altered_leaves_nothing_and_can_be_run_again() {
    let (source, target) = (Database::sqlite(), Database::postgres());
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/games.db"), &source.location).unwrap();
    // An older schema, which the copy must migrate without changing the file.
    source.execute("DROP TABLE plans; DELETE FROM _sqlx_migrations WHERE version = 3");
    let (before, relay) = (files(&source), Relay::before(&target.location));
    relay.set(Fault::CutAt(b"sokoban-starter"));
    let (copied, output) = copy(&source, &relay.url);
    assert!(!copied && output.contains("run it again"), "{output}");

    target.execute(
        "CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN new.rules = 9; RETURN new; END';
        CREATE TRIGGER meddling BEFORE INSERT ON games FOR EACH ROW EXECUTE FUNCTION meddle()",
    );
    let (copied, output) = copy(&source, &target.location);
    assert!(!copied && output.contains("games reads back other"), "{output}");
    target.execute("DROP FUNCTION meddle CASCADE");
    let (copied, output) = copy(&source, &target.location);
    assert!(copied, "{output}");
    assert!(files(&source) == before);
    assert_sound(&target.location);
}
