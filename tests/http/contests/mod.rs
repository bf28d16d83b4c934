//! Contests.

pub mod round_robins;
mod sealing;

use serde_json::{Value, json};

use crate::scripts::{counter, upload};
use crate::support::{Client, Game, Reply, corridors, eventually, text, turnkeep, with_admin};

pub fn try_open(admin: &Client, fields: Value) -> Reply {
    let mut body = json!({"id": "cup", "kind": "2048", "closes_at": "2999-01-01T00:00:00Z"});
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    admin.post("/v1/admin/contests", body)
}

pub fn enter(player: &Client, body: Value) -> Game {
    player.seat_in(player.post("/v1/contests/cup/games", body).ok())
}

pub fn close(admin: &Client) {
    admin.patch("/v1/admin/contests/cup", json!({"closes_at": "now"})).ok();
}

#[test]
fn standings_count_deals_first_and_unfinished_games_as_they_stand() {
    let (server, admin) = with_admin(|_| ());
    let hashes =
        try_open(&admin, json!({"deals": 2, "options": {"width": 3, "height": 3}})).ok()["seed_hashes"].clone();
    let ((ada, _), (bo, _)) = (server.player("ada"), server.player("bo"));
    let second = enter(&ada, json!({"deal": 2})).play_out();
    let first = enter(&ada, json!({})).play_out();
    assert_eq!(
        (&first["contest"], &first["deal_seed_hash"], &first["seed"]),
        (&json!({"id": "cup", "deal": 1}), &hashes[0], &Value::Null)
    );
    ada.post("/v1/contests/cup/games", json!({})).problem(409, "no_deals_left", "every deal");
    ada.post("/v1/contests/cup/games", json!({"deal": 3})).problem(422, "invalid", "1 to 2");
    let mut late = enter(&bo, json!({}));
    while late["score"] == 0 {
        late.step();
    }
    late.attempt("undo", json!({})).problem(409, "undo_not_allowed", "contest");
    late.attempt("autoplay", json!({"strategy": "random"})).problem(409, "no_hint", "help");
    assert_eq!(bo.post("/v1/contests/cup/games", json!({})).status, 200);
    assert_eq!(
        bo.items("/v1/contests/cup/games", 9),
        [json!({"deal": 1, "game_id": late["id"], "status": "active", "counts": false})]
    );

    close(&admin);
    late.attempt("moves", json!({"move": late.some_move()})).problem(409, "game_finished", "finished");
    admin.patch("/v1/admin/contests/cup", json!({"closes_at": "2999-01-01T00:00:00Z"})).problem(
        409,
        "contest_not_open",
        "closed",
    );
    eventually(|| (late.fetch()["outcome"] == "abandoned").then_some(()));
    let results = |board: &str| {
        server
            .items(&format!("/v1/leaderboards/{board}"), 9)
            .iter()
            .map(|entry| json!([entry["metrics"]["deals"], entry["metrics"]["score"]]))
            .collect::<Value>()
    };
    let total = first["score"].as_i64().unwrap() + second["score"].as_i64().unwrap();
    assert_eq!(results("contest.cup"), json!([[2, total], [1, late["score"]]]));
    assert_eq!((results("contest.cup.2"), results("2048-3x3")), (json!([[null, second["score"]]]), json!([])));
    assert_eq!(server.items("/v1/leaderboards", 9).len(), 1);
    let exports = server.get("/v1/exports?contest=cup");
    assert_eq!((exports.lines().len(), turnkeep(&["verify", "-"], exports.body.as_bytes()).0), (3, true));
    server.database.assert_sound();

    assert_eq!(admin.delete("/v1/admin/contests/cup"), 204);
    assert!(
        ["/v1/contests/cup", "/v1/leaderboards/contest.cup", &first.path]
            .iter()
            .all(|path| server.get(path).status == 404)
    );
    assert_eq!(
        server.database.number(
            "SELECT (SELECT count(*) FROM ranks) + (SELECT count(*) FROM spans) + (SELECT count(*) FROM games)"
        ),
        0
    );
    assert_ne!(try_open(&admin, json!({})).ok()["seed_hashes"][0], hashes[0]);
}

