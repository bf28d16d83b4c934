//! Games with their types erased: the traits, in text and JSON, through which the rest of the server plays any game.

pub(super) mod access;
pub(super) mod catalog;
pub(super) mod drawing;
pub(super) mod fault;
pub(super) mod kind;
pub(super) mod turns;

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use serde_json::value::RawValue;

use super::levels::AnyLevels;
use super::search::{Budget, Found, Optimize};
use super::{
    About, Chance, Context, Drawing, Ending, Fault, Help, Invalid, Leaderboard, NextMove, NotPlayed, Outcome,
    RulesAccess, RulesHash, Seat, Seats, Timestamp, Unranked,
};

/// A move as its game displays it. Short ones need no allocation.
pub(crate) type MoveText = compact_str::CompactString;

pub(crate) trait AnyKind: Send + Sync {
    fn about(&self) -> &About;
    fn options_schema(&self) -> Value;
    fn state_schema(&self) -> Value;
    /// The name of a Rust game's type, and the schema of its events if it gives one. `None` for a script.
    fn type_and_event_schema(&self) -> Option<(&'static str, Option<Value>)> {
        None
    }
    fn set_up(&self, options: &str) -> Result<Arc<dyn AnySetup>, Invalid>;
    fn read_move(&self, text: &str) -> Result<MoveText, Invalid>;
    fn read_moves(&self, notation: &str) -> Result<Vec<MoveText>, Invalid>;
    fn leaderboard(&self, id: &str) -> Option<Leaderboard>;

    /// The SHA-256 of a script's `rules.js`; `None` for rules in Rust.
    fn rules_hash(&self) -> Option<RulesHash> {
        None
    }

    /// The edition of the runtime that a script runs under.
    fn edition(&self) -> Option<u32> {
        None
    }

    fn levels(&self) -> Result<&dyn AnyLevels, Invalid> {
        Err(lacks(self.about(), "levels"))
    }

    fn search(&self) -> Result<&dyn AnySearch, Invalid> {
        Err(lacks(self.about(), "solver"))
    }
}

fn lacks(about: &About, what: &str) -> Invalid {
    Invalid::new(format!("kind {} has no {what}", about.id))
}

/// A kind with its options.
pub(crate) trait AnySetup: Send + Sync {
    fn options(&self) -> Box<RawValue>;
    fn seats(&self) -> usize;
    fn turn_time(&self) -> Option<Duration>;
    fn plays_for(&self, help: Help) -> Result<Vec<String>, Unranked>;
    /// The size of a game with these options, unless its state gives a size of its own.
    fn size(self: Arc<Self>) -> GameSize;
    fn start(self: Arc<Self>, chance: &mut Chance, at: Timestamp, _: RulesAccess) -> Result<Box<dyn AnyState>, Fault>;
    /// Reads a state that [`AnyState::save`] wrote; `None` if `saved` is no state.
    fn restore(self: Arc<Self>, saved: &[u8], _: RulesAccess) -> Result<Option<Box<dyn AnyState>>, Fault>;
    /// Writes a game's moves as one text. `chance` gives the random numbers of each step.
    fn notation(&self, moves: &[MoveText], chance: &dyn Fn(u32) -> Chance) -> String;

    /// Each seat's time for the whole game, and what each of its moves adds to that.
    fn bank_and_increment(&self) -> Option<(Duration, Duration)> {
        None
    }

    /// Reads what [`AnyState::save_final`] wrote, without running the rules.
    fn restore_final(self: Arc<Self>, _saved: &[u8]) -> Option<Box<dyn AnyState>> {
        None
    }
}

/// A game's state, and the events of the move that led to it.
pub(crate) trait AnyState: Any + Send + Sync {
    /// A copy of the state, without the events.
    fn fork(&self) -> Box<dyn AnyState>;
    fn save(&self) -> Vec<u8>;
    fn play(&mut self, step: &str, context: Context, _: RulesAccess) -> Result<(), NotPlayed>;
    fn resign(&mut self, seat: Seat) -> Option<Outcome>;
    fn forget_events(&mut self);
    /// The legal moves of a seat that is on turn.
    fn legal_moves(&self, seat: Seat) -> Vec<MoveText>;
    fn outcome(&self) -> Option<Outcome>;
    /// Each seat's place in a finished game, where the lowest number is best.
    fn places(&self) -> Option<Vec<u64>>;
    fn turns(&self) -> Seats;
    fn score(&self) -> Option<i64>;
    fn view(&self, viewer: Option<Seat>) -> Box<RawValue>;
    fn events(&self, viewer: Option<Seat>) -> Box<RawValue>;
    fn draw(&self, viewer: Option<Seat>, names: &[&str], _: RulesAccess) -> Result<Drawing, Fault>;
    fn metrics(&self, seat: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>>;

    /// Lets the rules deal with a seat that leaves a game which goes on.
    fn retire(&mut self, _: Context, _: RulesAccess) -> Result<(), Fault> {
        Ok(())
    }

    /// Each seat's score in a finished game, if its result has them.
    fn scores(&self) -> Option<Vec<i64>> {
        None
    }

    /// The time limit of a game for one, if this is its first state and it has one.
    fn time_limit(&self) -> Option<Duration> {
        None
    }

    /// Whether the move that has just led to this state drew chance.
    fn drew_chance(&self) -> bool {
        true
    }

    /// The size of this state, if that does not follow from the game's options.
    fn size(&self) -> Option<GameSize> {
        None
    }

    /// Saves a script's last state with its events, views and result, so that the finished game needs no rules.
    fn save_final(&self) -> Option<Vec<u8>> {
        None
    }

    /// Announces the moves that come next, each with its seat, so that a script can play many in one request.
    fn expect(&mut self, _moves: &mut dyn Iterator<Item = NextMove>) {}

    /// Whether the script has played the next expected move already.
    fn has_played_ahead(&self) -> bool {
        false
    }

    /// The move that a script's tree search finds in `time`. It sees the whole state, so it is not for secrets.
    fn search_move(&self, _: Context, _time: Duration, _: RulesAccess) -> Option<MoveText> {
        None
    }

    /// What the rules' own bot would play for a seat on turn, if they have one.
    fn bot_move(&self, _: Seat, _chance: &mut Chance, _: RulesAccess) -> Result<Option<MoveText>, Fault> {
        Ok(None)
    }
}

/// A kind's search for good moves.
pub(crate) trait AnySearch: Send + Sync {
    fn optimizes(&self) -> &'static [Optimize];
    fn search(&self, game: &dyn AnyState, optimize: Optimize, budget: &Budget) -> Found<MoveText>;
}

/// Roughly how many bytes a game takes.
#[derive(Clone, Copy)]
pub(crate) struct GameSize {
    /// The bytes of a game's options and state, as JSON.
    pub(crate) shown: u32,
    pub(crate) snapshot: u32,
}
