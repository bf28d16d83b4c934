//! A move in each of many games, and many games' exports.

use std::io::Read;

use serde_json::{Value, json};

use crate::scripts::{counter, new_game, serving, upload};
use crate::support::{Client, Game, TestServer, pacing, text, turnkeep};

fn step(game: &Game, step: &str) -> Value {
    json!({"game": game["id"], "move": step})
}

fn verify(file: &str, flags: &[&str]) -> (bool, String) {
    turnkeep(&[&["verify", "-"], flags].concat(), file.as_bytes())
}

fn exported_ids(server: &Client, query: &str) -> Vec<Value> {
    server.get(&format!("/v1/exports?{query}")).lines().into_iter().map(|export| export["id"].clone()).collect()
}

const THREE_HOLD: &str =
    "Games that hold: 3.\nNo signature was checked. For that, pass the site's /v1/keys as --keys.\n";

#[test]
fn each_item_is_what_the_route_for_one_game_would_give() {
    let server = serving(&counter("", "if (move === 'throw') null.n; state.n = 5"));
    let (ada, _) = server.player("ada");
    let (mut played, mut won, mut finished) = (pacing(&ada), new_game(&ada), pacing(&ada));
    finished.act("resign", json!({}));
    let refused = [
        step(&pacing(&ada), "left"),
        step(&pacing(&ada), "sideways"),
        step(&pacing(&server), "right"),
        step(&finished, "right"),
        step(&new_game(&ada), "throw"),
        json!({"game": pacing(&ada)["id"], "move": "right", "version": 7}),
        json!({"game": "01a2ac65-f3d0-715f-8942-92098b104700", "move": "right"}),
    ];
    let moves =
        [&[step(&won, "win")][..], &refused, &[json!({"game": "none", "move": "up"}), step(&played, "right")]].concat();
    let items = ada.post("/v1/moves", json!({"moves": moves})).ok()["items"].clone();
    for (mut asked, index) in refused.into_iter().zip(1..) {
        let id = asked.as_object_mut().unwrap().remove("game").unwrap();
        assert_eq!(
            items[index],
            json!({"game": id, "error": ada.post(&format!("/v1/games/{}/moves", text(&id)), asked).json()})
        );
    }
    assert_eq!(items[8]["error"]["code"], "bad_request");
    for (game, item) in [(won.fetch(), &items[0]), (played.fetch(), &items[9])] {
        let fields = item.as_object().unwrap();
        assert!(fields.len() == 7 && item["version"] == 1, "{item}");
        assert!(fields.iter().all(|(name, value)| game[if name == "game" { "id" } else { name }] == *value), "{item}");
    }
    assert_eq!(server.items(&format!("/v1/leaderboards/{}", text(&won["leaderboards"][0])), 9).len(), 1);
}

#[test]
fn a_request_that_is_wrong_as_a_whole_plays_nothing() {
    let server = TestServer::start();
    let mut game = pacing(&server);
    let shouted = json!({"game": text(&game["id"]).to_uppercase(), "move": "r"});
    for (moves, cause) in
        [(vec![step(&game, "r"), shouted], "twice"), (vec![step(&game, "r"); 1001], "1000"), (vec![], "1000")]
    {
        game.player.post("/v1/moves", json!({"moves": moves})).problem(422, "invalid", cause);
    }
    server.post("/v1/moves", json!({"moves": [step(&game, "r")]})).problem(401, "unauthorized", "TOKEN");
    assert_eq!(game.fetch()["version"], 0);
}

#[test]
fn requests_for_the_same_games_in_opposite_orders_all_land() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let mut games: Vec<_> = (0..20).map(|_| pacing(&ada)).collect();
    let ask = |order: Vec<&Game>| {
        let moves = |way| json!({"moves": order.iter().map(|game| step(game, way)).collect::<Vec<_>>()});
        let answers = ["r", "l"].repeat(10).into_iter().map(|way| ada.post("/v1/moves", moves(way)).ok());
        answers
            .map(|answer| answer["items"].as_array().unwrap().iter().filter(|item| item.get("error").is_none()).count())
            .sum::<usize>()
    };
    let applied = std::thread::scope(|scope| {
        let other = scope.spawn(|| ask(games.iter().rev().collect()));
        ask(games.iter().collect()) + other.join().unwrap()
    });
    assert_eq!(games.iter_mut().map(|game| game.fetch()["version"].as_u64().unwrap()).sum::<u64>(), applied as u64);
    server.database.assert_sound();
}