#[test]
fn a_contest_that_cannot_be_played_is_refused_by_its_cause() {
    let (server, admin) = with_admin(|_| ());
    upload(
        &server,
        &counter("options: { fails: { default: false } }, start: (ctx) => ctx.options.fails ? null.n : { n: 0 },", ""),
    )
    .ok();
    for (fields, cause) in [
        (json!({"deals": [{}, {"width": 99}]}), "deal 2: "),
        (json!({"kind": "counter", "deals": [{}, {}, {"fails": true}]}), "deal 3: "),
        (json!({"kind": "sokoban", "deals": [{"level": "none/1"}]}), "deal 1: level"),
        (json!({"options": {"board": [[2, 0], [0, 0]]}}), "no leaderboard"),
        (json!({"turns_over_at": "05:00"}), "with `repeat`"),
        (json!({"turns_over_at": "24:00"}), "time of day"),
        (json!({"kind": "schwarzer-peter"}), "round robin"),
        (json!({"deals": 1001}), "1000"),
        (json!({"deals": []}), "1000"),
        (json!({"id": "a.b"}), "hyphens"),
        (json!({"repeat": "day"}), "either"),
        (json!({"opens_at": "3000-01-01T00:00:00Z"}), "after opens_at"),
        (json!({"entry": "open", "entrants": []}), "listed"),
        (json!({"entrants": ["01a2ac65-f3d0-715f-8942-92098b104700"]}), "no player"),
    ] {
        try_open(&admin, fields).problem(422, "invalid", cause);
    }
    try_open(&admin, json!({"id": "cup-2026-12-25"})).ok();
    for fields in [
        json!({"id": "daily-2048"}),
        json!({"id": "daily-2048-2030-01-01"}),
        json!({"closes_at": null, "repeat": "week"}),
    ] {
        try_open(&admin, fields).problem(409, "name_taken", "contest");
    }
    assert_eq!(server.items("/v1/contests?status=open", 1).len(), 2);
}

#[test]
fn a_contest_keeps_its_levels_and_the_rules_of_its_first_entry() {
    let (server, admin) = with_admin(|_| ());
    let (ada, _) = server.player("ada");
    let pack = ada.post("/v1/packs?kind=sokoban", corridors("A", &["a", "b"])).ok();
    let deals = [2, 1].map(|number| json!({"level": format!("{}/{number}", text(&pack["id"]))}));
    try_open(&admin, json!({"kind": "sokoban", "deals": deals})).ok();
    assert_eq!(ada.delete(&format!("/v1/packs/{}", text(&pack["id"]))), 204);
    assert_eq!(
        ["rr", "r"].map(|moves| enter(&ada, json!({})).act("moves", json!({"moves": moves}))["outcome"].clone()),
        ["won"; 2]
    );
    assert_eq!(
        server.items("/v1/leaderboards/contest.cup", 9)[0]["metrics"],
        json!({"deals": 2, "moves": 3, "pushes": 2})
    );
    assert_eq!(admin.delete("/v1/admin/contests/cup"), 204);

    let version = |step| upload(&server, &counter("", &format!("state.n += {step}"))).ok();
    version(1);
    try_open(&admin, json!({"kind": "counter"})).ok();
    version(2);
    assert_eq!(enter(&ada, json!({}))["rules"], 2);
    try_open(&admin, json!({"id": "later", "kind": "counter", "deals": 2})).ok();
    upload(&server, &counter("options: { side: { default: 1, min: 1, max: 2 } },", "")).ok();
    try_open(&admin, json!({"id": "renamed", "kind": "counter", "deals": 2})).ok();
    upload(&server, &counter("options: { size: { default: 1, min: 1, max: 2 } },", "")).ok();
    let rules_of = |contest| ada.post(&format!("/v1/contests/{contest}/games"), json!({})).ok()["rules"].clone();
    assert_eq!(["later", "renamed"].map(rules_of), [4, 3], "the newest rules, unless a deal cannot be played by them");
    assert_eq!((admin.delete("/v1/admin/kinds/counter"), enter(&server, json!({}))["rules"].clone()), (204, json!(2)));
    server.database.assert_sound();
}

