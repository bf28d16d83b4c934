//! Webhooks: what is sent, and receivers that fail.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::receiver::{Answer, Receiver, secret};
use super::{VOTE, player_id, take};
use crate::scripts::{nim, table, upload};
use crate::support::{
    ADMIN, BINARY, Client, Database, Game, Process, TestServer, eventually, pacing, turnkeep, with_admin,
};

fn hooked(receiver: &Receiver, events: &[&str]) -> (TestServer, Client) {
    with_admin(|settings| {
        (settings.webhook_url, settings.webhook_secret) = (Some(receiver.url.clone()), Some(secret()));
        settings.webhook_events = events.iter().map(|&event| event.into()).collect();
        settings.notice_after = Duration::from_secs(2);
    })
}

fn serve(database: &Database, receiver: &Receiver) -> Process {
    let flags =
        ["--webhook-url", &receiver.url, "--webhook-secret", &secret(), "--notice-after", "1s", "--admin-token", ADMIN];
    Process::serve(&database.location, &flags)
}

fn finish(player: &Client) -> Game {
    let mut game = player.twenty48(4);
    game.act("resign", json!({}));
    game
}

fn stored(database: &Database) -> i64 {
    database.number("SELECT count(*) FROM notices")
}

fn finish_of(game: &Game) -> Value {
    let mut data = json!({"game": game["id"], "contest": game["contest"]["id"]});
    for field in ["kind", "outcome", "score", "places", "players"] {
        data[field] = game[field].clone();
    }
    data
}

