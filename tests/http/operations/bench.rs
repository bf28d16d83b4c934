//! `turnkeep bench`.

use serde_json::Value;

use crate::support::{Database, TestServer, turnkeep};

fn bench(server: &TestServer, kind: &str) -> (bool, String) {
    turnkeep(
        &[
            "bench",
            "--url",
            &format!("http://{}/", server.address()),
            "--clients",
            "3",
            "--duration",
            "1s",
            "--kind",
            kind,
            "--json",
        ],
        b"",
    )
}

#[test]
fn it_counts_the_moves_that_the_server_stored_and_the_refusals_apart() {
    let server = TestServer::with(turnkeep::cli::built_in_games(), Database::new(), |settings| settings.rate_limit = 5);
    let report: Value = serde_json::from_str(&bench(&server, "2048").1).unwrap();
    let stored: u64 = server.items("/v1/games", 1000).iter().map(|game| game["move_count"].as_u64().unwrap()).sum();
    assert!(stored > 0 && report["moves"] == stored, "{report}");
    assert!(report["errors"].as_object().unwrap().keys().all(|error| error == "429 rate_limited"), "{report}");
}

#[test]
fn it_says_why_it_cannot_play_a_kind() {
    let server = TestServer::start();
    for (kind, cause) in [("chess", "unknown kind"), ("schwarzer-peter", "one player")] {
        let (ran, output) = bench(&server, kind);
        assert!(!ran && output.contains(cause), "{output}");
    }
}

#[test]
fn without_a_url_it_serves_for_itself_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let run = std::process::Command::new(env!("CARGO_BIN_EXE_turnkeep"))
        .args(["bench", "--clients", "2", "--duration", "1s"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(run.status.success() && String::from_utf8(run.stdout).unwrap().contains(" moves/s, p50 "));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
