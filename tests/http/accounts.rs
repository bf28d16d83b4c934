//! Sessions, link codes, the operator's own identities, and closed sign-ups.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use turnkeep::Signups;

use crate::support::{ADMIN, Client, Database, Process, TestServer, text, with_admin};

pub fn link_code(device: &Client) -> String {
    text(&device.post("/v1/players/me/link", json!({})).ok()["code"]).into()
}

pub fn redeem(server: &Client, code: &str) -> Client {
    server.with_token(text(&server.post("/v1/sessions", json!({"code": code})).ok()["token"]))
}

fn is_signed_in(device: &Client) -> bool {
    device.get("/v1/players/me").status == 200
}

fn sign_out(device: &Client) {
    let sessions = device.items("/v1/players/me/sessions", 1);
    let own = sessions.iter().find(|session| session["current"] == true).unwrap();
    assert_eq!(device.delete(&format!("/v1/players/me/sessions/{}", text(&own["id"]))), 204);
}

fn put_identity(admin: &Client, id: &str, body: Value) -> crate::support::Reply {
    admin.send("PUT", &format!("/v1/admin/identities/{id}"), body.to_string())
}

#[test]
fn a_code_links_one_device_once_however_it_is_typed() {
    let server = TestServer::start();
    let (laptop, id) = server.player("ada");
    let link = laptop.post("/v1/players/me/link", json!({})).ok();
    let code = text(&link["code"]);
    assert_eq!(link["url"], format!("http://{}/you#link={code}", server.address()));
    assert!(text(&link["qr"][0]).starts_with("11111110") && code.len() == 10 && !code.contains(['I', 'L', 'O', 'U']));
    let typed = format!(" {}-{} ", &code[..5], &code[5..]).to_lowercase().replace('0', "o").replace('1', "l");
    let phone = redeem(&server, &typed);
    assert_eq!(phone.get("/v1/players/me").ok()["id"], id);
    server.post("/v1/sessions", json!({"code": code})).problem(401, "unauthorized", "used");
    server.post("/v1/sessions", json!({})).problem(422, "invalid", "either");
    server.post("/v1/sessions", json!({"id_token": "a.b.c"})).problem(401, "unauthorized", "no sign-in provider");
}

#[test]
fn a_code_ends_with_the_next_its_session_or_a_reset() {
    let (server, admin) = with_admin(|_| ());
    let (first, id) = server.player("ada");
    let replaced = link_code(&first);
    let second = redeem(&server, &link_code(&first));
    let orphaned = link_code(&first);
    sign_out(&first);
    server.post("/v1/sessions", json!({"code": orphaned})).problem(401, "unauthorized", "code");
    assert_eq!((is_signed_in(&first), is_signed_in(&second)), (false, true));
    let before_reset = link_code(&second);
    let reset = admin.post(&format!("/v1/admin/players/{id}/token"), json!({})).ok();
    for code in [replaced, before_reset] {
        server.post("/v1/sessions", json!({"code": code})).problem(401, "unauthorized", "code");
    }
    assert!(!is_signed_in(&second));
    let third = server.with_token(text(&reset["token"]));
    assert_eq!(third.items("/v1/players/me/sessions", 9).len(), 1);
    // A player whose first session has ended has not left.
    third.twenty48(3).play_out();
    assert_eq!(server.items("/v1/leaderboards/2048-3x3", 9)[0]["player"]["name"], "ada");
}

#[test]
fn a_new_token_replaces_only_its_own_session() {
    let server = TestServer::start();
    let (laptop, _) = server.player("ada");
    let mut devices = [redeem(&server, &link_code(&laptop)), laptop];
    for index in 0..2 {
        let new = server.with_token(text(&devices[index].post("/v1/players/me/token", json!({})).ok()["token"]));
        assert!(is_signed_in(&devices[index]) && is_signed_in(&new) && !is_signed_in(&devices[index]));
        devices[index] = new;
        assert!(devices.iter().all(is_signed_in));
    }
}

