//! The site's own settings.

use serde_json::json;

use crate::support::{ADMIN, Database, Process, pacing, text};

#[test]
fn under_a_path_every_address_follows_it_and_users_text_stays_as_it_is() {
    let database = Database::new();
    let links = "Terms, rules=/terms?a=b,Mail=mailto:club@example.org";
    let flags = [
        "--public-url",
        "https://club.example/arcade/",
        "--site-name",
        "<Club>",
        "--footer-link",
        links,
        "--admin-token",
        ADMIN,
    ];
    let server = Process::serve(&database.location, &flags);
    let (player, id) = server.player(r#"x href="/y"#);
    let game = player.twenty48(4).play_out();
    let paths = [
        "/",
        "/packs",
        "/packs/sokoban-starter",
        "/leaderboards/2048-4x4",
        "/contests/daily-2048",
        "/admin",
        "/packs/none",
    ];
    for path in paths.into_iter().chain([&game.path[3..], &format!("/players/{id}")]) {
        let page = server.get(path).body;
        let outside: Vec<_> = ["href", "src", "action"]
            .iter()
            .flat_map(|name| page.split(&format!(" {name}=\"/")).skip(1).map(String::from).collect::<Vec<_>>())
            .filter(|rest| !rest.starts_with("arcade/"))
            .collect();
        assert!(outside.len() == 1 && outside[0].starts_with("terms?a=b\">Terms, rules</a>"), "{path}: {outside:?}");
        assert!(page.contains("· &lt;Club&gt;</title>") && page.contains("mailto:club@example.org"), "{path}");
    }
    assert!(server.get(&format!("/players/{id}")).body.contains("x href=&quot;/y"));
    assert!(player.post("/v1/games", json!({"kind": "2048"})).header("location").starts_with("/arcade/v1/games/"));
    assert!(
        text(&player.post("/v1/players/me/link", json!({})).ok()["url"])
            .starts_with("https://club.example/arcade/you#")
    );
    assert_eq!(server.get("/openapi.json").ok()["servers"], json!([{"url": "/arcade"}]));
    assert!(
        server.get("/docs").body.contains("/arcade/docs/ui/")
            && server.get("/docs/ui/swagger-initializer.js").body.contains("/arcade/openapi.json")
    );
    let embedded = server.get("/embed/leaderboards/2048-4x4?who=people");
    assert!(
        !embedded.header("content-security-policy").contains("frame-ancestors")
            && embedded.body.contains(&id)
            && !embedded.body.contains("<script")
    );
}

#[test]
fn a_kind_that_is_not_on_offer_takes_no_new_games_and_keeps_its_old_ones() {
    let database = Database::new();
    let mut old = pacing(&Process::serve(&database.location, &["--kinds", "Sokoban, dunslip"]));
    let server = Process::serve(&database.location, &["--kinds", "dunslip"]);
    old.player.redirect_to(server.address());
    assert_eq!((server.items("/v1/kinds", 9).len(), server.items("/v1/contests", 9).len()), (1, 0));
    server.post("/v1/games", json!({"kind": "sokoban"})).problem(422, "invalid", "no new games");
    assert!(["/", "/packs", "/leaderboards"].iter().all(|path| !server.get(path).body.contains("sokoban")));
    old.step();
    assert_eq!((server.items("/v1/games?kind=sokoban", 9).len(), server.get(&old.path[3..]).status), (1, 200));
}

#[test]
fn a_switch_in_the_environment_refuses_an_unknown_word() {
    let folder = tempfile::tempdir().unwrap();
    // Each command would fail later too, so that a word which is understood starts nothing.
    for (variable, arguments) in [
        ("TURNKEEP_PUBLIC_METRICS", ["serve", "--signups", "nobody"]),
        ("TURNKEEP_JSON", ["bench", "--url", "ftp://127.0.0.1"]),
    ] {
        for (word, is_refused) in [("nope", true), ("disabled", true), ("Off", false), ("1", false), ("", false)] {
            let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_turnkeep"));
            command.args(arguments).env("TURNKEEP_BIND", "127.0.0.1:0").env(variable, word).current_dir(&folder);
            let complaint = String::from_utf8(command.output().unwrap().stderr).unwrap();
            assert_eq!(complaint.contains("write true or false"), is_refused, "{variable}={word}: {complaint}");
        }
    }
}
