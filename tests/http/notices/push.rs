//! Subscriptions to push messages, and which messages are stored. tests/clients has a push service that reads them.

use std::net::TcpListener;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::hosted;
use crate::scripts::{nim, upload};
use crate::support::{Client, Reply, TestServer, eventually, text, with_admin};

const PUSH: &str = "/v1/players/me/push";

/// A server, and its one allowed push service, which never answers.
struct Site {
    server: TestServer,
    service: TcpListener,
}

impl Site {
    fn start(notice_after: u64) -> Self {
        let service = TcpListener::bind("127.0.0.1:0").unwrap();
        let (server, _) = with_admin(|settings| {
            settings.push_hosts = vec![service.local_addr().unwrap().to_string()];
            settings.notice_after = Duration::from_secs(notice_after);
        });
        upload(&server, &nim("")).ok();
        Self { server, service }
    }

    fn subscription(&self, browser: &Client, name: &str) -> Value {
        // Any point on the curve will do as the browser's key.
        let keys = json!({"p256dh": browser.get(PUSH).ok()["public_key"], "auth": URL_SAFE_NO_PAD.encode([7; 16])});
        json!({"endpoint": format!("https://{}/{name}", self.service.local_addr().unwrap()), "expirationTime": null, "keys": keys})
    }

    fn subscribe(&self, browser: &Client, name: &str) {
        assert_eq!(put(browser, &self.subscription(browser, name)).status, 204);
    }

    fn count(&self, sql: &'static str) -> i64 {
        self.server.database.number(sql)
    }
}

fn put(browser: &Client, subscription: &Value) -> Reply {
    browser.send("PUT", PUSH, subscription.to_string())
}

fn is_subscribed(browser: &Client) -> bool {
    browser.get(PUSH).ok()["endpoint"].is_string()
}

fn another_device(player: &Client) -> Client {
    let code = player.post("/v1/players/me/link", json!({})).ok()["code"].clone();
    player.with_token(text(&player.post("/v1/sessions", json!({"code": code})).ok()["token"]))
}

#[test]
fn a_subscription_belongs_to_its_session_and_a_player_has_only_so_many() {
    let site = Site::start(120);
    let (ada, _) = site.server.player("ada");
    let devices = [(); 6].map(|()| another_device(&ada));
    for (number, device) in devices.iter().enumerate() {
        site.subscribe(device, "earlier");
        site.subscribe(device, &number.to_string());
    }
    assert_eq!(devices.each_ref().map(is_subscribed), [false, true, true, true, true, true]);
    assert_eq!(devices[1].delete(PUSH), 204);
    site.subscribe(&ada, "2");
    assert_eq!(devices.each_ref().map(is_subscribed), [false, false, false, true, true, true]);

    let sessions = ada.items("/v1/players/me/sessions", 50);
    assert_eq!(ada.delete(&format!("/v1/players/me/sessions/{}", text(&sessions[6]["id"]))), 204);
    let exported = ada.get("/v1/players/me/export").lines().remove(0);
    assert_eq!(exported["push_subscriptions"].as_array().unwrap().len(), 3);
    assert_eq!(ada.delete("/v1/players/me"), 204);
    assert_eq!(site.count("SELECT count(*) FROM push_subscriptions"), 0);
}

#[test]
fn another_address_or_a_wrong_key_is_refused() {
    let (site, other) = (Site::start(120), TcpListener::bind("127.0.0.1:0").unwrap());
    let (ada, _) = site.server.player("ada");
    let (allowed, other) = (site.service.local_addr().unwrap(), other.local_addr().unwrap());
    for (field, value, cause) in [
        ("/endpoint", format!("https://{other}/a"), "--push-hosts"),
        ("/endpoint", format!("https://{allowed}@{other}/a"), "--push-hosts"),
        ("/endpoint", format!("http://{allowed}/a"), "https://"),
        ("/keys/p256dh", URL_SAFE_NO_PAD.encode([4; 65]), "keys.p256dh"),
        ("/keys/auth", "c2hvcnQ".into(), "keys.auth"),
    ] {
        let mut subscription = site.subscription(&ada, "a");
        *subscription.pointer_mut(field).unwrap() = value.into();
        put(&ada, &subscription).problem(422, "invalid", cause);
    }
    assert!(!is_subscribed(&ada));
    site.server.get(PUSH).problem(401, "unauthorized", "Bearer");
}

#[test]
fn a_start_and_an_end_are_pushed_at_slow_tables_to_those_who_did_not_cause_them() {
    let site = Site::start(120);
    let (ada, _) = site.server.player("ada");
    site.subscribe(&ada, "a");
    let stored = || site.count("SELECT count(*) FROM notices");
    for (turn_seconds, quitter, messages) in [(60, 1, 0), (900, 0, 1), (900, 1, 2)] {
        let before = stored();
        hosted(&site.server, &ada, turn_seconds)[quitter].act("resign", json!({}));
        assert_eq!(stored() - before, messages);
    }
    (0..35).for_each(|_| drop(hosted(&site.server, &ada, 900)));
    assert_eq!(stored(), 32);
    assert_eq!(ada.delete("/v1/players/me"), 204);
    assert_eq!(stored(), 0);
}

#[test]
fn the_start_of_a_quick_table_is_pushed_after_a_long_wait() {
    let site = Site::start(1);
    let (ada, _) = site.server.player("ada");
    site.subscribe(&ada, "a");
    let table = ada.game(json!({"kind": "counter", "options": {"turn_seconds": 1}}));
    std::thread::sleep(Duration::from_secs(1));
    site.server.post(&format!("{}/join", table.path), json!({})).ok();
    eventually(|| (site.count("SELECT count(*) FROM notices WHERE body LIKE '%game.started%'") == 1).then_some(()));
}
