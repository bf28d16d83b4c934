//! Before the close, two contests that differ only in their seeds look the same to an outsider. So do a site with
//! waiting tables and one without.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{close, enter, try_open};
use crate::scripts::{counter, nim, upload};
use crate::support::{Client, TestServer, text, with_admin};

/// Its state and its legal moves follow from the seed, and its score does not, so that the standings agree.
fn dice() -> String {
    let fields = "start: () => ({ n: 0, roll: Math.random() }), legalMoves: (state) => [`say ${state.roll}`],";
    counter(fields, "state.n += 1; state.roll = Math.random()")
}

/// A server, and the ids that its paths can hold.
struct World {
    server: TestServer,
    admin: Client,
    outsider: Client,
    ids: Vec<String>,
}

impl World {
    /// Each entrant plays so many moves; five finish a game.
    fn new(moves: &[usize]) -> Self {
        let (server, admin) = with_admin(|_| ());
        upload(&server, &dice()).ok();
        let entrants: Vec<_> = (0..moves.len()).map(|number| server.player(&format!("entrant {number}"))).collect();
        let mut ids: Vec<_> = entrants.iter().map(|(_, id)| id.clone()).collect();
        try_open(&admin, json!({"kind": "counter", "opens_at": "2020-01-01T00:00:00Z", "entrants": ids})).ok();
        for ((entrant, _), &count) in entrants.iter().zip(moves) {
            let mut game = enter(entrant, json!({}));
            (0..count).for_each(|_| _ = game.step());
            ids.push(text(&game["id"]).into());
        }
        ids.extend(["cup", "contest.cup", "contest.cup.1", "counter"].map(String::from));
        Self { outsider: server.player("outsider").0, server, admin, ids }
    }

    /// Two friends have finished a game. One of them now waits at as many tables of each sort.
    fn with_tables(count: usize) -> Self {
        let (server, admin) = with_admin(|_| ());
        upload(&server, &nim("")).ok();
        let ((host, host_id), (friend, friend_id)) = (server.player("host"), server.player("friend"));
        let mut played = host.game(json!({"kind": "counter", "seed": "same"}));
        friend.post(&format!("{}/join", played.path), json!({})).ok();
        played.act("resign", json!({}));
        for number in 0..count {
            for path in ["/v1/games", "/v1/match", &format!("/v1/rooms/room{number}/join")] {
                assert_eq!(host.post(path, json!({"kind": "counter"})).ok()["status"], "waiting");
            }
            played.attempt("rematch", json!({})).ok();
        }
        let ids = vec![host_id, friend_id, text(&played["id"]).into(), "counter".into()];
        Self { outsider: server.player("outsider").0, server, admin, ids }
    }

    /// Each method and path of the OpenAPI document that an outsider may try on something that exists, and each page.
    fn routes(&self) -> Vec<(String, String)> {
        let document = self.server.get("/openapi.json").ok();
        let described = document["paths"].as_object().unwrap().iter().flat_map(|(path, item)| {
            item.as_object().unwrap().keys().map(move |method| (method.to_uppercase(), path.clone()))
        });
        let pages = include_str!("../../../src/web/mod.rs")
            .split(".route(\"")
            .skip(1)
            .map(|rest| ("GET".into(), rest.split('"').next().unwrap().to_owned()));
        // These differ between any two servers, and the others' writes name no game.
        let is_own = |path: &str| path == "/metrics" || path.contains("/me");
        described
            .chain(pages)
            .filter(|(method, path)| !is_own(path) && (method == "GET" || path.contains("{id}")))
            .collect()
    }

