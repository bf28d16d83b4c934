//! Tests of the rules of 2048.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::engine::testkit;
use crate::seeded;

fn rules(options: Value) -> Result<Twenty48, Invalid> {
    Twenty48::new(serde_json::from_value(options).unwrap())
}

fn after(options: Value, way: Direction) -> (Twenty48, State, Events<Event>) {
    let rules = rules(options).unwrap();
    let (mut chance, mut events) = (Chance::new([1; 32], 0), Events::default());
    let mut state = rules.start(&mut chance);
    rules.play(&mut state, way, &mut chance, &mut events).unwrap();
    (rules, state, events)
}

#[test]
fn passes_the_test_kit() {
    for options in ["{}", r#"{"width": 2, "height": 3}"#, r#"{"goal": 16, "stop_at_goal": true, "four_chance": 0}"#] {
        testkit::check::<Twenty48>(options);
    }
}

#[test]
fn the_playthrough_is_frozen() {
    insta::assert_snapshot!(testkit::playthrough::<Twenty48>(r#"{"width": 3, "height": 2}"#, 100));
}

#[test]
fn tiles_merge_once_and_from_the_edge() {
    for (row, slid, gained) in [
        ([2, 2, 2, 0], [4, 2, 0, 0], 4),
        ([2, 2, 4, 0], [4, 4, 0, 0], 4),
        ([4, 4, 4, 4], [8, 8, 0, 0], 16),
        ([0, 65_536, 0, 65_536], [131_072, 0, 0, 0], 131_072),
    ] {
        let mut board = rules(json!({"board": [row, [0, 0, 0, 0]]})).unwrap().start;
        assert_eq!(board.slide(Direction::Left, drop), gained);
        assert_eq!(board.rows()[0], slid);
    }
}

#[test]
fn events_tell_each_slide_merge_and_spawn() {
    let (_, _, events) = after(json!({"board": [[2, 2], [4, 8]], "four_chance": 0}), Direction::Right);
    let expected = [
        Event::Slide { from: [0, 0], to: [1, 0] },
        Event::Merge { at: [1, 0], value: Tile(2) },
        Event::Spawn { at: [0, 0], value: Tile(1) },
    ];
    assert!(events.seen_by(None).eq(&expected));
}

#[test]
fn a_full_board_that_can_merge_is_not_over() {
    let (rules, state, _) = after(json!({"board": [[2, 2], [4, 8]], "four_chance": 0}), Direction::Left);
    assert_eq!((state.board.empty_squares().count(), rules.outcome(&state)), (0, None));
}

#[test]
fn a_jam_ends_the_game_by_whether_the_goal_was_reached() {
    for (goal, stop_at_goal, outcome) in
        [(128, false, Outcome::Lost), (64, false, Outcome::Overvictory), (64, true, Outcome::Won)]
    {
        let options = json!({"board": [[32, 32], [16, 8]], "goal": goal, "stop_at_goal": stop_at_goal});
        let (rules, state, _) = after(options, Direction::Left);
        assert_eq!(rules.outcome(&state), Some(outcome));
    }
}

#[test]
fn resigning_after_the_goal_wins() {
    let (rules, mut state, _) = after(json!({"board": [[1024, 1024, 0], [0, 0, 0]]}), Direction::Left);
    assert_eq!((rules.outcome(&state), rules.resign(&mut state, 0)), (None, Some(Outcome::Won)));
}

#[test]
fn bad_options_are_named() {
    for (options, cause) in [
        (json!({"height": 17}), "height must be from 2 to 16"),
        (json!({"goal": 4}), "goal must be"),
        (json!({"goal": 1_u64 << 41}), "goal must be"),
        (json!({"board": []}), "height of board"),
        (json!({"board": [[1, 0], [0, 0]]}), "board holds 1"),
        (json!({"board": [[0, 0], [0, 0]]}), "no legal move"),
        (json!({"board": [[2, 4], [4, 2]]}), "no legal move"),
        (json!({"board": [[2, 0], [0, 0]], "width": 3}), "width is 3"),
    ] {
        assert!(rules(options).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn only_standard_games_have_a_leaderboard() {
    let boards = |options, undone| rules(options).unwrap().plays_for(Help { undone, assisted: false });
    assert_eq!(boards(json!({"width": 5, "goal": 64}), false), Ok(vec!["2048-5x4".into()]));
    assert_eq!(boards(json!({}), true), Ok(vec!["2048-4x4-assisted".into()]));
    assert_eq!(boards(json!({"width": 6}), false), Err(Unranked::CustomRules));
    assert_eq!(boards(json!({"board": [[2, 0], [0, 0]], "four_chance": 0}), false), Err(Unranked::CustomStart));
    assert!(Twenty48::leaderboard("2048-6x6").is_none());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_slide_keeps_the_sum_and_is_legal_when_it_changes_the_board(tiles in prop::collection::vec(0..4_u8, 12), way in 0..4_usize) {
        let (before, way) = (Board { width: 4, height: 3, tiles }, Direction::ALL[way]);
        let mut board = before.clone();
        board.slide(way, drop);
        let sum = |board: &Board| board.rows().concat().iter().sum::<u64>();
        prop_assert_eq!(sum(&board), sum(&before));
        prop_assert_eq!(before.can_slide(way), board != before);
    }
}
