//! The pages as a client without scripts gets them. `tests/browser` does the rest.

use serde_json::json;

use crate::support::{Client, Database, Process, TestServer, corridors, text};

const NAME: &str = "<img src=x onerror=\"alert(1)\">";

#[test]
fn every_page_has_its_policy_its_files_and_names_as_text() {
    let server = TestServer::start();
    let (player, id) = server.player(NAME);
    let pack = player
        .post(
            "/v1/packs?kind=sokoban",
            json!({"name": NAME, "author": NAME, "levels": [{"title": NAME, "map": "#####\n#@$.#\n#####"}]}),
        )
        .ok();
    let game =
        player.game(json!({"kind": "sokoban", "options": {"level": format!("{}/1", text(&pack["id"]))}, "moves": "r"}));
    let with_names = [
        "/".into(),
        "/leaderboards".into(),
        "/packs".into(),
        format!("/leaderboards/{}", text(&game["leaderboards"][0])),
        format!("/games/{}", text(&game["id"])),
        format!("/players/{id}"),
        format!("/packs/{}", text(&pack["id"])),
    ];
    for path in
        with_names.iter().map(String::as_str).chain(["/you", "/play/2048", "/play/schwarzer-peter", "/design/dunslip"])
    {
        let page = server.get(path);
        assert_eq!((page.status, page.header("content-type")), (200, "text/html; charset=utf-8"), "{path}");
        assert!(
            page.header("content-security-policy").starts_with("default-src 'none'; script-src 'self';")
                && !page.body.contains("<img src=x"),
            "{path}"
        );
        assert_eq!(page.body.contains("&lt;img src=x"), with_names.iter().any(|named| named == path), "{path}");
        for file in page.body.split('"').filter(|part| part.starts_with("/assets/")) {
            let asset = server.get(file);
            assert_eq!(asset.header("cache-control"), "public, max-age=31536000, immutable", "{file}");
            assert_eq!(
                (asset.status, server.with_header("if-none-match", asset.header("etag")).get(file).status),
                (200, 304),
                "{file}"
            );
        }
    }
}

#[test]
fn a_leaderboard_pages_both_ways_by_its_links() {
    let server = TestServer::start();
    let solution = server
        .player("solver")
        .0
        .post("/v1/solve", json!({"kind": "sokoban", "level": "sokoban-starter/1"}))
        .ok()["moves"]
        .clone();
    let games: Vec<_> = (0..30).map(|_| server.game(json!({"kind": "sokoban", "moves": solution}))).collect();
    let board = format!("/leaderboards/{}", text(&games[0]["leaderboards"][0]));
    let follow = |page: &str, label: &str| {
        let address = page.split(&format!("\">{label}</a>")).next().unwrap().rsplit('"').next().unwrap();
        server.get(&format!("{board}{}", address.replace("&amp;", "&"))).body
    };
    let listed = |page: &str| {
        games.iter().map(|game| page.contains(&format!("/games/{}", text(&game["id"])))).collect::<Vec<_>>()
    };
    let first = server.get(&board).body;
    let second = follow(&first, "Next");
    assert_eq!(listed(&first), (0..30).map(|index| index < 25).collect::<Vec<_>>());
    assert_eq!(listed(&second), (0..30).map(|index| index >= 25).collect::<Vec<_>>());
    assert_eq!(follow(&second, "Previous"), first);
}

#[test]
fn an_unknown_address_gets_a_page_in_a_browser_and_a_problem_elsewhere() {
    let server = TestServer::start();
    let browser = server.with_header("accept", "text/html,*/*;q=0.8");
    for (path, status) in
        [("/nowhere", 404), ("/play/chess", 404), ("/design/2048", 404), ("/packs/none", 404), ("/games/7", 400)]
    {
        let page = browser.get(path);
        assert!(page.status == status && page.body.contains("Choose a game"), "{path}: {page:?}");
    }
    browser.get("/v1/nowhere").problem(404, "not_found", "no route");
    server.get("/nowhere").problem(404, "not_found", "no route");
}

/// The texts of a page's links whose addresses start with `prefix`, in order.
fn links<'a>(page: &'a str, prefix: &str) -> Vec<&'a str> {
    let text_of = |link: &'a str| link.split("</").next().unwrap().rsplit('>').next().unwrap();
    page.split(&format!("<a href=\"{prefix}")).skip(1).map(text_of).collect()
}

