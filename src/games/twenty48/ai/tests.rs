//! Tests of the 2048 search, and of its packed boards.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use super::super::board::{Board, Power};
use super::expectimax::Expectimax;
use super::searchable::Searchable;
use super::*;
use crate::engine::{Chance, Events, Rules};
use crate::seeded;

fn unhurried() -> Budget<'static> {
    Budget::new(1 << 20, &|| 0.0)
}

fn board_of(width: u8, height: u8, highest: Power) -> impl Strategy<Value = Board> {
    let tile = prop_oneof![0..=3 as Power, 0..=highest];
    vec(tile, usize::from(width) * usize::from(height)).prop_map(move |tiles| Board { width, height, tiles })
}

fn packable() -> impl Strategy<Value = (Board, Packed)> {
    board_of(4, 4, 15).prop_filter_map("too large to pack", |board| Packed::new(&board).map(|packed| (board, packed)))
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_packed_board_slides_and_spawns_by_the_plain_rules((board, packed) in packable()) {
        for way in Direction::ALL {
            let mut slid = board.clone();
            slid.slide(way, drop);
            prop_assert_eq!(packed.slid(way), Packed::new(&slid).filter(|_| slid != board));
        }
        prop_assert_eq!(packed.empty_count(), board.empty_count());
        prop_assert!(packed.spawns(2).map(Some).eq(board.spawns(2).map(|spawned| Packed::new(&spawned))));
        prop_assert_eq!(packed.cost(), board.cost());
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn both_paths_expect_the_same_cost((board, packed) in packable(), four_chance in 0..=100u8) {
        prop_assume!(board.empty_count() > 0);
        let budget = unhurried();
        let search = || Expectimax::new(four_chance, 1e30, 100_000, &budget);
        prop_assert_eq!(search().before_spawn(&packed, 1, 1.0), search().before_spawn(&board, 1, 1.0));
    }

    #[test]
    fn the_move_is_legal_and_repeatable_on_any_board(
        board in (2..=16u8, 2..=16u8).prop_flat_map(|(width, height)| board_of(width, height, 40)),
        four_chance in prop_oneof![Just(0), Just(100), 0..=100u8],
    ) {
        prop_assume!(!board.is_jammed());
        let rules = Twenty48 { start: board.clone(), goal: 11, stop_at_goal: false, four_chance };
        let state = State { board, score: 0 };
        for budget in [unhurried(), Budget::new(0, &|| 1.0)] {
            let found = rules.search(&state, Optimize::None, &budget);
            prop_assert!(matches!(found, Found::Move(way) if state.board.can_slide(way)));
            prop_assert_eq!(rules.search(&state, Optimize::None, &budget), found);
        }
    }
}

#[test]
fn a_board_that_could_make_65536_is_not_packed() {
    let mut board = Board::empty(4, 4);
    board.tiles[..3].copy_from_slice(&[15, 14, 14]);
    assert_eq!(Packed::new(&board), None);
}

#[test]
fn it_plays_far_better_than_chance() {
    let rules = Twenty48::new(serde_json::from_value(json!({"width": 3, "height": 3})).unwrap()).unwrap();
    let score = |seed: u8, choose: &dyn Fn(&State, &mut Chance) -> Direction| {
        let mut chance = Chance::new([seed; 32], 0);
        let mut state = rules.start(&mut chance);
        while rules.outcome(&state).is_none() {
            let way = choose(&state, &mut chance);
            rules.play(&mut state, way, &mut chance, &mut Events::default()).unwrap();
        }
        state.score
    };
    let aimless = |state: &State, chance: &mut Chance| {
        let ways = rules.legal_moves(state);
        ways[chance.below(ways.len())]
    };
    // A small allowance keeps the test quick.
    let thoughtful = |state: &State, _: &mut Chance| best_way(&state.board, 10, 400, &unhurried()).unwrap();
    let [aimless, thoughtful] =
        [(0..3).map(|seed| score(seed, &aimless)).sum::<i64>(), (0..3).map(|seed| score(seed, &thoughtful)).sum()];
    assert!(thoughtful > 4 * aimless, "{thoughtful} against {aimless}");
}
