//! Games for several players.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Client, Game, Reply, TestServer, text};

const KIND: &str = "schwarzer-peter";

fn join(client: &Client, room: &str, options: Value) -> Reply {
    client.post(&format!("/v1/rooms/{room}/join"), json!({"kind": KIND, "options": options}))
}

/// A full table whose game did not end at the deal, as each seat sees it.
fn table(server: &Client, room: &str, players: usize) -> Vec<Game> {
    let mut seats: Vec<_> =
        (0..players).map(|_| server.seat_in(join(server, room, json!({"players": players})).ok())).collect();
    seats.iter_mut().for_each(|seat| _ = seat.fetch());
    if seats[0]["status"] == "active" { seats } else { table(server, room, players) }
}

fn hand(seat: &Game) -> Vec<String> {
    seat["state"]["hand"].as_array().unwrap().iter().map(|card| text(card).to_owned()).collect()
}

#[test]
fn no_route_shows_a_hand_or_the_seed_to_anyone_else() {
    let server = TestServer::start();
    let mut seats = table(&server, "blue", 3);
    let path = seats[0].path.clone();
    let (mut ever_held, mut all_shown) = (vec![Vec::new(); 4], String::new());
    while let Some(turn) = seats[0]["turn"].as_u64() {
        for (viewer, client) in seats.iter().map(|seat| &seat.player).chain([&*server]).enumerate() {
            ever_held[viewer].extend(seats.get(viewer).map(hand).unwrap_or_default());
            let routes = ["", "?format=text", "?version=2", "/history?states=true&limit=1000", "/replay"]
                .map(|rest| format!("{path}{rest}"));
            let mut shown: String = routes.iter().map(|route| client.get(route).body).collect();
            shown += &client.get("/v1/games?status=active").body;
            shown += &client.stream(&format!("{path}/events")).next().unwrap().to_string();
            shown += &client.post(&format!("{path}/moves"), json!({"move": "draw:0", "version": 0})).body;
            shown += &client.post(&format!("{path}/moves"), json!({"move": "draw:99"})).body;
            for card in seats.iter().flat_map(hand) {
                assert_eq!(
                    shown.contains(&card),
                    ever_held[viewer].contains(&card),
                    "{card} and viewer {viewer} in {shown}"
                );
            }
            all_shown += &shown;
        }
        seats[turn as usize].step();
        seats.iter_mut().for_each(|seat| _ = seat.fetch());
    }
    assert!(!all_shown.contains(text(&seats[0]["seed"])));
    seats[0].assert_verifies();
}

#[test]
fn a_rush_for_a_room_makes_one_game_and_lets_no_fifth_in() {
    let server = TestServer::start();
    let rush = |room| {
        let client = server.clone();
        std::thread::spawn(move || join(&client, room, json!({"players": 4})))
    };
    let replies: Vec<_> = ["Blue", "blue", "BLUE"]
        .repeat(3)
        .into_iter()
        .map(rush)
        .collect::<Vec<_>>()
        .into_iter()
        .map(|thread| thread.join().unwrap())
        .collect();
    let (seated, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 200);
    refused.iter().for_each(|reply| _ = reply.problem(409, "room_full", "seat"));
    // A game that ends at the deal frees the room for another.
    let games = server.items("/v1/games?room=bLue", 20);
    assert_eq!(games.iter().filter(|game| game["status"] != "finished").count(), 1);
    let mut places: Vec<_> =
        seated.iter().map(|reply| reply.json()).map(|game| format!("{} {}", game["id"], game["you"])).collect();
    places.sort();
    places.dedup();
    assert_eq!(
        (places.len(), games.iter().map(|game| game["players"].as_array().unwrap().len()).sum()),
        (seated.len(), seated.len())
    );
    assert!(seated.len() >= 4 && games.iter().all(|game| game["players"].get(4).is_none()));
}

