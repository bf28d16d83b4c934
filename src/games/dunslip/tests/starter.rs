//! The built-in pack and its solutions.

use std::collections::BTreeSet;

use super::*;
use crate::engine::search::{Budget, Found, Optimize, Search};

/// One line for each level, in order: a shortest solution, a space, and the title.
const SOLUTIONS: &str = include_str!("../starter-solutions.txt");

fn solutions() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOLUTIONS.lines().map(|line| line.split_once(' ').unwrap())
}

#[test]
fn each_stored_solution_wins_its_level() {
    let pack = Dunslip::read_file(Dunslip::STARTER.as_bytes()).unwrap();
    assert_eq!(pack.levels.len(), solutions().count());
    for (level, (moves, title)) in pack.levels.into_iter().zip(solutions()) {
        assert_eq!(level.title.as_deref(), Some(title));
        assert!(play(json!(level.map.unwrap()), moves).is_won(), "{title}");
    }
}

#[test]
fn the_pack_has_distinct_levels_and_ends_with_long_ones() {
    let pack = Dunslip::read_file(Dunslip::STARTER.as_bytes()).unwrap();
    let ids: BTreeSet<_> = pack.levels.iter().map(|level| level_id("dunslip", level.map.as_ref().unwrap())).collect();
    assert!(ids.len() >= 20 && ids.len() == pack.levels.len());
    assert!(ids.contains(&level_id("dunslip", &Dunslip::read_map(&worked_puzzle()).unwrap())));
    assert!(solutions().skip(ids.len() - 6).all(|(moves, _)| moves.len() >= 12));
}

fn solve(map: Value, bytes: usize) -> Found<Direction> {
    let rules = Dunslip::new(serde_json::from_value(json!({"map": map})).unwrap()).unwrap();
    rules.search(&rules.start(&mut Chance::new([0; 32], 0)), Optimize::Moves, &Budget::new(bytes, &|| 0.0))
}

#[test]
fn no_level_has_a_short_cut() {
    let pack = Dunslip::read_file(Dunslip::STARTER.as_bytes()).unwrap();
    for (level, (moves, title)) in pack.levels.into_iter().zip(solutions()) {
        let shortest = Found::Solution { moves: read_directions(moves).unwrap(), optimal: true };
        assert_eq!(solve(json!(level.map.unwrap()), 1 << 26), shortest, "{title}");
    }
}

#[test]
fn the_solver_minds_the_turn_limit_and_claims_nothing_without_room() {
    let limited = |turns| {
        let mut map = worked_puzzle();
        map["turn_limit"] = json!(turns);
        map
    };
    assert!(matches!(solve(limited(7), 1 << 20), Found::Solution { .. }));
    assert_eq!(solve(limited(6), 1 << 20), Found::Unsolvable);
    assert_eq!(solve(limited(6), 1000), Found::Unknown);
}