#[test]
fn exports_are_filtered_and_resumed() {
    let server = TestServer::start();
    let (ada, id) = server.player("ada");
    let mut games = [pacing(&ada), server.twenty48(3), pacing(&server)];
    games[0].act("moves", json!({"moves": "600(rl)"}));
    games[2].act("moves", json!({"moves": "5(rl)"}));
    games[2].act("undo", json!({"count": "all"}));
    for game in &mut games {
        std::thread::sleep(std::time::Duration::from_millis(2));
        game.act("resign", json!({}));
    }
    pacing(&ada);
    let second = text(&games[1]["updated_at"]);
    for (query, wanted) in [
        ("kind=sokoban".into(), &[0, 2][..]),
        (format!("player={id}"), &[0]),
        ("min_moves=1".into(), &[0]),
        (format!("since={second}"), &[1, 2]),
        (format!("until={second}&since=2020-01-01"), &[0]),
        (format!("after={}", text(&games[1]["id"])), &[2]),
    ] {
        assert_eq!(
            exported_ids(&server, &query),
            wanted.iter().map(|&index| games[index]["id"].clone()).collect::<Vec<_>>(),
            "{query}"
        );
    }
    assert_eq!(server.get("/v1/exports").lines(), games.each_ref().map(|game| game.get("/replay").ok()));
    server.get("/v1/exports?since=yesterday").problem(400, "bad_request", "since");

    let mut with_states = server.get("/v1/exports?states=true").lines();
    let file = |lines: &[Value]| lines.iter().map(|line| format!("{line}\r\n")).collect::<String>();
    assert_eq!(verify(&file(&with_states), &[]), (true, THREE_HOLD.into()));
    with_states[2]["log"][0]["state"] = games[2]["state"].clone();
    let (holds, output) = verify(&file(&with_states), &[]);
    assert!(!holds && output.contains(&format!("game {}: entry 1", text(&games[2]["id"]))), "{output}");
    let (holds, output) = verify(&file(&with_states[..2])[..file(&with_states[..2]).len() - 9], &[]);
    assert!(!holds && output.contains("export 2: this is not a whole"), "{output}");
}

#[test]
fn a_file_of_several_rules_versions_verifies_with_them_all() {
    let versions = [5, 6].map(|score| counter("", &format!("state.n = {score}")));
    let (server, folder) = (serving(&versions[0]), tempfile::tempdir().unwrap());
    let mut flags = Vec::new();
    for (rules, name) in versions.iter().zip(["one.js", "two.js"]) {
        upload(&server, rules).ok();
        new_game(&server).act("moves", json!({"move": "win"}));
        std::fs::write(folder.path().join(name), rules).unwrap();
        flags.extend(["--rules".into(), folder.path().join(name).display().to_string()]);
    }
    server.twenty48(3).play_out();
    let (file, flags) =
        (server.get("/v1/exports?states=true").body, flags.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(verify(&file, &flags), (true, THREE_HOLD.into()));
    let (holds, output) = verify(&file, &flags[..2]);
    assert!(!holds && output.contains("/v1/kinds/counter/rules/2") && output.contains("hold: 2"), "{output}");
}

#[test]
fn a_stream_that_breaks_off_says_so_and_has_no_end() {
    let mut server = TestServer::start();
    let games = [server.twenty48(3).play_out(), server.twenty48(4).play_out(), server.twenty48(3).play_out()];
    server.restart(|database| {
        database.execute("DELETE FROM chunks WHERE game IN (SELECT id FROM games WHERE options LIKE '%\"width\":4%')")
    });
    for is_gzipped in [false, true] {
        let client = server.with_header("accept-encoding", if is_gzipped { "br, GZIP;q=0.5" } else { "gzip;q=0" });
        let mut received = Vec::new();
        assert!(
            client
                .open("GET", "/v1/exports", b"")
                .unwrap()
                .into_body()
                .into_reader()
                .read_to_end(&mut received)
                .is_err()
        );
        if is_gzipped {
            let packed = std::mem::take(&mut received);
            assert!(flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut received).is_err());
        }
        let file = String::from_utf8(received).unwrap();
        let last: Value = serde_json::from_str(file.lines().nth(1).unwrap()).unwrap();
        assert_eq!(
            (&last["game"], &last["error"]["code"], file.lines().count()),
            (&games[1]["id"], &json!("damaged"), 2)
        );
        let (holds, output) = verify(&file, &[]);
        assert!(!holds && output.contains("broke the download off"), "{output}");
    }
    assert_eq!(exported_ids(&server, &format!("after={}", text(&games[1]["id"]))), [games[2]["id"].clone()]);
}
