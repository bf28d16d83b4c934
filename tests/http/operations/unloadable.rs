//! Games that cannot be loaded, because their kind is gone.

use std::time::Duration;

use serde_json::json;

use crate::support::{Database, TestServer, eventually, turnkeep};

const WITHDRAW: &str = "UPDATE games SET kind = 'withdrawn'";

#[test]
fn such_a_game_gives_up_its_room() {
    let mut server = TestServer::start();
    let join = |server: &TestServer| server.post("/v1/rooms/blue/join", json!({"kind": "schwarzer-peter"})).ok();
    let lost = join(&server);
    server.restart(|database| database.execute(WITHDRAW));
    let opened = join(&server);
    assert_eq!((opened["status"].as_str(), opened["id"] == lost["id"]), (Some("waiting"), false));
    assert_eq!(join(&server)["id"], opened["id"]);
}

#[test]
fn such_a_game_expires_and_is_abandoned_properly_if_its_kind_returns() {
    let mut server = TestServer::with(turnkeep::cli::built_in_games(), Database::new(), |settings| {
        settings.idle_expiry = Duration::from_hours(1)
    });
    let mut game = server.twenty48(4);
    server.restart(|database| database.execute(&format!("{WITHDRAW}, created_at = 0, updated_at = 0")));
    let expired = "SELECT count(*) FROM games WHERE status = 'finished' AND wake_at > 0";
    eventually(|| (server.database.number(expired) == 1).then_some(()));
    server.restart(|database| database.execute("UPDATE games SET kind = '2048', wake_at = 0"));
    eventually(|| (game.fetch()["outcome"] == "abandoned").then_some(()));
    let (holds, output) = turnkeep(&["verify", "--database", &server.database.location], b"");
    assert!(holds, "{output}");
}
