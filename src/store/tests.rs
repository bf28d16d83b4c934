//! What every backend must do.

use std::collections::BTreeMap;

use futures_util::future::join_all;

use super::scratch::Scratch;
use super::*;
use crate::engine::{
    Action, By, Chance, Finish, Leaderboard, Metric, Origin, Per, Period, PeriodLength, Seed, Status, Timestamp, Who,
};

const METRICS: &[Metric] = &[Metric::More("points")];

fn player(number: u128) -> Player {
    let name = Name { shown: number.to_string(), key: number.to_string() };
    Player::new(PlayerId::from_u128(number), name, false, [1; 32])
}

fn ban(banned: bool) -> PlayerChange {
    PlayerChange::Edit(PlayerEdit { banned: Some(banned), ..PlayerEdit::default() })
}

fn entry(version: Version) -> Entry {
    let action = Action::Move(version.to_string().into());
    Entry { version, ..Entry::new(action, Some(0), By::Player, Timestamp(version.into())) }
}

fn append(game: u128, after: Version, count: u32) -> Append {
    let (entries, updated_at) = ((after + 1..=after + count).map(entry).collect(), Timestamp((after + count).into()));
    Append { game: GameId::from_u128(game), after, entries, updated_at, ..Append::default() }
}

fn new_game(first: Append, room: Option<&str>) -> Write {
    let origin = Origin {
        contest: None,
        id: first.game,
        seed: Seed([0; 32]),
        seed_chosen: false,
        creator: PlayerId::from_u128(u128::MAX),
        created_at: Timestamp(0),
    };
    let record = GameRecord {
        seating: Seating::Open,
        origin,
        kind: "test".into(),
        rules: 1,
        options: StoredOptions::Inline("{}".into()),
        room: room.map(Into::into),
        level: None,
    };
    Write::NewGame(Box::new(NewGame {
        record,
        options: crate::engine::json::raw(&()).into(),
        summary: Summary { status: Status::Active, wake_at: None },
        first,
        entering: None,
    }))
}

fn finish(board: Leaderboard, game: u128, player: u128, points: i64) -> Finish {
    let (player, game) = (PlayerId::from_u128(player), GameId::from_u128(game));
    Finish {
        kind: "test",
        board_id: "test".into(),
        board,
        player,
        game,
        values: vec![points],
        at: Timestamp(0),
        all_time_only: true,
    }
}

fn ranking(finishes: &[Finish]) -> Vec<Effect> {
    finishes.iter().cloned().map(Effect::Rank).collect()
}

fn all_time(per: Per) -> List<'static> {
    List { board: "test", period: PeriodLength::All.around(time::Date::MIN), per, who: Who::All }
}

async fn write_all(store: &Store, writes: impl IntoIterator<Item = Write>) {
    join_all(writes.into_iter().map(|write| store.write(write))).await.into_iter().for_each(Result::unwrap);
}

async fn finish_rank_updates(store: &Store) {
    while let Some(player) = store.pending_rank_update().await.unwrap() {
        store.write(Write::RankUpdate(player)).await.unwrap();
    }
}

#[tokio::test]
async fn sqlite_is_new_enough_to_keep_a_wal_database_safe() {
    const { assert!(libsqlite3_sys::SQLITE_VERSION_NUMBER >= 3_051_003) };
    let mut connection = <sqlx::SqliteConnection as sqlx::Connection>::connect("sqlite::memory:").await.unwrap();
    let linked: String = sqlx::query_scalar("SELECT sqlite_version()").fetch_one(&mut connection).await.unwrap();
    assert_eq!(linked, libsqlite3_sys::SQLITE_VERSION.to_str().unwrap());
}

