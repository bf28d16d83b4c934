//! Each rule of a move.

use super::*;

fn slide(from: Square, to: Square) -> Value {
    json!({"type": "slide", "from": from, "to": to})
}

fn flee(from: Square, to: Square) -> Value {
    json!({"type": "flee", "from": from, "to": to})
}

fn at(kind: &str, square: Square) -> Value {
    json!({"type": kind, "at": square})
}

fn go_right(changes: Value) -> Played {
    play(room(changes), "r")
}

#[test]
fn a_wall_blocks_both_ways_as_the_edge_does() {
    let walls = json!([{"at": [2, 2], "side": "right"}]);
    assert_eq!(play(room(json!({"walls": walls, "player": [4, 2]})), "l").events, [slide([4, 2], [3, 2])]);
    assert_eq!(go_right(json!({})).events, [slide([0, 2], [4, 2])]);
    let mut game = go_right(json!({"walls": walls}));
    assert_eq!(game.events, [slide([0, 2], [2, 2])]);
    assert_eq!(game.attempt(Direction::Right), Err(Invalid::new("a wall blocks the way right")));
}

#[test]
fn a_treasure_stops_the_player_and_scores() {
    let game = go_right(json!({"treasures": [[3, 2], [4, 2]]}));
    assert_eq!(game.events, [slide([0, 2], [2, 2]), at("take", [3, 2])]);
    assert_eq!((game.view().treasures, game.rules.score(&game.state)), (vec![[4, 2]], Some(1)));
}

#[test]
fn taking_or_killing_without_moving_is_a_move() {
    assert_eq!(go_right(json!({"treasures": [[1, 2]]})).events, [at("take", [1, 2])]);
    assert_eq!(go_right(json!({"goblins": [[1, 2]]})).events, [at("kill", [1, 2])]);
}

#[test]
fn a_wall_keeps_off_both_harm_and_fright() {
    for list in ["treasures", "goblins"] {
        let game = go_right(json!({list: [[2, 2]], "walls": [{"at": [2, 2], "side": "left"}]}));
        assert_eq!(game.events, [slide([0, 2], [1, 2])]);
    }
    let game = go_right(json!({"goblins": [[1, 2], [2, 2]], "walls": [{"at": [2, 2], "side": "left"}]}));
    assert_eq!(game.events, [at("kill", [1, 2])]);
}

#[test]
fn the_exit_is_floor_until_its_condition_holds() {
    for (exit_opens, open_with) in [("always", [true, true]), ("treasures", [false, true]), ("goblins", [true, false])]
        .into_iter()
        .chain([("all", [false, false])])
    {
        for (list, is_open) in ["treasures", "goblins"].into_iter().zip(open_with) {
            let game = go_right(json!({"exit": [2, 2], "exit_opens": exit_opens, list: [[0, 0]]}));
            assert_eq!((game.is_won(), game.view().exit_open), (is_open, is_open), "{exit_opens}, {list}");
            assert_eq!(game.state.player, if is_open { [2, 2] } else { [4, 2] });
        }
    }
}

#[test]
fn a_win_comes_before_any_strike_or_flight() {
    let game = go_right(json!({"exit": [2, 2], "treasures": [[3, 2]], "goblins": [[2, 1]]}));
    assert_eq!(game.events, [slide([0, 2], [2, 2])]);
    let game = go_right(json!({"exit": [2, 2], "treasures": [[3, 2]], "goblins": [[2, 1]], "exit_opens": "treasures"}));
    assert_eq!(game.events, [slide([0, 2], [2, 2]), at("take", [3, 2])]);
    assert!(game.is_won());
}

#[test]
fn goblins_flee_from_the_kill_and_then_from_the_player() {
    let game = go_right(json!({"goblins": [[2, 2], [1, 1], [2, 3], [3, 2], [2, 1]]}));
    let flights = [flee([2, 1], [2, 0]), flee([3, 2], [4, 2]), flee([2, 3], [2, 4]), flee([1, 1], [1, 0])];
    assert_eq!(game.events[..2], [slide([0, 2], [1, 2]), at("kill", [2, 2])]);
    assert_eq!(game.events[2..], flights);
    assert_eq!(game.view().goblins, [[1, 0], [2, 0], [2, 4], [4, 2]]);
}

#[test]
fn neither_a_passing_player_nor_a_taken_treasure_frightens() {
    let game = go_right(json!({"treasures": [[3, 2]], "goblins": [[1, 1], [3, 1]]}));
    assert_eq!(game.view().goblins, [[1, 1], [3, 1]]);
}

#[test]
fn a_fleeing_goblin_crosses_the_exit_and_harms_nothing() {
    for list in ["treasures", "goblins"] {
        let mut map = room(json!({"width": 8, "exit": [3, 2], "goblins": [[1, 2], [2, 2]], "treasures": []}));
        map[list].as_array_mut().unwrap().push(json!([5, 2]));
        let game = play(map, "r");
        assert_eq!(game.events, [at("kill", [1, 2]), flee([2, 2], [4, 2])]);
        assert_eq!(game.state.goblins.len() + game.state.treasures.len(), 2);
    }
}

#[test]
fn a_goblin_on_the_open_exit_blocks_it() {
    let map = room(json!({"exit": [4, 2], "goblins": [[1, 2], [2, 2]]}));
    assert_eq!(play(map.clone(), "rr").events, [slide([0, 2], [3, 2]), at("kill", [4, 2])]);
    assert!(play(map, "rrr").is_won());
}

#[test]
fn a_goblin_that_falls_can_open_the_exit_under_the_player() {
    let game = go_right(json!({"exit": [4, 2], "exit_opens": "goblins", "goblins": [[4, 1]], "pits": [[4, 0]]}));
    assert_eq!(game.events, [slide([0, 2], [4, 2]), flee([4, 1], [4, 0]), at("fall", [4, 0])]);
    assert!(game.is_won());
}

#[test]
fn a_pit_fails_the_attempt_at_once_but_does_not_end_the_game() {
    let mut game = go_right(json!({"pits": [[2, 2]], "goblins": [[2, 1], [3, 2]], "turn_limit": 1}));
    assert_eq!(game.events, [slide([0, 2], [2, 2]), at("fall", [2, 2])]);
    assert_eq!((game.view().failed, game.rules.outcome(&game.state)), (Some(Failure::Pit), None));
    assert_eq!(game.rules.legal_moves(&game.state), []);
    assert!(game.attempt(Direction::Left).unwrap_err().to_string().contains("pit"));
}

#[test]
fn the_last_turn_wins_or_fails() {
    let after = |moves| {
        let game = play(room(json!({"turn_limit": 2})), moves);
        (game.view().turns_left, game.view().failed, game.is_won())
    };
    assert_eq!(after("d"), (Some(1), None, false));
    assert_eq!(after("dr"), (Some(0), None, true));
    assert_eq!(after("du"), (Some(0), Some(Failure::OutOfTurns), false));
}

#[test]
fn the_largest_board_full_of_goblins_has_a_small_state() {
    let goblins: Vec<Square> = (0..100).flat_map(|x| (0..100).map(move |y| [x, y])).skip(2).collect();
    let game = go_right(json!({"width": 100, "height": 100, "player": [0, 0], "exit": [0, 1], "goblins": goblins}));
    // The victim's neighbours have no room to run.
    assert_eq!(game.events, [at("kill", [1, 0])]);
    assert!(game.view().goblins.iter().eq(goblins.iter().filter(|&&goblin| goblin != [1, 0])));
    assert!(postcard::to_stdvec(&game.state).unwrap().len() < 2_600);
}
