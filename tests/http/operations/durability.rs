//! What is acknowledged stays stored, and what is tampered with shows.

use std::sync::mpsc::{self, Sender};

use serde_json::json;

use crate::support::{Client, Database, Game, Process, TestServer, text, turnkeep};

/// Plays until the server is gone, and gives each game as it was last acknowledged. `moves` hears of each move.
fn play_until_cut_off(client: &Client, moves: &Sender<()>) -> Vec<Game> {
    let mut games = Vec::new();
    while let Ok(made) = client.try_send("POST", "/v1/games", r#"{"kind": "2048", "options": {"width": 3}}"#) {
        let game = games.push_mut(client.seat_in(made.ok()));
        while game["status"] == "active" {
            let body = json!({"move": game.some_move()}).to_string();
            let Ok(moved) = game.player.try_send("POST", &format!("{}/moves", game.path), body) else { return games };
            game.now = moved.ok();
            moves.send(()).unwrap();
        }
    }
    games
}

#[test]
fn what_was_acknowledged_survives_a_kill() {
    let database = Database::new();
    let mut acknowledged = Vec::new();
    while acknowledged.iter().map(Game::version).sum::<u64>() < 1000 {
        let server = Process::serve(&database.location, &[]);
        let (moves, moved) = mpsc::channel();
        let players: Vec<_> = (0..6)
            .map(|_| (server.clone(), moves.clone()))
            .map(|(client, moves)| std::thread::spawn(move || play_until_cut_off(&client, &moves)))
            .collect();
        drop(moves);
        assert_eq!(moved.iter().take(250).count(), 250);
        drop(server);
        acknowledged.extend(players.into_iter().flat_map(|player| player.join().unwrap()));
    }
    let (holds, output) = turnkeep(&["verify", "--database", &database.location], b"");
    assert!(holds, "{output}");
    let server = Process::serve(&database.location, &[]);
    for game in &acknowledged {
        assert_eq!(server.get(&format!("{}?version={}", game.path, game.version())).ok()["state"], game["state"]);
    }
    let finished = server.items("/v1/games?status=finished", 1000).len();
    assert_eq!(server.get("/v1/leaderboards/2048-3x4?per=game").ok()["total"], finished);
}

#[test]
fn a_failed_commit_leaves_the_game_as_it_was() {
    let server = TestServer::on_sqlite();
    let mut game = server.twenty48(4);
    game.step();
    let before = game.fetch().clone();
    server.database.execute(
        "CREATE TRIGGER no_moves BEFORE INSERT ON journal BEGIN SELECT raise(ABORT, 'out of order'); END;
        CREATE TRIGGER no_chunks BEFORE INSERT ON chunks BEGIN SELECT raise(ABORT, 'out of order'); END",
    );
    game.attempt("moves", json!({"move": game.some_move()})).problem(500, "internal", "out of order");
    game.attempt("resign", json!({})).problem(500, "internal", "out of order");
    assert_eq!(game.fetch(), &before);
    server.database.execute("DROP TRIGGER no_moves; DROP TRIGGER no_chunks");
    assert_eq!(game.step()["version"], 2);
    game.play_out().assert_verifies();
}

#[test]
fn a_second_server_keeps_off_the_file() {
    let server = TestServer::on_sqlite();
    let url = format!("sqlite://{}", server.database.location);
    let (started, output) = turnkeep(&["serve", "--bind", "127.0.0.1:0", "--database", &url], b"");
    assert!(!started && output.contains("games.db: another turnkeep"), "{output}");
}

#[test]
fn a_file_that_is_not_ours_or_too_new_is_refused_untouched() {
    let [prose, foreign, newer] = [(); 3].map(|()| Database::sqlite());
    std::fs::write(&prose.location, "Dear diary, ".repeat(100)).unwrap();
    foreign.execute("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name TEXT)");
    drop(Process::serve(&newer.location, &[]));
    newer.execute("UPDATE _sqlx_migrations SET version = version + 1000");
    for (database, reason) in [(&prose, "no SQLite file"), (&foreign, "another program"), (&newer, "newer turnkeep")] {
        let before = std::fs::read(&database.location).unwrap();
        let (started, output) = turnkeep(&["--bind", "127.0.0.1:0", "--database", &database.location], b"");
        assert!(!started && output.contains(reason), "{output}");
        assert_eq!(std::fs::read(&database.location).unwrap(), before);
    }
    assert_eq!(std::fs::read_dir(foreign.folder.path()).unwrap().count(), 1);
}

#[test]
fn verify_names_what_was_tampered_with() {
    for (tampering, cause) in [
        ("UPDATE games SET seed = zeroblob(32)", "game "),
        ("UPDATE games SET status = 'active'", "listed as active"),
        ("DELETE FROM ranks", "is missing"),
        ("UPDATE ranks SET metrics = x'03020202' WHERE list LIKE '%/all/p'", "does not follow"),
        ("UPDATE ranks SET metrics = x'03020202' WHERE list LIKE '%/all/g'", "not what that game earned"),
        ("UPDATE spans SET size = 7", "counts"),
    ] {
        let server = TestServer::on_sqlite();
        server.twenty48(3).play_out();
        server.database.execute(tampering);
        let (holds, output) = turnkeep(&["verify", "--database", &server.database.location], b"");
        assert!(!holds && output.contains(cause), "{tampering}: {output}");
    }
}

#[test]
fn history_prints_moves_that_are_still_in_the_journal() {
    let server = TestServer::start();
    let mut game = server.twenty48(4);
    let step = game.some_move();
    game.step();
    let (_, output) = turnkeep(&["history", text(&game["id"]), "--database", &server.database.location], b"");
    assert!(
        output.ends_with(&format!("\n1\t{}\t0\tplayer\tmove\t{}\n", text(&game["updated_at"]), text(&step))),
        "{output}"
    );
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_new_database() {
    use std::os::unix::fs::PermissionsExt;
    let server = TestServer::on_sqlite();
    for suffix in ["", "-wal"] {
        assert_eq!(
            std::fs::metadata(format!("{}{suffix}", server.database.location)).unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
}
