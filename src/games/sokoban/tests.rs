//! Tests of Sokoban's rules, and of its starter levels.

use serde_json::json;

use super::*;
use crate::engine::levels::level_id;
use crate::engine::testkit;

const ROOM: [&str; 5] = ["#######", "#     #", "# $*. #", "#@   ##", "######"];

fn rules(options: Value) -> Sokoban {
    Sokoban::new(serde_json::from_value(options).unwrap()).unwrap()
}

/// The state after `moves`, their notation, and the events of the last.
fn after(rules: &Sokoban, moves: &str) -> Result<(State, String, Events<Event>), Invalid> {
    let mut chance = Chance::new([0; 32], 0);
    let (mut state, mut notation, mut events) = (rules.start(&mut chance), String::new(), Events::default());
    for way in Sokoban::read_moves(&moves.to_lowercase())? {
        assert_eq!(rules.outcome(&state), None, "{moves} goes on after the end");
        events = Events::default();
        rules.write_move(&state, &way, &mut notation);
        rules.play(&mut state, way, &mut chance, &mut events)?;
    }
    Ok((state, notation, events))
}

#[test]
fn passes_the_test_kit() {
    for options in [json!({"map": ROOM}), json!({"level": "pack/1", "map": "######\n#@ $.#\n######"})] {
        testkit::check::<Sokoban>(&options.to_string());
    }
}

#[test]
fn the_playthrough_is_frozen() {
    insta::assert_snapshot!(testkit::playthrough::<Sokoban>(&json!({"map": ROOM}).to_string(), 40));
}

#[test]
fn every_spelling_of_a_map_has_one_frozen_id() {
    for map in [
        json!(["#####", "#@$.#", "#####"]),
        json!("\r\n  #####  \r\n--#@$.#_\r  #####\n\n"),
        json!([[0, 1, 1, 1, 1, 1], [0, 1, 4, 3, 2, 1, 0], [0, 1, 1, 1, 1, 1], [0]]),
    ] {
        assert_eq!(level_id("sokoban", &Sokoban::read_map(&map).unwrap()), "791dad8b6ad1e4fe18db");
    }
}

#[test]
fn bad_maps_are_named() {
    for (map, cause) in [
        (json!(7), "expected XSB"),
        (json!([[7]]), "0 to 6"),
        (json!(" \n"), "empty"),
        (json!("######\n#@$.@#\n######"), "2 players"),
        (json!("######\n#@$$.#\n######"), "has 2 and 1"),
        (json!("###\n#@#\n###"), "no box"),
        (json!("#####\n#@$.*\n#####"), "walk out at [4, 1]"),
        (json!("#\n".repeat(256)), "255 squares high"),
        (json!("#".repeat(256)), "255 squares wide"),
    ] {
        assert!(Sokoban::read_map(&map).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_push_moves_one_box_onto_free_floor() {
    let rules = rules(json!({"map": ROOM}));
    let (state, notation, events) = after(&rules, "rru").unwrap();
    assert_eq!((notation.as_str(), rules.score(&state), state.pushes), ("rrU", Some(0), 1));
    assert_eq!(rules.view(&state, None).rows[1..3], ["#  $  #", "# $+. #"]);
    let expected = [Event::Walk { from: [3, 3], to: [3, 2] }, Event::Push { from: [3, 2], to: [3, 1] }];
    assert!(events.seen_by(None).eq(&expected));
    for (moves, cause) in [("l", "a wall is in the way"), ("ur", "against another box"), ("ruu", "against a wall")] {
        assert!(after(&rules, moves).unwrap_err().to_string().contains(cause), "{moves}");
    }
}

#[test]
fn decoration_counts_as_boxes_on_goals() {
    let rules = rules(json!({"map": "*#####\n #@$.#\n #####"}));
    let (state, ..) = after(&rules, "r").unwrap();
    assert_eq!((rules.outcome(&state), rules.score(&state)), (Some(Outcome::Won), Some(2)));
}

#[test]
fn a_level_that_starts_on_its_goals_is_won_after_a_push() {
    let rules = rules(json!({"map": ["#######", "#     #", "#@*   #", "#     #", "#######"]}));
    for (moves, outcome) in [("", None), ("ud", None), ("r", None), ("rurrdl", Some(Outcome::Won))] {
        assert_eq!(rules.outcome(&after(&rules, moves).unwrap().0), outcome, "{moves}");
    }
}

#[test]
fn the_largest_map_is_played_and_solved_in_its_far_corner() {
    let mut rows = vec![format!("#{}#", "*".repeat(253)); 255];
    (rows[0], rows[253], rows[254]) = ("#".repeat(255), format!("#{}@$.#", " ".repeat(250)), "#".repeat(255));
    let rules = rules(json!({"map": rows}));
    let (state, ..) = after(&rules, "r").unwrap();
    assert_eq!((rules.outcome(&state), rules.score(&state)), (Some(Outcome::Won), Some(253 * 252 + 1)));
    assert_eq!(rules.view(&state, None).boxes.last(), Some(&[253, 253]));
    let found = rules.search(rules.warehouse.start(), Optimize::Moves, &Budget::new(64 << 20, &|| 0.0));
    assert_eq!(found, Found::Solution { moves: vec![Direction::Right], optimal: true });
}

#[test]
fn a_level_has_two_leaderboards_for_wins() {
    let level = rules(json!({"level": "pack/1", "map": ROOM}));
    let ids = level.plays_for(Help { undone: true, assisted: false }).unwrap();
    let orders: Vec<_> = ids.iter().map(|id| Sokoban::leaderboard(id).unwrap().order()).collect();
    assert_eq!(orders, [["moves", "pushes"], ["pushes", "moves"]]);
    assert_eq!(
        level.metrics(level.warehouse.start(), 0, Ending { outcome: Outcome::Resigned, moves: 0, time: 0 }),
        None
    );
    assert_eq!(level.plays_for(Help { undone: false, assisted: true }), Err(Unranked::Assisted));
    assert_eq!(rules(json!({"map": ROOM})).plays_for(Help::default()), Err(Unranked::CustomStart));
    assert!(Sokoban::leaderboard("sokoban-pushes").is_none());
}

#[test]
fn each_starter_level_is_won_by_its_stored_solution() {
    let levels = Sokoban::read_file(Sokoban::STARTER.as_bytes()).unwrap().levels;
    assert_eq!(levels.len(), Sokoban::STARTER.lines().filter(|line| line.starts_with("Solution")).count());
    for level in levels {
        let below = Sokoban::STARTER.lines().skip(level.line).skip_while(|line| !line.starts_with("Solution"));
        let solution: String = below.skip(1).take_while(|line| !line.is_empty()).collect();
        let (title, rules) = (level.title.unwrap(), rules(json!({"map": level.map.unwrap()})));
        let (state, notation, _) = after(&rules, &solution).unwrap();
        assert_eq!((rules.outcome(&state), notation), (Some(Outcome::Won), solution), "{title}");
    }
}
