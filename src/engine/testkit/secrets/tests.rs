//! Games that leak in each way, which the check must catch.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::*;
use crate::engine::grid::Direction;
use crate::engine::{About, Outcome};

/// Two seats step up and down by turns, beside a coin that only seat 1 may see.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
struct HiddenCoin {
    leak: Option<Leak>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Leak {
    View,
    Score,
    LegalMoves,
    Refusal,
    Event,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    heads: bool,
    steps: usize,
}

impl HiddenCoin {
    fn leaked(&self, through: Leak, state: &State) -> bool {
        self.leak == Some(through) && state.heads
    }
}

impl Rules for HiddenCoin {
    const ABOUT: About = About::new("hidden-coin", "Hidden coin").seats(2, 2).with_chance().with_secrets();

    type Options = Self;
    type State = State;
    type Move = Direction;
    type Event = bool;
    type View = bool;

    fn new(options: Self) -> Result<Self, Invalid> {
        Ok(options)
    }

    fn options(&self) -> Self {
        *self
    }

    fn start(&self, chance: &mut Chance) -> State {
        State { heads: chance.below(2) == 0, steps: 0 }
    }

    fn legal_moves(&self, state: &State) -> Vec<Direction> {
        let way = [Direction::Up, Direction::Down][self.turn(state)];
        vec![way; 1 + usize::from(self.leaked(Leak::LegalMoves, state))]
    }

    fn play(
        &self,
        state: &mut State,
        way: Direction,
        _: &mut Chance,
        events: &mut Events<bool>,
    ) -> Result<(), Invalid> {
        if !self.legal_moves(state).contains(&way) {
            return Err(Invalid::new(if self.leaked(Leak::Refusal, state) { "not on heads" } else { "not now" }));
        }
        events.push_secret(&[1], state.heads, self.leaked(Leak::Event, state));
        state.steps += 1;
        Ok(())
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.steps == 4).then_some(Outcome::Completed)
    }

    fn view(&self, state: &State, viewer: Option<Seat>) -> bool {
        if viewer == Some(1) { state.heads } else { self.leaked(Leak::View, state) }
    }

    fn draw(&self, view: &bool, _: Option<Seat>, _: &[&str]) -> String {
        view.to_string()
    }

    fn turn(&self, state: &State) -> Seat {
        state.steps % 2
    }

    fn score(&self, state: &State) -> Option<i64> {
        Some(self.leaked(Leak::Score, state).into())
    }
}

fn check_with_coin_flipped(options: &str) {
    check_secrets::<HiddenCoin>(options, |state, viewer, _| state.heads ^= viewer != Some(1));
}

#[test]
fn a_game_that_keeps_its_secret_passes() {
    check_with_coin_flipped("{}");
}

#[test]
fn each_leak_is_caught_and_named() {
    for (leak, named) in [
        ("view", "the view"),
        ("score", "the score"),
        ("legal_moves", "the list of legal moves"),
        ("refusal", "the refusal of down"),
        ("event", "an event of up"),
    ] {
        let failure = std::panic::catch_unwind(|| check_with_coin_flipped(&format!(r#"{{"leak": "{leak}"}}"#)));
        let message = failure.expect_err(leak).downcast::<String>().unwrap();
        assert!(message.contains(&format!("{named} tells seat 0 a secret")), "{message}");
    }
}

#[test]
#[should_panic(expected = "the disguise never changed the state")]
fn a_disguise_that_does_nothing_fails() {
    check_secrets::<HiddenCoin>("{}", |_, _, _| {});
}
