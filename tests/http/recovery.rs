//! `serve`, `verify` and `backup` on whatever a crash or a full disk can leave.

use std::fs;

use serde_json::json;

use crate::support::{Database, Game, Process, turnkeep};

const PAGE: usize = 4096;

fn file(database: &Database, suffix: &str) -> String {
    format!("{}{suffix}", database.location)
}

/// A database made of these files, each named by its suffix.
fn made_of(files: &[(&str, &[u8])]) -> Database {
    let database = Database::sqlite();
    for (suffix, bytes) in files {
        fs::write(file(&database, suffix), bytes).unwrap();
    }
    database
}

/// What a killed server leaves: a game that is all in the log, with its last moves in the journal.
fn crashed() -> (Database, Game) {
    let database = Database::sqlite();
    let server = Process::serve(&database.location, &[]);
    let mut game = server.game(json!({"kind": "sokoban", "options": {"map": "#######\n#@  $.#\n#######"}}));
    for moves in ["100(rl)", "rl", "rl"] {
        game.act("moves", json!({"moves": moves}));
    }
    drop(server);
    (database, game)
}

#[track_caller]
fn succeeds(arguments: &[&str]) -> String {
    let (succeeded, output) = turnkeep(arguments, b"");
    assert!(succeeded, "{arguments:?}: {output}");
    output
}

/// Checks that `verify`, `backup` and `serve` each find all of the game.
#[track_caller]
fn assert_whole(database: &Database, game: &Game) {
    let backup = Database::sqlite();
    succeeds(&["backup", "--database", &database.location, &backup.location]);
    for location in [&database.location, &backup.location] {
        let output = succeeds(&["verify", "--database", location]);
        assert!(output.contains(&format!("replayed: {},", game.version())), "{output}");
    }
    assert_eq!(Process::serve(&database.location, &[]).get(&game.path).ok()["version"], game.version());
}

#[test]
fn a_checkpoint_can_be_cut_off_at_any_page() {
    let (database, game) = crashed();
    let [before, log] = ["", "-wal"].map(|suffix| fs::read(file(&database, suffix)).unwrap());
    database.execute("PRAGMA wal_checkpoint");
    let after = fs::read(&database.location).unwrap();
    assert!(before.len() == PAGE && after.len() > 10 * PAGE);
    let all_but_the_first = [&before, &after[PAGE..]].concat();
    for written in [&after[..PAGE], &after[..5 * PAGE + 100], &after, &all_but_the_first] {
        assert_whole(&made_of(&[("", written), ("-wal", &log)]), &game);
    }
}
