//! What every backend must do with leaderboards.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::*;
use crate::engine::{BoardId, Per, Period, PeriodLength, Who};
use crate::model::{PlayerChange, PlayerEdit};

fn ban(banned: bool) -> PlayerChange {
    PlayerChange::Edit(PlayerEdit { banned: Some(banned), ..PlayerEdit::default() })
}

fn ranking(finishes: &[Finish]) -> Vec<Effect> {
    finishes.iter().cloned().map(Effect::Rank).collect()
}

fn all_time(per: Per) -> List<'static> {
    static BOARD: LazyLock<BoardId> = LazyLock::new(|| "test".into());
    List { board: &BOARD, period: PeriodLength::All.around(time::Date::MIN), per, who: Who::All }
}

async fn finish_rank_updates(store: &Store) {
    while let Some(player) = store.pending_rank_update().await.unwrap() {
        store.write(Write::RankUpdate(player)).await.unwrap();
    }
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
    for (change, rows_left) in [(ban(true), 1003), (PlayerChange::Erase(crate::model::Erasure::Plain), 502)] {
        let scratch = Scratch::new();
        let store = scratch.open(Access::Serve).await;
        write_all(&store, (0..2).map(|number| Write::NewPlayer(player(number)))).await;
        let finishes: Vec<_> =
            (0..1000).map(|game| finish(Leaderboard::of_games("", METRICS), game, game % 2, -(game as i64))).collect();
        store.write(new_game(Append { effects: ranking(&finishes), ..append(0, 0, 0) }, None)).await.unwrap();
        let assert_gone = async |store: &Store| {
            let (rows, total) = store.ranks(all_time(Per::Game), &[], 2000).await.unwrap();
            assert!(total == 500 && rows.iter().map(|row| row.standing.game.0.as_u128()).eq((2..=1000).step_by(2)));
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
        let stored = store.connection().await.unwrap().all::<i64>("SELECT count(*) FROM ranks", &[]).await;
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
async fn a_finish_and_an_erasure_find_a_players_rows_without_reading_a_whole_list() {
    let scratch = Scratch::sqlite();
    let store = scratch.open(Access::Serve).await;
    for (sql, index) in [
        (ranks::entries::OWN_UNLESS_AHEAD, "ranks_by_player"),
        (ranks::entries::DELETE_OWN, "ranks_by_player"),
        ("DELETE FROM contest_entrants WHERE player = $1", "contest_entrants_by_player"),
    ] {
        let rows = |_| connection::batches::with_rows(sql, "(VALUES (?, ?, ?), (?, ?, ?))");
        let explain = format!("EXPLAIN QUERY PLAN {}", sql.find("$rows").map_or(sql.into(), rows));
        let steps: Vec<connection::Row> = store.all(&explain, &[]).await.unwrap();
        let plan: Vec<String> = steps.iter().map(|step| step.get("detail").unwrap()).collect();
        assert!(plan.iter().any(|step| step.contains(index)), "{plan:?}");
    }
}
