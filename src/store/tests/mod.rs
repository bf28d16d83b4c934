//! What every backend must do.

mod postgresql;
mod ranking;

use futures_util::future::join_all;

use super::scratch::Scratch;
use super::*;
use crate::engine::{Action, By, Chance, Finish, Leaderboard, Metric, Origin, Seed, Status, Timestamp};
use crate::model::{Name, Player};

const METRICS: &[Metric] = &[Metric::More("points")];

fn player(number: u128) -> Player {
    let name = Name { shown: number.to_string(), key: number.to_string() };
    Player::new(PlayerId::from_u128(number), name, false, [1; 32])
}

fn entry(version: Version) -> Entry {
    let action = Action::Move(version.to_string().into());
    Entry { version, ..Entry::new(action, Some(0), By::Player, Timestamp(version.into())) }
}

fn append(game: u128, after: Version, count: u32) -> Append {
    let (entries, updated_at) = ((after + 1..=after + count).map(entry).collect(), Timestamp((after + count).into()));
    Append { game: GameId::from_u128(game), after, rules: 1, entries, updated_at, ..Append::default() }
}

fn new_game(first: Append, room: Option<&str>) -> Write {
    let origin = Origin::new(first.game, Seed([0; 32]), PlayerId::from_u128(u128::MAX), Timestamp(0));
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
        summary: Summary { status: Status::Active, wake_at: None, turns: None },
        first,
        entering: None,
    }))
}

fn finish(board: Leaderboard, game: u128, player: u128, points: i64) -> Finish {
    let (player, game) = (PlayerId::from_u128(player), GameId::from_u128(game + 1));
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

async fn write_all(store: &Store, writes: impl IntoIterator<Item = Write>) {
    join_all(writes.into_iter().map(|write| store.write(write))).await.into_iter().for_each(Result::unwrap);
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
