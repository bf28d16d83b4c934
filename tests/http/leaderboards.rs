//! Ranks, pages, periods and CSV.

use serde_json::{Value, json};

use crate::support::{TestServer, text};

const BOARD: &str = "/v1/leaderboards/2048-2x2";

#[test]
fn ties_keep_one_order_across_pages() {
    let server = TestServer::start();
    let players: Vec<_> = (0..9).map(|number| server.player(&format!("player {number}")).0).collect();
    let mut games: Vec<_> = (0..60)
        .map(|number| players[number % 9].twenty48(2).play_out().now)
        .filter(|game| game["score"] != 0)
        .collect();
    games.sort_by_key(|game| {
        (
            -game["score"].as_i64().unwrap(),
            game["move_count"].as_i64(),
            game["updated_at"].to_string(),
            game["id"].to_string(),
        )
    });
    let ranking = |games: &[Value]| {
        games.iter().zip(1..).map(|(game, rank)| (json!(rank), game["id"].clone())).collect::<Vec<_>>()
    };
    let listed = |path: &str, limit| {
        server
            .items(path, limit)
            .into_iter()
            .map(|entry| (entry["rank"].clone(), entry["game_id"].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(listed(&format!("{BOARD}?per=game"), 1), ranking(&games));

    let mut seen = std::collections::HashSet::new();
    games.retain(|game| seen.insert(game["players"][0]["id"].to_string()));
    assert_eq!(listed(BOARD, 4), ranking(&games));
    let page = server.get(&format!("{BOARD}?limit=3&around={}", text(&games[5]["players"][0]["id"]))).ok();
    assert_eq!((&page["items"], &page["total"]), (&json!(server.items(BOARD, 20)[4..7]), &json!(9)));
    assert_eq!(server.get(&format!("{BOARD}?around={}", server.player("new").1)).ok()["items"], json!([]));
}

#[test]
fn an_undo_moves_a_game_to_the_assisted_board_and_a_chosen_seed_to_none() {
    let server = TestServer::start();
    server.game(json!({"kind": "2048", "seed": 1, "options": {"width": 3, "height": 3}})).play_out();
    let mut undone = server.twenty48(3);
    undone.step();
    undone.act("undo", json!({}));
    let undone = undone.play_out();
    let boards = server.items("/v1/leaderboards?kind=2048", 1);
    assert_eq!(
        boards,
        [
            json!({"id": "2048-3x3-assisted", "kind": "2048", "title": "2048 on 3 × 3, assisted", "order": ["-score", "moves"]})
        ]
    );
    let day = &text(&undone["updated_at"])[..10];
    let page = server.get(&format!("/v1/leaderboards/2048-3x3-assisted?period=day&date={day}")).ok();
    assert_eq!(
        (&page["items"][0]["game_id"], text(&page["period_start"])),
        (&undone["id"], &*format!("{day}T00:00:00.000Z"))
    );
}

#[test]
fn a_name_in_a_sheet_is_never_a_formula() {
    let server = TestServer::start();
    server.player("=1+1,\"x\"").0.twenty48(3).play_out();
    let sheet = server.get("/v1/leaderboards/2048-3x3?format=csv").body;
    assert!(
        sheet.starts_with(
            "\u{feff}rank,name,bot,score,moves,max_tile,finished_at,player_id,game_id\n1,\"'=1+1,\"\"x\"\"\",false,"
        ),
        "{sheet}"
    );
}

#[test]
fn no_separator_makes_a_formula_of_a_name_and_ordinary_names_are_kept() {
    let server = TestServer::start();
    let names = [
        ("x;=1+1;", "x;'=1+1;"),
        ("x,@a;-1;+1", "x,'@a;'-1;'+1"),
        ("x; \"＝1", "x; \"'＝1"),
        ("\"=1", "\"'=1"),
        ("Jean-Luc + ada@home", "Jean-Luc + ada@home"),
        ("O'Neil, Jr; a=b", "O'Neil, Jr; a=b"),
    ];
    let (player, _) = server.player("ada");
    player.twenty48(3).play_out();
    for (name, cell) in names {
        player.send("PATCH", "/v1/players/me", json!({"name": name}).to_string()).ok();
        let sheet = server.get("/v1/leaderboards/2048-3x3?format=csv").body;
        assert_eq!(&csv::Reader::from_reader(sheet.as_bytes()).records().next().unwrap().unwrap()[1], cell);
    }
}

#[test]
fn pages_are_full_at_either_end_and_lead_back_to_the_top() {
    let server = TestServer::start();
    (0..7).for_each(|_| drop(server.twenty48(3).play_out()));
    let path = "/v1/leaderboards/2048-3x3";
    let everyone = server.items(path, 9);
    let ranks = |page: &serde_json::Value| {
        page["items"].as_array().unwrap().iter().map(|entry| entry["rank"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    let around =
        |index: usize| server.get(&format!("{path}?limit=3&around={}", text(&everyone[index]["player"]["id"]))).ok();
    assert_eq!([0, 3, 6].map(|index| ranks(&around(index))), [[1, 2, 3], [3, 4, 5], [5, 6, 7]]);
    let (mut page, mut backwards) = (around(6), Vec::new());
    while let Some(cursor) = page["previous_cursor"].as_str() {
        page = server.get(&format!("{path}?limit=3&cursor={cursor}")).ok();
        backwards.push(ranks(&page));
    }
    assert_eq!(backwards, [vec![2, 3, 4], vec![1]]);
    assert_eq!(ranks(&server.get(&format!("{path}?limit=2&cursor={}", text(&page["next_cursor"]))).ok()), [2, 3]);
    server.get(&format!("{path}?limit=all")).problem(400, "bad_request", "format=csv");
}

#[test]
fn a_whole_board_is_one_spreadsheet() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let pack = ada.post("/v1/packs?kind=sokoban", crate::support::corridors("A", &["a"])).ok();
    let win =
        || ada.game(json!({"kind": "sokoban", "options": {"level": format!("{}/1", text(&pack["id"]))}, "moves": "r"}));
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| (0..125).for_each(|_| drop(win()))))));
    let sheet =
        server.get(&format!("/v1/leaderboards/{}?format=csv&limit=all&per=game", text(&win()["leaderboards"][0])));
    let ranks = sheet.body.lines().skip(1).map(|row| row.split(',').next().unwrap().parse::<u32>().unwrap());
    assert!(ranks.eq(1..=1001) && sheet.header("x-next-cursor").is_empty());
}
