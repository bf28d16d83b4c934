//! A game whose moves are secrets, as it is served and as the test kit judges it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnkeep::grid::Direction;
use turnkeep::{About, Catalog, Chance, Events, Invalid, Kind, Outcome, Rules, Seat, testkit};
use utoipa::ToSchema;

use crate::support::{Client, Database, TestServer};

const WAYS: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
const MOVES: usize = 4;

/// The players take turns to hide behind one of four doors, each of which leads to a room.
struct HideAndSeek<const SECRET_MOVES: bool>(Options);

#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
struct Options {
    alone: bool,
    /// Nobody knows which door leads to which room.
    maze: bool,
    /// One door, which only the players know, is locked.
    locked: bool,
    /// The event of a move names the room to everyone.
    noisy: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    rooms: [usize; 4],
    locked_door: Option<usize>,
    /// The room that each move led to.
    hideouts: Vec<usize>,
}

impl<const SECRET_MOVES: bool> Rules for HideAndSeek<SECRET_MOVES> {
    const ABOUT: About = {
        let about = About::new("hide-and-seek", "Hide and seek").seats(1, 2).with_chance();
        if SECRET_MOVES { about.with_secret_moves() } else { about.with_secrets() }
    };

    type Options = Options;
    type State = State;
    type Move = Direction;
    type Event = Option<usize>;
    type View = Vec<Option<usize>>;

    fn new(options: Options) -> Result<Self, Invalid> {
        Ok(Self(options))
    }

    fn options(&self) -> Options {
        self.0
    }

    fn seats(&self) -> usize {
        if self.0.alone { 1 } else { 2 }
    }

    fn start(&self, chance: &mut Chance) -> State {
        let mut rooms = [0, 1, 2, 3];
        if self.0.maze {
            chance.shuffle(&mut rooms);
        }
        State { rooms, locked_door: self.0.locked.then(|| chance.below(4)), hideouts: Vec::new() }
    }

    fn turn(&self, state: &State) -> Seat {
        state.hideouts.len() % self.seats()
    }

    fn legal_moves(&self, state: &State) -> Vec<Direction> {
        (0..4).filter(|&door| state.locked_door != Some(door)).map(|door| WAYS[door]).collect()
    }

    fn play(
        &self,
        state: &mut State,
        way: Direction,
        _: &mut Chance,
        events: &mut Events<Option<usize>>,
    ) -> Result<(), Invalid> {
        let door = WAYS.iter().position(|&other| other == way).filter(|&door| state.locked_door != Some(door));
        let room = state.rooms[door.ok_or_else(|| Invalid::new("that door is locked"))?];
        events.push_secret(&[self.turn(state)], Some(room), self.0.noisy.then_some(room));
        state.hideouts.push(room);
        Ok(())
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.hideouts.len() == MOVES).then_some(Outcome::Completed)
    }

    fn view(&self, state: &State, viewer: Option<Seat>) -> Self::View {
        let rooms = state.hideouts.iter().enumerate();
        rooms.map(|(index, &room)| (viewer == Some(index % self.seats())).then_some(room)).collect()
    }

    fn draw(&self, view: &Self::View, _: Option<Seat>, _: &[&str]) -> String {
        format!("{view:?}\n")
    }
}

/// What `check_secrets` says against the game for two. The disguise leaves the maze as it is.
fn complaint<const SECRET_MOVES: bool>(options: &str) -> Option<String> {
    let disguise = |state: &mut State, viewer: Option<Seat>, dice: &mut Chance| {
        let hidden = state.hideouts.iter_mut().enumerate().filter(|(index, _)| viewer != Some(index % 2));
        hidden.for_each(|(_, room)| *room = dice.below(4));
    };
    let checked = std::panic::catch_unwind(|| testkit::check_secrets::<HideAndSeek<SECRET_MOVES>>(options, disguise));
    checked.err().map(|panic| *panic.downcast().unwrap())
}

