//! Bans, erasure, deleting games, and retention.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{ADMIN, Client, Database, Game, Process, corridors, eventually, pacing, text, with_admin};

/// A player whose name, pack and title all say RUDE, and another's won game of that level.
pub struct Rude {
    pub player: Client,
    pub admin_path: String,
    pub pack_path: String,
    pub others_game: Game,
}

impl Rude {
    pub fn on(server: &Client) -> Self {
        let (player, id) = server.player("RUDE name");
        let pack = player.post("/v1/packs?kind=sokoban", corridors("RUDE pack", &["RUDE title"])).ok();
        let level = json!({"kind": "sokoban", "options": {"level": format!("{}/1", text(&pack["id"]))}, "moves": "r"});
        player.game(level.clone());
        Self {
            player,
            admin_path: format!("/v1/admin/players/{id}"),
            pack_path: format!("/v1/packs/{}", text(&pack["id"])),
            others_game: server.game(level),
        }
    }

    /// Those of the routes and pages that show the word to this client.
    pub fn shown_on(&self, client: &Client) -> Vec<String> {
        let (board, game) =
            (format!("/v1/leaderboards/{}", text(&self.others_game["leaderboards"][0])), &self.others_game.path);
        let with_pages =
            [&board, &self.pack_path, game, &self.admin_path.replace("/admin", ""), "/v1/packs", "/v1/leaderboards"];
        let others =
            ["/", "/v1/games", "/v1/exports", &format!("{}/levels", self.pack_path), &format!("{game}/events")]
                .map(String::from);
        let paths = with_pages.into_iter().flat_map(|path| [path.to_owned(), path[3..].to_owned()]).chain(others);
        paths.filter(|path| client.get(path).body.contains("RUDE")).collect()
    }
}

fn names(items: Vec<Value>) -> Vec<String> {
    items.iter().map(|item| text(item.get("player").map_or(&item["name"], |player| &player["name"])).into()).collect()
}

#[test]
fn a_ban_hides_what_a_player_wrote_from_all_but_the_admin_until_it_is_lifted() {
    let (server, admin) = with_admin(|_| ());
    let rude = Rude::on(&server);
    let before = rude.shown_on(&server);
    assert_eq!(before.len(), 17);
    admin.patch(&rude.admin_path, json!({"banned": true})).ok();
    assert_eq!((rude.shown_on(&server), rude.shown_on(&rude.player)), (vec![], vec![]));
    assert_eq!(server.get(&rude.admin_path.replace("/admin", "")).ok()["name"], "banned player");
    assert!(
        [&rude.pack_path, &rude.others_game.path, "/v1/games"].iter().all(|path| admin.get(path).body.contains("RUDE"))
    );
    server
        .post("/v1/games", json!({"kind": "sokoban", "options": rude.others_game["options"]}))
        .problem(422, "invalid", "level");
    server.post("/v1/players", json!({"name": "Banned Player"})).problem(409, "name_taken", "name");
    admin.patch(&rude.admin_path, json!({"banned": false})).ok();
    assert_eq!(rude.shown_on(&server), before);

    admin.patch(&rude.admin_path, json!({"banned": true})).ok();
    assert_eq!(rude.player.delete("/v1/players/me"), 204);
    assert_eq!(rude.shown_on(&server), [""; 0], "leaving lifted the ban");
}

#[test]
fn an_erasure_keeps_games_and_packs_and_a_purge_only_what_others_share() {
    for purge in [false, true] {
        let (server, admin) = with_admin(|_| ());
        let rude = Rude::on(&server);
        let cards = json!({"kind": "schwarzer-peter"});
        let (alone, mut with_bot, mut waiting) = (
            rude.player.twenty48(4),
            rude.player.game(cards),
            server.game(json!({"kind": "schwarzer-peter", "options": {"players": 3}})),
        );
        with_bot.act("join", json!({"add_bot": true}));
        rude.player.post(&format!("{}/join", waiting.path), json!({})).ok();
        let exported = admin.get(&format!("{}/export", rude.admin_path)).lines();
        assert_eq!(
            (exported.len(), &exported[0]["name"], &exported[5]["levels"][0]["title"]),
            (6, &json!("RUDE name"), &json!("RUDE title"))
        );

        assert_eq!(admin.delete(&format!("{}?purge={purge}", rude.admin_path)), 204);
        assert_eq!(waiting.fetch()["players"].as_array().unwrap().len(), 1);
        assert_eq!(server.get(&with_bot.path).ok()["players"][0]["name"], "deleted player");
        let status = if purge { 404 } else { 200 };
        assert_eq!((server.get(&alone.path).status, server.get(&rude.pack_path).status), (status, status));
        assert_eq!(server.get(&rude.pack_path).json()["uploader"], Value::Null);
        assert_eq!(rude.shown_on(&server).is_empty(), purge);
        assert_eq!(admin.delete(&rude.admin_path), 404);
        assert_eq!(server.database.number("SELECT count(*) FROM games WHERE level LIKE '%RUDE%'"), 0);
        server.database.assert_sound();
    }
}

