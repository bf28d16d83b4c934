//! Looks for a script's mistakes by playing seeded random games.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use super::instance::Purpose;
use super::kind::{LOADING, ScriptKind};
use super::options::PLAYERS;
use super::pool::{Job, Pool};
use super::source::Source;
use super::state::ScriptState;
use super::worker::in_fresh_instance;
use crate::engine::{AnyKind, AnySetup, AnyState, Chance, Fault, MoveText, NotPlayed, Seed, json};

const GAMES: u32 = 50;
const MOVES_PER_GAME: usize = 300;
/// After this, no more moves are tried, once the first games have had a few.
const PLAYING_TIME: Duration = Duration::from_secs(10);
const FEWEST_GAMES: u32 = 3;
const FEWEST_MOVES: usize = 20;
/// The bot may be slow, so it makes one move in this many.
const BOT_EVERY: usize = 16;
const KEPT_OUTSIDE: &str = "a replay in a fresh engine came out differently; keep all that changes inside `state`, \
    and nothing in the module's own variables";

/// What was played without a fault.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) games: u32,
    pub(crate) finished: u32,
    /// Games in which no move could be found, although they had no result.
    pub(crate) stranded: u32,
    pub(crate) moves: u32,
    pub(crate) time_in_moves: Duration,
}

/// The game that is being played, which another thread reads if the script is stuck.
#[derive(Default)]
struct Trail {
    seed: String,
    options: Value,
    moves: Vec<MoveText>,
}

/// An error says what went wrong, and then how to get there.
pub(crate) async fn check(pool: &Pool, source: &Arc<Source>, kind: &ScriptKind) -> Result<Report, String> {
    let job = Job { kind: LOADING, client: None, source: source.clone(), purpose: Purpose::Play };
    let trail = Arc::new(Mutex::new(Trail::default()));
    let checker =
        Checker { kind: kind.clone(), trail: trail.clone(), started: Instant::now(), report: Report::default() };
    let checked =
        pool.run(job, || checker.run()).await.map_err(|error| error.to_string()).and_then(|(checked, _)| checked);
    checked.map_err(|cause| {
        let Trail { seed, options, moves } = &*trail.lock();
        format!("{cause}\n  seed: {seed}\n  options: {options}\n  moves: {}", json::raw(moves))
    })
}

struct Checker {
    kind: ScriptKind,
    trail: Arc<Mutex<Trail>>,
    started: Instant,
    report: Report,
}

fn explained(fault: Fault) -> String {
    fault.with_message()
}

impl Checker {
    fn run(mut self) -> Result<Report, String> {
        while self.report.games < FEWEST_GAMES || self.report.games < GAMES && self.started.elapsed() < PLAYING_TIME {
            self.report.games += 1;
            let name = format!("check-{}", self.report.games);
            let seed = Seed::from_text(&name);
            let mut dice = Chance::new(seed.hash().0, 0);
            let options = self.choose_options(&mut dice);
            let setup = self.kind.set_up(&options.to_string()).map_err(|flaw| flaw.to_string())?;
            *self.trail.lock() = Trail { seed: name, options, moves: Vec::new() };
            let game = Trial { setup, seed };
            let states = self.play(&game, &mut dice)?;
            self.replay(&game, &states, &mut dice)?;
        }
        Ok(self.report)
    }

    /// The defaults first. Numbers in a range stay at theirs, since an author need not make every mixture work.
    fn choose_options(&self, dice: &mut Chance) -> Value {
        let about = self.kind.about();
        let seats: Vec<_> = (about.min_seats..=about.max_seats).map(Value::from).collect();
        let varied = self.kind.rules.options.0.iter().filter(|_| self.report.games > 1).filter_map(|(name, option)| {
            let choices = match &option.one_of {
                Some(choices) => choices,
                None if option.default.is_boolean() => &vec![json!(false), json!(true)],
                None if name == PLAYERS && about.max_seats > 1 => &seats,
                None => return None,
            };
            Some((name.clone(), choices[dice.below(choices.len())].clone()))
        });
        varied.collect::<Map<_, _>>().into()
    }

