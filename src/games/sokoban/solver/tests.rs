//! The solver, against a plain search.

mod parts;

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::super::Sokoban;
use crate::engine::Rules;
use crate::engine::grid::Direction;
use crate::engine::levels::Levels;
use crate::engine::search::{Budget, Found, Optimize, Search};

const PLENTY: usize = 256 << 20;

fn rules(map: Value) -> Option<Sokoban> {
    Sokoban::new(serde_json::from_value(json!({"map": map})).ok()?).ok()
}

fn search(rules: &Sokoban, optimize: Optimize) -> Found<Direction> {
    rules.search(rules.warehouse.start(), optimize, &Budget::new(PLENTY, &|| 0.0))
}

/// What the solver's solution costs when played through the rules.
fn solved_cost(rules: &Sokoban, optimize: Optimize) -> Option<usize> {
    let (moves, optimal) = match search(rules, optimize) {
        Found::Solution { moves, optimal } => (moves, optimal),
        Found::Unsolvable => return None,
        other => panic!("{other:?}"),
    };
    let (warehouse, mut state) = (&rules.warehouse, rules.warehouse.start().clone());
    for &way in &moves {
        assert!(!warehouse.is_solved(&state));
        let step = warehouse.step(&state, way).unwrap();
        warehouse.take(&mut state, step);
    }
    assert!(warehouse.is_solved(&state));
    assert_eq!(optimal, optimize != Optimize::None);
    Some(if optimize == Optimize::Pushes { state.pushes as usize } else { moves.len() })
}

/// The least cost by a breadth-first search of single moves, with no pruning.
fn least_cost(Sokoban { warehouse, .. }: &Sokoban, optimize: Optimize) -> Option<usize> {
    let (mut queue, mut seen) = (VecDeque::from([(warehouse.start().clone(), 0)]), HashSet::new());
    while let Some((state, cost)) = queue.pop_front() {
        if warehouse.is_solved(&state) {
            return Some(cost);
        }
        let boxes: Vec<_> = warehouse.squares().filter(|&square| warehouse.has_box(&state, square)).collect();
        if !seen.insert((state.player, boxes)) {
            continue;
        }
        for step in Direction::ALL.into_iter().filter_map(|way| warehouse.step(&state, way).ok()) {
            let mut next = state.clone();
            warehouse.take(&mut next, step);
            if optimize == Optimize::Pushes && step.box_to.is_none() {
                queue.push_front((next, cost));
            } else {
                queue.push_back((next, cost + 1));
            }
        }
    }
    None
}

/// A room of 5 by 4. Boxes start off its edges, or few levels could be won.
fn small_level(starts_on_goals: bool) -> impl Strategy<Value = Sokoban> {
    let shuffled = |squares: Vec<usize>| Just(squares).prop_shuffle();
    let squares = (shuffled(vec![6, 7, 8, 11, 12, 13]), shuffled((0..20).collect()), shuffled((0..20).collect()));
    (1..=3_usize, 0..6_usize, squares).prop_filter_map("not a level", move |(count, walls, (boxes, goals, others))| {
        let (boxes, goals) = (&boxes[..count], if starts_on_goals { &boxes[..count] } else { &goals[..count] });
        let player = *others.iter().rfind(|square| !boxes.contains(square))?;
        let character = |square| match (boxes.contains(&square), square == player, goals.contains(&square)) {
            (true, _, true) => '*',
            (true, _, false) => '$',
            (_, true, true) => '+',
            (_, true, false) => '@',
            (_, _, true) => '.',
            _ if others[..walls].contains(&square) => '#',
            _ => ' ',
        };
        let rows: Vec<String> = (0..4).map(|y| (5 * y..5 * y + 5).map(character).collect()).collect();
        rules(json!(format!("#######\n#{}#\n#######", rows.join("#\n#"))))
    })
}

proptest! {
    #![proptest_config(crate::seeded(160))]

    #[test]
    fn agrees_with_a_plain_search(rules in any::<bool>().prop_flat_map(small_level)) {
        let fewest_moves = least_cost(&rules, Optimize::Moves);
        prop_assert_eq!(solved_cost(&rules, Optimize::None).is_some(), fewest_moves.is_some());
        prop_assert_eq!(solved_cost(&rules, Optimize::Moves), fewest_moves);
        prop_assert_eq!(solved_cost(&rules, Optimize::Pushes), fewest_moves.and_then(|_| least_cost(&rules, Optimize::Pushes)));
    }
}

#[test]
fn without_time_or_memory_the_answer_is_unknown() {
    let rules = rules(json!("######\n#@$ .#\n######")).unwrap();
    for budget in [Budget::new(PLENTY, &|| 1.0), Budget::new(1000, &|| 0.0)] {
        for optimize in [Optimize::None, Optimize::Moves, Optimize::Pushes] {
            assert_eq!(rules.search(rules.warehouse.start(), optimize, &budget), Found::Unknown);
        }
    }
}

#[test]
fn boxes_out_of_reach_matter_only_when_they_are_loose() {
    for (map, moves) in
        [("#####\n#@$.#*\n#####", Some(1)), ("########\n#@$.#$.#\n########", None), ("#####\n#$@.#\n#####", None)]
    {
        assert_eq!(solved_cost(&rules(json!(map)).unwrap(), Optimize::Moves), moves, "{map}");
    }
}

#[test]
fn a_level_that_starts_on_its_goals_needs_a_push() {
    for (map, pushes) in [
        ("#######\n#     #\n#@*   #\n#     #\n#######", Some(2)),
        ("#######\n#@*   #\n#######", None),
        ("####\n#@*#\n####", None),
        ("####\n#@ #*\n####", None),
    ] {
        let rules = rules(json!(map)).unwrap();
        assert_eq!(solved_cost(&rules, Optimize::Pushes), pushes, "{map}");
        assert_eq!(solved_cost(&rules, Optimize::None).is_some(), pushes.is_some(), "{map}");
    }
}

#[test]
fn the_starter_levels_have_no_short_cuts() {
    let mut long_levels = 0;
    for level in Sokoban::read_file(Sokoban::STARTER.as_bytes()).unwrap().levels {
        let below = Sokoban::STARTER.lines().skip(level.line).skip_while(|line| !line.starts_with("Solution"));
        let solution: String = below.skip(1).take_while(|line| !line.is_empty()).collect();
        let pushes = solution.chars().filter(char::is_ascii_uppercase).count();
        let rules = rules(json!(level.map.unwrap())).unwrap();
        assert_eq!(solved_cost(&rules, Optimize::Pushes), Some(pushes), "{:?}", level.title);
        long_levels += usize::from(pushes >= 20);
    }
    assert!(long_levels >= 5);
}

#[test]
fn a_solution_stops_at_the_first_solved_position() {
    let rules = rules(json!("#######\n# @ # #\n# $## #\n# .   #\n##    #\n#######")).unwrap();
    assert!(solved_cost(&rules, Optimize::None).is_some());
}

#[test]
fn a_level_too_large_for_every_haul_is_solved() {
    // Three pushes from each goal, and a hall that makes it over 100,000 boxes times spots.
    let slots = |character: &str| format!("#{}\n", format!("{character}#").repeat(40));
    let (wall, hall) = ("#".repeat(81), format!("#{:79}#\n", "").repeat(30));
    let map = format!("{wall}\n{hall}#{:79}#\n{}{wall}", "@", ["$", " ", " ", "."].map(slots).concat());
    assert!(solved_cost(&rules(json!(map)).unwrap(), Optimize::None).is_some());
}