#[test]
fn the_test_kit_fails_a_public_move_that_makes_a_secret() {
    for options in ["{}", r#"{"locked": true}"#] {
        let complaint = complaint::<false>(options).unwrap();
        assert!(complaint.starts_with("the text of "), "{complaint}");
        assert!(
            complaint.contains("a secret (state.hideouts[0]), at move 1; add `with_secret_moves()`"),
            "{complaint}"
        );
    }
}

#[test]
fn the_test_kit_fails_an_event_that_tells_a_secret_move() {
    let complaint = complaint::<true>(r#"{"noisy": true}"#).unwrap();
    assert!(complaint.starts_with("an event of ") && complaint.contains("push_secret"), "{complaint}");
}

#[test]
fn the_test_kit_passes_secret_moves_and_public_ones_that_tell_nothing() {
    assert_eq!(complaint::<true>("{}"), None);
    assert_eq!(complaint::<false>(r#"{"maze": true}"#), None);
    testkit::check::<HideAndSeek<true>>("{}");
    testkit::check::<HideAndSeek<true>>(r#"{"alone": true}"#);
}

fn serve<const SECRET_MOVES: bool>() -> TestServer {
    TestServer::with(Catalog::new().with(Kind::<HideAndSeek<SECRET_MOVES>>::new()), Database::new(), |_| ())
}

/// The moves in the history, which the export's `log` must match, and the export's `moves` and `notation`.
fn moves_shown(viewer: &Client, game: &str) -> Value {
    let moves = |entries: &[Value]| {
        Value::from_iter(entries.iter().filter(|entry| entry["type"] == "move").map(|entry| entry["move"].clone()))
    };
    let (history, export) = (viewer.items(&format!("{game}/history"), 2), viewer.get(&format!("{game}/replay")).ok());
    assert_eq!(moves(&history), moves(export["log"].as_array().unwrap()));
    json!([moves(&history), export["moves"], export["notation"]])
}

#[test]
fn until_the_finish_a_move_shows_only_to_its_own_seat() {
    let server = serve::<true>();
    let mut seats =
        [(); 2].map(|()| server.seat_in(server.post("/v1/rooms/blue/join", json!({"kind": "hide-and-seek"})).ok()));
    let (game, stranger) = (seats[0].path.clone(), server.player("stranger").0);
    for (index, way) in ["up", "down", "left"].into_iter().enumerate() {
        seats[index % 2].act("moves", json!({"move": way}));
    }
    assert_eq!(moves_shown(&seats[0].player, &game), json!([["up", null, "left"], [], ""]));
    assert_eq!(moves_shown(&seats[1].player, &game), json!([[null, "down", null], [], ""]));
    for spectator in [&*server, &stranger] {
        assert_eq!(moves_shown(spectator, &game), json!([[null, null, null], [], ""]));
    }

    seats[1].act("moves", json!({"move": "right"}));
    let all = ["up", "down", "left", "right"];
    for viewer in [&*server, &seats[0].player] {
        assert_eq!(moves_shown(viewer, &game), json!([all, all, all.join(" ")]));
    }
}

#[test]
fn a_lone_player_sees_every_secret_move_and_chooses_no_seed() {
    let server = serve::<true>();
    let game = server.game(json!({"kind": "hide-and-seek", "options": {"alone": true}, "moves": "up left"}));
    assert_eq!(moves_shown(&game.player, &game.path), json!([["up", "left"], ["up", "left"], "up left"]));
    assert_eq!(moves_shown(&server, &game.path), json!([[null, null], [], ""]));
    server.post("/v1/games", json!({"kind": "hide-and-seek", "seed": 1})).problem(422, "invalid", "seed");
}

#[test]
fn other_secrets_leave_the_moves_public() {
    let server = serve::<false>();
    let game = server.game(json!({"kind": "hide-and-seek", "options": {"alone": true}, "moves": "up"}));
    assert_eq!(moves_shown(&server, &game.path), json!([["up"], ["up"], "up"]));
}
