//! Backups on a schedule, and putting one back.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{BINARY, Database, Process, TestServer, eventually, pacing, turnkeep};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// What a server that does not start says.
fn refusal_to_serve(database: &str) -> String {
    let mut serve = Command::new(BINARY);
    serve.args(["serve", "--bind", "127.0.0.1:0", "--database", database]).stderr(Stdio::piped());
    Process::try_spawn(&mut serve).err().expect("the server started")
}

fn backup_of(database: &Database) -> Vec<u8> {
    Command::new(BINARY).args(["backup", "--database", &database.location, "-"]).output().unwrap().stdout
}

#[cfg(unix)]
#[test]
fn the_documented_commands_bring_a_lost_folder_back() {
    let section = include_str!("../../../docs/deployment.md").split("\n## Backup and restore\n").nth(1).unwrap();
    let mut blocks = section.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let home = TempDir::new().unwrap();
    let mut run_next_block = || {
        let script = format!("turnkeep() {{ \"{BINARY}\" \"$@\"; }}\n{}", blocks.next().unwrap());
        let output = Command::new("sh").args(["-ec", &script]).current_dir(&home).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    let data = home.path().join("data");
    let database = data.join("turnkeep.db").to_str().unwrap().to_owned();
    fs::create_dir(&data).unwrap();
    let server = Process::serve(&database, &[]);
    let kept = server.twenty48(3).play_out();
    run_next_block();
    let later = pacing(&server);
    drop(server);
    fs::remove_dir_all(data).unwrap();
    run_next_block();
    let server = Process::serve(&database, &[]);
    assert_eq!(server.get(&kept.path).ok()["score"], kept["score"]);
    assert_eq!(server.get(&later.path).status, 404);
}

#[test]
fn a_restore_changes_nothing_unless_its_backup_holds_and_keeps_the_old_files() {
    let database = Database::sqlite();
    let restore = |backup: &[u8]| turnkeep(&["restore", "-", "--database", &database.location], backup);
    let server = Process::serve(&database.location, &[]);
    let kept = server.twenty48(3).play_out();
    let (backup, later) = (backup_of(&database), pacing(&server));
    assert!(restore(b"").1.contains("another turnkeep is serving"));
    drop(server);

    let contents =
        || files_in(database.folder.path()).into_iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
    let before = contents();
    let mut overwritten = backup.clone();
    overwritten[backup.len() / 2..][..8192].fill(7);
    let forged = Database::sqlite();
    fs::write(&forged.location, &backup).unwrap();
    forged.execute("DELETE FROM games");
    for (bad, cause) in [
        (&b"name,score\n"[..], "no SQLite file"),
        (b"", "no database"),
        (&backup[..backup.len() / 2], "damaged"),
        (&overwritten, "damaged"),
        (&fs::read(&forged.location).unwrap(), "faults found"),
    ] {
        let (is_restored, output) = restore(bad);
        assert!(!is_restored && output.contains(cause) && output.contains("nothing is restored"), "{output}");
        assert!(!output.contains("--database") && !output.contains("partial"), "{output}");
        assert!(contents() == before, "{output}");
    }

    assert!(restore(&backup).0);
    let aside = files_in(database.folder.path()).into_iter().find(|path| path.is_dir()).unwrap().join("games.db");
    for (location, status) in [(&*database.location, 404), (aside.to_str().unwrap(), 200)] {
        let server = Process::serve(location, &[]);
        assert_eq!([&kept, &later].map(|game| server.get(&game.path).status), [200, status]);
    }
}

#[test]
fn a_log_is_refused_beside_a_backup_a_closed_database_or_none() {
    let (crashed, mut other) = (Database::sqlite(), TestServer::on_sqlite());
    pacing(&Process::serve(&crashed.location, &[]));
    let log_file = format!("{}-wal", crashed.location);
    let (log, mut closed) = (fs::read(&log_file).unwrap(), Vec::new());
    other.restart(|database| closed = fs::read(&database.location).unwrap());
    for file in [backup_of(&other.database), closed, Vec::new()] {
        fs::write(&crashed.location, &file).unwrap();
        assert!(refusal_to_serve(&crashed.location).contains("-wal file beside it belongs to another database"));
        assert!(fs::read(&crashed.location).unwrap() == file && fs::read(&log_file).unwrap() == log);
    }
}

#[test]
fn scheduled_backups_keep_the_newest_and_one_that_fails_is_counted() {
    let home = TempDir::new().unwrap();
    let folder = home.path().join("backups");
    fs::write(&folder, "in the way").unwrap();
    let server = TestServer::with(turnkeep::cli::built_in_games(), Database::sqlite(), |settings| {
        (settings.backup_dir, settings.backup_keep) = (Some(folder.clone()), 2);
        settings.backup_every = Duration::from_secs(1);
    });
    let game = server.game(json!({"kind": "2048"}));
    eventually(|| (server.metric("backup_failures_total") > 0).then_some(()));
    fs::remove_file(&folder).unwrap();
    fs::create_dir_all(&folder).unwrap();
    let others = ["games-2020-01-02T030405.000Z.db", "games-2020-01-03T030405.000Z_0123abcd.db", "notes.db"]
        .map(|name| folder.join(name));
    others.iter().for_each(|file| fs::write(file, "made by hand, or of a database that was lost").unwrap());
    eventually(|| (server.metric("backups_total") > 2).then_some(()));
    drop(server);
    let [_, _, _, newest, _] = &files_in(&folder)[..] else { panic!("{:?}", files_in(&folder)) };
    assert!(others.iter().all(|file| file.exists()));
    Process::serve(newest.to_str().unwrap(), &[]).get(&game.path).ok();
}

#[test]
fn a_start_waits_for_a_reader_of_the_closed_database() {
    use sqlx::{Connection, Executor};
    let mut server = TestServer::on_sqlite();
    let game = pacing(&server);
    server.restart(|database| {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let mut reader = runtime.block_on(sqlx::SqliteConnection::connect(&database.location)).unwrap();
        runtime.block_on(reader.execute("BEGIN; SELECT count(*) FROM games")).unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_secs(6));
            runtime.block_on(reader.close()).unwrap();
        });
    });
    game.get("").ok();
}
