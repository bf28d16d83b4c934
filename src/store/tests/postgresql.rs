//! What only PostgreSQL has: several servers, folds, locks and the copy.

use super::*;
use crate::engine::SessionId;
use crate::model::{Erasure, PlayerChange, PlayerEdit, Session, SessionChange};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_finished_game_is_folded_and_takes_no_late_write() {
    let scratch = Scratch::postgres();
    let (store, game) = (scratch.open(Access::Serve).await, GameId::from_u128(1));
    store.write(new_game(append(1, 0, 0), None)).await.unwrap();
    for version in 0..299 {
        store.write(append(1, version, 1)).await.unwrap();
    }
    let summary = Some(Summary { status: Status::Finished, wake_at: None, turns: None });
    store.write(Append { summary, ..append(1, 299, 1) }).await.unwrap();
    let mut connection = store.connection().await.unwrap();
    while connection.exists("FROM games_to_fold", &[]).await.unwrap() {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    assert_eq!(store.write(append(1, 299, 1)).await, Err(StoreError::Conflict));
    let rows = connection.all::<i64>("SELECT first_version FROM chunks ORDER BY first_version", &[]).await;
    assert_eq!(rows, Ok(vec![1, 257]));
    assert_eq!(store.entries(game, 1..=300).await.unwrap(), Vec::from_iter((1..=300).map(entry)));
    assert_eq!(store.newer(game, (1, 298)).await, Ok(Newer::UpTo(300)));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_finish_that_is_held_up_keeps_no_other_board_waiting() {
    let scratch = Scratch::postgres();
    let (one, other) = tokio::join!(scratch.open(Access::Serve), scratch.open(Access::Serve));
    write_all(&one, [Write::NewPlayer(player(1)), new_game(append(1, 0, 0), None), new_game(append(2, 0, 0), None)])
        .await;
    let ranked = |game, board_id: &str| {
        let finish = Finish { board_id: board_id.into(), ..finish(Leaderboard::of_games("", METRICS), game, 1, 0) };
        Append { effects: vec![Effect::Rank(finish)], ..append(game, 0, 1) }
    };
    let mut blocker = one.connection().await.unwrap();
    blocker.run("BEGIN", &[]).await.unwrap();
    blocker.run("SELECT FROM games WHERE id = $1 FOR UPDATE", &connection::args![GameId::from_u128(1)]).await.unwrap();
    let beside = async {
        let is_held_up = "FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
        while !blocker.exists(is_held_up, &[]).await.unwrap() {}
        other.write(ranked(2, "second")).await.unwrap();
        blocker.run("COMMIT", &[]).await.unwrap();
    };
    assert_eq!(tokio::join!(one.write(ranked(1, "first")), beside).0, Ok(()));
}

fn open_session(owner: u128) -> Write {
    let session = Session { id: SessionId::generate(), token: [2; 32], next_token: None };
    Write::Player(player(owner).id, PlayerChange::Session(SessionChange::Open(session)))
}

/// Waits until `count` connections to this database wait for a lock.
async fn until_waiting(store: &Store, count: i64) {
    let sql = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    while store.first(sql, &[]).await.unwrap() != Some(count) {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_session_that_is_held_up_keeps_only_its_own_player_waiting() {
    let ban = PlayerChange::Edit(PlayerEdit { banned: Some(true), ..PlayerEdit::default() });
    let reset = SessionChange::Reset(Session { id: SessionId::generate(), token: [3; 32], next_token: None });
    let [erase, purge] = [Erasure::Plain, Erasure::Total].map(PlayerChange::Erase);
    for (rival, sessions_left) in [(ban, 1), (PlayerChange::Session(reset), 1), (erase, 0), (purge, 0)] {
        let scratch = Scratch::postgres();
        let (one, other) = tokio::join!(scratch.open(Access::Serve), scratch.open(Access::Serve));
        write_all(&one, [1, 2].map(|number| Write::NewPlayer(player(number)))).await;
        let (id, session) = (player(1).id, SessionId::generate());
        let end_first = PlayerChange::Session(SessionChange::End(SessionId(id.0)));
        one.write(Write::Player(id, end_first)).await.unwrap();
        // An uncommitted row with the same key holds the session up after it has found its player.
        let mut blocker = one.connection().await.unwrap();
        blocker.run("BEGIN", &[]).await.unwrap();
        let sql = "INSERT INTO sessions (player, session, token_hash) VALUES ($1, $2, '')";
        blocker.run(sql, &connection::args![id, session]).await.unwrap();
        let held_up = SessionChange::Open(Session { id: session, token: [2; 32], next_token: None });
        let beside = async {
            until_waiting(&other, 1).await;
            other.write(open_session(2)).await.unwrap();
            let release = async {
                until_waiting(&other, 2).await;
                blocker.run("ROLLBACK", &[]).await.unwrap();
            };
            tokio::join!(other.write(Write::Player(id, rival)), release).0
        };
        assert_eq!(
            tokio::join!(one.write(Write::Player(id, PlayerChange::Session(held_up))), beside),
            (Ok(()), Ok(()))
        );
        assert_eq!(one.player(id).await.unwrap().unwrap().sessions.len(), sessions_left);
        assert_eq!(one.write(open_session(1)).await.err(), (sessions_left == 0).then_some(StoreError::Missing));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_player_who_is_joining_a_match_opens_no_second_table() {
    let scratch = Scratch::postgres();
    let (one, other) = tokio::join!(scratch.open(Access::Serve), scratch.open(Access::Serve));
    let (key, seeker) = ([7; 16], player(2).id);
    let open_table = |game, host| {
        let first = Append { effects: vec![Effect::MatchSeat(host, key, Timestamp(0))], ..append(game, 0, 0) };
        let Write::NewGame(mut new) = new_game(first, None) else { unreachable!() };
        (new.record.seating, new.record.origin.creator, new.summary.status) =
            (Seating::Match(key), host, Status::Waiting);
        Write::NewGame(new)
    };
    one.write(open_table(1, player(1).id)).await.unwrap();
    // An uncommitted row with the same key holds the join up after it has started the game.
    let mut blocker = one.connection().await.unwrap();
    blocker.run("BEGIN", &[]).await.unwrap();
    let sql = "INSERT INTO chunks (game, first_version, entries) VALUES ($1, 1, '')";
    blocker.run(sql, &connection::args![GameId::from_u128(1)]).await.unwrap();
    let summary = Some(Summary { status: Status::Active, wake_at: None, turns: None });
    let join = Append { summary, effects: vec![Effect::MatchSeat(seeker, key, Timestamp(0))], ..append(1, 0, 1) };
    let beside = async {
        until_waiting(&other, 1).await;
        let release = async {
            until_waiting(&other, 2).await;
            blocker.run("ROLLBACK", &[]).await.unwrap();
        };
        tokio::join!(other.write(open_table(2, seeker)), release).0
    };
    assert_eq!(tokio::join!(one.write(join), beside), (Ok(()), Err(StoreError::Conflict)));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn two_servers_that_race_for_the_same_games_share_the_wins_and_see_each_others() {
    let scratch = Scratch::postgres();
    let (one, other) = tokio::join!(scratch.open(Access::Serve), scratch.open(Access::Serve));
    write_all(&one, (0..40).map(|game| new_game(append(game, 0, 0), None))).await;
    for version in 0..20 {
        // A plan makes a write part of a transaction, so both of a server's writers take part.
        let write = |game, with_plan: bool| Append {
            effects: Vec::from_iter(with_plan.then(|| Effect::Plan(Plan::default()))),
            ..append(game, version, 1)
        };
        let (ours, theirs) = tokio::join!(
            join_all((0..40).map(|game| one.write(write(game, game % 2 == 0)))),
            join_all((0..40).rev().map(|game| other.write(write(game, game % 3 == 0)))),
        );
        for pair in ours.into_iter().zip(theirs.into_iter().rev()) {
            assert!(
                matches!(pair, (Ok(()), Err(StoreError::Conflict)) | (Err(StoreError::Conflict), Ok(()))),
                "{pair:?}"
            );
        }
    }
    let newer = join_all([20, 18, 0].map(|known| other.newer(GameId::from_u128(7), (1, known)))).await;
    assert_eq!(newer, [Newer::Nothing, Newer::Entries(vec![entry(19), entry(20)]), Newer::UpTo(20)].map(Ok));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_copy_leaves_out_no_table_or_column() {
    let columns = async |scratch: Scratch, sql| {
        let store = scratch.open(Access::Serve).await;
        let names = |row: connection::Row| (row.get("table_name").unwrap(), row.get("column_name").unwrap());
        let mut columns: Vec<(String, String)> = store.all(sql, &[]).await.unwrap().into_iter().map(names).collect();
        columns.retain(|(table, _)| {
            !matches!(&**table, "journal" | "revision" | "games_to_fold") && !table.ends_with("_migrations")
        });
        columns.sort();
        columns
    };
    let sql = "SELECT tbl_name AS table_name, c.name AS column_name
        FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'";
    let in_sqlite = columns(Scratch::sqlite(), sql).await;
    let sql =
        "SELECT table_name::text, column_name::text FROM information_schema.columns WHERE table_schema = 'public'";
    assert_eq!(columns(Scratch::postgres(), sql).await, in_sqlite);
    assert!(in_sqlite.iter().all(|(table, _)| copy::TABLES.contains(&table.as_str())));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_game_is_found_by_its_key_even_in_a_plan_made_for_an_empty_table() {
    let scratch = Scratch::postgres();
    let store = scratch.open(Access::Serve).await;
    let mut connection = store.connection().await.unwrap();
    connection.run("ANALYZE", &[]).await.unwrap();
    let plan = connection
        .all::<String>("EXPLAIN SELECT version FROM games WHERE id = $1", &connection::args![GameId::default()])
        .await;
    assert!(plan.as_ref().unwrap()[0].contains("games_pkey"), "{plan:?}");
}
