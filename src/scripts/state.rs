//! The state of a scripted game. The call that makes a state also answers all that may be asked of it, so that
//! showing, ranking and resigning a game never wait for the script.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::boards::{MOVES, SCORE};
use super::kind::ScriptSetup;
use super::worker;
use crate::engine::text::quoted;
use crate::engine::{
    AnyKind, AnyState, Cell, Chance, Drawing, Ending, Fault, GameSize, Invalid, MoveText, NotPlayed, Outcome, Seat,
    interned, json,
};

/// An export holds every move in effect at once.
const MAX_MOVE_BYTES: u32 = 16 << 20;

#[derive(Deserialize)]
struct Facts {
    /// Kept as QuickJS wrote it, so that no number changes on the way.
    state: Box<RawValue>,
    /// A spectator's and then each seat's; none if everyone sees the state.
    views: Vec<Box<RawValue>>,
    legal_moves: Vec<MoveText>,
    turn: Seat,
    score: Option<i64>,
    result: Option<GameResult>,
    metrics: BTreeMap<String, i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum GameResult {
    Won(bool),
    Places(Vec<u64>),
}

/// An event, and the seats that alone are told of it.
type Event = (Box<RawValue>, Option<Vec<Seat>>);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Played { events: Vec<Event>, returned_state: bool, facts: Facts },
    Refused(String),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Drawn {
    Text(String),
    Cells(Vec<Vec<Cell>>),
}

pub(super) struct ScriptState {
    setup: Arc<ScriptSetup>,
    facts: Arc<Facts>,
    /// The length of all moves that led here.
    move_bytes: u32,
    events: Vec<Event>,
    /// The last `play` returned a state and left its own as it was.
    pub(super) has_returned_state: bool,
}

impl ScriptSetup {
    fn call<T: DeserializeOwned>(
        &self,
        entry: &'static str,
        args: &[&str],
        chance: Option<&mut Chance>,
    ) -> Result<T, Fault> {
        worker::call(self.kind.rules.hash, entry, &[&[self.options.get()], args].concat(), chance)
    }
}

impl ScriptState {
    fn new(setup: Arc<ScriptSetup>, facts: Arc<Facts>, move_bytes: u32) -> Self {
        Self { setup, facts, move_bytes, events: Vec::new(), has_returned_state: false }
    }

    pub(super) fn start(setup: Arc<ScriptSetup>, chance: &mut Chance) -> Result<Self, Fault> {
        let facts = setup.call("start", &[], Some(chance))?;
        Ok(Self::new(setup, facts, 0))
    }

    pub(super) fn restore(setup: Arc<ScriptSetup>, saved: &[u8]) -> Result<Option<Self>, Fault> {
        let Ok((move_bytes, state)) = postcard::from_bytes(saved) else { return Ok(None) };
        let facts = setup.call("restore", &[state], None)?;
        Ok(Some(Self::new(setup, facts, move_bytes)))
    }

    fn view_of(&self, viewer: Option<Seat>) -> &RawValue {
        self.facts.views.get(viewer.map_or(0, |seat| seat + 1)).unwrap_or(&self.facts.state)
    }
}

impl AnyState for ScriptState {
    fn fork(&self) -> Box<dyn AnyState> {
        Box::new(Self::new(self.setup.clone(), self.facts.clone(), self.move_bytes))
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(&(self.move_bytes, self.facts.state.get())).expect("a number and a text can be serialised")
    }

    fn size(&self) -> Option<GameSize> {
        let Facts { state, views, legal_moves, .. } = &*self.facts;
        let texts = views.iter().chain(self.events.iter().map(|(event, _)| event)).chain([state, &self.setup.options]);
        let moves = legal_moves.iter().map(|step| size_of::<MoveText>() + step.len());
        let shown: usize = texts.map(|text| text.get().len()).chain(moves).sum();
        Some(GameSize { shown: shown as u32, snapshot: state.get().len() as u32 })
    }

    fn play(&mut self, step: &str, chance: &mut Chance) -> Result<(), NotPlayed> {
        // An export may hold any text as a move.
        if self.setup.kind.read_move(step)? != step
            || self.setup.kind.about().lists_moves && !self.facts.legal_moves.iter().any(|legal| legal == step)
        {
            return Err(Invalid::new(format!("{} is not among the legal moves", quoted(step))).into());
        }
        let move_bytes = self.move_bytes + step.len() as u32;
        if move_bytes > MAX_MOVE_BYTES {
            return Err(Invalid::new("the game's moves hold their limit of 16 MiB; it can still be resigned").into());
        }
        match self.setup.call("play", &[self.facts.state.get(), step, &self.facts.turn.to_string()], Some(chance))? {
            Answer::Refused(reason) => Err(Invalid::new(reason).into()),
            Answer::Played { events, returned_state, facts } => {
                (self.facts, self.move_bytes) = (Arc::new(facts), move_bytes);
                (self.events, self.has_returned_state) = (events, returned_state);
                Ok(())
            }
        }
    }

    fn bot_move(&self, chance: &mut Chance) -> Result<Option<MoveText>, Fault> {
        let (view, moves) = (self.view_of(Some(self.facts.turn)), json::raw(&self.facts.legal_moves));
        let has_bot = self.setup.kind.about().has_bot;
        has_bot.then(|| self.setup.call("bot", &[view.get(), moves.get()], Some(chance))).transpose()
    }

    fn resign(&mut self, _: Seat) -> Option<Outcome> {
        Some(Outcome::Resigned)
    }

    fn forget_events(&mut self) {
        self.events = Vec::new();
    }

    fn legal_moves(&self) -> Vec<MoveText> {
        self.facts.legal_moves.clone()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.facts.result.as_ref().map(|result| match result {
            GameResult::Won(true) => Outcome::Won,
            GameResult::Won(false) => Outcome::Lost,
            GameResult::Places(_) => Outcome::Completed,
        })
    }

    fn places(&self) -> Option<Vec<u64>> {
        match self.facts.result.as_ref()? {
            GameResult::Places(places) => Some(places.clone()),
            GameResult::Won(_) => None,
        }
    }

    fn turn(&self) -> Seat {
        self.facts.turn
    }

    fn score(&self) -> Option<i64> {
        self.facts.score
    }

    fn view(&self, viewer: Option<Seat>) -> Box<RawValue> {
        self.view_of(viewer).to_owned()
    }

    fn events(&self, viewer: Option<Seat>) -> Box<RawValue> {
        let is_told = |seats: &Vec<Seat>| viewer.is_some_and(|seat| seats.contains(&seat));
        let told = self.events.iter().filter(|(_, seats)| seats.as_ref().is_none_or(is_told));
        json::raw(&told.map(|(event, _)| event).collect::<Vec<_>>())
    }

    fn draw(&self, viewer: Option<Seat>, _: &[&str]) -> Result<Drawing, Fault> {
        Ok(match self.setup.call("draw", &[self.view_of(viewer).get()], None)? {
            Drawn::Text(text) if text.ends_with('\n') => Drawing::of_text(text),
            Drawn::Text(text) => Drawing::of_text(text + "\n"),
            Drawn::Cells(rows) => Drawing::of_cells(rows),
        })
    }

    fn metrics(&self, _: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        let is_ranked =
            if self.setup.kind.rules.ranks_only_wins { ending.outcome == Outcome::Won } else { ending.moves > 0 };
        let own = self.facts.metrics.iter().map(|(name, &value)| (interned::text(name), value));
        is_ranked
            .then(|| own.chain(self.facts.score.map(|score| (SCORE, score))).chain([(MOVES, ending.moves)]).collect())
    }
}
