//! A bug in one game's rules costs one request, and nothing else.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::json;
use turnkeep::{About, Chance, Events, Invalid, Kind, Outcome, Rules, Seat};
use utoipa::ToSchema;

use crate::support::{Database, TestServer};

/// Adds up the numbers that are played, and panics on a 13.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Brittle {
    panic_at_start: bool,
    /// The sum that `view` panics on.
    unviewable: Option<u32>,
}

struct Add(u8);

impl FromStr for Add {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        text.parse().map(Self).map_err(|_| Invalid::new("a move is a small number"))
    }
}

impl fmt::Display for Add {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Rules for Brittle {
    const ABOUT: About = About::new("brittle", "Brittle");

    type Options = Self;
    type State = u32;
    type Move = Add;
    type Event = ();
    type View = u32;

    fn new(options: Self) -> Result<Self, Invalid> {
        Ok(options)
    }

    fn options(&self) -> Self {
        self.clone()
    }

    fn start(&self, _: &mut Chance) -> u32 {
        assert!(!self.panic_at_start, "a planted bug");
        0
    }

    fn legal_moves(&self, _: &u32) -> Vec<Add> {
        vec![Add(1)]
    }

    fn play(&self, sum: &mut u32, Add(number): Add, _: &mut Chance, _: &mut Events<()>) -> Result<(), Invalid> {
        // The change comes first, so that a half-played move would show.
        *sum += u32::from(number);
        assert_ne!(number, 13, "a planted bug");
        Ok(())
    }

    fn outcome(&self, _: &u32) -> Option<Outcome> {
        None
    }

    fn view(&self, sum: &u32, _: Option<Seat>) -> u32 {
        assert_ne!(Some(*sum), self.unviewable, "a planted bug");
        *sum
    }

    fn draw(&self, sum: &u32, _: Option<Seat>, _: &[&str]) -> String {
        sum.to_string()
    }
}

fn serve() -> TestServer {
    TestServer::with(turnkeep::cli::built_in_games().with(Kind::<Brittle>::new()), Database::new(), |_| ())
}

#[test]
fn a_panic_in_play_leaves_the_game_as_it_was() {
    let mut server = serve();
    let mut other = server.twenty48(4);
    let mut game = server.game(json!({"kind": "brittle", "moves": "2"}));
    let before = game.fetch().clone();
    for body in [json!({"move": "13"}), json!({"moves": "1 13"})] {
        let problem = game.attempt("moves", body).problem(500, "internal", "");
        assert!(!problem.to_string().contains("planted"), "{problem}");
        assert_eq!(game.fetch(), &before);
        other.step();
    }
    assert_eq!(game.step()["state"], 3);
    server.restart(|_| ());
    assert_eq!(game.step()["state"], 4);
}

#[test]
fn a_panic_in_start_stores_no_game() {
    let server = serve();
    server
        .post("/v1/games", json!({"kind": "brittle", "options": {"panic_at_start": true}}))
        .problem(500, "internal", "");
    assert_eq!(server.items("/v1/games", 20).len(), 0);
    server.game(json!({"kind": "brittle"})).step();
}

#[test]
fn a_panic_in_view_spoils_only_the_answers_that_show_that_state() {
    let server = serve();
    let mut other = server.twenty48(4);
    let mut game = server.game(json!({"kind": "brittle", "options": {"unviewable": 1}, "moves": "1 1"}));
    let before = game.fetch().clone();
    for rest in ["?version=1", "/history?states=true"] {
        game.get(rest).problem(500, "internal", "");
        assert_eq!(game.fetch(), &before);
        other.step();
    }
    assert_eq!(game.step()["state"], 3);
}

#[test]
fn a_game_that_cannot_be_shown_is_left_out_of_lists_and_can_be_undone() {
    let server = serve();
    let other = server.twenty48(4);
    let mut game = server.game(json!({"kind": "brittle", "options": {"unviewable": 1}}));
    game.attempt("moves", json!({"move": "1"})).problem(500, "internal", "");
    assert_eq!(server.items("/v1/games", 1).iter().map(|listed| &listed["id"]).collect::<Vec<_>>(), [&other["id"]]);
    assert_eq!(game.act("undo", json!({}))["state"], 0);
}
