//! The fields of a script's default export, and what makes them fit together.

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::options::{Declaration, ID_FORM, is_id};
use super::protocol::Edition;
use crate::engine::json;
use crate::engine::text::{is_unprintable, quoted};

const MAX_NAME_CHARS: usize = 60;
const MAX_TEXT_CHARS: usize = 4000;
const MAX_PLAYERS: usize = 16;

/// A function among a script's fields, as the harness writes one in the manifest.
pub(super) struct Function;

impl<'de> Deserialize<'de> for Function {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let is_function = Value::deserialize(source)? == json!({"function": true});
        is_function.then_some(Self).ok_or_else(|| D::Error::custom("must be a function"))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "must be a number of players, or [min, max]")]
enum Players {
    Exactly(usize),
    Between(usize, usize),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum OnTimeout {
    #[default]
    Forfeit,
    Move,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Undo {
    Turn,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "must be a number of seconds, or a function of the options")]
enum TimeLimit {
    Seconds(#[expect(dead_code, reason = "the harness reads the value")] f64),
    Computed(Function),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "an object with an `order`")]
pub(super) struct Ranking {
    pub(super) order: Vec<String>,
    pub(super) metrics: Option<Function>,
    #[serde(default)]
    pub(super) won_only: bool,
    pub(super) season: Option<Value>,
}

/// The fields that a script exports. A manifest is stored with each version, so one that was accepted must stay so.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Manifest {
    pub(super) id: String,
    pub(super) name: String,
    #[serde(default)]
    pub(super) description: String,
    #[serde(default)]
    pub(super) move_help: String,
    players: Option<Players>,
    #[serde(default)]
    pub(super) options: IndexMap<String, Declaration>,
    #[serde(rename = "start")]
    _start: Function,
    #[serde(rename = "play")]
    _play: Function,
    #[serde(rename = "result")]
    _result: Function,
    pub(super) legal_moves: Option<Function>,
    turn: Option<Function>,
    pub(super) score: Option<Function>,
    pub(super) view: Option<Function>,
    #[serde(rename = "draw")]
    _draw: Option<Function>,
    secrets: Option<bool>,
    #[serde(default)]
    pub(super) open_seed: bool,
    pub(super) leaderboard: Option<Ranking>,
    #[serde(default)]
    pub(super) on_timeout: OnTimeout,
    pub(super) bot: Option<Function>,
    pub(super) on_retire: Option<Function>,
    pub(super) undo: Option<Undo>,
    time_limit: Option<TimeLimit>,
}

/// Refuses an id that a script cannot have beside the Rust games `taken`, whose leaderboards start with their ids.
pub(crate) fn check_id<'a>(id: &str, taken: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    if !is_id(id) {
        return Err(format!("id: {} is not {ID_FORM}", quoted(id)));
    }
    let is_under = |other: &&str| id.strip_prefix(other).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    match taken.into_iter().chain(["contest"]).find(is_under) {
        Some(other) => Err(format!("id: {other} is taken, as is any id that starts with {other}-; choose another")),
        None => Ok(()),
    }
}

impl Manifest {
    /// Reads and checks a script's manifest. An error starts with the field at fault, if there is one.
    pub(super) fn read(text: &str, edition: Edition) -> Result<Self, String> {
        let manifest: Self = json::read_shape(&mut serde_json::Deserializer::from_str(text))?;
        check_id(&manifest.id, [])?;
        manifest.flaw(edition).map_or(Ok(manifest), |flaw| Err(flaw.into()))
    }

    pub(super) fn seats(&self) -> (usize, usize) {
        match self.players.unwrap_or(Players::Exactly(1)) {
            Players::Exactly(count) => (count, count),
            Players::Between(min, max) => (min, max),
        }
    }

    pub(super) fn has_secrets(&self) -> bool {
        self.secrets == Some(true)
    }

    fn flaw(&self, edition: Edition) -> Option<&'static str> {
        let ((min, max), name) = (self.seats(), self.name.trim());
        let is_long = |text: &str, limit| text.chars().count() > limit;
        let flaws = [
            (
                name.is_empty() || is_long(name, MAX_NAME_CHARS) || name.contains(is_unprintable),
                "name: must be one line of 1 to 60 characters",
            ),
            (is_long(&self.description, MAX_TEXT_CHARS), "description: holds at most 4,000 characters"),
            (is_long(&self.move_help, MAX_TEXT_CHARS), "moveHelp: holds at most 4,000 characters"),
            (min < 1 || min > max || max > MAX_PLAYERS, "players: must be from 1 to 16, with the lower number first"),
            (max > 1 && self.turn.is_none(), "players: with several, add `turn(state)`, which gives the seat to move"),
            (self.has_secrets() && self.view.is_none(), "secrets: add `view(state, seat)`, which leaves them out"),
            (
                self.view.is_some() && self.secrets.is_none() && edition > Edition::First,
                "view: add `secrets: true` if it hides anything, which the history and bots would else give away, \
                 or `secrets: false` if it does not",
            ),
            (self.open_seed && (self.has_secrets() || max > 1), "openSeed: is only for one player, without `secrets`"),
            (self.undo.is_some() && self.has_secrets(), "undo: cannot go with `secrets`, since a move can reveal one"),
            (self.undo.is_some() && max == 1, "undo: is for several players; a game for one has undo without it"),
            (self.on_retire.is_some() && max < 3, "onRetire: is only for three or more players; a game of two ends"),
            (self.time_limit.is_some() && min > 1, "timeLimit: is only for one player; a table has `bank_seconds`"),
            (self.leaderboard.is_some() && max > 1, "leaderboard: is only for one player"),
            (
                self.on_timeout == OnTimeout::Move && self.bot.is_none() && self.legal_moves.is_none(),
                "onTimeout: \"move\" needs `bot` or `legalMoves`",
            ),
        ];
        flaws.into_iter().find_map(|(is_flawed, flaw)| is_flawed.then_some(flaw))
    }
}
