//! Accounts, deletions, contests and bulk moves, on two servers and through `copy`.

use serde_json::json;

use super::{at_once, pacing, two_servers, via};
use crate::accounts::{link_code, redeem};
use crate::contests::{close, enter, try_open};
use crate::moderation::Rude;
use crate::support::{ADMIN, Database, Process, eventually, text, turnkeep};

const WITH_ADMIN: [&str; 2] = ["--admin-token", ADMIN];

#[test]
#[ignore = "needs PostgreSQL"]
fn what_one_server_hides_or_deletes_is_gone_from_the_other_at_once() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &WITH_ADMIN);
    let (admin, rude, game) = (one.with_token(ADMIN), Rude::on(&other), pacing(&other));
    for banned in [false, true, false] {
        admin.patch(&rude.admin_path, json!({"banned": banned})).ok();
        assert_eq!(rude.shown_on(&other).is_empty(), banned);
    }
    assert_eq!(admin.delete(&format!("{}?purge=true", rude.admin_path)), 204);
    assert_eq!((rude.shown_on(&other), rude.player.get("/v1/players/me").status), (vec![], 401));
    let acts = other.with_token(ADMIN).get("/v1/admin/acts");
    assert_eq!((&acts.ok()["items"][0]["act"], acts.body.contains("RUDE")), (&json!("purge player"), false));
    let stream = other.stream(&format!("{}/events?after=0", game.path));
    assert_eq!(admin.delete(&game.path.replace("/v1/", "/v1/admin/")), 204);
    assert_eq!((stream.count(), game.get("").status), (0, 404));
    database.assert_sound();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_code_an_identity_and_a_deal_are_each_given_out_once() {
    let database = Database::postgres();
    let servers = two_servers(&database.location, &WITH_ADMIN);
    let (both, admin) = (|| servers.each_ref(), servers[0].with_token(ADMIN));
    let sorted = |mut statuses: [u16; 2]| {
        statuses.sort_unstable();
        statuses
    };
    try_open(&admin, json!({"deals": 5})).ok();
    let (ada, _) = servers[0].player("ada");
    for round in 1..=5 {
        let code = link_code(&ada);
        assert_eq!(
            sorted(at_once(both(), |server| server.post("/v1/sessions", json!({"code": code})).status)),
            [201, 401]
        );
        let identity = format!("/v1/admin/identities/{round}");
        assert_eq!(
            sorted(at_once(both(), |server| server.with_token(ADMIN).send("PUT", &identity, "").status)),
            [200, 201]
        );
        let entries =
            at_once(both(), |server| ada.at(server.address()).post("/v1/contests/cup/games", json!({"deal": round})));
        assert_eq!(
            (sorted(entries.each_ref().map(|reply| reply.status)), &entries[0].json()["id"]),
            ([200, 201], &entries[1].json()["id"])
        );
    }
    let game = via(&servers[1], &enter(&ada, json!({})));
    servers[1].get(&game.path).problem(403, "sealed", "closes");
    close(&admin);
    game.attempt("moves", json!({"move": game.some_move()})).problem(409, "game_finished", "finished");
    eventually(|| servers[1].items("/v1/games?status=active", 9).is_empty().then_some(()));
    assert!(servers[1].items("/v1/games", 9).iter().all(|game| game["version"] == 1));
    database.assert_sound();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn bulk_moves_at_one_version_on_both_servers_land_once() {
    let database = Database::postgres();
    let servers = two_servers(&database.location, &[]);
    let (ada, _) = servers[0].player("ada");
    let games: Vec<_> = (0..30).map(|_| pacing(&ada)).collect();
    for (version, way) in ["l", "r"].repeat(5).into_iter().enumerate() {
        let moves: Vec<_> =
            games.iter().map(|game| json!({"game": game["id"], "move": way, "version": version})).collect();
        let [one, other] = at_once(servers.each_ref(), |server| {
            ada.at(server.address()).post("/v1/moves", json!({"moves": moves})).ok()
        });
        for index in 0..games.len() {
            let mut codes = [&one, &other].map(|answer| answer["items"][index]["error"]["code"].as_str());
            codes.sort_unstable();
            assert_eq!(codes, [None, Some("version_conflict")], "{one} {other}");
        }
    }
    database.assert_sound();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_has_the_sessions_identities_and_contests() {
    let (source, target) = (Database::sqlite(), Database::postgres());
    drop(Process::serve(&target.location, &[]));
    let old = Process::serve(&source.location, &WITH_ADMIN);
    let made = old.with_token(ADMIN).send("PUT", "/v1/admin/identities/ada", "").ok();
    let phone = redeem(&old, &link_code(&old.with_token(text(&made["token"]))));
    try_open(&old.with_token(ADMIN), json!({"entrants": [made["player"]["id"]]})).ok();
    let (game, code, contests) = (enter(&phone, json!({})).play_out(), link_code(&phone), old.items("/v1/contests", 9));
    drop(old);
    let (copied, output) = turnkeep(&["copy", "--from", &source.location, "--to", &target.location], b"");
    assert!(copied, "{output}");
    let new = Process::serve(&target.location, &WITH_ADMIN);
    assert_eq!(
        (via(&new, &game).get("").ok()["state"].clone(), new.items("/v1/contests", 9)),
        (game["state"].clone(), contests)
    );
    new.get(&game.path).problem(403, "sealed", "closes");
    assert_eq!(redeem(&new, &code).get("/v1/players/me").ok(), made["player"]);
    assert_eq!(new.with_token(ADMIN).send("PUT", "/v1/admin/identities/ada", "").status, 200);
    target.assert_sound();
}
