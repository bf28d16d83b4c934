//! A scripted game's set-up and states. The request that makes a state also answers all that may be asked of it, so
//! that showing, ranking and resigning a game never wait for the script.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::boards::{MOVES, SCORE, TIME};
use super::declared::{Declared, read_move};
use super::job::{self, Answers, FirstRequest};
use super::options::{BANK_SECONDS, INCREMENT_SECONDS, PLAYERS, TURN_SECONDS};
use super::protocol::{Event, Facts, GameResult, Moment, Returned, Task, Transition};
use crate::engine::text::quoted;
use crate::engine::{
    AnySetup, AnyState, Cell, Chance, Context, Drawing, Ending, Fault, GameSize, Help, Invalid, MoveText, NextMove,
    NotPlayed, Outcome, Position, RulesAccess, Seat, Seats, Timestamp, Unranked, interned, json, ratings,
};

/// The most bytes of all the moves in effect in a script's game, since an export holds them all at once.
const MAX_MOVE_BYTES: u32 = 16 << 20;
/// The most expected moves that one request takes along.
const MOVES_AHEAD: usize = 255;

pub(super) struct ScriptSetup {
    pub(super) rules: Arc<Declared>,
    chosen: Map<String, Value>,
    /// The game's options with their defaults, as JSON.
    options: Box<RawValue>,
}

impl ScriptSetup {
    pub(super) fn new(rules: Arc<Declared>, options: &str) -> Result<Arc<Self>, Invalid> {
        let chosen = rules.options.read(options)?;
        Ok(Arc::new(Self { rules, options: json::raw(&chosen), chosen }))
    }

    /// One of the options that the server adds to a game for several players.
    fn table_option(&self, name: &str) -> Option<u64> {
        self.chosen.get(name).filter(|_| self.rules.about.max_seats > 1)?.as_u64()
    }

    pub(super) fn ask(&self, chance: Option<&Chance>, task: &Task, access: RulesAccess) -> Answers {
        job::ask(self.rules.script, self.options.get(), chance, task, access)
    }

    /// The state that the next of `answers` lead to.
    pub(super) fn read_state(self: &Arc<Self>, answers: &mut Answers) -> Result<ScriptState, NotPlayed> {
        match answers.next()? {
            Transition::Refused(reason) => Err(Invalid::new(reason).into()),
            Transition::Played { state, events, returned, drew, time_limit } => {
                let described = Described { state, facts: answers.next()? };
                Ok(ScriptState {
                    events,
                    returned,
                    drew,
                    time_limit,
                    ..ScriptState::new(self.clone(), described.into(), 0)
                })
            }
        }
    }

    /// Calls the harness's `entry`, which no rules can refuse, and gives the state that it leads to.
    fn change(
        self: &Arc<Self>,
        entry: &str,
        args: &[&str],
        chance: &Chance,
        moment: Moment,
        access: RulesAccess,
    ) -> Result<ScriptState, Fault> {
        let [now, elapsed] = moment.texts();
        let task = Task::Change { entry, args: [args, &[&now, &elapsed]].concat() };
        self.read_state(&mut self.ask(Some(chance), &task, access)).map_err(|not_played| match not_played {
            NotPlayed::Fault(fault) => fault,
            NotPlayed::Illegal(reason) => Fault::thrown(format!("`{entry}` was refused"), reason.to_string()),
        })
    }

    pub(super) fn first_state(
        self: &Arc<Self>,
        chance: &Chance,
        at: Timestamp,
        access: RulesAccess,
    ) -> Result<ScriptState, Fault> {
        self.change("start", &[], chance, Moment::new(at, at), access)
    }
}

impl AnySetup for ScriptSetup {
    fn options(&self) -> Box<RawValue> {
        self.options.clone()
    }

    fn seats(&self) -> usize {
        self.table_option(PLAYERS).unwrap_or(1) as usize
    }

    fn turn_time(&self) -> Option<Duration> {
        self.table_option(TURN_SECONDS).filter(|_| self.seats() > 1).map(Duration::from_secs)
    }

