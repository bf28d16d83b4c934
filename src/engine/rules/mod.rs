pub(super) mod chance;
pub(super) mod events;
pub(super) mod leaderboard;

use std::fmt::{Display, Write};
use std::str::FromStr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Chance, Ending, Events, Help, Leaderboard, Unranked};

/// A place at the table, counted from 0 in joining order.
pub type Seat = usize;

/// The most moves that one request may hold.
pub const MAX_BATCH: usize = 100_000;

/// Why an option, a level or a move is refused, in words for whoever sent it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

impl Invalid {
    /// A refusal that names the cause and, where it can, the cure.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    pub(crate) fn too_many_moves() -> Self {
        Self(format!("a batch holds at most {MAX_BATCH} moves"))
    }
}

/// How a game ended.
// Snapshots store the variants by number: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The player reached the goal.
    Won,
    /// The player reached the goal, and played on until no move was left.
    Overvictory,
    /// No move was left before the goal.
    Lost,
    /// A game for several players was played to its end.
    Completed,
    /// A player gave up.
    Resigned,
    /// Nobody moved for too long, or the table never filled.
    Abandoned,
}

/// What is true of a game whatever its options. Start from [`About::new`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct About {
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) version: u32,
    pub(crate) min_seats: usize,
    pub(crate) max_seats: usize,
    pub(crate) has_chance: bool,
    pub(crate) has_secrets: bool,
    pub(crate) has_secret_moves: bool,
    pub(crate) move_help: &'static str,
    pub(crate) rules_text: &'static str,
}

impl About {
    /// A one-player game without chance or secrets, at rules version 1. `id` is its `kind` in the
    /// API: lower-case letters, digits and hyphens.
    pub const fn new(id: &'static str, name: &'static str) -> Self {
        Self {
            id,
            name,
            version: 1,
            min_seats: 1,
            max_seats: 1,
            has_chance: false,
            has_secrets: false,
            has_secret_moves: false,
            move_help: "",
            rules_text: "",
        }
    }

    /// The game's `kind` in the API.
    pub const fn id(&self) -> &'static str {
        self.id
    }

    /// Sets the rules version. A stored game is replayed by the version it began with, so changed
    /// rules are a new type with a higher version, served beside the old one.
    pub const fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Sets the fewest and the most players, at most 16.
    pub const fn seats(self, min_seats: usize, max_seats: usize) -> Self {
        assert!(1 <= min_seats && min_seats <= max_seats && max_seats <= 16);
        Self { min_seats, max_seats, ..self }
    }

    /// Says that the game uses [`Chance`], so that a chosen seed leaves it unranked.
    pub const fn with_chance(self) -> Self {
        Self { has_chance: true, ..self }
    }

    /// Says that viewers see different things, so that no client may choose the seed.
    pub const fn with_secrets(self) -> Self {
        Self { has_secrets: true, ..self }
    }

    /// Says that a move's text is a secret, as `place:a1` is in Battleship: until the game is
    /// finished, only the seat that made a move is shown it. Implies [`About::with_secrets`].
    pub const fn with_secret_moves(self) -> Self {
        Self { has_secret_moves: true, ..self.with_secrets() }
    }

    /// Sets how a move is written, and the rules in a few sentences, of which the home page shows the first.
    pub const fn help(self, move_help: &'static str, rules_text: &'static str) -> Self {
        Self { move_help, rules_text, ..self }
    }
}

/// A game. A value of the implementing type is one checked set of options.
///
/// Every method must be a pure function of its arguments: the server replays games to load them.
/// [`testkit::check`](crate::testkit::check) tests what the server relies on.
pub trait Rules: Sized + Send + Sync + 'static {
    /// The game's id, name and nature.
    const ABOUT: About;

    /// What a client may set. Mark it `#[serde(deny_unknown_fields)]`.
    type Options: Serialize + DeserializeOwned + ToSchema;
    /// All that changes in play, secrets included. Snapshots store it field by field without
    /// names, so its layout is part of the rules version.
    type State: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// One move. It is parsed from trimmed, lower-case text, and stored as it is displayed.
    type Move: Display + FromStr<Err = Invalid>;
    /// Something that a move did, for a client to animate.
    type Event: Serialize + Send + Sync;
    /// What one viewer sees of the state: `state` in the API.
    type View: Serialize + ToSchema;

    /// Checks the options.
    fn new(options: Self::Options) -> Result<Self, Invalid>;

    /// The options with their defaults filled in; [`Rules::new`] must accept them again.
    fn options(&self) -> Self::Options;

    /// Sets the game up, once every seat is taken.
    fn start(&self, chance: &mut Chance) -> Self::State;

    /// Every move that [`Rules::play`] would accept. Not asked of a finished game.
    fn legal_moves(&self, state: &Self::State) -> Vec<Self::Move>;

    /// Plays a move for the seat on turn, or refuses it and leaves `state` as it was.
    fn play(
        &self,
        state: &mut Self::State,
        step: Self::Move,
        chance: &mut Chance,
        events: &mut Events<Self::Event>,
    ) -> Result<(), Invalid>;

    /// How the game ended, if play has ended it.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// What a seat sees, or with `None` a spectator.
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

    /// The score, which everyone sees.
    fn score(&self, _state: &Self::State) -> Option<i64> {
        None
    }

    /// Ends the game because `seat` gives up; `None` if that seat has no more say.
    fn resign(&self, _state: &mut Self::State, _seat: Seat) -> Option<Outcome> {
        Some(Outcome::Resigned)
    }

    /// Reads a batch of at most [`MAX_BATCH`] moves from lower-case text. By default they stand
    /// between spaces or commas.
    fn read_moves(text: &str) -> Result<Vec<Self::Move>, Invalid> {
        let words = text.split(|mark: char| mark.is_whitespace() || mark == ',');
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
