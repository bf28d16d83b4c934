//! The pages as a client without scripts gets them. `tests/browser` does the rest.

use serde_json::json;

use crate::support::{TestServer, text};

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