#[tokio::test]
async fn one_of_two_appends_at_a_version_wins_and_its_group_goes_on() {
    let scratch = Scratch::new();
    let store = scratch.open(Access::Serve).await;
    write_all(&store, [1, 2].map(|game| new_game(append(game, 0, 0), None))).await;
    let (won, lost) = (Ok(()), Err(StoreError::Conflict));
    let writes = [append(1, 0, 2), append(2, 7, 1), append(1, 0, 200), append(2, 0, 300), append(3, 0, 1)];
    let results = join_all(writes.map(|write| store.write(write))).await;
    assert_eq!(results, [&won, &lost, &lost, &won, &lost].map(Clone::clone));
    // Behind, inside a chunk, and ahead; with no entries, one chunk, and several.
    for (after, count) in [0, 1, 3].into_iter().flat_map(|after| [(after, 0), (after, 1), (after, 300)]) {
        assert_eq!(store.write(append(1, after, count)).await, lost);
    }
    assert_eq!(store.game(GameId::from_u128(1)).await.unwrap().unwrap().1, 2);
}

#[tokio::test]
async fn entries_read_back_wherever_they_lie() {
    let scratch = Scratch::new();
    let store = scratch.open(Access::Serve).await;
    write_all(&store, (0..20).map(|game| new_game(append(game, 0, 0), None))).await;
    let (mut dice, mut versions) = (Chance::new([3; 32], 0), [0; 20]);
    for _ in 0..60 {
        let writes = versions.iter_mut().zip(0..).map(|(version, game)| {
            let count = [1, 1, 2, 40, 90, 90, 300][dice.below(7)];
            *version += count;
            append(game, *version - count, count).into()
        });
        write_all(&store, writes.collect::<Vec<_>>()).await;
    }
    let mut check = async |store: &Store| {
        for (&version, game) in versions.iter().zip((0..).map(GameId::from_u128)) {
            assert_eq!(store.game(game).await.unwrap().unwrap().1, version);
            let first = 1 + dice.below(version as usize) as Version;
            for range in [1..=version, first..=version.min(first + 70)] {
                assert_eq!(store.entries(game, range.clone()).await.unwrap(), range.map(entry).collect::<Vec<_>>());
            }
        }
    };
    check(&store).await;
    check(&scratch.open(Access::Inspect).await).await;
    store.close().await;
    check(&scratch.open(Access::Serve).await).await;
}

#[tokio::test]
async fn a_reader_beside_a_server_finds_entries_that_were_folded_after_it_opened() {
    let (scratch, game) = (Scratch::new(), GameId::from_u128(1));
    let server = scratch.open(Access::Serve).await;
    server.write(new_game(append(1, 0, 0), None)).await.unwrap();
    server.write(append(1, 0, 3)).await.unwrap();
    let reader = scratch.open(Access::Inspect).await;
    server.write(append(1, 3, 200)).await.unwrap();
    assert_eq!(reader.game(game).await.unwrap().unwrap().1, 203);
    for range in [1..=203, 2..=3, 3..=4] {
        assert_eq!(reader.entries(game, range.clone()).await.unwrap(), range.map(entry).collect::<Vec<_>>());
    }
}

#[tokio::test]
async fn a_refused_game_leaves_no_new_player_behind() {
    let scratch = Scratch::new();
    let store = scratch.open(Access::Serve).await;
    store.write(new_game(append(1, 0, 0), Some("blue"))).await.unwrap();
    let second = Append { effects: vec![Effect::NewPlayer(Box::new(player(5)))], ..append(2, 0, 0) };
    assert_eq!(store.write(new_game(second, Some("blue"))).await, Err(StoreError::Conflict));
    assert_eq!(store.player(player(5).id).await, Ok(None));
}

