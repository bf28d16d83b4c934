//! `serve`, `verify` and `backup` on whatever a crash or a full disk can leave.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::support::{Database, Game, Process, TestServer, pacing, text, turnkeep};

const PAGE: usize = 4096;
const FIXTURE_ENTRIES: u64 = 173;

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

/// The fixture, as it was before the migration that added plans.
fn outdated() -> Database {
    let database = made_of(&[("", include_bytes!("../../fixtures/v1/games.db"))]);
    database.execute("DROP TABLE plans; DELETE FROM _sqlx_migrations WHERE version = 3");
    database
}

fn names_beside(database: &Database) -> BTreeSet<String> {
    fs::read_dir(&database.folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// What a killed server leaves: a game that is all in the log, with its last moves in the journal.
fn crashed() -> (Database, Game) {
    let database = Database::sqlite();
    let server = Process::serve(&database.location, &[]);
    let mut game = pacing(&server);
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

/// Checks that `verify` finds so many entries, in the database and in a backup of it.
#[track_caller]
fn assert_holds(database: &Database, entries: u64) {
    let backup = Database::sqlite();
    succeeds(&["backup", "--database", &database.location, &backup.location]);
    for location in [&database.location, &backup.location] {
        let output = succeeds(&["verify", "--database", location]);
        assert!(output.contains(&format!("replayed: {entries},")), "{output}");
    }
}

/// Checks that `verify`, `backup` and `serve` each find all of the only game.
#[track_caller]
fn assert_whole(database: &Database, game: &Game) {
    assert_holds(database, game.version());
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

/// A rollback journal, which SQLite keeps until the log is turned on, of a file that had `pages` pages.
fn rollback_journal(pages: usize) -> Vec<u8> {
    let fields = [0xd9d5_05f9, 0x20a1_63d7, 0, 0, pages as u32, 512, PAGE as u32];
    let mut journal = fields.map(u32::to_be_bytes).concat();
    journal.resize(512, 0);
    journal
}

#[test]
fn a_first_write_that_was_cut_off_leaves_no_database_and_the_next_start_makes_one() {
    let first_page = fs::read(&crashed().0.location).unwrap();
    for written in [&[], &first_page[..40], &[0; PAGE], &first_page[..]] {
        let database = made_of(&[("", written), ("-journal", &rollback_journal(0))]);
        let (holds, output) = turnkeep(&["verify", "--database", &database.location], b"");
        assert!(!holds && output.contains("no database here"), "{output}");
        let game = pacing(&Process::serve(&database.location, &[]));
        assert_whole(&database, &game);
    }
}

#[test]
fn a_kill_while_a_restored_backup_gets_its_log_loses_nothing() {
    let ((database, game), restored) = (crashed(), Database::sqlite());
    succeeds(&["backup", "--database", &database.location, &restored.location]);
    let pages = fs::read(&restored.location).unwrap().len() / PAGE;
    fs::write(file(&restored, "-journal"), rollback_journal(pages)).unwrap();
    assert_whole(&restored, &game);
}

#[test]
fn an_older_schema_is_read_and_left_as_it_was() {
    let database = outdated();
    let before = fs::read(&database.location).unwrap();
    assert_holds(&database, FIXTURE_ENTRIES);
    let export: serde_json::Value = serde_json::from_str(include_str!("../../fixtures/v1/2048.json")).unwrap();
    let history = succeeds(&["history", text(&export["id"]), "--database", &database.location]);
    assert_eq!(history.lines().count(), 1 + export["log"].as_array().unwrap().len());
    assert!(fs::read(&database.location).unwrap() == before);
    assert_eq!(names_beside(&database), ["games.db".into()].into());
}

#[test]
fn a_file_that_lacks_pages_is_refused_untouched() {
    let cut = &include_bytes!("../../fixtures/v1/games.db")[..5 * PAGE];
    let (database, backup) = (made_of(&[("", cut)]), Database::sqlite());
    for command in [&["serve", "--bind", "127.0.0.1:0"][..], &["verify"], &["backup", &backup.location]] {
        let (succeeded, output) = turnkeep(&[command, &["--database", &database.location]].concat(), b"");
        assert!(!succeeded && output.contains("it is damaged") && output.contains("restore a backup"), "{output}");
        assert!(fs::read(&database.location).unwrap() == cut);
    }
    assert!(names_beside(&backup).is_empty());
}

#[cfg(unix)]
#[test]
fn a_database_is_read_where_no_file_can_be_made_beside_it() {
    let (database, game) = crashed();
    let [main, log] = ["", "-wal"].map(|suffix| fs::read(file(&database, suffix)).unwrap());
    database.execute("PRAGMA wal_checkpoint");
    for database in [made_of(&[("", &main), ("-wal", &log)]), database] {
        // SQLite follows no link, so this stands for a read-only folder, which would not stop root.
        std::os::unix::fs::symlink("nowhere", file(&database, "-shm")).unwrap();
        assert_holds(&database, game.version());
    }
}

#[test]
fn undo_and_redo_are_checked_across_the_pages_of_a_long_history() {
    let server = TestServer::on_sqlite();
    let mut game = pacing(&server);
    game.act("moves", json!({"moves": "2047(rl)"}));
    for (action, count) in [("undo", 1), ("undo", 70), ("undo", 3000), ("redo", 3001), ("undo", 4000), ("redo", 2)] {
        game.act(action, json!({"count": count}));
    }
    assert_holds(&server.database, 4100);
    let history = succeeds(&["history", text(&game["id"]), "--database", &server.database.location]);
    let versions = history.lines().skip(1).map(|line| line.split('\t').next().unwrap().parse::<u32>().unwrap());
    assert!(versions.eq(1..=4100));
}

#[cfg(unix)]
#[test]
fn a_backup_removes_what_killed_ones_left_and_spares_one_under_way() {
    let backup = Database::sqlite();
    let [killed, running] = ["a", "b"].map(|name| backup.folder.path().join(format!(".turnkeep-partial-{name}")));
    for folder in [&killed, &running] {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("copy"), "half").unwrap();
    }
    let lock = fs::File::open(running).unwrap();
    lock.lock().unwrap();
    succeeds(&["backup", "--database", &outdated().location, &backup.location]);
    assert_eq!(names_beside(&backup), [".turnkeep-partial-b".into(), "games.db".into()].into());
}

/// A limit on the size of files stands for the disk. Each limit cuts off another write.
#[cfg(target_os = "linux")]
mod on_a_full_disk {
    use std::process::{Command, Stdio};

    use super::*;

    fn limited_to(kib: usize, arguments: &[&str]) -> Command {
        let mut command = Command::new("sh");
        let script = format!(r#"ulimit -S -f {}; exec "$0" "$@""#, 2 * kib);
        command.args(["-c", &script, env!("CARGO_BIN_EXE_turnkeep")]).args(arguments).stderr(Stdio::piped());
        command
    }

    fn serve(database: &Database, kib: usize) -> Result<Process, String> {
        Process::try_spawn(&mut limited_to(kib, &["--bind", "127.0.0.1:0", "--database", &database.location]))
    }

    fn make_room(server: &Process) {
        let unlimited = Some((rlimit::INFINITY, rlimit::INFINITY));
        rlimit::prlimit(server.child.id() as i32, rlimit::Resource::FSIZE, unlimited, None).unwrap();
    }

    #[test]
    fn a_server_starts_serves_reads_and_writes_once_there_is_room() {
        // No room for the log's index; none for the fold; none to turn the log on in a restored backup.
        for (kib, is_restored) in [(0, false), (64, false), (0, true)] {
            let (mut database, mut game) = crashed();
            if is_restored {
                let original = std::mem::replace(&mut database, Database::sqlite());
                succeeds(&["backup", "--database", &original.location, &database.location]);
            }
            let server = serve(&database, kib).unwrap();
            game.player.redirect_to(server.address());
            assert_eq!(game.fetch()["version"], 204);
            game.attempt("moves", json!({"moves": "rl"})).problem(503, "unavailable", "try again");
            assert_holds(&database, 204);
            make_room(&server);
            // These rows of the journal follow those that the crash left.
            for _ in 0..3 {
                game.act("moves", json!({"moves": "rl"}));
            }
            assert_holds(&database, 210);
            drop(server);
            assert_whole(&database, &game);
        }
    }

    #[test]
    fn the_built_in_levels_are_stored_once_there_is_room() {
        let (database, _) = crashed();
        database.execute("DELETE FROM packs; DELETE FROM pack_levels");
        let server = serve(&database, 0).unwrap();
        assert_eq!(server.get("/v1/packs/sokoban-starter").status, 404);
        make_room(&server);
        assert!((0..600).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            server.get("/v1/packs/sokoban-starter").status == 200
        }));
    }

    #[test]
    fn a_first_start_can_be_cut_off_in_any_migration() {
        let (database, mut refusals) = (Database::sqlite(), 0);
        for kib in (0..).step_by(15) {
            let Err(refusal) = serve(&database, kib) else { break };
            assert!(refusal.contains("disk is full") && refusal.contains("make room"), "{refusal}");
            refusals += 1;
            if kib > 0 {
                assert_holds(&database, 0);
            }
        }
        assert!(refusals > 5);
        let game = pacing(&Process::serve(&database.location, &[]));
        assert_whole(&database, &game);
    }

    #[test]
    fn an_upgrade_waits_for_room() {
        let database = outdated();
        let refusal = serve(&database, 8).err().unwrap();
        assert!(refusal.contains("cannot migrate") && refusal.contains("make room"), "{refusal}");
        assert_holds(&database, FIXTURE_ENTRIES);
        assert_eq!(Process::serve(&database.location, &[]).get("/readyz").status, 200);
    }

    #[test]
    fn a_backup_names_the_cause_and_leaves_nothing() {
        let ((database, _), backup) = (crashed(), Database::sqlite());
        for kib in [0, 10, 100] {
            let output = limited_to(kib, &["backup", "--database", &database.location, &backup.location]).output();
            let refusal = String::from_utf8(output.unwrap().stderr).unwrap();
            assert!(refusal.contains(&format!("{}: the disk is full", backup.location)), "{refusal}");
            assert!(names_beside(&backup).is_empty());
        }
    }
}