#[test]
fn ranked_games_tables_and_contests_are_told_when_they_end() {
    let receiver = Receiver::start(Answer::Status(204));
    let (server, admin) = hooked(&receiver, &["game.finished", "contest.closed"]);
    pacing(&server).act("resign", json!({}));
    let ranked = finish(&server);
    let event = receiver.next().event;
    assert_eq!((&event["type"], &event["data"]), (&json!("game.finished"), &finish_of(&ranked)));
    assert!(event["timestamp"].as_str() >= ranked["created_at"].as_str());

    upload(&server, &nim("")).ok();
    let mut with_bot = server.game(json!({"kind": "counter"}));
    with_bot.act("join", json!({"add_bot": true}));
    with_bot.act("resign", json!({}));
    assert_eq!(receiver.next().event["data"], finish_of(&with_bot));

    table::<2>(&server, json!({"turn_seconds": 900}));
    admin.post("/v1/admin/contests", json!({"id": "cup", "kind": "2048", "closes_at": "2999-01-01T00:00:00Z"})).ok();
    let mut attempt = server.seat_in(server.post("/v1/contests/cup/games", json!({})).ok());
    admin.patch("/v1/admin/contests/cup", json!({"closes_at": "now"})).ok();
    let mut events = [receiver.next().event, receiver.next().event];
    events.sort_by_key(|event| event["type"].to_string());
    assert_eq!((&events[0]["type"], &events[0]["data"]), (&json!("contest.closed"), &json!({"contest": "cup"})));
    attempt.fetch();
    assert_eq!(events[1]["data"], finish_of(&attempt));
    assert_eq!(receiver.rest(3), []);
    eventually(|| (stored(&server.database) == 0).then_some(()));
    assert_eq!(server.metric(r#"notice_attempts_total{channel="webhook",result="done"}"#), 4);
}

#[test]
fn each_seat_that_lingers_is_told_once_for_its_turn() {
    let receiver = Receiver::start(Answer::Status(204));
    let (mut server, _) = hooked(&receiver, &["game.turn"]);
    upload(&server, VOTE).ok();
    let mut seats: [_; 4] = table(&server, json!({"players": 4, "turn_seconds": 900}));
    take(&mut seats[0], "yes");
    let told = BTreeSet::from([(); 3].map(|()| receiver.next().event["data"].to_string()));
    let turn_of = |seat: &mut Game| {
        let deadline = seat.fetch()["turn_deadline"].clone();
        json!({"game": seat["id"], "kind": "counter", "player": player_id(seat), "deadline": deadline}).to_string()
    };
    assert_eq!(told, seats[1..].iter_mut().map(turn_of).collect());
    eventually(|| (stored(&server.database) == 0).then_some(()));
    take(&mut seats[1], "yes");
    server.restart(|_| ());
    assert_eq!(receiver.rest(4), []);

    upload(&server, &nim("")).ok();
    let [mut first, mut second] = table(&server, json!({"turn_seconds": 900}));
    assert_eq!(receiver.next().event["data"]["player"], player_id(&first));
    take(&mut first, "1");
    take(&mut second, "1");
    assert_eq!(receiver.next().event["data"]["player"], player_id(&first));
}

#[test]
fn a_refused_or_redirected_event_outlasts_a_crash_under_its_id() {
    let (database, receiver) = (Database::new(), Receiver::start(Answer::Status(307)));
    let server = serve(&database, &receiver);
    finish(&server);
    let first = receiver.next();
    let refused_at = Instant::now();
    receiver.answer(Answer::Silence);
    assert_eq!(receiver.next(), first);
    assert!(refused_at.elapsed() > Duration::from_secs(4));
    drop(server);
    receiver.answer(Answer::Flood);
    let _server = serve(&database, &receiver);
    assert_eq!(receiver.next(), first);
    eventually(|| (stored(&database) == 0).then_some(()));
}

#[test]
fn a_receiver_that_hangs_gets_a_bounded_number_of_requests_and_holds_up_no_shutdown() {
    let receiver = Receiver::start(Answer::Silence);
    let (mut server, _) = hooked(&receiver, &[]);
    let started = Instant::now();
    let player = finish(&server).player;
    (1..50).for_each(|_| drop(finish(&player)));
    let received = 1 + receiver.rest(2).len();
    assert!(received <= 1 + 32 * (1 + started.elapsed().as_secs() as usize / 10), "{received}");
    let stopping = Instant::now();
    server.restart(|database| {
        assert!(stopping.elapsed() < Duration::from_secs(5));
        assert_eq!(stored(database), 50);
    });
}

#[test]
fn an_erased_players_events_are_deleted_and_no_event_names_them_or_a_banned_one() {
    let receiver = Receiver::start(Answer::Status(503));
    let (server, admin) = hooked(&receiver, &["game.finished"]);
    upload(&server, &nim("")).ok();
    let [mut erased, banned] = table(&server, json!({}));
    erased.act("resign", json!({}));
    finish(&erased.player);
    assert_eq!(stored(&server.database), 2);
    assert_eq!(erased.player.delete("/v1/players/me"), 204);
    assert_eq!(stored(&server.database), 1);
    admin.patch(&format!("/v1/admin/players/{}", player_id(&banned).as_str().unwrap()), json!({"banned": true})).ok();
    receiver.rest(1);
    let players = receiver.next().event["data"]["players"].clone();
    assert_eq!(players, server.get(&banned.path).ok()["players"]);
    assert_eq!([&players[0]["name"], &players[1]["name"]], ["deleted player", "banned player"]);
}

#[test]
fn without_a_url_nothing_is_stored() {
    let (server, _) = with_admin(|settings| settings.notice_after = Duration::from_secs(1));
    upload(&server, &nim("")).ok();
    let [mut first, _] = table(&server, json!({"turn_seconds": 900}));
    eventually(|| (server.database.number("SELECT count(told_until) FROM games") == 1).then_some(()));
    first.act("resign", json!({}));
    finish(&server);
    assert_eq!(stored(&server.database), 0);
}

#[test]
fn a_wrong_setting_is_named_and_no_secret_is_shown() {
    let (url, good) = ("--webhook-url=http://127.0.0.1:1/hidden", &format!("--webhook-secret={}", secret()));
    for (flags, cause) in [
        (&[url][..], "needs --webhook-secret"),
        (&[url, "--webhook-secret=whsec_hidden"], "24 or more bytes"),
        (&["--webhook-url=ftp://127.0.0.1/hidden", good], "http:// or https://"),
        (&[url, good, "--webhook-events=game.turn,game.won"], "game.won"),
        (&["--notice-after=0s"], "a second or more"),
        (&["--push-hosts=https://push.example"], "HOST or HOST:PORT"),
    ] {
        let database = Database::sqlite();
        let (started, output) =
            turnkeep(&[&["serve", "--port=0", "--database", &database.location], flags].concat(), b"");
        assert!(
            !started && output.contains(cause) && !output.contains("hidden") && !output.contains(&secret()),
            "{output}"
        );
    }
    let variables = ["TURNKEEP_WEBHOOK_SECRET", "TURNKEEP_WEBHOOK_URL"].map(|name| (name, "whsec_hidden"));
    let help =
        String::from_utf8(Command::new(BINARY).args(["serve", "--help"]).envs(variables).output().unwrap().stdout)
            .unwrap();
    assert!(help.contains("--webhook-secret") && !help.contains("hidden"), "{help}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_servers_send_each_event_once() {
    let (database, receiver) = (Database::postgres(), Receiver::start(Answer::Status(200)));
    let servers = [(); 2].map(|()| serve(&database, &receiver));
    upload(&servers[0], &nim("")).ok();
    for server in servers.iter().cycle().take(30) {
        finish(server);
        table::<2>(server, json!({"turn_seconds": 900}));
    }
    let games: BTreeSet<_> = (0..60).map(|_| receiver.next().event["data"]["game"].to_string()).collect();
    assert_eq!((games.len(), receiver.rest(3)), (60, Vec::new()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_keeps_the_outbox_the_turns_and_the_key_for_push_messages() {
    let (source, target, receiver) = (Database::sqlite(), Database::postgres(), Receiver::start(Answer::Status(503)));
    let old = serve(&source, &receiver);
    upload(&old, &nim("")).ok();
    let [first, _] = table(&old, json!({"turn_seconds": 900}));
    let (refused, push) = (receiver.next(), first.player.get("/v1/players/me/push").ok());
    drop(old);
    let (copied, output) = turnkeep(&["copy", "--from", &source.location, "--to", &target.location], b"");
    assert!(copied, "{output}");
    receiver.rest(1);
    let new = serve(&target, &receiver);
    let player = first.player.at(new.address());
    assert_eq!((receiver.next(), player.get("/v1/players/me/push").ok()), (refused, push));
    assert_eq!(player.get("/v1/players/me/turns").ok()["items"][0]["id"], first["id"]);
}