#[test]
fn the_admin_finds_players_and_acts_on_many() {
    let (server, admin) = with_admin(|_| ());
    let made = ["Spam 1", "Ölaf", "SPAM_2", "spa%"].map(|name| {
        std::thread::sleep(Duration::from_millis(2));
        server.player(name)
    });
    let find = |query: &str| names(admin.items(&format!("/v1/admin/players?{query}"), 1));
    assert_eq!(find("name=spam"), ["SPAM_2", "Spam 1"]);
    assert_eq!((find("name=%C3%B6"), find("name=spa%25")), (vec!["Ölaf".into()], vec!["spa%".into()]));
    let second = admin.get("/v1/admin/players?name=%C3%B6").ok()["items"][0]["created_at"].clone();
    assert_eq!(find(&format!("created_after={}", text(&second))), ["spa%", "SPAM_2"]);
    assert_eq!(find(&format!("created_before={}", text(&second))), ["Spam 1"]);

    let bulk = |action, ids: Value| admin.post("/v1/admin/players/bulk", json!({"ids": ids, "action": action}));
    let game = made[0].0.twenty48(4);
    bulk("ban", json!([made[2].1])).ok();
    made[2].0.post("/v1/games", json!({"kind": "2048"})).problem(403, "forbidden", "banned");
    bulk("unban", json!([made[2].1])).ok();
    made[2].0.post("/v1/games", json!({"kind": "2048"})).ok();
    bulk("purge", json!([made[0].1])).ok();
    assert_eq!(
        bulk("purge", json!([made[0].1, made[2].1, made[2].1])).ok(),
        json!({"done": [made[2].1], "missing": [made[0].1]})
    );
    assert_eq!((find("name="), server.get(&game.path).status), (vec!["spa%".into(), "Ölaf".into()], 404));
    bulk("ban", json!(vec![&made[1].1; 1001])).problem(422, "invalid", "1000");
}

#[test]
fn the_admin_searches_inside_names_and_by_id_and_is_told_how_many_match() {
    let (server, admin) = with_admin(|_| ());
    let made = ["Große Straße", "a_b!", "100% strasse", "axb", "gone strasse"].map(|name| server.player(name));
    assert_eq!(made[4].0.delete("/v1/players/me"), 204);
    admin.patch(&format!("/v1/admin/players/{}", made[2].1), json!({"banned": true})).ok();
    let assert_finds = |query: &str, expected: &[&str]| {
        let path = format!("/v1/admin/players?{query}");
        assert_eq!(names(admin.items(&path, 1)), expected, "{query}");
        for limit in [1, 9] {
            assert_eq!(admin.get(&format!("{path}&limit={limit}&count=true")).ok()["total"], expected.len(), "{query}");
        }
    };
    assert_finds("search=TRASS", &["100% strasse", "Große Straße"]);
    assert_finds("search=tra%E2%80%8B%C3%9F&banned=false", &["Große Straße"]);
    assert_finds("banned=true", &["100% strasse"]);
    assert_finds("name=a&search=B", &["axb", "a_b!"]);
    assert_finds("search=a_b!", &["a_b!"]);
    assert_finds("search=%25", &["100% strasse"]);
    assert_finds(&format!("search={}", made[3].1.to_uppercase()), &["axb"]);
    for query in [
        "name=trass",
        "search=%E2%80%8B",
        &format!("search={}", made[4].1),
        &format!("search={}&banned=true", made[3].1),
    ] {
        assert_finds(query, &[]);
    }
    let first = admin.get("/v1/admin/players?limit=1").ok();
    let second = admin.get(&format!("/v1/admin/players?count=true&cursor={}", text(&first["next_cursor"]))).ok();
    assert_eq!((&first["total"], &second["total"]), (&Value::Null, &Value::Null));
    admin.get(&format!("/v1/admin/players?search={}", "a".repeat(201))).problem(400, "bad_request", "200 characters");
    assert_eq!(admin.get("/v1/admin/players?search=%00").status, 400);
}

