//! The README's commands, as they are written.

use std::process::Command;

use crate::support::TestServer;

#[test]
fn the_curl_lines_play_a_game() {
    let server = TestServer::start();
    let (_, section) = include_str!("../../README.md").split_once("## Play with curl").unwrap();
    let blocks = section.split("\n## ").next().unwrap().split("```sh\n").skip(1);
    let script: String = blocks.map(|block| block.split("```").next().unwrap()).collect();
    let script = script
        .replace("localhost:8080", &server.address().to_string())
        .replace("target/release/turnkeep", env!("CARGO_BIN_EXE_turnkeep"));
    let run = Command::new("bash")
        .args(["-euo", "pipefail", "-c", &script])
        .env("no_proxy", "*")
        .current_dir(server.database.folder.path())
        .output()
        .unwrap();
    let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
    assert!(
        run.status.success()
            && printed.contains("The game holds")
            && printed.contains(r#""rank":1,"#)
            && !printed.contains("\"detail\""),
        "{printed}"
    );
    assert_eq!(server.items("/v1/games?status=finished", 20).len(), 1);
}
