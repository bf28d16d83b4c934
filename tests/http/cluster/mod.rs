//! Several servers on one PostgreSQL database.

mod copy;
mod fair;
mod faults;
mod hosting;
mod names;
mod notes_and_keys;
mod poolers;
mod relay;
mod scripts;
mod sharing;
mod tables;
mod urls;

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Client, Game, Process, at_once, eventually, turnkeep};

const ROOM: [&str; 4] = ["#######", "#  @  #", "# $ . #", "#######"];

/// A PostgreSQL that no other test uses.
struct OwnPostgres(TempDir);

impl OwnPostgres {
    fn run(&self, action: &str) -> String {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/postgres");
        let output = Command::new(script).arg(action).arg(self.0.path()).output().unwrap();
        assert!(output.status.success() || std::thread::panicking(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }
}

impl Drop for OwnPostgres {
    fn drop(&mut self) {
        self.run("crash");
    }
}

/// Starts them together.
fn two_servers(database: &str, flags: &[&str]) -> [Process; 2] {
    at_once([(); 2], |()| Process::serve(database, flags))
}

/// A game in which `lr` is always legal.
fn pacing(server: &Client) -> Game {
    server.game(json!({"kind": "sokoban", "options": {"map": ROOM}}))
}

fn pace() -> Value {
    json!({"moves": "lr"})
}

/// The same player and game, through another server.
fn via(server: &Client, game: &Game) -> Game {
    Game { player: game.player.at(server.address()), ..game.clone() }
}

#[track_caller]
fn assert_sound(database: &str) {
    let (holds, output) = turnkeep(&["verify", "--database", database], b"");
    assert!(holds, "{output}");
}
