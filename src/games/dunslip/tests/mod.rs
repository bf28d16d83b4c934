//! What the engine asks of the game, and the helpers that all of its tests share.

mod files;
mod maps;
mod moves;
mod starter;

use serde_json::json;

use super::*;
use crate::engine::levels::level_id;
use crate::engine::testkit;

/// `base`, with the fields of `changes` added or replaced.
fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// An empty 5 × 5 room with the player in the middle of the left side, and then `changes`.
fn room(changes: Value) -> Value {
    with(json!({"width": 5, "height": 5, "player": [0, 2], "exit": [1, 4]}), changes)
}

fn worked_puzzle() -> Value {
    json!({
        "width": 10, "height": 10, "player": [4, 4], "exit": [2, 2], "treasures": [[4, 9]], "goblins": [[8, 7]],
        "walls": [{"at": [8, 8], "side": "right"}, {"at": [1, 0], "side": "left"}],
    })
}

fn busy_room() -> Value {
    room(json!({
        "treasures": [[4, 0], [0, 4]], "goblins": [[2, 2], [2, 1], [3, 2], [1, 0], [4, 3]], "pits": [[2, 0]],
        "walls": [{"at": [1, 3], "side": "right"}, {"at": [3, 1], "side": "up"}],
        "turn_limit": 12, "exit_opens": "all",
    }))
}

struct Played {
    rules: Dunslip,
    state: State,
    /// The events of the last move.
    events: Vec<Value>,
}

fn play(map: Value, moves: &str) -> Played {
    let rules = Dunslip::new(PuzzleOptions { level: None, map: Some(map) }).unwrap();
    let mut game = Played { state: State::new(&rules.puzzle.map), rules, events: Vec::new() };
    read_directions(moves).unwrap().into_iter().for_each(|way| game.attempt(way).unwrap());
    game
}

impl Played {
    fn attempt(&mut self, way: Direction) -> Result<(), Invalid> {
        let mut events = Events::default();
        self.rules.play(&mut self.state, way, &mut Chance::new([0; 32], 0), &mut events)?;
        self.events = events.seen_by(None).map(|event| json!(event)).collect();
        Ok(())
    }

    fn view(&self) -> View {
        self.rules.view(&self.state, None)
    }

    fn is_won(&self) -> bool {
        self.rules.outcome(&self.state) == Some(Outcome::Won)
    }
}

#[test]
fn passes_the_test_kit() {
    for options in [json!({"map": busy_room()}), json!({"level": "pack/1", "map": worked_puzzle()})] {
        testkit::check::<Dunslip>(&options.to_string());
    }
}

#[test]
fn the_playthrough_is_frozen() {
    // The first game soon ends in the pit; the second runs to its turn limit.
    let maps = [busy_room(), with(busy_room(), json!({"pits": [], "turn_limit": 30}))];
    let games = maps.map(|map| testkit::playthrough::<Dunslip>(&json!({"map": map}).to_string(), 100));
    insta::assert_snapshot!(games.join("\n"));
}

#[test]
fn the_level_id_is_frozen() {
    assert_eq!(level_id("dunslip", &Dunslip::read_map(&worked_puzzle()).unwrap()), "606d55a41f35b719f03c");
}

#[test]
fn only_an_unassisted_level_has_a_leaderboard() {
    let boards = |level: Option<&str>, assisted| {
        let options = PuzzleOptions { level: level.map(Into::into), map: Some(worked_puzzle()) };
        Dunslip::new(options).unwrap().plays_for(Help { undone: true, assisted })
    };
    let id = &boards(Some("pack/1"), false).unwrap()[0];
    let board = Dunslip::leaderboard(id).unwrap();
    assert_eq!(board.order(), ["moves", "-treasures"]);
    assert_eq!(board.level.as_deref(), id.strip_prefix("dunslip-"));
    assert_eq!(boards(Some("pack/1"), true), Err(Unranked::Assisted));
    assert_eq!(boards(None, false), Err(Unranked::CustomStart));
    assert!(Dunslip::leaderboard("dunslip-starter").is_none());
}

#[test]
fn only_a_win_earns_an_entry() {
    let game = play(worked_puzzle(), "drdruld");
    let metrics = |outcome| game.rules.metrics(&game.state, 0, Ending { outcome, moves: 7, time: 0 });
    assert_eq!(metrics(Outcome::Won), Some(vec![("moves", 7), ("treasures", 1)]));
    assert_eq!(metrics(Outcome::Resigned), None);
}

#[test]
fn the_drawing_shows_what_lies_under_the_player() {
    let drawn = |changes| {
        let game = play(room(changes), "r");
        game.rules.draw(&game.view(), None, &[])
    };
    assert!(drawn(json!({"pits": [[2, 2]]})).contains(" @O"));
    assert!(drawn(json!({"exit": [4, 2]})).contains(" @E|"));
}
