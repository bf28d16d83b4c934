//! One attempt each, on deals that stay secret, with a row that stays.

use serde_json::{Value, json};

use super::{EXAM, standings};
use crate::contests::{close, enter, try_open};
use crate::support::{Game, eventually, text, turnkeep, with_admin};

fn scoring(mut game: Game) -> Game {
    while game["score"] == 0 {
        game.step();
    }
    game
}

#[test]
fn a_file_becomes_deals_that_only_their_players_see() {
    let (server, admin) = with_admin(|_| ());
    let file = format!("\u{feff}{}\r\n\r\n####\r\n#@$#\r\n####\r\n", EXAM.join("\r\n"));
    assert_eq!(server.send("POST", "/v1/admin/maps?kind=sokoban", &file).status, 401);
    let read = admin.send("POST", "/v1/admin/maps?kind=sokoban", &file).ok();
    assert_eq!((&read["maps"], &read["skipped"][0]["number"]), (&json!([EXAM]), &json!(2)));
    try_open(&admin, json!({"kind": "sokoban", "options": {"map": EXAM}, "deals": 2})).ok();
    let mut solved = enter(&server, json!({"name": "Ada"}));
    assert_eq!(solved.act("moves", json!({"moves": "4r"}))["options"], json!({"map": EXAM}));
    enter(&solved.player, json!({})).act("resign", json!({}));
    let own = solved.player.items("/v1/contests/cup/games", 9);
    assert_eq!(Vec::from_iter(own.iter().map(|deal| &deal["counts"])), [true, false]);
    for path in ["/v1/games", "/v1/exports?status=all", "/v1/contests/cup", "/", &solved.path[3..]] {
        assert!(!server.get(path).body.contains(EXAM[1]), "{path}");
    }
    close(&admin);
    assert_eq!(standings(&server, "cup"), json!([["Ada", 1]]));
    solved.assert_verifies();
    server.database.assert_sound();
}

#[test]
fn where_anyone_can_enter_games_share_only_their_start() {
    let (server, admin) = with_admin(|_| ());
    let promised = try_open(&admin, json!({"options": {"width": 3, "height": 3}})).ok()["seed_hashes"][0].clone();
    let [scout, player] = [(); 2].map(|()| enter(&server, json!({})));
    assert_eq!((&scout["state"], &scout["deal_seed_hash"]), (&player["state"], &promised));
    assert_ne!(scout["seed_hash"], player["seed_hash"]);
    let player = player.play_out();
    assert_eq!((&player["seed"], &player.get("/replay").ok()["deal_seed"]), (&Value::Null, &Value::Null));

    // Its terms stay those of its first entry.
    let (late, id) = admin.player("late");
    admin.patch("/v1/admin/contests/cup", json!({"entrants": [id]})).ok();
    assert_eq!(enter(&late, json!({}))["deal_seed_hash"], promised);
    close(&admin);
    let export = player.get("/replay").ok();
    let verify = |export: &Value, hash: &Value| {
        turnkeep(&["verify", "-", "--seed-hash", text(hash)], export.to_string().as_bytes())
    };
    assert!(verify(&export, &promised).0 && verify(&export, &player["seed_hash"]).0);
    assert!(!verify(&export, &scout["seed_hash"]).0);
    for (field, forged) in [("deal_seed", export["seed"].clone()), ("deal_seed", Value::Null), ("contest", Value::Null)]
    {
        let mut export = export.clone();
        export[field] = forged;
        assert!(verify(&export, &promised).1.contains("deal_seed"), "{field}");
    }
    server.database.assert_sound();
}