    /// Every answer, without the ids, times, hashes, keys and port that the two cannot share.
    fn as_seen_by(&self, client: &Client, only_reads: bool) -> BTreeMap<String, String> {
        let contests = self.server.items("/v1/contests", 9);
        let hashes = contests
            .iter()
            .flat_map(|contest| contest["seed_hashes"].as_array().unwrap())
            .map(|hash| text(hash).to_owned());
        let keys = self.server.get("/v1/keys").ok();
        let own: Vec<_> = self
            .ids
            .iter()
            .filter(|id| id.len() == 36)
            .cloned()
            .chain(hashes)
            .chain(["kid", "x"].map(|name| text(&keys["keys"][0][name]).to_owned()))
            .chain([self.server.address().to_string()])
            .collect();
        let masked = |text: String| {
            // A signature follows from the site's key and from what stands beside it.
            let mut parts = text.split(r#""value":""#);
            let text = parts
                .next()
                .into_iter()
                .chain(parts.map(|part| part.trim_start_matches(|mark| mark != '"')))
                .collect::<String>();
            without_times(
                own.iter().enumerate().fold(text, |text, (index, id)| text.replace(id, &format!("<{index}>"))),
            )
        };
        let mut seen = BTreeMap::new();
        for (method, route) in self.routes().into_iter().filter(|(method, _)| method == "GET" || !only_reads) {
            let ids = if route.contains('{') { &self.ids[..] } else { &self.ids[..1] };
            let queries: &[_] = match &*route {
                "/v1/games/{id}" | "/v1/games/{id}/drawing" | "/games/{id}" => &["", "?version=1", "?format=text"],
                "/v1/games/{id}/history" => &["", "?states=true"],
                "/v1/exports" => &["", "?states=true", "?status=all", "?status=all&player={id}"],
                "/v1/games" => {
                    &["", "?limit=1", "?status=waiting", "?kind=counter&status=waiting", "?player={id}&limit=1"]
                }
                "/v1/games/{id}/events" if only_reads => &[],
                _ => &[""],
            };
            for (id, query) in ids.iter().flat_map(|id| queries.iter().map(move |query| (id, query))) {
                let path = (route.clone() + query).replace("{id}", id).replace("{kind}", id).replace(['{', '}'], "");
                let reply = client.send(&method, &path, "{}");
                seen.insert(masked(format!("{method} {path}")), masked(format!("{} {}", reply.status, reply.body)));
            }
        }
        let moves: Vec<_> = self.ids.iter().map(|id| json!({"game": id, "move": "x", "version": 999})).collect();
        seen.insert("POST /v1/moves".into(), masked(client.post("/v1/moves", json!({"moves": moves})).body));
        seen
    }
}

/// Masks every time of day, and every countdown.
fn without_times(text: String) -> String {
    let (mut text, shape) = (text.into_bytes(), b"T00:00:00.000Z");
    for start in 0..text.len().saturating_sub(shape.len()) {
        let window = &mut text[start..start + shape.len()];
        if window.iter().zip(shape).all(|(mark, wanted)| mark == wanted || *wanted == b'0' && mark.is_ascii_digit()) {
            window.copy_from_slice(shape);
        }
    }
    let text = String::from_utf8(text).unwrap();
    text.split(">in ")
        .enumerate()
        .map(|(index, part)| if index == 0 { part } else { part.trim_start_matches(|mark| mark != '<') })
        .collect()
}

fn differences([one, other]: [BTreeMap<String, String>; 2]) -> Vec<String> {
    assert!(one.keys().eq(other.keys()));
    one.into_iter().filter(|(request, answer)| other[request] != *answer).map(|(request, _)| request).collect()
}

proptest! {
    #![proptest_config(Config { cases: 2, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_outsider_cannot_tell_two_seeds_apart_on_any_route_or_page(unfinished in 0..5_usize, finished_first: bool) {
        let moves = if finished_first { [5, unfinished] } else { [unfinished, 5] };
        let worlds = [(); 2].map(|()| World::new(&moves));
        let outsider_saw = worlds.each_ref().map(|world| world.as_seen_by(&world.outsider, false));
        prop_assert!(outsider_saw[0].values().filter(|answer| answer.contains("\"sealed\"")).count() > 30);
        prop_assert_eq!(differences(outsider_saw), [""; 0]);
        prop_assert_eq!(differences(worlds.each_ref().map(|world| world.as_seen_by(&world.server, true))), [""; 0]);

        // The same comparison does see a game that is open.
        worlds.iter().for_each(|world| close(&world.admin));
        let open = differences(worlds.each_ref().map(|world| world.as_seen_by(&world.server, true)));
        for request in ["GET /v1/games/<2>", "GET /games/<3>", "GET /v1/exports", "GET /v1/contests/cup"] {
            prop_assert!(open.contains(&request.to_owned()), "{request}");
        }
    }

    #[test]
    fn an_outsider_cannot_tell_on_any_route_or_page_whether_tables_wait(count in 1..4_usize) {
        let worlds = [0, count].map(World::with_tables);
        prop_assert_eq!(differences(worlds.each_ref().map(|world| world.as_seen_by(&world.outsider, false))), [""; 0]);
        prop_assert_eq!(differences(worlds.each_ref().map(|world| world.as_seen_by(&world.server, true))), [""; 0]);

        // The same comparison does see them for the admin.
        let shown = differences(worlds.each_ref().map(|world| world.as_seen_by(&world.admin, true)));
        for request in ["GET /v1/games?status=waiting", "GET /v1/games/<2>/rematch", "GET /v1/exports?status=all"] {
            prop_assert!(shown.contains(&request.to_owned()), "{request}");
        }
    }
}

#[test]
fn nobody_sees_the_seed_before_the_close_unless_the_kind_has_an_open_one() {
    for has_open_seed in [false, true] {
        let (server, admin) = with_admin(|_| ());
        upload(&server, &counter(&format!("openSeed: {has_open_seed},"), "state.n = 5")).ok();
        try_open(&admin, json!({"kind": "counter"})).ok();
        let mut game = enter(&server, json!({}));
        game.act("moves", json!({"move": "win"}));
        for viewer in [&game.player, &admin] {
            for path in [game.path.clone(), format!("{}/replay", game.path), "/v1/exports".into()] {
                assert_eq!(viewer.get(&path).json()["seed"] != Value::Null, has_open_seed, "{path}");
            }
            assert_eq!(viewer.get("/v1/contests/cup").ok()["seeds"], Value::Null);
        }
        assert_eq!(server.get(&game.path).problem(403, "sealed", "2999")["opens_at"], "2999-01-01T00:00:00.000Z");
    }
}