    fn bank_and_increment(&self) -> Option<(Duration, Duration)> {
        let time = |name| {
            self.table_option(name)
                .filter(|_| self.rules.options.has_banks && self.seats() > 1)
                .map(Duration::from_secs)
        };
        time(BANK_SECONDS).filter(|bank| !bank.is_zero()).zip(time(INCREMENT_SECONDS))
    }

    fn plays_for(&self, help: Help) -> Result<Vec<String>, Unranked> {
        let Declared { about, options, boards, .. } = &*self.rules;
        if self.seats() > 1 {
            return Ok(vec![ratings::board_id(about.id)]);
        }
        boards.iter().map(|boards| boards.id_for(about.id, options, &self.chosen, help)).collect()
    }

    /// The size of the options alone, since each state of a script gives its own size.
    fn size(self: Arc<Self>) -> GameSize {
        GameSize { shown: self.options.get().len() as u32, snapshot: 0 }
    }

    fn start(
        self: Arc<Self>,
        chance: &mut Chance,
        at: Timestamp,
        access: RulesAccess,
    ) -> Result<Box<dyn AnyState>, Fault> {
        Ok(Box::new(self.first_state(chance, at, access)?))
    }

    fn restore(self: Arc<Self>, saved: &[u8], access: RulesAccess) -> Result<Option<Box<dyn AnyState>>, Fault> {
        let Ok((move_bytes, state)) = postcard::from_bytes(saved) else { return Ok(None) };
        let Ok(state) = RawValue::from_string(state) else { return Ok(None) };
        let facts = self.ask(None, &Task::Call { entry: "describe", args: vec![state.get()] }, access).next()?;
        Ok(Some(Box::new(ScriptState::new(self, Described { state, facts }.into(), move_bytes))))
    }

    fn restore_final(self: Arc<Self>, saved: &[u8]) -> Option<Box<dyn AnyState>> {
        let (move_bytes, described, events) = serde_json::from_slice(saved).ok()?;
        Some(Box::new(ScriptState { events, ..ScriptState::new(self, described, move_bytes) }))
    }

