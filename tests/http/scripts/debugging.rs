//! Finding a script's fault: `replay`, the flags of `check`, the log, source maps and seeds.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::commands::{assert_ends, write_game};
use super::{ADMIN, counter, new_game, nim, serving, upload};
use crate::support::{Database, Process, TestServer, text, turnkeep};

const BINARY: &str = env!("CARGO_BIN_EXE_turnkeep");
const STUCK: &str = "if (state.n === 3) null.x; state.n += 1; state.roll = ctx.random.below(1e9)";

#[track_caller]
fn assert_says(arguments: &[&str], input: &str, succeeds: bool, parts: &[&str]) {
    let (succeeded, output) = turnkeep(arguments, input.as_bytes());
    assert!(succeeded == succeeds && parts.iter().all(|part| output.contains(part)), "{arguments:?}: {output}");
    assert!(!output.contains('\u{1b}'), "{output:?}");
}

#[test]
fn a_stuck_secret_game_is_replayed_beside_its_server_and_under_other_rules() {
    let secret = "secrets: true, view: ({ n }) => ({ n }),";
    let server = serving(&counter(secret, STUCK));
    let mut game = server.game(json!({"kind": "counter", "moves": "a b c"}));
    let (id, folder) = (text(&game["id"]).to_owned(), tempfile::tempdir().unwrap());
    let replay = ["replay", &id, "--database", &server.database.location];
    assert_says(&replay, "", true, &["Version 2 (seat 0: move \"b\")\n", "Whole state: {\"n\":3,\"roll\":", "active"]);
    assert_says(&[&replay[..], &["--then", "d"]].concat(), "", false, &["version 4", "rules.js:3: TypeError"]);
    assert_says(&[&replay[..], &["--seat", "1"]].concat(), "", false, &["last seat is 0"]);
    let mended = STUCK.replace("if (state.n === 3) null.x", "console.log('\\x1b[2JSEEN', state.n)");
    for (fields, play, succeeds, says) in [
        ("", mended.clone(), true, &["SEEN 3", "agree on every stored move", "Moves in effect: 4"][..]),
        (
            "score: () => 0,",
            format!("{mended}; if (move === 'c') state.n = -1"),
            true,
            &["first difference is at version 1", "in the state is at version 3", "state.n is -1, but was 3"],
        ),
        ("", format!("if (move === 'b') ctx.refuse('not b'); {mended}"), false, &["version 2", "not b"]),
        ("draw: ({ n }) => (n === 2 ? null.x : 'ok'),", mended.clone(), false, &["Not drawn: `draw`", "effect: 4"]),
        ("", "state.n +* 1".into(), false, &["--rules does not load", "rules.js:3"]),
        ("id: 'other',", mended.clone(), false, &["is for other"]),
    ] {
        let rules = write_game(folder.path(), &counter(&format!("{secret} {fields}"), &play));
        assert_says(&[&replay[..], &["--rules", &rules, "--then", "d"]].concat(), "", succeeds, says);
    }
    assert_eq!(game.fetch()["version"], 3);
    assert_says(&["replay", "-"], &game.get("/replay").body, false, &["still secret", &id]);
    let missing = "00000000-0000-7000-8000-000000000000";
    assert_ends(&["replay", missing, "--database", &server.database.location], false, "there is no game");
    assert_ends(&["replay", "no-such-file"], false, "no game's id, and no file");
}

#[test]
fn an_export_of_a_table_is_replayed_and_compared_with_its_states() {
    let server = serving(&nim(""));
    let mut host = server.game(json!({"kind": "counter", "seed": "s"}));
    let mut guest = server.seat_in(server.post(&format!("{}/join", host.path), json!({})).ok());
    host.act("moves", json!({"move": "1"}));
    guest.act("moves", json!({"move": "2"}));
    let (export, folder) = (server.get("/v1/exports?status=all&states=true").body, tempfile::tempdir().unwrap());
    assert_says(&["replay", "-"], &export, false, &["/v1/kinds/counter/rules/1"]);
    assert_says(&["replay", "-"], &export.repeat(2), false, &["several exports"]);
    let rules = write_game(folder.path(), &nim(""));
    let replay = ["replay", "-", "--rules", &rules, "--then", "2"];
    assert_says(&replay, &export, true, &["(seat 1: join)", "completed", "agree with every state"]);
    assert_says(&[&replay[..], &["--seat", "1"]].concat(), &export, false, &["turn of seat 0"]);
    write_game(folder.path(), &nim("").replace("state.last = ctx.seat", "state.last = 0"));
    assert_says(&replay, &export, true, &["first difference is at version 3"]);
}

#[test]
fn a_built_in_game_is_replayed_with_its_undos() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    game.step();
    game.act("undo", json!({}));
    let (id, step) = (text(&game["id"]).to_owned(), game.some_move());
    let replay = ["replay", &id, "--database", &server.database.location, "--then", text(&step)];
    assert_says(&replay, "", true, &["(seat 0: undo 1)", "At version 3: active. Moves in effect: 1."]);
    let folder = tempfile::tempdir().unwrap();
    let rules = write_game(folder.path(), &counter("", ""));
    assert_says(&[&replay[..], &["--rules", &rules]].concat(), "", false, &["2048 is built in"]);
    game.act("resign", json!({}));
    assert_says(&["replay", "-"], &game.get("/replay").body, true, &["resigned"]);
}