    /// Gives what was seen at the start and after each move.
    fn play(&mut self, game: &Trial, dice: &mut Chance) -> Result<Vec<Seen>, String> {
        let mut state = game.start()?;
        let mut states = vec![game.see(&*state)];
        for _ in (0..MOVES_PER_GAME).take_while(|&tried| tried < FEWEST_MOVES || self.started.elapsed() < PLAYING_TIME)
        {
            state.draw(None, &[]).map_err(explained)?;
            let cells = state.draw(Some(state.turn()), &[]).map_err(explained)?.cells;
            if state.outcome().is_some() {
                self.report.finished += 1;
                break;
            }
            let lists_moves = self.kind.about().lists_moves;
            let on_cells = || cells.into_iter().flatten().flatten().filter_map(|cell| cell.r#move).collect();
            let known = if lists_moves { state.legal_moves() } else { on_cells() };
            let is_bots_turn = if known.is_empty() { !lists_moves } else { dice.below(BOT_EVERY) == 0 };
            let mut bots_chance = Chance::new(game.seed.hash().0, states.len() as u64);
            let advised = if is_bots_turn { state.bot_move(&mut bots_chance).map_err(explained)? } else { None };
            let is_promised = lists_moves || advised.is_some();
            let Some(step) = advised.or_else(|| (!known.is_empty()).then(|| known[dice.below(known.len())].clone()))
            else {
                self.report.stranded += 1;
                break;
            };
            self.trail.lock().moves.push(step.clone());
            let started = Instant::now();
            match state.play(&step, &mut game.chance(states.len())) {
                Err(NotPlayed::Fault(fault)) => return Err(explained(fault)),
                Err(NotPlayed::Illegal(reason)) if is_promised => {
                    return Err(format!("`play` refused the last move, which `legalMoves` or `bot` gave: {reason}"));
                }
                Err(NotPlayed::Illegal(_)) => _ = self.trail.lock().moves.pop(),
                Ok(())
                    if (&*state as &dyn Any)
                        .downcast_ref()
                        .is_some_and(|state: &ScriptState| state.has_returned_state) =>
                {
                    return Err("`play` returned a state and changed none; change `state` in place instead".into());
                }
                Ok(()) => {
                    self.report.time_in_moves += started.elapsed();
                    self.report.moves += 1;
                    states.push(game.see(&*state));
                }
            }
        }
        Ok(states)
    }

    /// Plays the whole game again, and then one move as a server would that has only just loaded the game.
    fn replay(&self, game: &Trial, states: &[Seen], dice: &mut Chance) -> Result<(), String> {
        let moves = self.trail.lock().moves.clone();
        let is_same = |state: &mut Box<dyn AnyState>, number: usize| {
            state.play(&moves[number - 1], &mut game.chance(number)).is_ok() && game.see(&**state) == states[number]
        };
        let from_start = || match game.start() {
            Ok(mut state) if game.see(&*state) == states[0] => {
                (1..states.len()).find(|&number| !is_same(&mut state, number))
            }
            _ => Some(0),
        };
        let from_snapshot = || {
            let before = (!moves.is_empty()).then(|| dice.below(moves.len()))?;
            let restored = game.setup.clone().restore(&states[before].saved).ok().flatten();
            (!restored.is_some_and(|mut state| is_same(&mut state, before + 1))).then_some(before + 1)
        };
        let Some(differs_after) = in_fresh_instance(from_start).or_else(|| in_fresh_instance(from_snapshot)) else {
            return Ok(());
        };
        self.trail.lock().moves.truncate(differs_after);
        Err(KEPT_OUTSIDE.into())
    }
}

struct Trial {
    setup: Arc<dyn AnySetup>,
    seed: Seed,
}

/// All that a replay has to give again.
#[derive(PartialEq)]
struct Seen {
    saved: Vec<u8>,
    shown: String,
}

impl Trial {
    fn chance(&self, step: usize) -> Chance {
        Chance::new(self.seed.0, step as u64)
    }

    fn start(&self) -> Result<Box<dyn AnyState>, String> {
        self.setup.clone().start(&mut self.chance(0)).map_err(explained)
    }

    fn see(&self, state: &dyn AnyState) -> Seen {
        let viewers = (0..self.setup.seats()).map(Some).chain([None]);
        let views: Vec<_> = viewers.map(|viewer| (state.view(viewer), state.events(viewer))).collect();
        let shown = (views, state.legal_moves(), state.turn(), state.score(), state.outcome(), state.places());
        Seen { saved: state.save(), shown: json::raw(&shown).to_string() }
    }
}