#[tokio::test]
async fn ranks_stay_right_as_spans_split_and_empty() {
    let scratch = Scratch::new();
    let store = scratch.open(Access::Serve).await;
    write_all(&store, (0..3).map(|number| Write::NewPlayer(player(number)))).await;
    // Enough for both levels to split. Player 0 has all the best entries, which fill whole spans.
    let finishes: Vec<_> = (0..17_000)
        .map(|game| finish(Leaderboard::of_games("", METRICS), game, game % 3, (game % 3 == 0).into()))
        .collect();
    for (finishes, game) in finishes.chunks(500).zip(0..) {
        store.write(new_game(Append { effects: ranking(finishes), ..append(game, 0, 0) }, None)).await.unwrap();
    }
    for (banned, total) in [(false, 17_000), (true, 11_333), (false, 17_000)] {
        store.write(Write::Player(player(0).id, ban(banned))).await.unwrap();
        finish_rank_updates(&store).await;
        let (rows, counted) = store.ranks(all_time(Per::Game), &[], 20_000).await.unwrap();
        assert_eq!((rows.len() as u64, counted), (total, total));
        for row in rows.iter().step_by(331) {
            assert_eq!(store.ranks(all_time(Per::Game), &row.standing.key, 1).await.unwrap().0[0].rank, row.rank);
        }
        assert_eq!(store.miscounted_lists().await.unwrap(), [""; 0]);
    }
}

#[tokio::test]
async fn a_ban_or_an_erasure_shows_at_once_and_goes_on_after_a_restart() {
    for (change, rows_left) in [(ban(true), 1003), (PlayerChange::Erase { purge: false }, 502)] {
        let scratch = Scratch::new();
        let store = scratch.open(Access::Serve).await;
        write_all(&store, (0..2).map(|number| Write::NewPlayer(player(number)))).await;
        let finishes: Vec<_> =
            (0..1000).map(|game| finish(Leaderboard::of_games("", METRICS), game, game % 2, -(game as i64))).collect();
        store.write(new_game(Append { effects: ranking(&finishes), ..append(0, 0, 0) }, None)).await.unwrap();
        let assert_gone = async |store: &Store| {
            let (rows, total) = store.ranks(all_time(Per::Game), &[], 2000).await.unwrap();
            assert!(total == 500 && rows.iter().map(|row| row.standing.game.0.as_u128()).eq((1..1000).step_by(2)));
            let last = &rows[499].standing.key;
            assert_eq!(store.ranks(all_time(Per::Game), last, 1).await.unwrap().0[0].rank, 500);
            assert_eq!(store.key_above(all_time(Per::Game), last, 9).await.unwrap().unwrap(), rows[490].standing.key);
            assert_eq!(store.ranks(all_time(Per::Player), &[], 9).await.unwrap().1, 1);
        };
        store.write(Write::Player(player(0).id, change)).await.unwrap();
        assert_eq!(store.pending_rank_update().await, Ok(Some(player(0).id)));
        assert_gone(&store).await;
        store.write(Write::Strike(finishes[0].game, vec![GameEntry::of(&finishes[0])])).await.unwrap();
        store.close().await;

        let store = scratch.open(Access::Serve).await;
        finish_rank_updates(&store).await;
        assert_gone(&store).await;
        let stored = store.connection().await.unwrap().column::<i64>("SELECT count(*) FROM ranks", &[]).await;
        assert_eq!((stored, store.miscounted_lists().await), (Ok(vec![rows_left]), Ok(Vec::new())));
    }
}

#[tokio::test]
async fn striking_a_game_restores_the_best_or_the_total_without_it() {
    for (board, with, without) in
        [(Leaderboard::of_games("", METRICS), 9, 5), (Leaderboard::of_totals("", METRICS), 12, 3)]
    {
        let scratch = Scratch::new();
        let store = scratch.open(Access::Serve).await;
        store.write(Write::NewPlayer(player(1))).await.unwrap();
        let finishes = [(1, 5), (2, 9), (3, -2)].map(|(game, points)| finish(board.clone(), game, 1, points));
        store.write(new_game(Append { effects: ranking(&finishes), ..append(2, 0, 0) }, None)).await.unwrap();
        let points =
            async || store.ranks(all_time(Per::Player), &[], 9).await.unwrap().0.pop().unwrap().standing.values;
        assert_eq!(points().await, [with]);
        store.write(Write::Strike(finishes[1].game, vec![GameEntry::of(&finishes[1])])).await.unwrap();
        assert_eq!(points().await, [without]);
    }
}

