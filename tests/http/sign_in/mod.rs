//! OpenID Connect.

mod provider;

use std::collections::HashMap;
use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use turnkeep::Signups;

use crate::support::{BINARY, Client, Database, Process, Reply, TestServer, text, with_admin};
use provider::{CLIENT_ID, Provider, sign};

fn serve_with(provider: &Provider, signups: Signups) -> TestServer {
    let (server, _) = with_admin(|settings| {
        (settings.oidc_issuer, settings.oidc_client_id) = (Some(provider.issuer.clone()), Some(CLIENT_ID.into()));
        (settings.oidc_client_secret, settings.signups) = (Some("the-client-secret".into()), signups);
    });
    server
}

fn sign_in(client: &Client, id_token: &str) -> Reply {
    client.post("/v1/sessions", json!({"id_token": id_token}))
}

/// Begins a sign-in, and gives the browser with its cookie, and what the provider is asked.
fn begin(server: &Client) -> (Client, HashMap<String, String>) {
    let agent: ureq::Agent = ureq::Agent::config_builder().max_redirects(0).proxy(None).build().into();
    let redirect = agent.get(format!("http://{}/sign-in", server.address())).call().unwrap();
    let header = |name| redirect.headers()[name].to_str().unwrap();
    assert!(header("set-cookie").contains("HttpOnly"));
    let asked = url::Url::parse(header("location")).unwrap().query_pairs().into_owned().collect();
    (server.with_header("cookie", header("set-cookie").split(';').next().unwrap()), asked)
}

#[test]
fn only_a_token_that_the_provider_signed_for_this_server_and_this_time_signs_in() {
    let provider = Provider::start();
    let server = serve_with(&provider, Signups::SignedIn);
    let with = |field: &str, value: Value| {
        let mut claims = provider.claims("ada");
        claims[field] = value;
        sign(&claims, Some(0))
    };
    for token in [
        with("exp", json!(1_000_000)),
        with("aud", json!("another")),
        with("aud", json!([CLIENT_ID, "another"])),
        with("iss", json!("https://another.example")),
        with("sub", json!("")),
        sign(&provider.claims("ada"), None),
        sign(&provider.claims("ada"), Some(9)),
        "no token".into(),
    ] {
        sign_in(&server, &token).problem(401, "unauthorized", "ID token");
    }
    assert_eq!(server.database.number("SELECT count(*) FROM players"), 0);
    let first = sign_in(&server, &sign(&provider.claims("ada"), Some(0))).ok();
    provider.behaviour.lock().key = 9;
    assert_eq!(sign_in(&server, &sign(&provider.claims("ada"), Some(9))).ok()["player"], first["player"]);
    let stored = server.with_token(text(&first["token"])).get("/v1/players/me/export");
    assert_eq!(stored.lines()[0]["identities"], json!([{"issuer": provider.issuer, "subject": "ada"}]));
    assert!(!stored.body.contains("example.org"));
}

#[test]
fn a_guest_gains_a_new_identity_and_is_never_merged_with_anothers() {
    let provider = Provider::start();
    let server = serve_with(&provider, Signups::Open);
    let [adas, another] = ["ada", "another"].map(|subject| sign(&provider.claims(subject), Some(0)));
    let ((ada, id), (guest, guest_id)) = (server.player("ada"), server.player("guest"));
    let attached = sign_in(&ada, &adas).ok();
    assert_eq!((text(&attached["player"]["id"]), &attached["player"]["signed_in"]), (&*id, &json!(true)));
    assert_eq!(sign_in(&guest, &adas).ok()["player"]["id"], id);
    let untouched = guest.get("/v1/players/me").ok();
    assert_eq!((text(&untouched["id"]), &untouched["signed_in"]), (&*guest_id, &json!(false)));
    // Someone else who signs in on Ada's device is someone else.
    assert_ne!(sign_in(&ada, &another).ok()["player"]["id"], id);
}

#[test]
fn an_identity_that_has_entered_a_contest_gains_no_second_attempt_from_a_guest() {
    let provider = Provider::start();
    let server = serve_with(&provider, Signups::Open);
    let sign_in_as_ada = |client: &Client| {
        let session = sign_in(client, &sign(&provider.claims("ada"), Some(0))).ok();
        (server.with_token(text(&session["token"])), session["player"]["id"].clone())
    };
    let daily = server.get("/v1/contests/daily-2048").ok();
    let enter = |client: &Client| client.post(&format!("/v1/contests/{}/games", text(&daily["id"])), json!({}));
    let (first, _) = sign_in_as_ada(&server);
    enter(&first).ok();
    first.delete("/v1/players/me");
    let guest = server.seat_in(enter(&server).ok());
    let (second, id) = sign_in_as_ada(&guest.player);
    assert_ne!(id, guest["players"][0]["id"]);
    enter(&second).problem(403, "forbidden", "entered the contest before");
}

