//! Games in JavaScript on two servers.

use serde_json::json;

use super::{assert_sound, at_once, two_servers, via};
use crate::scripts::{ADMIN, assert_verifies, counter, new_game, upload};
use crate::support::{Database, Process, turnkeep};

#[test]
#[ignore = "needs PostgreSQL"]
fn an_upload_to_either_server_is_served_by_both_at_once() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &["--admin-token", ADMIN]);
    let adding = |step: u32| counter("result: () => null,", &format!("state.n += {step}; state.luck = Math.random()"));
    for round in 0..4 {
        let uploads = [(&one, 2 * round), (&other, 2 * round + 1)];
        let mut versions =
            at_once(uploads, |(server, step)| upload(server, &adding(step)).ok()["rules"].as_u64().unwrap());
        versions.sort();
        assert_eq!(versions, [1, 2].map(|next| u64::from(2 * round + next)));
    }
    let mut statuses = at_once([&one, &other], |server| upload(server, &adding(10)).status);
    statuses.sort();
    assert_eq!(statuses, [200, 201]);

    let mut game = new_game(&other);
    for _ in 0..20 {
        at_once([&one, &other], |server| via(server, &game).attempt("moves", json!({"moves": "a b"})).ok());
    }
    one.with_token(ADMIN).send("DELETE", "/v1/admin/kinds/counter", "");
    other.post("/v1/games", json!({"kind": "counter"})).problem(422, "invalid", "no new games");
    assert_eq!(game.act("resign", json!({}))["score"], 800);
    assert_eq!(via(&one, &game).fetch(), &game.now);
    assert_verifies(&via(&one, &game));
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_has_every_version_and_file() {
    let (source, target) = (Database::sqlite(), Database::postgres());
    let old = Process::serve(&source.location, &["--admin-token", ADMIN]);
    upload(&old, &counter("", "state.n += 1")).ok();
    let game = new_game(&old);
    upload(&old, &counter("", "state.n += 2")).ok();
    old.with_token(ADMIN).send("PUT", "/v1/admin/kinds/counter/files/board.css", "p {}");
    drop(old);
    let (copied, output) = turnkeep(&["copy", "--from", &source.location, "--to", &target.location], b"");
    assert!(copied, "{output}");
    let new = Process::serve(&target.location, &[]);
    assert_eq!(via(&new, &game).act("moves", json!({"move": "go"}))["score"], 1);
    assert_eq!(new_game(&new)["rules"], 2);
    assert_eq!(new.get("/v1/kinds/counter/files/board.css").body, "p {}");
    assert_sound(&target.location);
}