/// Ranks games of five players over 40 days, many of them in one group, and compares every list with a count by hand.
#[tokio::test]
async fn every_period_lists_its_own_games_before_and_after_a_strike() {
    const DAY: i64 = 86_400_000;
    for board in [Leaderboard::of_games("", METRICS), Leaderboard::of_totals("", METRICS)] {
        let scratch = Scratch::new();
        let store = scratch.open(Access::Serve).await;
        write_all(&store, (0..5).map(|number| Write::NewPlayer(player(number)))).await;
        let mut dice = Chance::new([5; 32], 0);
        let mut finishes = Vec::from_iter((0..300).map(|game| Finish {
            at: Timestamp(dice.below(40) as i64 * DAY + dice.below(3) as i64 * (DAY - 1) / 2),
            all_time_only: game % 10 == 0,
            ..finish(board.clone(), game, dice.below(5) as u128, dice.below(20) as i64)
        }));
        for finishes in finishes.chunks(100) {
            let write = |finish: &Finish| {
                new_game(
                    Append { effects: vec![Effect::Rank(finish.clone())], ..append(finish.game.0.as_u128(), 0, 0) },
                    None,
                )
            };
            write_all(&store, finishes.iter().map(write)).await;
        }
        for struck in [0, 40] {
            write_all(
                &store,
                finishes.drain(..struck).map(|gone| Write::Strike(gone.game, vec![GameEntry::of(&gone)])),
            )
            .await;
            for (length, day) in PeriodLength::ALL.into_iter().flat_map(|length| [(length, 3), (length, 31)]) {
                assert_lists_hold(&store, length.around(Timestamp(day * DAY).to_utc().date()), &finishes).await;
            }
        }
    }
}

async fn assert_lists_hold(store: &Store, period: Period, finishes: &[Finish]) {
    let counts = |finish: &&Finish| {
        period
            .start()
            .zip(period.end())
            .is_none_or(|(start, end)| !finish.all_time_only && (start..end).contains(&finish.at))
    };
    let mut games: Vec<_> = finishes.iter().filter(counts).collect();
    games.sort_by_key(|finish| (-finish.values[0], finish.at, finish.game));
    let list = List { period, ..all_time(Per::Game) };
    let (rows, total) = store.ranks(list, &[], 1000).await.unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.standing.game)),
        Vec::from_iter(games.iter().map(|finish| finish.game))
    );
    assert_eq!(total, games.len() as u64);
    for (place, row) in rows.iter().enumerate().skip(1).step_by(17) {
        let (page, _) = store.ranks(list, &row.standing.key, 2).await.unwrap();
        assert_eq!((page[0].rank, page.len()), (place as u64 + 1, 2.min(rows.len() - place)));
        let above = store.key_above(list, &row.standing.key, 5).await.unwrap();
        assert_eq!(above.as_ref(), Some(&rows[place.saturating_sub(5)].standing.key));
    }
    let mut points = BTreeMap::new();
    for finish in games {
        let (value, sums) = (finish.values[0], finish.board.sums_games);
        points.entry(finish.player).and_modify(|so_far| *so_far += if sums { value } else { 0 }).or_insert(value);
    }
    for who in [Who::All, Who::People] {
        let (rows, _) = store.ranks(List { per: Per::Player, who, ..list }, &[], 9).await.unwrap();
        assert_eq!(BTreeMap::from_iter(rows.iter().map(|row| (row.standing.player, row.standing.values[0]))), points);
    }
}