#[test]
fn leaderboards_are_in_the_order_of_their_levels_and_can_be_searched() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let titles = Vec::from_iter((1..=16).map(|number| if number == 7 { "Überweg" } else { "Hall" }));
    let pack = ada.post("/v1/packs?kind=sokoban", corridors("Long ways", &titles)).ok();
    // The same maps in a later pack have the same boards, which are listed once.
    let copy = ada.post("/v1/packs?kind=sokoban", corridors("Copy", &titles)).ok();
    for number in (1..=16).rev() {
        let level = format!("{}/{number}", text(&pack["id"]));
        let moves = ada.post("/v1/solve", json!({"kind": "sokoban", "level": level})).ok()["moves"].clone();
        ada.game(json!({"kind": "sokoban", "options": {"level": level}, "moves": moves}));
    }
    let listed = |query: &str| -> Vec<String> {
        links(&server.get(&format!("/leaderboards?{query}")).body, "/leaderboards/")
            .into_iter()
            .map(Into::into)
            .collect()
    };
    let of_level = |number: usize| {
        ["Sokoban", "Sokoban, fewest pushes"]
            .map(|board| format!("{board}: Long ways {number}, {}", titles[number - 1]))
    };
    let all = Vec::from_iter((1..=16).flat_map(of_level));
    assert_eq!(listed(""), all[..4]);
    assert_eq!([listed("kind=sokoban"), listed("kind=sokoban&skip=30")], [&all[..30], &all[30..]]);
    assert_eq!(listed("search=%C3%BCBER"), of_level(7));
    assert_eq!(listed("search=pushes+1+long"), of_level(1)[1..]);
    assert_eq!(listed("search=%25"), [""; 0]);

    for gone in [pack, copy] {
        assert_eq!(ada.delete(&format!("/v1/packs/{}", text(&gone["id"]))), 204);
    }
    assert!(listed("").len() == 4 && listed("").iter().all(|title| title.ends_with(": a former level")));
}

#[test]
fn playtests_and_one_players_games_leave_the_others_on_the_home_page() {
    let server = TestServer::start();
    let (ada, bo) = (server.player("ada").0, server.player("bo").0);
    let solution =
        ada.post("/v1/solve", json!({"kind": "sokoban", "level": "sokoban-starter/1"})).ok()["moves"].clone();
    let games_of = |player: &Client| {
        [json!([solution[0]]), solution.clone()].map(|moves| player.game(json!({"kind": "sokoban", "moves": moves})))
    };
    let older = games_of(&ada);
    for _ in 0..21 {
        games_of(&bo);
    }
    for _ in 0..30 {
        for moves in ["r", "rr"] {
            server.game(json!({"kind": "sokoban", "options": {"map": "######\n#@$ .#\n######"}, "moves": moves}));
        }
        server.game(json!({"kind": "2048", "seed": 1})).act("resign", json!({}));
    }
    let page = server.get("/").body;
    assert!(older.iter().all(|game| page.contains(&game.path[3..])), "{page}");
    assert_eq!(links(&page, "/games/").len(), 4);
}

#[test]
fn a_browser_past_its_limit_gets_a_page_and_a_program_a_problem() {
    let database = Database::new();
    let server = Process::serve(&database.location, &["--rate-limit", "1"]);
    let browser = server.with_header("accept", "text/html,*/*;q=0.8");
    let refusal =
        |client: &Client, path| (0..1000).map(|_| client.get(path)).find(|reply| reply.status == 429).unwrap();
    for path in ["/you", "/nowhere", "/embed/leaderboards/2048-4x4"] {
        let page = refusal(&browser, path);
        assert_eq!(page.header("content-type"), "text/html; charset=utf-8");
        assert!(page.body.contains("Try again") && !page.header("retry-after").is_empty(), "{page:?}");
        assert_eq!(page.header("content-security-policy").contains("frame-ancestors"), !path.starts_with("/embed"));
    }
    refusal(&browser, "/v1/kinds").problem(429, "rate_limited", "requests");
    refusal(&server, "/you").problem(429, "rate_limited", "requests");
}

#[test]
fn an_embedded_error_can_be_framed_and_no_error_page_shows_an_id() {
    let server = TestServer::start();
    for (path, status) in [("none", 404), ("2048-4x4?theme=pink", 400)] {
        let page = server.get(&format!("/embed/leaderboards/{path}"));
        assert!(page.status == status && page.body.contains("There is nothing"), "{page:?}");
        assert!(!page.header("content-security-policy").contains("frame-ancestors") && !page.body.contains("<nav"));
    }
    let id = "01a2ac65-f3d0-715f-8942-92098b104700";
    for sort in ["games", "players", "leaderboards", "contests", "packs", "play"] {
        let page = server.get(&format!("/{sort}/{id}"));
        assert!(page.status == 404 && page.body.contains("is not here") && !page.body.contains(id), "{page:?}");
    }
}
