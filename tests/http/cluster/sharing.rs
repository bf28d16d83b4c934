//! Two servers that act as one.

use serde_json::json;

use super::{assert_sound, at_once, eventually, pace, pacing, two_servers, via};
use crate::support::{Client, Database, Process, text, turnkeep};

#[test]
#[ignore = "needs PostgreSQL"]
fn of_two_writes_at_one_version_one_wins_and_both_servers_show_it() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &[]);
    for _ in 0..5 {
        let mut game = one.twenty48(3);
        while game["status"] == "active" {
            let (step, version) = (game.some_move(), game.version());
            let rival = match version {
                12 => ("resign", json!({"version": version})),
                _ => ("moves", json!({"move": step, "version": version})),
            };
            let requests = [(&one, ("moves", json!({"move": step, "version": version}))), (&other, rival)];
            let mut replies = at_once(requests, |(server, (action, body))| via(server, &game).attempt(action, body));
            replies.sort_by_key(|reply| reply.status);
            game.now = replies[0].ok();
            assert_eq!(replies[1].problem(409, "version_conflict", "")["game"]["state"], game["state"]);
            for server in [&one, &other] {
                assert_eq!(server.get("/v1/games?limit=1").ok()["items"][0]["version"], version + 1);
            }
        }
    }
    assert_eq!(other.get("/v1/leaderboards/2048-3x3?per=game").ok()["total"], 5);
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn writes_without_a_version_all_land_once() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &[]);
    let game = pacing(&one);
    let versions = at_once([&one, &other, &one, &other, &one, &other], |server| {
        let mut game = via(server, &game);
        (0..30).map(|_| game.act("moves", pace())["version"].as_u64().unwrap()).collect::<Vec<_>>()
    });
    let mut versions = versions.concat();
    versions.sort();
    assert_eq!(versions, (1..=180).map(|write| 2 * write).collect::<Vec<_>>());
    assert_eq!(via(&other, &game).act("undo", json!({"count": 101}))["move_count"], 259);
    assert_eq!(game.attempt("redo", json!({})).ok()["move_count"], 260);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_new_token_and_a_ban_hold_on_the_other_server_at_once() {
    let (database, admin_token) = (Database::postgres(), "a-token-for-the-admin");
    let [one, other] = two_servers(&database.location, &["--admin-token", admin_token]);
    let (admin, mut game) = (one.with_token(admin_token), via(&other, &pacing(&one)));
    let player = format!("/v1/admin/players/{}", text(&game.act("moves", pace())["players"][0]["id"]));
    let replaced = admin.post(&format!("{player}/token"), json!({})).ok();
    game.attempt("moves", pace()).problem(401, "unauthorized", "replaced");
    game.player = other.with_token(text(&replaced["token"]));
    game.act("moves", pace());
    admin.send("PATCH", &player, r#"{"banned": true, "name": "gone"}"#).ok();
    game.attempt("moves", pace()).problem(403, "forbidden", "banned");
    assert_eq!(other.get(&game.path).ok()["players"][0]["name"], "banned player");
    assert_eq!(other.with_token(admin_token).get(&game.path).ok()["players"][0]["name"], "gone");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn streams_and_waits_follow_the_other_server_across_lost_connections() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &[]);
    let mut game = pacing(&one);
    let stream = other.stream(&format!("{}/events", game.path));
    for round in 0..6 {
        let wait = format!("{}?after={}&wait=60", game.path, game.version());
        std::thread::scope(|scope| {
            let waited = scope.spawn(|| other.get(&wait).ok());
            eventually(|| other.get("/metrics").body.contains("turnkeep_streams 2").then_some(()));
            if round % 2 == 1 {
                database.execute(
                    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                    WHERE datname = current_database() AND pid <> pg_backend_pid()",
                );
            }
            game.act("moves", pace());
            assert_eq!(waited.join().unwrap()["version"], game["version"]);
        });
    }
    game.act("resign", json!({}));
    assert_eq!(stream.map(|seen| seen["version"].as_u64().unwrap()).collect::<Vec<_>>(), (0..=13).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_room_and_a_name_go_to_those_who_fit() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &[]);
    let servers = [&one, &other, &one, &other, &one, &other];
    for round in 0..8 {
        let table = json!({"kind": "schwarzer-peter", "options": {"players": 4}});
        let joins = at_once(servers, |server| server.post(&format!("/v1/rooms/room{round}/join"), table.clone()));
        let mut seats: Vec<_> = joins.iter().map(|reply| reply.json()["you"].as_u64()).collect();
        seats.sort();
        assert_eq!(seats, [None, None, Some(0), Some(1), Some(2), Some(3)], "{joins:?}");
        assert_eq!(one.items(&format!("/v1/games?room=room{round}"), 9).len(), 1);

        let (name, (renamed, _)) = (json!({"name": format!("ada{round}")}), one.player(&format!("bea{round}")));
        let claims =
            [(&renamed, "PATCH", "/v1/players/me"), (&*other, "POST", "/v1/players"), (&*one, "POST", "/v1/players")];
        let claims = at_once(claims, |(client, method, path)| client.send(method, path, name.to_string()).status);
        assert_eq!(
            (
                claims.iter().filter(|status| **status < 300).count(),
                claims.iter().filter(|status| **status == 409).count()
            ),
            (1, 2)
        );
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn bots_clocks_and_expiry_act_once_whichever_servers_are_alive() {
    let database = Database::postgres();
    let [one, other] = two_servers(&database.location, &["--idle-expiry", "3s"]);
    let idle: Vec<_> = (0..10).map(|_| pacing(&one)).collect();
    let tables = [(); 10].map(|()| {
        let mut table = one.game(json!({"kind": "schwarzer-peter", "options": {"players": 3, "turn_seconds": 1}}));
        table.act("join", json!({"add_bot": true}));
        table.act("join", json!({"add_bot": true}));
        table
    });
    let is_finished = |server: &Client, path: &str| (server.get(path).ok()["status"] == "finished").then_some(());
    idle.iter().for_each(|game| eventually(|| is_finished(&other, &game.path)));
    drop(one);
    for game in &idle {
        assert_eq!(other.items(&format!("{}/history", game.path), 9).len(), 1);
    }
    for table in &tables {
        let version = other.get(&table.path).ok()["version"].clone();
        let later = other.get(&format!("{}?after={version}&wait=30", table.path)).ok();
        assert!(later["version"] != version || later["status"] == "finished");
        // A second act for one deadline would follow the first at once.
        let millis = |entry: &serde_json::Value| {
            let at = time::OffsetDateTime::parse(text(&entry["at"]), &time::format_description::well_known::Rfc3339);
            at.unwrap().unix_timestamp_nanos() / 1_000_000
        };
        for pair in other.items(&format!("{}/history", table.path), 1000)[1..].windows(2) {
            assert!(millis(&pair[1]) - millis(&pair[0]) >= if pair[1]["by"] == "bot" { 400 } else { 1000 }, "{pair:?}");
        }
    }
    assert_sound(&database.location);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_is_not_migrated_under_a_running_server() {
    let database = Database::postgres();
    let earlier = Process::serve(&database.location, &[]);
    let listeners =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN %'";
    eventually(|| (database.number(listeners) == 1).then_some(()));
    let last = database.number("SELECT max(version) FROM turnkeep_migrations");
    database.execute("DELETE FROM turnkeep_migrations WHERE version = (SELECT max(version) FROM turnkeep_migrations)");
    let (started, output) = turnkeep(&["--bind", "127.0.0.1:0", "--database", &database.location], b"");
    assert!(!started && output.contains("stop all servers first"), "{output}");
    assert_eq!(database.number("SELECT max(version) FROM turnkeep_migrations"), last - 1);
    earlier.twenty48(4);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_is_not_ours_or_too_new_is_refused() {
    let (foreign, newer) = (Database::postgres(), Database::postgres());
    foreign.execute("CREATE TABLE recipes (name text)");
    drop(Process::serve(&newer.location, &[]));
    newer.execute("UPDATE turnkeep_migrations SET version = version + 1000");
    let wrong_password = newer.location.replace("test-password", "wrong-password");
    for (url, reason) in [
        (&foreign.location, "recipes"),
        (&newer.location, "newer turnkeep"),
        (&wrong_password, "authentication failed"),
    ] {
        let (started, output) = turnkeep(&["--bind", "127.0.0.1:0", "--database", url], b"");
        assert!(!started && output.contains(reason) && !output.contains("-password"), "{output}");
    }
}
