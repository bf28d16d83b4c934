//! The worker processes: what they are left with, and what happens when they are killed or stopped.

use std::fs;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde_json::json;

use super::{ADMIN, counter, new_game, upload};
use crate::support::{Database, Process, eventually};

fn status(process: &str, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.strip_prefix(':')?.trim().to_owned()))
}

fn is_alive(process: &str) -> bool {
    status(process, "State").is_some_and(|state| !state.starts_with('Z'))
}

fn workers_of(server: &Process) -> Vec<String> {
    let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    all.filter(|process| status(process, "PPid") == Some(server.child.id().to_string()) && is_alive(process)).collect()
}

fn signal(name: &str, worker: &str) {
    Command::new("sh").args(["-c", r#"kill -s "$0" "$1" 2>/dev/null"#, name, worker]).status().unwrap();
}

fn serving(database: &Database) -> Process {
    let server = Process::serve(&database.location, &["--admin-token", ADMIN]);
    upload(&server, &counter("result: () => null,", "for (let i = 0; i < 2e4; i++); state.n += 1")).ok();
    server
}

#[test]
fn a_worker_has_only_its_pipes_and_ends_with_its_server_even_if_it_is_stopped() {
    let database = Database::new();
    let server = serving(&database);
    let worker = workers_of(&server).remove(0);
    assert_eq!(fs::read_to_string(format!("/proc/{worker}/environ")).unwrap(), "TZ=UTC\0");
    for file in fs::read_dir(format!("/proc/{worker}/fd")).unwrap() {
        let target = fs::read_link(file.unwrap().path()).unwrap().display().to_string();
        assert!(target.starts_with("pipe:") || target == "/dev/null", "{target}");
    }
    assert_eq!(status(&worker, "Seccomp").as_deref(), Some("2"));
    signal("STOP", &worker);
    drop(server);
    eventually(|| (!is_alive(&worker)).then_some(()));
}

#[test]
fn no_move_is_lost_or_doubled_while_workers_are_killed_and_stopped() {
    let database = Database::new();
    let (server, is_over) = (serving(&database), AtomicBool::new(false));
    let (mut hit, mut dice) = (Vec::new(), turnkeep::Chance::new([9; 32], 0));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let (mut game, mut played) = (new_game(&server), 0);
                while !is_over.load(Relaxed) {
                    // A request fails only if four workers in a row are hit.
                    let reply = game.attempt("moves", json!({"moves": "a b c"}));
                    assert!([200, 503].contains(&reply.status), "{}", reply.body);
                    played += reply.json()["applied"].as_u64().unwrap_or(0);
                }
                assert!(played > 0);
                assert_eq!((game.fetch()["score"].as_u64(), game.version()), (Some(played), played));
            });
        }
        for round in 0..30 {
            std::thread::sleep(Duration::from_millis(40));
            let workers: Vec<_> = workers_of(&server).into_iter().filter(|worker| !hit.contains(worker)).collect();
            if !workers.is_empty() {
                let worker = workers[dice.below(workers.len())].clone();
                signal(if round == 15 { "STOP" } else { "KILL" }, &worker);
                hit.push(worker);
            }
        }
        is_over.store(true, Relaxed);
    });
    assert!(hit.len() > 10);
    hit.extend(workers_of(&server));
    drop(server);
    eventually(|| (!hit.iter().any(|worker| is_alive(worker))).then_some(()));
    database.assert_sound();
}