#[test]
fn the_admins_acts_are_listed_without_a_token_or_an_erased_name() {
    let (mut server, admin) = with_admin(|_| ());
    let ids: Vec<_> = (0..12).map(|number| server.player(&format!("RUDE {number}")).1).collect();
    let path = format!("/v1/admin/players/{}", ids[0]);
    admin.patch(&path, json!({"name": "RUDE anew", "bot": false, "name_locked": true})).ok();
    admin.patch(&path, json!({"name": "RUDE 1"})).problem(409, "name_taken", "name");
    let token = admin.post(&format!("{path}/token"), json!({})).ok()["token"].clone();
    admin.send("PUT", "/v1/admin/identities/user-7", "{}").ok();
    admin.post("/v1/admin/players/bulk", json!({"ids": ids, "action": "ban"})).ok();
    server.restart(|_| ());

    let acts = admin.items("/v1/admin/acts", 3);
    let done: Vec<_> = acts.iter().map(|act| text(&act["act"])).collect();
    assert_eq!(done, ["ban player", "reset token", "lock name", "rename player"]);
    assert_eq!((&acts[0]["count"], acts[0]["subjects"].as_array().unwrap().len()), (&json!(12), 10));
    assert_eq!(acts[1]["subjects"], json!([{"id": ids[0], "name": "RUDE anew"}]));
    assert!(!json!(acts).to_string().contains(text(&token)));
    assert_eq!((server.get("/v1/admin/acts").status, server.player("ada").0.get("/v1/admin/acts").status), (401, 403));

    admin.post("/v1/admin/players/bulk", json!({"ids": ids, "action": "purge"})).ok();
    let after = admin.get("/v1/admin/acts");
    assert_eq!(after.ok()["items"][0]["subjects"][0], json!({"id": ids[0], "name": null}));
    assert!(!after.body.contains("RUDE"), "{}", after.body);
}

#[test]
fn only_the_newest_acts_are_kept() {
    let (mut server, admin) = with_admin(|_| ());
    server.restart(|database| {
        let is_postgres = database.location.starts_with("postgres");
        let id = if is_postgres { "lpad(to_hex(n), 32, '0')::uuid" } else { "unhex(printf('%032x', n))" };
        database.execute(&format!(
            "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 10000)
             INSERT INTO admin_acts SELECT {id}, 'old', 'cup', n FROM numbers"
        ));
    });
    admin.post("/v1/players", json!({})).ok();
    assert_eq!(server.database.number("SELECT count(*) FROM admin_acts"), 10_000);
    assert_eq!(server.database.number("SELECT min(subject_count) FROM admin_acts WHERE act = 'old'"), 2);
    assert_eq!(admin.get("/v1/admin/acts?limit=1").ok()["items"][0]["act"], "create player");
}

#[test]
fn a_deleted_game_takes_its_entries_along_even_if_it_is_damaged() {
    let (mut server, admin) = with_admin(|_| ());
    let (ada, _) = server.player("ada");
    let level = |moves| {
        ada.game(json!({"kind": "sokoban", "options": {"level": format!("{}/2", text(&ada.post("/v1/packs?kind=sokoban", corridors("A", &["a", "b"])).ok()["id"]))}, "moves": moves}))
    };
    let (best, worse) = (level("rr"), level("rlrr"));
    let id = text(&best["id"]).replace('-', "");
    server.restart(|database| {
        let hex = if database.location.starts_with("postgres") { format!("'{id}'") } else { format!("x'{id}'") };
        database.execute(&format!("DELETE FROM chunks WHERE game = {hex}"));
    });
    best.get("").problem(500, "damaged", "missing");
    let own_data = ada.get("/v1/players/me/export").lines();
    assert_eq!((own_data.len(), own_data[1]["unreadable"].is_string(), &own_data[2]["id"]), (5, true, &worse["id"]));
    let path = best.path.replace("/v1/", "/v1/admin/");
    assert_eq!((admin.delete(&path), admin.delete(&path), best.get("").status), (204, 404, 404));
    for query in ["", "?per=game", "?period=week", "?who=people"] {
        let entries = server.items(&format!("/v1/leaderboards/{}{query}", text(&worse["leaderboards"][0])), 9);
        assert_eq!((entries.len(), &entries[0]["game_id"]), (1, &worse["id"]), "{query}");
    }
    server.database.assert_sound();
}

