//! Notes and the site's key, on several servers and through a copy.

use serde_json::json;

use super::{pacing, two_servers, via};
use crate::support::{Database, Process, at_once, turnkeep};

#[test]
#[ignore = "needs PostgreSQL"]
fn of_two_moves_that_race_only_the_winner_leaves_its_note() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &[]);
    assert_eq!(one.get("/v1/keys").ok(), other.get("/v1/keys").ok());
    let mut game = pacing(&one);
    let winners: Vec<_> = (0..10)
        .map(|round| {
            let won = at_once([(&one, "one"), (&other, "other")], |(server, note)| {
                let body = json!({"moves": "lr", "note": note, "version": 2 * round});
                (via(server, &game).attempt("moves", body).status == 200).then_some(note)
            });
            won[0].xor(won[1]).unwrap()
        })
        .collect();
    game.act("resign", json!({}));
    let export = other.get(&format!("{}/replay", game.path)).ok();
    assert!(export["log"].as_array().unwrap().iter().filter_map(|entry| entry["note"].as_str()).eq(winners));
    assert_eq!(game.get("/replay").ok(), export);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_brings_notes_and_the_key_even_to_a_server_that_runs() {
    let (source, target) = (Database::sqlite(), Database::postgres());
    let (old, new) = (Process::serve(&source.location, &[]), Process::serve(&target.location, &[]));
    let mut game = pacing(&old);
    game.act("moves", json!({"moves": "lr", "note": "a\0b"}));
    game.act("resign", json!({}));
    let (keys, export) = (old.get("/v1/keys").ok(), game.get("/replay").ok());
    assert_ne!(new.get("/v1/keys").ok(), keys);
    drop(old);
    let (copied, output) = turnkeep(&["copy", "--from", &source.location, "--to", &target.location], b"");
    assert!(copied, "{output}");
    assert_eq!((new.get("/v1/keys").ok(), via(&new, &game).get("/replay").ok()), (keys, export));
}
