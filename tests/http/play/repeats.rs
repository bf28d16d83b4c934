//! A write that is sent again, because its answer was lost, is told how much of it is in the history.

use serde_json::{Value, json};

use crate::support::{Game, TestServer, pacing};

/// Sends a write for an old `version`.
pub fn already_applied(game: &Game, action: &str, version: u64, mut body: Value) -> Value {
    body["version"] = version.into();
    game.attempt(action, body).problem(409, "version_conflict", "")["already_applied"].clone()
}

#[test]
fn moves_are_counted_up_to_the_first_that_differs_in_whatever_notation() {
    let server = TestServer::start();
    let mut game = pacing(&server);
    game.act("moves", json!({"moves": "300(rl)"}));
    for (version, moves, landed) in [
        (0, json!("300(RL)"), 600),
        (0, json!("301(rl)"), 600),
        (1, json!(["LEFT", "r", "right"]), 2),
        (1, json!(["right"]), 0),
        (601, json!(["right"]), 0),
    ] {
        assert_eq!(already_applied(&game, "moves", version, json!({"moves": moves})), landed, "{moves}");
    }
    let bulk = json!({"moves": [{"game": game["id"], "move": "R", "version": 0}]});
    assert_eq!(game.player.post("/v1/moves", bulk).ok()["items"][0]["error"]["already_applied"], 1);
}

#[test]
fn each_other_write_knows_its_own_entry_and_no_other() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    let writes = [
        ("autoplay", json!({"strategy": "random", "max_moves": 3}), 3),
        ("undo", json!({"count": 2}), 1),
        ("redo", json!({"count": 1}), 1),
        ("undo", json!({"count": 1}), 1),
        ("hint", json!({}), 1),
        ("resign", json!({}), 1),
    ];
    let versions = writes.clone().map(|(action, body, _)| (game.version(), game.act(action, body).clone()).0);
    for (made, version) in versions.into_iter().enumerate() {
        for (asked, (action, body, entries)) in writes.iter().enumerate() {
            let landed = if asked == made { *entries } else { 0 };
            assert_eq!(already_applied(&game, action, version, body.clone()), landed, "{action} at {version}");
        }
    }
}

#[test]
fn a_join_a_bot_and_a_freed_seat_are_told_apart() {
    let server = TestServer::start();
    let mut host = server.game(json!({"kind": "schwarzer-peter", "options": {"players": 4}}));
    let guest = server.seat_in(server.post(&format!("{}/join", host.path), json!({})).ok());
    host.fetch();
    host.act("join", json!({"add_bot": true}));
    host.act("leave", json!({"seat": 2}));
    let (bot, seat) = (json!({"add_bot": true}), json!({"seat": 2}));
    let at = |version| {
        [(&guest, "join", json!({})), (&host, "join", bot.clone()), (&host, "leave", seat.clone())]
            .map(|(game, action, body)| already_applied(game, action, version, body))
    };
    assert_eq!(json!([at(0), at(1), at(2)]), json!([[1, 0, 0], [0, 1, 0], [0, 0, 1]]));
}