#[test]
fn the_operators_user_is_one_player_with_a_bounded_number_of_sessions() {
    let (server, admin) = with_admin(|_| ());
    let first = put_identity(&admin, "a%2Fb@example.org", json!({"name": "Ada", "bot": true}));
    assert_eq!((first.status, &first.json()["player"]["signed_in"]), (201, &json!(true)));
    let again: Vec<_> = (0..50).map(|_| put_identity(&admin, "a%2Fb@example.org", json!({"name": "Other"}))).collect();
    assert!(again.iter().all(|reply| reply.status == 200 && reply.json()["player"] == first.json()["player"]));
    let [oldest, kept] = [&first, &again[0]].map(|reply| server.with_token(text(&reply.json()["token"])));
    assert_eq!((is_signed_in(&oldest), kept.items("/v1/players/me/sessions", 20).len()), (false, 50));
    assert_eq!(
        kept.get("/v1/players/me/export").lines()[0]["identities"],
        json!([{"issuer": null, "subject": "a/b@example.org"}])
    );
    put_identity(&admin, "other", json!({"name": "ada"})).problem(409, "name_taken", "name");
    assert_eq!(put_identity(&admin, "other", json!({})).status, 201);
}

#[test]
fn an_erased_identity_starts_anew_unless_it_was_banned() {
    let (server, admin) = with_admin(|_| ());
    for (identity, banned) in [("calm", false), ("rude", true)] {
        let before = put_identity(&admin, identity, json!({})).ok();
        admin.patch(&format!("/v1/admin/players/{}", text(&before["player"]["id"])), json!({"banned": banned})).ok();
        assert_eq!(server.with_token(text(&before["token"])).delete("/v1/players/me"), 204);
        assert_eq!(server.database.number("SELECT count(*) FROM identities WHERE subject = 'rude'"), 0);
        let after = put_identity(&admin, identity, json!({}));
        assert_eq!(after.status, if banned { 403 } else { 201 });
        assert_ne!(after.json()["player"]["id"], before["player"]["id"]);
    }
}

#[test]
fn with_sign_ups_closed_only_the_admin_makes_players() {
    for signups in [Signups::Closed, Signups::SignedIn] {
        let (server, admin) = with_admin(|settings| settings.signups = signups);
        let (pupil, _) = admin.player("pupil");
        let table = pupil.game(json!({"kind": "schwarzer-peter"}));
        let cards = json!({"kind": "schwarzer-peter"});
        for (path, body) in [
            ("/v1/players", json!({})),
            ("/v1/games", cards.clone()),
            ("/v1/rooms/blue/join", cards.clone()),
            ("/v1/match", cards),
            (&format!("{}/join", table.path), json!({})),
            ("/v1/contests/daily-2048/games", json!({})),
        ] {
            server.post(path, body).problem(403, "signups_closed", "admin");
        }
        pupil.post("/v1/players", json!({})).problem(403, "signups_closed", "admin");
        assert!(is_signed_in(&redeem(&server, &link_code(&pupil))));
    }
}

#[test]
fn the_log_has_the_admins_acts_and_no_secret() {
    let database = Database::new();
    let flags =
        ["--bind", "127.0.0.1:0", "--database", &database.location, "--admin-token", ADMIN, "--log-level", "debug"];
    let mut server = Process::spawn(Command::new(env!("CARGO_BIN_EXE_turnkeep")).args(flags).stderr(Stdio::piped()));
    let mut output = server.child.stderr.take().unwrap();
    let reader = std::thread::spawn(move || {
        let mut log = String::new();
        output.read_to_string(&mut log).map(|_| log).unwrap()
    });
    let admin = server.with_token(ADMIN);
    let made = put_identity(&admin, "ada@example.org", json!({})).ok();
    let (id, token) = (text(&made["player"]["id"]), text(&made["token"]));
    let code = link_code(&server.with_token(token));
    redeem(&server, &code);
    admin.patch(&format!("/v1/admin/players/{id}"), json!({"banned": true})).ok();
    drop(server);
    let log = reader.join().unwrap();
    assert!(log.lines().any(|line| line.contains("ban player") && line.contains(id)), "{log}");
    for secret in [ADMIN, token, &code, "ada@example.org"] {
        assert!(!log.contains(secret), "{secret} in {log}");
    }
}