#[test]
fn a_deleted_game_ends_its_streams_and_stays_gone_after_a_crash() {
    let database = Database::new();
    let server = Process::serve(&database.location, &["--admin-token", ADMIN]);
    let (mut kept, mut doomed) = (pacing(&server), pacing(&server));
    // The older game's moves keep the other's in the journal.
    kept.act("moves", json!({"moves": "rl"}));
    doomed.act("moves", json!({"moves": "rl"}));
    let stream = server.stream(&format!("{}/events?after=2", doomed.path));
    assert_eq!(server.with_token(ADMIN).delete(&doomed.path.replace("/v1/", "/v1/admin/")), 204);
    assert_eq!(stream.count(), 0);
    doomed.attempt("moves", json!({"move": "r"})).problem(404, "not_found", "no game");
    drop(server);
    let server = Process::serve(&database.location, &[]);
    assert_eq!((server.get(&doomed.path).status, &server.get(&kept.path).ok()["version"]), (404, &json!(2)));
    assert_eq!(database.number("SELECT count(DISTINCT game) FROM chunks"), 1);
}

#[test]
fn retention_takes_only_finished_games_that_nothing_keeps() {
    let (server, admin) = with_admin(|settings| settings.keep_unranked = Some(Duration::from_secs(1)));
    let resigned = |mut game: Game| {
        game.act("resign", json!({}));
        game
    };
    let (ranked, unfinished, struck, leavers) =
        (server.twenty48(3).play_out(), pacing(&server), server.twenty48(3).play_out(), server.twenty48(3).play_out());
    admin.post("/v1/admin/contests", json!({"id": "cup", "kind": "sokoban", "closes_at": "2999-01-01T00:00:00Z"})).ok();
    let in_contest = resigned(server.seat_in(server.post("/v1/contests/cup/games", json!({})).ok()));
    let large_map = {
        let (wall, floor) = ("#".repeat(250), " ".repeat(245));
        format!("{wall}\n#@$.{floor}#\n{}{wall}", format!("#   {floor}#\n").repeat(10))
    };
    let large = server.game(json!({"kind": "sokoban", "options": {"map": large_map}}));
    assert_eq!(server.database.number("SELECT count(*) FROM shared_options"), 1);
    resigned(large);
    assert_eq!(admin.delete(&format!("{}/entries", struck.path.replace("/v1/", "/v1/admin/"))), 204);
    assert_eq!(leavers.player.delete("/v1/players/me"), 204);

    let left = || admin.items("/v1/games", 9).iter().map(|game| game["id"].clone()).collect::<Vec<_>>();
    eventually(|| (left().len() <= 3).then_some(()));
    assert_eq!(left(), [&in_contest, &unfinished, &ranked].map(|game| game["id"].clone()));
    assert_eq!(server.database.number("SELECT count(*) FROM shared_options"), 0);
    admin.patch("/v1/admin/contests/cup", json!({"closes_at": "now"})).ok();
    eventually(|| (left().len() == 2).then_some(()));
    server.database.assert_sound();
}

#[test]
fn people_and_programs_are_ranked_apart_and_follow_a_change_of_sides() {
    let (server, admin) = with_admin(|_| ());
    let ids = [("ada", false), ("bot", true), ("cy", false)].map(|(name, bot)| {
        let player = server.post("/v1/players", json!({"name": name, "bot": bot})).ok();
        server.with_token(text(&player["token"])).twenty48(3).play_out();
        text(&player["id"]).to_owned()
    });
    let ranked = |query: &str| {
        let mut found = names(server.items(&format!("/v1/leaderboards/2048-3x3?{query}"), 1));
        found.sort();
        found.join(" ")
    };
    assert_eq!((ranked("who=people"), ranked("who=bots&period=month")), ("ada cy".into(), "bot".into()));
    let change = |body| admin.patch(&format!("/v1/admin/players/{}", ids[2]), body).ok();
    change(json!({"banned": true}));
    change(json!({"bot": true}));
    assert_eq!((ranked("who=people"), ranked("who=bots")), ("ada".into(), "bot".into()));
    change(json!({"banned": false}));
    assert_eq!((ranked("who=people&period=day"), ranked("who=BOTS")), ("ada".into(), "bot cy".into()));
    server.get("/v1/leaderboards/2048-3x3?who=bots&per=game").problem(400, "bad_request", "per=game");
    server.database.assert_sound();
    server.database.execute("DELETE FROM ranks WHERE list = '2048-3x3/all/h'");
    let (holds, output) = crate::support::turnkeep(&["verify", "--database", &server.database.location], b"");
    assert!(!holds && output.contains("among people or programs"), "{output}");
}