#[tokio::test]
async fn a_refusal_in_a_group_of_new_games_leaves_the_others_whole() {
    let scratch = Scratch::new();
    let store = scratch.open(Access::Serve).await;
    let guest = |number, name: &str| {
        let name = format!("{}{name}", Name::GUEST_PREFIX);
        Player { name: Name { shown: name.clone(), key: name }, ..player(number) }
    };
    store.write(Write::NewPlayer(guest(9, "taken"))).await.unwrap();
    let writes = [(1, "a", Some("blue")), (2, "taken", None), (3, "c", Some("blue")), (4, "d", None)].map(
        |(number, name, room)| {
            let effects = vec![Effect::NewPlayer(Box::new(guest(number, name))), Effect::Seat(player(number).id)];
            store.write(new_game(Append { effects, ..append(number, 0, 2) }, room))
        },
    );
    assert_eq!(join_all(writes).await, [Ok(()), Err(StoreError::NameTaken), Err(StoreError::Conflict), Ok(())]);
    for (number, is_stored) in [(1, true), (2, false), (3, false), (4, true)] {
        let (game, player) = (GameId::from_u128(number), player(number).id);
        let parts = [
            store.player(player).await.unwrap().is_some(),
            store.has_seat(player, game).await.unwrap(),
            store.entries(game, 1..=2).await.is_ok(),
        ];
        assert_eq!(parts, [is_stored; 3], "game {number}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_finished_game_is_folded_and_takes_no_late_write() {
    let scratch = Scratch::postgres();
    let (store, game) = (scratch.open(Access::Serve).await, GameId::from_u128(1));
    store.write(new_game(append(1, 0, 0), None)).await.unwrap();
    for version in 0..299 {
        store.write(append(1, version, 1)).await.unwrap();
    }
    let summary = Some(Summary { status: Status::Finished, wake_at: None });
    store.write(Append { summary, ..append(1, 299, 1) }).await.unwrap();
    let mut connection = store.connection().await.unwrap();
    while connection.exists("FROM games_to_fold", &[]).await.unwrap() {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    assert_eq!(store.write(append(1, 299, 1)).await, Err(StoreError::Conflict));
    let rows = connection.column::<i64>("SELECT first_version FROM chunks ORDER BY first_version", &[]).await;
    assert_eq!(rows, Ok(vec![1, 257]));
    assert_eq!(store.entries(game, 1..=300).await.unwrap(), Vec::from_iter((1..=300).map(entry)));
    assert_eq!(store.newer(game, 298).await, Ok(Newer::UpTo(300)));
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
    let newer = join_all([20, 18, 0].map(|known| other.newer(GameId::from_u128(7), known))).await;
    assert_eq!(newer, [Newer::Nothing, Newer::Entries(vec![entry(19), entry(20)]), Newer::UpTo(20)].map(Ok));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_copy_leaves_out_no_table_or_column() {
    let columns = async |scratch: Scratch, sql| {
        let store = scratch.open(Access::Serve).await;
        let mut columns: Vec<(String, String)> = store.connection().await.unwrap().all(sql, &[]).await.unwrap();
        columns.retain(|(table, _)| {
            !matches!(&**table, "journal" | "revision" | "games_to_fold") && !table.ends_with("_migrations")
        });
        columns.sort();
        columns
    };
    let sql = "SELECT tbl_name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'";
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
        .column::<String>("EXPLAIN SELECT version FROM games WHERE id = $1", &connection::args![GameId::default()])
        .await;
    assert!(plan.as_ref().unwrap()[0].contains("games_pkey"), "{plan:?}");
}

#[tokio::test]
async fn a_finish_and_an_erasure_find_a_players_rows_without_reading_a_whole_list() {
    let scratch = Scratch::sqlite();
    let store = scratch.open(Access::Serve).await;
    for (sql, index) in [
        (ranks::entries::OWN_UNLESS_AHEAD, "ranks_by_player"),
        (ranks::entries::DELETE_OWN, "ranks_by_player"),
        ("DELETE FROM contest_entrants WHERE player = $1", "contest_entrants_by_player"),
    ] {
        let plan = store
            .connection()
            .await
            .unwrap()
            .all::<(i64, i64, i64, String)>(
                &format!("EXPLAIN QUERY PLAN {}", sql.replace("{rows}", "VALUES (?, ?, ?), (?, ?, ?)")),
                &[],
            )
            .await;
        assert!(plan.as_ref().unwrap().iter().any(|step| step.3.contains(index)), "{plan:?}");
    }
}
