//! The author's commands.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use super::{ADMIN, counter, new_game, serving};
use crate::support::{Database, Process, eventually, turnkeep};

#[track_caller]
pub fn assert_ends(arguments: &[&str], succeeds: bool, says: &str) {
    let (succeeded, output) = turnkeep(arguments, b"");
    assert!(succeeded == succeeds && output.contains(says), "{arguments:?}: {output}");
}

pub fn write_game(folder: &Path, rules: &str) -> String {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("rules.js"), rules).unwrap();
    folder.to_str().unwrap().into()
}

#[test]
fn a_new_game_passes_its_check_and_is_served_from_its_folder() {
    let database = Database::new();
    let games = database.folder.path().join("games");
    let folder = games.join("My game").display().to_string();
    assert_ends(&["new", &folder], true, "turnkeep dev");
    assert_ends(&["new", &folder], false, "exists already");
    assert_ends(&["new", games.join("sokoban").to_str().unwrap()], false, "taken");
    assert_ends(&["check", &folder], true, "A move takes");
    assert_ends(&["check", games.to_str().unwrap()], false, "turnkeep new");
    let flags = ["--games", games.to_str().unwrap()];
    for _ in 0..2 {
        let server = Process::serve(&database.location, &flags);
        let kind = server.get("/v1/kinds/my-game").ok();
        assert_eq!((&kind["name"], &kind["rules"]), (&json!("My game"), &json!(1)));
        assert_eq!(server.game(json!({"kind": "my-game"})).play_out()["status"], "finished");
    }
    write_game(&games.join("twin"), &counter("id: 'my-game',", ""));
    let serve = ["serve", "--bind", "127.0.0.1:0", "--database", &database.location];
    assert_ends(&[&serve[..], &flags].concat(), false, "has the id my-game too");
}

#[test]
fn a_new_game_starts_from_any_example_under_its_own_name() {
    let database = Database::new();
    let games = database.folder.path().join("games");
    let names_in = |folder: &Path| -> BTreeSet<_> {
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    };
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let examples = names_in(&checkout);
    for example in &examples {
        let folder = games.join(format!("my {example}"));
        assert_ends(&["new", folder.to_str().unwrap(), "--from", example], true, "turnkeep dev");
        let mut expected = names_in(&checkout.join(example));
        expected.insert("turnkeep.d.ts".into());
        assert_eq!(names_in(&folder), expected);
        for file in expected {
            assert!(!fs::read_to_string(folder.join(&file)).unwrap().contains("../"), "{example}/{file}");
        }
        assert_ends(&["check", folder.to_str().unwrap()], true, &format!("my-{example} holds"));
    }
    let server = Process::serve(&database.location, &["--games", games.to_str().unwrap()]);
    assert_eq!(server.get("/v1/kinds/my-liars-dice").ok()["name"], "My liars dice");

    let folder = games.join("taken");
    let listed = Vec::from_iter(examples).join(", ");
    assert_ends(&["new", folder.to_str().unwrap(), "--from", "chess"], false, &listed);
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("board.css"), "p {}").unwrap();
    assert_ends(&["new", folder.to_str().unwrap(), "--from", "flood"], false, "board.css exists already");
    assert_eq!(names_in(&folder), BTreeSet::from(["board.css".into()]));
    assert_eq!(fs::read_to_string(folder.join("board.css")).unwrap(), "p {}");
}

#[test]
fn check_never_says_holds_of_what_it_did_not_try() {
    let folder = tempfile::tempdir().unwrap();
    for (fields, code, says) in [
        ("", 2, "no move to play, so `play` is unchecked. Add `legalMoves` or `bot`"),
        ("legalMoves: () => ['go'], result: () => null,", 0, "no game was played to its end"),
    ] {
        let path = write_game(folder.path(), &counter(fields, "state.n += 1"));
        let ended = Command::new(env!("CARGO_BIN_EXE_turnkeep")).args(["check", &path]).output().unwrap();
        let output = String::from_utf8(ended.stdout).unwrap();
        assert!(ended.status.code() == Some(code) && output.contains(says) && !output.contains("holds"), "{output}");
    }
    let server = serving(&counter("", ""));
    let (path, url) = (write_game(folder.path(), &counter("", "state.n += 1")), format!("http://{}", server.address()));
    assert_ends(&["publish", &path, "--url", &url, "--admin-token", ADMIN], true, "no move to play");
    assert_eq!(new_game(&server)["rules"], 2);
}

#[test]
fn publish_uploads_the_folder_as_it_is_and_nothing_that_fails_its_check() {
    let server = serving(&counter("", ""));
    let (folder, url) = (server.database.folder.path().join("game"), format!("http://{}/", server.address()));
    let path = write_game(&folder, &counter("legalMoves: () => ['go'],", "state.n += 1"));
    let publish =
        |token, succeeds, says| assert_ends(&["publish", &path, "--url", &url, "--admin-token", token], succeeds, says);
    publish("not-the-admins-token", false, "not its admin token");
    fs::write(folder.join("board.css"), "p {}").unwrap();
    publish(ADMIN, true, "counter is published as version 2");
    assert_eq!(server.get("/v1/kinds/counter/files/board.css").body, "p {}");
    fs::remove_file(folder.join("board.css")).unwrap();
    publish(ADMIN, true, "already");
    assert_eq!(server.get("/v1/kinds/counter/files/board.css").status, 404);
    write_game(&folder, &counter("legalMoves: () => ['go'],", "if (++state.n === 3) null.x"));
    publish(ADMIN, false, "rules.js:3");
    assert_eq!(new_game(&server)["rules"], 2);
}

#[test]
fn dev_reloads_on_a_save_and_shows_what_was_thrown() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_game(folder.path(), &counter("", "state.n +* 1"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnkeep"));
    command.args(["dev", &path, "--bind", "127.0.0.1:0"]).env("TMPDIR", &path).stderr(Stdio::null());
    let server = Process::spawn(&mut command);
    assert_eq!(server.get("/v1/kinds/counter").status, 404);
    for (version, word) in [(1, "swordfish"), (2, "tuna")] {
        write_game(folder.path(), &counter("", &format!("throw new Error('{word}')")));
        eventually(|| (server.get("/v1/kinds/counter").json()["rules"] == version).then_some(()));
        new_game(&server).attempt("moves", json!({"move": "go"})).problem(
            500,
            "script_failed",
            &format!("rules.js:3: Error: {word}"),
        );
    }
}

#[test]
fn check_plays_a_long_game_with_a_large_state_and_finds_what_a_browser_does_otherwise() {
    let folder = tempfile::tempdir().unwrap();
    let large =
        "start: () => ({ n: 0, text: 'x'.repeat(2e5) }), result: (state) => (state.n < 200 ? null : { won: true }),";
    for (fields, play, succeeds, says) in [
        (large, "", true, "holds"),
        ("openSeed: true,", "state.day = +new Date(2020, 1, state.n)", true, "holds"),
        ("openSeed: true,", "Int8Array.of(1, 2).sort(() => Math.random() - 0.5)", false, "sort's comparison"),
    ] {
        let rules = counter(&format!("legalMoves: () => ['go'], {fields}"), &format!("state.n += 1; {play}"));
        assert_ends(&["check", &write_game(folder.path(), &rules), "--games", "1"], succeeds, says);
    }
}