    fn notation(&self, moves: &[MoveText], _: &dyn Fn(u32) -> Chance) -> String {
        moves.join(" ")
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Described {
    pub(super) state: Box<RawValue>,
    pub(super) facts: Facts,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Drawn {
    Text(String),
    Cells(Vec<Vec<Cell>>),
}

pub(super) struct ScriptState {
    setup: Arc<ScriptSetup>,
    pub(super) described: Arc<Described>,
    /// The bytes of all the moves that led to this state.
    move_bytes: u32,
    pub(super) events: Vec<Event>,
    /// What the last `play` returned.
    pub(super) returned: Option<Returned>,
    /// Whether the call that has just led to this state drew chance.
    drew: bool,
    /// The time limit that `start` has just given, in milliseconds.
    time_limit: Option<u64>,
    /// The moves that are announced to come next.
    expected: VecDeque<NextMove>,
    /// The worker's answers to the first of the announced moves, which it has played ahead.
    ahead: Answers,
}

impl ScriptState {
    fn new(setup: Arc<ScriptSetup>, described: Arc<Described>, move_bytes: u32) -> Self {
        let (events, expected, ahead) = Default::default();
        Self { setup, described, move_bytes, events, returned: None, drew: false, time_limit: None, expected, ahead }
    }

    /// The state of a position, if its game is a script's and has begun.
    pub(super) fn of(position: &Position) -> Option<&Self> {
        (position.state()? as &dyn Any).downcast_ref()
    }

    fn facts(&self) -> &Facts {
        &self.described.facts
    }

    /// Refuses a state in which rules that deal with retirements have put a `retired` seat on turn.
    fn check_turns(self, retired: Seats, step: Option<&str>) -> Result<Self, Fault> {
        match retired.iter().find(|&seat| self.setup.rules.has_on_retire && self.turns().contains(seat)) {
            Some(seat) => Err(job::report(
                Fault::new(format!(
                    "`turn` failed: it names seat {seat}, which has retired; let `onRetire` take a seat out of the turns for good"
                )),
                step,
                "",
            )),
            None => Ok(self),
        }
    }

    fn view_of(&self, viewer: Option<Seat>) -> &RawValue {
        self.facts().views.get(viewer.map_or(0, |seat| seat + 1)).unwrap_or(&self.described.state)
    }
}

/// The JSON of a script's state, with all its secrets.
pub(crate) fn whole_state(position: &Position) -> Option<&str> {
    Some(ScriptState::of(position)?.described.state.get())
}

/// The request that playing one move at `position` will make, if its game is a script's that allows the move.
pub(crate) fn first_request(
    position: &Position,
    seat: Option<Seat>,
    step: &str,
    at: Timestamp,
) -> Option<FirstRequest> {
    let ScriptState { setup, described, .. } = ScriptState::of(position)?;
    let seat = seat.filter(|&seat| position.outcome().is_none() && described.facts.allows(seat, step))?;
    let Context { chance, dealt_at, .. } = position.context(seat, at);
    let task = Task::Play { state: described.state.get(), moves: vec![(seat, step, Moment::new(at, dealt_at))] };
    Some(FirstRequest::new(setup.rules.script, setup.options.get(), &chance, &task))
}

impl AnyState for ScriptState {
    fn fork(&self) -> Box<dyn AnyState> {
        Box::new(Self::new(self.setup.clone(), self.described.clone(), self.move_bytes))
    }

    fn save(&self) -> Vec<u8> {
        let saved = (self.move_bytes, self.described.state.get());
        postcard::to_stdvec(&saved).expect("a number and a text can be serialised")
    }

    fn save_final(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(&(self.move_bytes, &self.described, &self.events)).ok()
    }

    fn size(&self) -> Option<GameSize> {
        let Described { state, facts: facts @ Facts { views, .. } } = &*self.described;
        let texts = views.iter().chain(self.events.iter().map(|(event, _)| event)).chain([state, &self.setup.options]);
        let moves = facts
            .turns()
            .flat_map(|(_, moves)| moves.unwrap_or_default())
            .map(|step| size_of::<MoveText>() + step.len());
        let shown: usize = texts.map(|text| text.get().len()).chain(moves).sum();
        Some(GameSize { shown: shown as u32, snapshot: state.get().len() as u32 })
    }

    fn expect(&mut self, moves: &mut dyn Iterator<Item = NextMove>) {
        (self.expected, self.ahead) = (moves.collect(), Answers::default());
    }

    fn has_played_ahead(&self) -> bool {
        !self.ahead.is_empty()
    }

    fn play(&mut self, step: &str, context: Context, access: RulesAccess) -> Result<(), NotPlayed> {
        let Context { seat, chance, at, dealt_at, retired } = context;
        let (mut expected, mut ahead) = (std::mem::take(&mut self.expected), std::mem::take(&mut self.ahead));
        if expected.pop_front().is_none_or(|next| next.0 != seat || next.1 != step || next.2 != at) {
            (expected, ahead) = Default::default();
        }
        // An export may hold any text as a move.
        if read_move(step)? != step || !self.facts().allows(seat, step) {
            return Err(Invalid::new(format!("{} is not among the legal moves", quoted(step))).into());
        }
        let move_bytes = self.move_bytes + step.len() as u32;
        if move_bytes > MAX_MOVE_BYTES {
            return Err(Invalid::new("the game's moves hold their limit of 16 MiB; it can still be resigned").into());
        }
        if ahead.is_empty() {
            let later = expected.iter().take(MOVES_AHEAD).map(|(seat, step, at)| (*seat, step.as_str(), *at));
            let moves = [(seat, step, at)].into_iter().chain(later);
            let moves = moves.map(|(seat, step, at)| (seat, step, Moment::new(at, dealt_at))).collect();
            ahead = self.setup.ask(Some(&chance), &Task::Play { state: self.described.state.get(), moves }, access);
        }
        let next = self.setup.read_state(&mut ahead)?.check_turns(retired, Some(step))?;
        *self = Self { move_bytes, expected, ahead, ..next };
        Ok(())
    }

    fn retire(
        &mut self,
        Context { seat, chance, at, dealt_at, retired }: Context,
        access: RulesAccess,
    ) -> Result<(), Fault> {
        if !self.setup.rules.has_on_retire {
            self.forget_events();
            return Ok(());
        }
        let args = [self.described.state.get(), &seat.to_string()];
        let next = self.setup.change("retire", &args, &chance, Moment::new(at, dealt_at), access)?;
        *self = Self { move_bytes: self.move_bytes, ..next.check_turns(retired, None)? };
        Ok(())
    }

    fn drew_chance(&self) -> bool {
        self.drew
    }

    fn time_limit(&self) -> Option<Duration> {
        self.time_limit.map(Duration::from_millis)
    }

    fn bot_move(&self, seat: Seat, chance: &mut Chance, access: RulesAccess) -> Result<Option<MoveText>, Fault> {
        let (moves, seat_text) = (json::raw(&self.legal_moves(seat)), seat.to_string());
        let task = Task::Call { entry: "bot", args: vec![self.view_of(Some(seat)).get(), moves.get(), &seat_text] };
        self.setup.rules.about.has_bot.then(|| self.setup.ask(Some(&chance.split()), &task, access).next()).transpose()
    }

    fn search_move(
        &self,
        Context { seat, chance, at, dealt_at, .. }: Context,
        time: Duration,
        access: RulesAccess,
    ) -> Option<MoveText> {
        let task = Task::Search { state: self.described.state.get(), seat, moment: Moment::new(at, dealt_at), time };
        let found: Option<MoveText> = self.setup.ask(Some(&chance), &task, access).next().ok()?;
        found.filter(|step| self.facts().allows(seat, step))
    }

    fn resign(&mut self, _: Seat) -> Option<Outcome> {
        Some(Outcome::Resigned)
    }

    fn forget_events(&mut self) {
        self.events = Vec::new();
    }

    fn legal_moves(&self, seat: Seat) -> Vec<MoveText> {
        self.facts().turns().find_map(|(on_turn, moves)| moves.filter(|_| on_turn == seat)).unwrap_or_default().into()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.facts().result.as_ref().map(|result| match result {
            GameResult::Won(true) => Outcome::Won,
            GameResult::Won(false) => Outcome::Lost,
            GameResult::Places(_) => Outcome::Completed,
        })
    }

    fn places(&self) -> Option<Vec<u64>> {
        match self.facts().result.as_ref()? {
            GameResult::Places(places) => Some(places.clone()),
            GameResult::Won(_) => None,
        }
    }

    fn turns(&self) -> Seats {
        self.facts().turns().map(|(seat, _)| seat).collect()
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.facts().scores.clone()
    }

    fn score(&self) -> Option<i64> {
        self.facts().score
    }

    fn view(&self, viewer: Option<Seat>) -> Box<RawValue> {
        self.view_of(viewer).to_owned()
    }

    fn events(&self, viewer: Option<Seat>) -> Box<RawValue> {
        let is_told = |seats: &Vec<Seat>| viewer.is_some_and(|seat| seats.contains(&seat));
        let told = self.events.iter().filter(|(_, seats)| seats.as_ref().is_none_or(is_told));
        json::raw(&told.map(|(event, _)| event).collect::<Vec<_>>())
    }

    fn draw(&self, viewer: Option<Seat>, _: &[&str], access: RulesAccess) -> Result<Drawing, Fault> {
        let task = Task::Call { entry: "draw", args: vec![self.view_of(viewer).get()] };
        Ok(match self.setup.ask(None, &task, access).next()? {
            Drawn::Text(text) if text.ends_with('\n') => Drawing::of_text(text),
            Drawn::Text(text) => Drawing::of_text(text + "\n"),
            Drawn::Cells(rows) => Drawing::of_cells(rows),
        })
    }

    fn metrics(&self, _: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        let is_ranked =
            if self.setup.rules.ranks_only_wins { ending.outcome == Outcome::Won } else { ending.moves > 0 };
        let own = self.facts().metrics.iter().map(|(name, &value)| (interned::text(name), value));
        let time = self.setup.rules.boards.as_ref().filter(|boards| boards.is_by_clock).map(|_| (TIME, ending.time));
        let given = [self.score().map(|score| (SCORE, score)), Some((MOVES, ending.moves)), time];
        is_ranked.then(|| own.chain(given.into_iter().flatten()).collect())
    }
}