#[test]
fn a_callback_holds_once_in_the_browser_that_began_it() {
    let provider = Provider::start();
    let server = serve_with(&provider, Signups::Open);
    let come_back = |browser: &Client, state: &str, nonce: &str| {
        let mut claims = provider.claims("ada");
        claims["nonce"] = nonce.into();
        provider.behaviour.lock().id_token = sign(&claims, Some(0));
        browser.get(&format!("/sign-in/callback?code=granted&state={state}"))
    };
    let ((browser, asked), (other_browser, other)) = (begin(&server), begin(&server));
    assert_eq!(asked["redirect_uri"], format!("http://{}/sign-in/callback", server.address()));
    for (client, state) in [(&browser, "wrong"), (&*server, &asked["state"]), (&other_browser, &asked["state"])] {
        assert_eq!(come_back(client, state, &asked["nonce"]).status, 401);
    }
    assert_eq!(come_back(&other_browser, &other["state"], &asked["nonce"]).status, 401);

    let page = come_back(&browser, &asked["state"], &asked["nonce"]);
    assert_eq!((page.status, page.header("cache-control")), (200, "no-store"));
    assert!(page.body.contains(&provider.behaviour.lock().id_token));
    let request = provider.behaviour.lock().token_request.clone();
    let (_, verifier) = form_urlencoded::parse(request.as_bytes()).find(|(name, _)| name == "code_verifier").unwrap();
    assert_eq!(
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(Sha256::digest(&*verifier)),
        asked["code_challenge"]
    );
    assert_eq!(come_back(&browser, &asked["state"], &asked["nonce"]).status, 401);
}

#[test]
fn a_provider_makes_no_player_with_sign_ups_closed_and_stops_only_sign_ins_when_it_is_down() {
    let provider = Provider::start();
    let token = sign(&provider.claims("ada"), Some(0));
    sign_in(&serve_with(&provider, Signups::Closed), &token).problem(403, "signups_closed", "admin");
    let server = serve_with(&provider, Signups::Open);
    drop(provider);
    sign_in(&server, &token).problem(503, "unavailable", "provider");
    assert_eq!(server.get("/sign-in").status, 503);
    server.twenty48(4).step();
}

#[test]
fn a_token_may_have_further_audiences_and_loosely_typed_claims() {
    let provider = Provider::start();
    let (server, mut claims) = (serve_with(&provider, Signups::Open), provider.claims("ada"));
    (claims["aud"], claims["azp"]) = (json!(["a-project", CLIENT_ID]), json!("a-project"));
    (claims["email_verified"], claims["updated_at"]) = (json!("true"), json!("2026-01-02T03:04:05Z"));
    sign_in(&server, &sign(&claims, Some(0))).problem(401, "unauthorized", "azp");
    claims["azp"] = CLIENT_ID.into();
    sign_in(&server, &sign(&claims, Some(0))).ok();
}

#[test]
fn a_provider_that_is_set_up_wrongly_is_unavailable_and_the_cure_is_named() {
    let provider = Provider::start();
    let (server, token) = (serve_with(&provider, Signups::Open), sign(&provider.claims("ada"), Some(0)));
    for keys in [json!({}), json!({"keys": []})] {
        provider.behaviour.lock().keys = Some(keys);
        sign_in(&server, &token).problem(503, "unavailable", "no signing key");
    }
    provider.behaviour.lock().keys = None;
    for (refusal, status, words) in [("invalid_client", 503, "has expired"), ("invalid_grant", 401, "invalid_grant")] {
        provider.behaviour.lock().refusal = Some(refusal);
        let (browser, asked) = begin(&server);
        let page = browser.get(&format!("/sign-in/callback?code=granted&state={}", asked["state"]));
        assert!(page.status == status && page.body.contains(words), "{}", page.body);
    }
}

#[test]
#[ignore = "needs openssl"]
fn a_private_authority_is_trusted_once_the_system_names_it() {
    const CERTIFICATES: &str = "
        request() { openssl req -new -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 \"$@\"; }
        request -subj /CN=root -keyout root.key -out root.crt
        request -subj /CN=server -keyout server.key -out server.crt -CA root.crt -CAkey root.key \
            -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    let database = Database::new();
    let folder = database.folder.path();
    assert!(Command::new("sh").args(["-ec", CERTIFICATES]).current_dir(folder).output().unwrap().status.success());
    let provider = Provider::with_certificate(folder);
    let sign_in_with = |roots: Option<_>| {
        let mut serve = Command::new(BINARY);
        serve
            .args(["--bind", "127.0.0.1:0", "--database", &database.location])
            .env("NO_PROXY", "127.0.0.1")
            .envs(roots);
        serve.args(["--oidc-issuer", &provider.issuer, "--oidc-client-id", CLIENT_ID]);
        sign_in(&Process::spawn(&mut serve), &sign(&provider.claims("ada"), Some(0)))
    };
    sign_in_with(None).problem(503, "unavailable", "UnknownIssuer");
    sign_in_with(Some(("SSL_CERT_FILE", folder.join("root.crt")))).ok();
}