#[test]
fn a_failed_check_prints_the_command_that_repeats_it() {
    let folder = tempfile::tempdir().unwrap();
    for (fields, play, flags) in [
        (
            "options: { hard: { default: false } },",
            "if (ctx.options.hard && !ctx.random.below(30)) null.x; state.n++",
            &[][..],
        ),
        (
            "result: () => null, bot: () => 'b',",
            "state.n = move === 'b' ? state.n + 1 : 0; if (state.n > 40) null.x",
            &["--moves", "50"],
        ),
        ("result: () => null,", "if (++state.n > 3100) null.x", &["--moves", "3200"]),
    ] {
        let path = write_game(folder.path(), &counter(&format!("legalMoves: () => ['a', 'b'], {fields}"), play));
        let (held, output) = turnkeep(&[&["check", &path], flags].concat(), b"");
        let command = output.split_once("  turnkeep ").filter(|_| !held).unwrap_or_else(|| panic!("{output}")).1;
        assert_eq!(turnkeep(&Vec::from_iter(command.split_whitespace()), b""), (false, output.clone()));
    }
    let path = write_game(folder.path(), &counter("legalMoves: () => ['a'],", "state.n += 1"));
    assert_ends(&["check", &path, "--games", "60", "--seed", "x"], true, "replayed: 60, of which 60 finished");
    assert_ends(&["check", &path, "--games", "2", "--moves", "3"], true, "replayed: 2, of which 0 finished. Moves: 6.");
    assert_ends(&["check", &path, "--seconds", "1"], true, "holds");
    assert_ends(&["check", &path, "--games", "0"], false, "--games");
}

#[test]
fn a_faults_log_line_has_the_game_and_the_move_as_text() {
    let database = Database::new();
    let mut command = Command::new(BINARY);
    command.args(["serve", "--bind", "127.0.0.1:0", "--database", &database.location, "--admin-token", ADMIN]);
    let mut server = Process::spawn(command.args(["--log-format", "json"]).stderr(Stdio::piped()));
    upload(&server, &counter("", "if (move !== 'go') null.x")).ok();
    let mut game = new_game(&server);
    game.act("moves", json!({"moves": ["go", "a \"bad\" one", "go"]}));
    let line = BufReader::new(server.child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let line: Value = serde_json::from_str(&line).unwrap();
    assert_eq!((&line["game"], &line["move"]), (&game["id"], &json!("a \"bad\" one")), "{line}");
}

#[test]
fn a_source_map_leads_to_the_authors_own_lines_and_a_broken_one_is_ignored() {
    let rules = counter("legalMoves: () => ['go'],", "roll()")
        + &format!("/* {} */ function roll() {{ null.x }}\n//# sourceMappingURL=", "猫".repeat(20));
    // Line 3 comes from line 10 of the first file, and line 4 from line 12 of the second, up to its 60th character.
    let map =
        json!({"version": 3, "sources": ["src/rules.js", "src/dice.ts"], "names": [], "mappings": ";;AASA;ACEA,4DACA"});
    let inline = |map: &str| format!("{rules}data:application/json;base64,{}\r\n", STANDARD.encode(map));
    let (mapped, folder) = (inline(&map.to_string()), tempfile::tempdir().unwrap());
    let places =
        ["threw at src/dice.ts:12: TypeError", "\n    at roll (src/dice.ts:12)\n    at play (src/rules.js:10)"];
    let path = write_game(folder.path(), &mapped);
    assert_says(&["check", &path], "", false, &places);

    let server = serving(&mapped);
    let game = new_game(&server);
    game.attempt("moves", json!({"move": "go"})).problem(500, "script_failed", "rules.js:4");
    let replay = ["replay", text(&game["id"]), "--database", &server.database.location, "--then", "go"];
    assert_says(&replay, "", false, &places);
    let mut command = Command::new(BINARY);
    let dev = Process::spawn(
        command.args(["dev", &path, "--bind", "127.0.0.1:0"]).env("TMPDIR", &path).stderr(Stdio::null()),
    );
    new_game(&dev).attempt("moves", json!({"move": "go"})).problem(500, "script_failed", places[1]);

    let broken = [inline("{"), inline(&map.to_string().replace("ACEA", "AKEA")), format!("{rules}rules.js.map")];
    for source in broken.into_iter().chain([format!("{rules}data:application/json;base64,!")]) {
        write_game(folder.path(), &source);
        assert_says(&["check", &path], "", false, &["source map is ignored", "rules.js:4: TypeError", "at play ("]);
    }
}

#[test]
fn only_dev_takes_a_seed_for_secrets_and_shows_every_seat() {
    let rules = counter("secrets: true, view: (state) => state, start: (ctx) => ({ n: -ctx.random.below(1e9) }),", "");
    let (server, folder) = (serving(&rules), tempfile::tempdir().unwrap());
    server.post("/v1/games", json!({"kind": "counter", "seed": "a"})).problem(422, "invalid", "seed cannot be chosen");
    assert_eq!(server.get("/dev/counter").status, 404);
    assert!(server.get("/play/counter").header("content-security-policy").contains("frame-ancestors 'none'"));
    let path = write_game(folder.path(), &rules);
    let mut command = Command::new(BINARY);
    let dev = Process::spawn(command.args(["dev", &path, "--bind", "127.0.0.1:0", "--seed", "a"]).env("TMPDIR", &path));
    let [by_flag, same, other] =
        [None, Some("a"), Some("b")].map(|seed| dev.game(json!({"kind": "counter", "seed": seed}))["state"].clone());
    assert!(by_flag == same && same != other);
    assert_eq!(dev.get("/dev/counter").status, 200);
}
