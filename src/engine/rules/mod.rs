//! The traits and types that a game implements and uses.

pub(super) mod about;
pub(super) mod chance;
pub(super) mod events;
pub(super) mod invalid;
pub(super) mod leaderboard;
pub(super) mod outcome;

use std::fmt::{Display, Write};
use std::str::FromStr;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use super::rules::about::About;
use super::rules::invalid::{Invalid, MAX_BATCH};
use super::rules::outcome::Outcome;
use super::{Chance, Ending, Events, Help, Leaderboard, Unranked};

/// A player's place in a game, counted from 0 in joining order.
pub type Seat = usize;

/// The rules of a game. A value of the implementing type is one checked set of options.
///
/// Every method must be a pure function of its arguments: the server replays games to load them.
/// [`testkit::check`](crate::testkit::check) tests what the server relies on.
///
/// ```
/// use turnkeep::grid::Direction;
/// use turnkeep::{About, Chance, Events, Invalid, Outcome, Rules, Seat};
///
/// /// Three steps up to the top.
/// #[derive(Clone, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
/// struct Ladder {}
///
/// impl Rules for Ladder {
///     const ABOUT: About = About::new("ladder", "Ladder");
///     type Options = Self;
///     type State = u8;
///     type Move = Direction;
///     type Event = ();
///     type View = u8;
///
///     fn new(options: Self) -> Result<Self, Invalid> { Ok(options) }
///     fn options(&self) -> Self { self.clone() }
///     fn start(&self, _: &mut Chance) -> u8 { 0 }
///     fn legal_moves(&self, _: &u8) -> Vec<Direction> { vec![Direction::Up] }
///     fn play(&self, rung: &mut u8, way: Direction, _: &mut Chance, _: &mut Events<()>) -> Result<(), Invalid> {
///         if way != Direction::Up {
///             return Err(Invalid::new("the only way is up"));
///         }
///         *rung += 1;
///         Ok(())
///     }
///     fn outcome(&self, rung: &u8) -> Option<Outcome> { (*rung == 3).then_some(Outcome::Won) }
///     fn view(&self, rung: &u8, _: Option<Seat>) -> u8 { *rung }
///     fn draw(&self, rung: &u8, _: Option<Seat>, _: &[&str]) -> String { format!("rung {rung}\n") }
/// }
///
/// turnkeep::testkit::check::<Ladder>("{}");
/// ```
pub trait Rules: Sized + Send + Sync + 'static {
    /// The game's id, name and other facts that no option changes.
    const ABOUT: About;

    /// The options that a client may set for a new game. Mark the type `#[serde(deny_unknown_fields)]`.
    type Options: Serialize + DeserializeOwned + ToSchema;
    /// The game's state: all that changes in play, secrets included. Snapshots store it field by field without names,
    /// so its layout is part of the rules version.
    type State: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// One move of the game. A move is parsed from trimmed, lower-case text, and stored as it is displayed.
    type Move: Display + FromStr<Err = Invalid>;
    /// Something that a move did, for a client to animate.
    type Event: Serialize + Send + Sync;
    /// What one viewer sees of the state: `state` in the API.
    type View: Serialize + ToSchema;

    /// Checks a client's options, and makes the rules for them.
    ///
    /// # Errors
    /// If they describe no game. The client gets the reason as 422 `invalid`.
    fn new(options: Self::Options) -> Result<Self, Invalid>;

    /// The options with their defaults filled in; [`Rules::new`] must accept them again.
    fn options(&self) -> Self::Options;

    /// Sets the game up, once every seat is taken.
    fn start(&self, chance: &mut Chance) -> Self::State;

    /// Every move that [`Rules::play`] would accept. Not asked of a finished game.
    fn legal_moves(&self, state: &Self::State) -> Vec<Self::Move>;

    /// Plays a move for the seat on turn.
    ///
    /// # Errors
    /// If the move is not allowed. `state` must then be as it was, and the client gets 422 `illegal_move`.
    fn play(
        &self,
        state: &mut Self::State,
        step: Self::Move,
        chance: &mut Chance,
        events: &mut Events<Self::Event>,
    ) -> Result<(), Invalid>;

    /// The game's outcome, if play has ended it.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// The state as one seat sees it, or with `None` as a spectator does.
    fn view(&self, state: &Self::State, viewer: Option<Seat>) -> Self::View;

    /// Draws a view as plain text. `names` has each seat's player.
    fn draw(&self, view: &Self::View, viewer: Option<Seat>, names: &[&str]) -> String;

    /// The number of players. Only a one-player game has undo.
    fn seats(&self) -> usize {
        Self::ABOUT.min_seats
    }

    /// The seat that moves next.
    fn turn(&self, _state: &Self::State) -> Seat {
        0
    }

    /// How long a turn may take before the server plays a random legal move for it.
    fn turn_time(&self) -> Option<Duration> {
        None
    }

    /// The game's score, which everyone sees.
    fn score(&self, _state: &Self::State) -> Option<i64> {
        None
    }

    /// Ends the game because `seat` gives up; `None` if that seat is out already.
    fn resign(&self, _state: &mut Self::State, _seat: Seat) -> Option<Outcome> {
        Some(Outcome::Resigned)
    }

    /// Each seat's place once play has ended a game of several players: the lowest is best, and equal numbers are a
    /// tie. Not asked after a resignation, which puts that seat last.
    fn places(&self, _state: &Self::State) -> Option<Vec<u32>> {
        None
    }

    /// Reads a batch of at most [`MAX_BATCH`] moves from lower-case text. By default they stand
    /// between spaces or commas.
    ///
    /// # Errors
    /// If any part of the text is no move.
    fn read_moves(text: &str) -> Result<Vec<Self::Move>, Invalid> {
        let words = text.split(|character: char| character.is_whitespace() || character == ',');
        words.filter(|word| !word.is_empty()).take(MAX_BATCH + 1).map(str::parse).collect()
    }

    /// Adds a move that is about to be played to `notation`, as [`Rules::read_moves`] reads it.
    fn write_move(&self, _state: &Self::State, step: &Self::Move, notation: &mut String) {
        let gap = if notation.is_empty() { "" } else { " " };
        let _ = write!(notation, "{gap}{step}");
    }

    /// The ids of the leaderboards that a game with these options plays for, or why it has none.
    /// An id starts with the game's own, and holds no `/`.
    fn plays_for(&self, _help: Help) -> Result<Vec<String>, Unranked> {
        Ok(Vec::new())
    }

    /// Describes the leaderboard with this id, if some game of this kind could play for it.
    fn leaderboard(_id: &str) -> Option<Leaderboard> {
        None
    }

    /// A seat's result, by the metric names of its leaderboards; `None` if it earns no entry.
    /// It earns none on a board that is ordered by a metric which the result leaves out.
    fn metrics(&self, _state: &Self::State, _seat: Seat, _ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        None
    }
}