#[test]
fn a_player_who_comes_back_has_the_same_seat() {
    let server = TestServer::start();
    let seats = table(&server, "blue", 2);
    for again in [join(&seats[1].player, "blue", json!({})), seats[1].attempt("join", json!({}))] {
        assert_eq!(again.ok(), seats[1].now);
    }
    server.post(&format!("{}/join", seats[0].path), json!({"name": "late"})).problem(409, "room_full", "seat");
    server.player("late");
}

#[test]
fn a_room_refuses_another_kind_or_option() {
    let server = TestServer::start();
    let mut first = server.seat_in(join(&server, "blue", json!({"players": 3})).ok());
    join(&server, "blue", json!({"players": 2})).problem(409, "room_mismatch", "`players` set to 3");
    server.post("/v1/rooms/blue/join", json!({"kind": "2048"})).problem(409, "room_mismatch", KIND);
    join(&server, "blue", json!({"players": 5})).problem(422, "invalid", "players");
    join(&server, "ab", json!({})).problem(422, "invalid", "room");
    assert_eq!(join(&server, "blue", json!({"turn_seconds": 60})).ok()["you"], 1);
    first.attempt("moves", json!({"move": 0})).problem(409, "game_waiting", "waiting");
    server.player("stranger").0.post(&format!("{}/join", first.path), json!({"add_bot": true})).problem(
        403,
        "forbidden",
        "seat",
    );
    assert_eq!(first.act("resign", json!({}))["outcome"], "abandoned");
    first.assert_verifies();
    assert_ne!(join(&server, "blue", json!({"players": 2})).ok()["id"], first["id"]);
}

#[test]
fn a_finished_game_stays_when_its_players_leave() {
    let server = TestServer::start();
    let mut seats = table(&server, "blue", 2);
    assert_eq!(seats[1].act("resign", json!({}))["state"]["loser"], 1);
    let board = server.items(&format!("/v1/leaderboards/{KIND}?per=game"), 20);
    let metrics = |seat: usize| {
        &board.iter().find(|entry| entry["player"]["id"] == seats[0]["players"][seat]["id"]).unwrap()["metrics"]
    };
    assert_eq!((metrics(0), metrics(1)), (&json!({"survived": 1, "played": 1}), &json!({"survived": 0, "played": 1})));
    seats.iter().for_each(|seat| assert_eq!(seat.player.send("DELETE", "/v1/players/me", "").status, 204));
    assert_eq!(server.get(&seats[0].path).ok()["outcome"], "resigned");
}

#[test]
fn bots_and_clocks_go_on_after_a_restart() {
    let mut server = TestServer::start();
    let mut game = loop {
        let mut game = server.game(json!({"kind": KIND, "options": {"turn_seconds": 1}}));
        if game.act("join", json!({"add_bot": true}))["state"]["hand_sizes"][0].as_u64() >= Some(5) {
            break game;
        }
    };
    server.restart(|_| ());
    let after = game.fetch()["version"].as_u64().unwrap();
    game.get(&format!("?after={}&wait=30", after + 1));
    let mut movers: Vec<_> = server.items(&format!("{}/history?after={after}", game.path), 20)[..2]
        .iter()
        .map(|entry| format!("{} {}", entry["seat"], text(&entry["by"])))
        .collect();
    movers.sort();
    assert_eq!((movers, &game["unranked"]), (vec!["0 timeout".into(), "1 bot".into()], &json!("too_few_players")));
}

#[test]
fn the_bot_in_the_guide_plays_a_whole_game() {
    let server = TestServer::start();
    let source =
        include_str!("../../../docs/bots.md").split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let url = format!("http://{}", server.address());
    let start = |()| {
        Command::new("python3")
            .args(["-c", source, &url, "arena"])
            .env("no_proxy", "*")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for bot in [(); 2].map(start) {
        let printed = String::from_utf8(bot.wait_with_output().unwrap().stdout).unwrap();
        assert!(printed.lines().last().unwrap().starts_with("finished"), "{printed}");
    }
    assert_eq!(server.items("/v1/games?room=arena", 20)[0]["outcome"], "completed");
}
