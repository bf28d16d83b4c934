//! A game's pictures, sounds and fonts.

use std::fs;

use super::commands::{assert_ends, write_game};
use super::{ADMIN, counter, serving};
use crate::support::{Client, Database, Process, Reply, at_once, text, turnkeep};

const ASSETS: &str = "/v1/kinds/counter/files/assets";

fn put(server: &Client, path: &str, content: impl AsRef<[u8]>) -> Reply {
    server.with_token(ADMIN).send("PUT", &format!("/v1/admin/kinds/counter/files/assets/{path}"), content)
}

fn paths(server: &Client) -> Vec<String> {
    let assets = server.with_token(ADMIN).items("/v1/admin/kinds/counter/assets", 150);
    assets.iter().map(|asset| text(&asset["path"]).into()).collect()
}

#[test]
fn an_asset_is_served_with_its_type_to_any_origin_whole_or_in_part() {
    let server = serving(&counter("", ""));
    for (path, media_type) in [("a/b%20c.SVG", "image/svg+xml"), ("a.woff2", "font/woff2"), ("a.mp3", "audio/mpeg")] {
        assert_eq!(put(&server, path, "0123456789").status, 204);
        let file = server.with_header("origin", "https://game.example").get(&format!("{ASSETS}/{path}"));
        assert_eq!((&*file.body, file.header("content-type")), ("0123456789", media_type));
        assert_eq!(file.header("access-control-allow-origin"), "*");
        assert!(file.header("content-security-policy").contains("sandbox"));
    }
    let sound = format!("{ASSETS}/a.mp3");
    for (range, part, body) in
        [("0-1", "0-1", "01"), ("8-", "8-9", "89"), ("-3", "7-9", "789"), ("9-18446744073709551615", "9-9", "9")]
    {
        let file = server.with_header("range", &format!("bytes={range}")).get(&sound);
        assert_eq!((file.status, file.header("content-range"), &*file.body), (206, &*format!("bytes {part}/10"), body));
    }
    for range in ["10-", "5-2", "0-1,3-4", "-0", "x"] {
        let file = server.with_header("range", &format!("bytes={range}")).get(&sound);
        assert_eq!((file.status, file.body.len()), (200, 10), "{range}");
    }
    let tag = server.get(&sound).header("etag").to_owned();
    assert_eq!(server.with_header("if-none-match", &tag).get(&sound).status, 304);
    put(&server, "a.mp3", "newer");
    assert_eq!(server.with_header("if-none-match", &tag).get(&sound).body, "newer");
    assert_eq!(server.with_header("if-range", &tag).with_header("range", "bytes=0-1").get(&sound).body, "newer");
}

#[test]
fn only_the_admin_stores_an_asset_and_only_within_the_limits() {
    let mut server = serving(&counter("", ""));
    server.player("ada").0.send("PUT", "/v1/admin/kinds/counter/files/assets/a.png", "").problem(
        403,
        "forbidden",
        "admin",
    );
    for path in ["page.html", "a.png.js", "png", "a.png/b"] {
        put(&server, path, "").problem(422, "invalid", "no picture, sound or font");
    }
    let long = format!("{}.png", "a".repeat(252));
    for path in ["../art.svg", "%2e%2e/art.svg", "a%2f..%2f..%2fart.svg", "%2fa.png", "a%5cb.png", "a%0a.png", &long] {
        put(&server, path, "").problem(422, "invalid", "no asset's path");
        server.get(&format!("{ASSETS}/{path}")).problem(404, "not_found", "no asset");
    }
    assert_eq!(put(&server, "0.png", vec![0; 4 << 20]).status, 204);
    put(&server, "0.png", vec![0; (4 << 20) + 1]).problem(413, "too_large", "4 MiB");
    (1..199).for_each(|number| assert_eq!(put(&server, &format!("{number}.png"), "").status, 204));
    let client: &Client = &server;
    let mut statuses = at_once(["a.png", "b.png", "c.png"], |path| put(client, path, "").status);
    statuses.sort_unstable();
    assert_eq!((statuses, paths(&server).len()), ([204, 422, 422], 200));
    put(&server, "d.png", "").problem(422, "invalid", "at most 200");
    assert_eq!(put(&server, "0.png", "replaced").status, 204);
    server.database.assert_sound();
    server.restart(|database| {
        database.execute("UPDATE script_assets SET content = hash WHERE path = '7.png'");
        let (holds, output) = turnkeep(&["verify", "--database", &database.location], b"");
        assert!(!holds && output.contains("the assets of counter: \"7.png\" has changed"), "{output}");
    });
}

#[test]
fn publish_and_games_make_the_servers_assets_those_of_the_folder() {
    let (server, database) = (serving(&counter("", "")), Database::new());
    let (folder, url) = (database.folder.path().join("game"), format!("http://{}", server.address()));
    let (path, assets) = (write_game(&folder, &counter("", "")), folder.join("assets"));
    let publish = ["publish", &path, "--url", &url, "--admin-token", ADMIN];
    let assert_both_have = |expected: &[&str]| {
        let (published, output) = turnkeep(&publish, b"");
        assert!(published, "{output}");
        let other = Process::serve(&database.location, &["--games", &path, "--admin-token", ADMIN]);
        assert_eq!([paths(&server), paths(&other)], [expected; 2]);
        output
    };
    fs::create_dir_all(assets.join("dice")).unwrap();
    for name in ["dice/de\u{301} #6?%.png", "roll.mp3", "old.gif", ".DS_Store", "dice/Thumbs.db"] {
        fs::write(assets.join(name), name).unwrap();
    }
    assert_both_have(&["dice/dé #6?%.png", "old.gif", "roll.mp3"]);
    fs::remove_file(assets.join("old.gif")).unwrap();
    fs::write(assets.join("roll.mp3"), "louder").unwrap();
    assert!(!assert_both_have(&["dice/dé #6?%.png", "roll.mp3"]).contains("Uploaded assets/dice"));
    assert_eq!(server.get(&format!("{ASSETS}/roll.mp3")).body, "louder");

    for (name, size, says) in [("notes.txt", 1, "notes.txt\" is no picture"), ("big.wav", 5 << 20, "larger than 4 MiB")]
    {
        fs::write(assets.join(name), vec![0; size]).unwrap();
        assert_ends(&publish, false, says);
        fs::remove_file(assets.join(name)).unwrap();
    }
    #[cfg(unix)]
    for target in ["../rules.js", "../.."] {
        std::os::unix::fs::symlink(target, assets.join("link.png")).unwrap();
        assert_ends(&publish, false, "leads out of its folder");
        fs::remove_file(assets.join("link.png")).unwrap();
    }
    (0..199).for_each(|number| fs::write(assets.join(format!("{number}.png")), "").unwrap());
    assert_ends(&publish, false, "more than 200 files");
    assert_eq!(paths(&server).len(), 2);
}