#[test]
fn only_the_admin_takes_a_row_away() {
    let (server, admin) = with_admin(|_| ());
    try_open(&admin, json!({})).ok();
    let [finished, unfinished, banned] = ["a", "b", "c"].map(|name| scoring(enter(&server, json!({"name": name}))));
    let admin_path = |game: &Game| format!("/v1/admin/players/{}", text(&game["players"][0]["id"]));
    for game in [&finished, &banned] {
        game.attempt("resign", json!({})).ok();
    }
    // More entries than an erasure deletes in one step.
    let others: Vec<_> = (0..70).map(|_| finished.player.twenty48(2).play_out()).collect();
    admin.patch(&admin_path(&banned), json!({"banned": true})).ok();
    for game in [&finished, &unfinished, &banned] {
        assert_eq!(game.player.delete("/v1/players/me?purge=true"), 204);
    }
    assert_eq!((standings(&server, "cup"), server.get(&others[0].path).status), (json!([["deleted player", 1]]), 404));
    close(&admin);
    eventually(|| (standings(&server, "cup") == json!([["deleted player", 1], ["deleted player", 1]])).then_some(()));
    assert_eq!(server.get("/v1/exports?contest=cup").lines().len(), 3);
    eventually(|| (server.database.number("SELECT count(*) FROM rank_updates") == 0).then_some(()));
    server.database.assert_sound();

    let purge = format!("{}?purge=true", admin_path(&finished));
    assert_eq!([admin.delete(&purge), admin.delete(&purge), server.get(&finished.path).status], [204, 404, 404]);
    assert_eq!(admin.delete(&format!("/v1/admin/games/{}/entries", text(&unfinished["id"]))), 204);
    assert_eq!(standings(&server, "cup"), json!([]));
    server.database.assert_sound();
}

#[test]
fn every_listed_entrant_has_a_row() {
    let (server, admin) = with_admin(|_| ());
    let [(ada, a), (_, b), (cy, c), (_, d)] = ["Ada", "Bo", "Cy", "Di"].map(|name| admin.player(name));
    ada.patch("/v1/players/me", json!({"name": "Bo Li"})).problem(403, "forbidden", "locked");
    try_open(&admin, json!({"entrants": [a, b, c]})).ok();
    let mut game = scoring(enter(&cy, json!({})));
    assert_eq!(game.act("resign", json!({}))["deal_seed_hash"], Value::Null);
    assert_eq!(standings(&server, "cup"), json!([["Cy", 1], ["Ada", 0], ["Bo", 0]]));
    assert_eq!(ada.delete("/v1/players/me?purge=true"), 204);
    admin.patch("/v1/admin/contests/cup", json!({"entrants": [d]})).ok();
    assert_eq!(standings(&server, "cup"), json!([["Cy", 1], ["deleted player", 0], ["Di", 0]]));

    let rows = server.items("/v1/leaderboards/contest.cup?who=people", 9);
    assert_eq!(rows[0]["metrics"], json!({"deals": 1, "score": game["score"], "moves": game["move_count"]}));
    assert_eq!(
        (&rows[2]["metrics"], &rows[2]["game_id"]),
        (&json!({"deals": 0, "score": 0, "moves": 0}), &Value::Null)
    );
    let sheet = server.get("/v1/leaderboards/contest.cup?format=csv").body;
    assert!(sheet.ends_with(&format!("3,Di,false,0,0,0,,{d},\n")), "{sheet}");
    assert_eq!(server.get("/contests/cup").body.matches("class=\"replay\"").count(), 1);
    server.database.assert_sound();
}

#[test]
fn a_repeating_contests_entry_changes_from_its_next_period() {
    let (server, admin) = with_admin(|_| ());
    let (_, ada) = admin.player("Ada");
    let next = |contest: &Value| format!("/v1/contests/cup-{}", &text(&contest["closes_at"])[..10]);
    try_open(&admin, json!({"repeat": "week", "closes_at": null, "entrants": [ada]})).ok();
    let current = admin.patch("/v1/admin/contests/cup", json!({"entry": "open"})).ok();
    assert_eq!([&current["entry"], &server.get(&next(&current)).ok()["entry"]], ["listed", "open"]);
    assert_eq!(standings(&server, "cup"), json!([["Ada", 0]]));
    server.post("/v1/contests/cup/games", json!({})).problem(403, "forbidden", "list");

    try_open(&admin, json!({"id": "once"})).ok();
    let change = |body| admin.patch("/v1/admin/contests/once", body);
    change(json!({"entry": "signed_in"})).problem(422, "invalid", "repeats");
    change(json!({"entry": "open", "entrants": []})).problem(422, "invalid", "listed");
}