#[test]
fn only_those_who_are_entitled_enter_and_an_erasure_gives_no_second_try() {
    let (server, admin) = with_admin(|_| ());
    let sign_in = || server.with_token(text(&admin.send("PUT", "/v1/admin/identities/ada", "").ok()["token"]));
    let refused =
        |client: &Client, cause| client.post("/v1/contests/cup/games", json!({})).problem(403, "forbidden", cause);
    try_open(&admin, json!({"entry": "signed_in"})).ok();
    let (guest, id) = server.player("guest");
    refused(&guest, "signed in");
    refused(&server, "signed in");
    enter(&sign_in(), json!({}));
    assert_eq!(sign_in().delete("/v1/players/me?purge=true"), 204);
    refused(&sign_in(), "before");
    let listed = admin.patch("/v1/admin/contests/cup", json!({"entrants": [id]})).ok();
    assert_eq!(
        (&listed["entry"], &listed["entrants"], server.get("/v1/contests/cup").ok().get("entrants")),
        (&json!("listed"), &json!([id]), None)
    );
    enter(&guest, json!({}));
    refused(&server.player("outsider").0, "list");
}

#[test]
fn the_daily_challenge_stays_deleted() {
    let (mut server, admin) = with_admin(|_| ());
    let today = server.get("/v1/contests/Daily-2048").ok();
    assert!(server.get("/").body.contains(&format!("data-enter=\"{}\"", text(&today["id"]))));
    admin.send("DELETE", &format!("/v1/admin/contests/{}", text(&today["id"])), "").problem(
        422,
        "invalid",
        "daily-2048;",
    );
    let game = server.seat_in(server.post("/v1/contests/daily-2048/games", json!({})).ok());
    assert_eq!(admin.delete("/v1/admin/contests/daily-2048"), 204);
    server.restart(|_| ());
    assert_eq!(
        (
            server.items("/v1/contests", 9).len(),
            game.get("").status,
            server.database.number("SELECT count(*) FROM contests")
        ),
        (0, 404, 0)
    );
}

#[test]
fn sealed_games_leave_room_in_a_list_for_the_others() {
    let (server, admin) = with_admin(|_| ());
    try_open(&admin, json!({"deals": 12})).ok();
    let (ada, _) = server.player("ada");
    let public = [server.twenty48(4), server.twenty48(4)];
    (1..=12).for_each(|deal| drop(enter(&ada, json!({"deal": deal}))));
    assert_eq!(server.get("/v1/games?limit=1").ok()["items"][0]["id"], public[1]["id"]);
    assert_eq!([&*server, &ada, &admin].map(|viewer| viewer.items("/v1/games", 1).len()), [2, 14, 14]);
}

#[test]
fn a_game_that_cannot_be_loaded_at_the_close_is_ended_once_it_can() {
    let (mut server, admin) = with_admin(|_| ());
    try_open(&admin, json!({})).ok();
    let mut game = enter(&server, json!({}));
    game.step();
    server.restart(|database| database.execute("UPDATE chunks SET first_version = 7"));
    close(&admin);
    eventually(|| (server.database.number("SELECT count(*) FROM contests WHERE stage = 'closed'") == 1).then_some(()));
    server.restart(|database| database.execute("UPDATE chunks SET first_version = 1; UPDATE games SET wake_at = 0"));
    eventually(|| (game.fetch()["outcome"] == "abandoned").then_some(()));
}
