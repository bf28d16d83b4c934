//! Looks for a script's mistakes by playing seeded random games.

mod plain;
mod spectators;

use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::boards::Leaderboards;
use super::kind::ScriptKind;
use super::load::trial_job;
use super::options::PLAYERS;
use super::pool::Pool;
use super::protocol::{Moment, Returned};
use super::source::Source;
use super::state::{ScriptSetup, ScriptState};
use crate::engine::{
    AnyKind, AnySetup, AnyState, Chance, Context, Fault, MoveText, NotPlayed, RulesAccess, Seat, Seed, json,
};
use plain::Seen;
pub(crate) use plain::difference;
use spectators::Spectators;

const GAMES: u32 = 50;
const MOVES_PER_GAME: usize = 300;
/// The most moves of each checked game, until one game has reached its end.
const MOVES_TO_AN_END: usize = 3000;
/// The time after which a check tries no more moves, once its first games have had a few.
const PLAYING_TIME: Duration = Duration::from_secs(10);
const FEWEST_GAMES: u32 = 3;
const FEWEST_MOVES: usize = 20;
/// The number of a check's moves for each that the script's bot makes, since the bot may be slow.
const BOT_EVERY: usize = 16;
/// The number of a check's moves for each retirement, in every other game of rules that have `onRetire`.
const RETIRE_EVERY: usize = 6;

/// The end of a seed's stem that lets the script's bot make every move.
const BOTS_GAME: &str = "-bot";

/// How hard a check tries. What is left out has its default, unless that would cut short what is asked for.
#[derive(Clone, Default)]
pub(crate) struct Effort {
    /// The name of the first game's seed. A game follows from that name alone, and the next ones count up from it.
    pub(crate) seed: Option<String>,
    pub(crate) games: Option<u32>,
    /// The most moves that one game tries.
    pub(crate) moves: Option<usize>,
    pub(crate) time: Option<Duration>,
}

/// Why a check failed.
#[derive(Debug)]
pub(crate) struct Failed {
    /// What went wrong, and the game that leads there.
    pub(crate) cause: String,
    /// The seed and the number of moves with which a check fails in the same way.
    pub(crate) repeat: Option<(String, usize)>,
}

impl<E: std::error::Error> From<E> for Failed {
    fn from(error: E) -> Self {
        Self { cause: error.to_string(), repeat: None }
    }
}

/// The result of checking a script that had no fault.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) games: u32,
    pub(crate) finished: u32,
    /// How many games had no result and yet no move that the check could find.
    pub(crate) stranded: u32,
    pub(crate) moves: u32,
    pub(crate) time_in_moves: Duration,
    /// Warnings of what a script may do, but likely did not mean to.
    pub(crate) warnings: IndexSet<String>,
}

/// Checks a script by playing random games.
pub(crate) async fn check(
    pool: &Pool,
    source: &Arc<Source>,
    kind: &ScriptKind,
    mut effort: Effort,
) -> Result<Report, Failed> {
    match effort {
        Effort { seed: None, games: None, moves: None, time: None } => {
            (effort.games, effort.time) = (Some(GAMES), Some(PLAYING_TIME));
        }
        Effort { games: None, time: None, .. } => effort.games = Some(if effort.seed.is_some() { 1 } else { GAMES }),
        _ => {}
    }
    let (report, spectators, moves, tries) = Default::default();
    let (kind, started) = (kind.clone(), Instant::now());
    let run = move |access| Checker { kind, access, effort, started, report, spectators, moves, tries }.run();
    pool.run(trial_job(source), run).await?.0
}

/// Splits a seed's name, such as `check-7`, into its stem and its number. A name without a number is the first.
fn stem_and_number(name: &str) -> (&str, u32) {
    name.rsplit_once('-').and_then(|(stem, number)| Some((stem, number.parse().ok()?))).unwrap_or((name, 1))
}

struct Checker {
    kind: ScriptKind,
    access: RulesAccess,
    effort: Effort,
    started: Instant,
    report: Report,
    spectators: Spectators,
    /// The steps so far of the game that is being checked. One without a move is a retirement.
    moves: Vec<(Seat, Option<MoveText>)>,
    /// How many moves the game that is being checked has tried.
    tries: usize,
}

fn explained(fault: Fault) -> String {
    fault.with_message()
}

impl Checker {
    fn run(mut self) -> Result<Report, Failed> {
        let rules = self.kind.rules.clone();
        if let Some(order) =
            rules.boards.as_ref().filter(|_| !rules.ranks_only_wins).and_then(Leaderboards::won_by_resigning)
        {
            let warning = format!(
                "the leaderboard is ordered by {order}, so resigning after one move tops it; add `wonOnly: true`"
            );
            self.report.warnings.insert(warning);
        }
        while self.report.games < self.effort.games.unwrap_or(u32::MAX)
            && (self.report.games < FEWEST_GAMES || self.has_time())
        {
            let name = self.next_seed_name();
            self.report.games += 1;
            let seed = Seed::from_text(&name);
            let mut dice = Chance::new(seed.hash().0, 0);
            let options = self.choose_options(stem_and_number(&name).1, &mut dice).to_string();
            let setup = ScriptSetup::new(rules.clone(), &options)?;
            (self.moves, self.tries) = Default::default();
            let checked = self
                .play(&setup, &name, &mut dice)
                .and_then(|states| plain::compare(&setup, seed, &states, &mut self.moves, self.access));
            checked.map_err(|cause| {
                let (seats, moves): (Vec<_>, Vec<_>) = self.moves.iter().cloned().unzip();
                let seats = format!("\n  by the seats: {} (a move that is null retires its seat)", json::raw(&seats));
                let seats = if setup.seats() > 1 { &seats } else { "" };
                let cause =
                    format!("{cause}\n  seed: {name}\n  options: {options}\n  moves: {}{seats}", json::raw(&moves));
                Failed { cause, repeat: Some((name, self.tries.max(1))) }
            })?;
        }
        self.report.warnings.extend(self.spectators.warning());
        Ok(self.report)
    }

    fn has_time(&self) -> bool {
        self.effort.time.is_none_or(|time| self.started.elapsed() < time)
    }

    fn next_seed_name(&self) -> String {
        let (first, played) = (self.effort.seed.as_deref().unwrap_or("check-1"), self.report.games);
        let (stem, number) = stem_and_number(first);
        // A game that chance does not end may be one that its bot can.
        let needs_bot = played + 1 == FEWEST_GAMES && self.report.finished == 0 && self.kind.about().has_bot;
        let mark = if needs_bot { BOTS_GAME } else { "" };
        if played == 0 { first.into() } else { format!("{stem}{mark}-{}", number.wrapping_add(played)) }
    }

    /// Picks the options for the game of this number, the defaults first. A number in a range keeps its default, since an
    /// author need not make every mixture work.
    fn choose_options(&self, number: u32, dice: &mut Chance) -> Value {
        let about = self.kind.about();
        let seats: Vec<_> = (about.min_seats..=about.max_seats).map(Value::from).collect();
        let varied = self.kind.rules.options.declared.iter().filter(|_| number > 1).filter_map(|(name, option)| {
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

    /// Plays one random game, and gives what was seen at its start and after each move.
    fn play(&mut self, setup: &Arc<ScriptSetup>, name: &str, dice: &mut Chance) -> Result<Vec<Seen>, String> {
        let (seed, (stem, number)) = (Seed::from_text(name), stem_and_number(name));
        let mut state =
            setup.first_state(&Chance::new(seed.0, 0), Moment::of_checked_step(0), self.access).map_err(explained)?;
        let mut states = vec![Seen::of(&state)];
        let seeks_an_end = self.report.finished == 0 && self.report.games <= FEWEST_GAMES;
        let most_tries = self.effort.moves.unwrap_or(if seeks_an_end { MOVES_TO_AN_END } else { MOVES_PER_GAME });
        while self.tries < most_tries && (self.tries < FEWEST_MOVES || self.has_time()) {
            self.tries += 1;
            state.draw(None, &[], self.access).map_err(explained)?;
            let turns = Vec::from_iter(state.turns().iter());
            let seat = if let [_, _, ..] = turns[..] {
                turns[dice.below(turns.len())]
            } else {
                turns.first().copied().unwrap_or(0)
            };
            let cells = state.draw(Some(seat), &[], self.access).map_err(explained)?.cells;
            if state.outcome().is_some() {
                self.report.finished += 1;
                break;
            }
            if self.kind.about().has_secrets {
                self.spectators.observe(&state.described);
            }
            let context = self.context(seat, seed);
            let staying = Vec::from_iter((0..setup.seats()).filter(|&seat| !context.retired.contains(seat)));
            let tries_retiring = setup.rules.has_on_retire && number.is_multiple_of(2) && staying.len() > 2;
            if tries_retiring && dice.below(RETIRE_EVERY) == 0 {
                let seat = staying[dice.below(staying.len())];
                self.moves.push((seat, None));
                let retired = context.retired.iter().chain([seat]).collect();
                state.retire(Context { seat, retired, ..context }, self.access).map_err(explained)?;
                states.push(Seen::of(&state));
                continue;
            }
            let lists_moves = self.kind.about().lists_moves;
            let on_cells = || cells.into_iter().flatten().flatten().filter_map(|cell| cell.r#move).collect();
            let known = if lists_moves { state.legal_moves(seat) } else { on_cells() };
            let is_bots_game = stem.ends_with(BOTS_GAME);
            let is_bots_turn = if known.is_empty() { !lists_moves } else { is_bots_game || dice.below(BOT_EVERY) == 0 };
            let advised = if is_bots_turn { state.bot_move(seat, dice, self.access).map_err(explained)? } else { None };
            let is_promised = lists_moves || advised.is_some();
            let Some(step) = advised.or_else(|| (!known.is_empty()).then(|| known[dice.below(known.len())].clone()))
            else {
                self.report.stranded += 1;
                break;
            };
            if self.play_move(&mut state, step, context, is_promised)? {
                states.push(Seen::of(&state));
            }
        }
        Ok(states)
    }

    /// The circumstances of the checked game's next step.
    fn context(&self, seat: Seat, seed: Seed) -> Context {
        let number = self.moves.len() + 1;
        let retired = self.moves.iter().filter(|(_, step)| step.is_none()).map(|&(seat, _)| seat).collect();
        let (at, dealt_at) = (Moment::of_checked_step(number), Moment::of_checked_step(0));
        Context { seat, chance: Chance::new(seed.0, number as u64), at, dealt_at, retired }
    }

    /// Tries one move, and says whether it was played. The rules may refuse a move that they have not listed as legal.
    fn play_move(
        &mut self,
        state: &mut ScriptState,
        step: MoveText,
        context: Context,
        is_promised: bool,
    ) -> Result<bool, String> {
        self.moves.push((context.seat, Some(step.clone())));
        let started = Instant::now();
        match state.play(&step, context, self.access) {
            Err(NotPlayed::Fault(fault)) => return Err(explained(fault)),
            Err(NotPlayed::Illegal(reason)) if is_promised => {
                return Err(format!("`play` refused the last move, which `legalMoves` or `bot` gave: {reason}"));
            }
            Err(NotPlayed::Illegal(_)) => {
                self.moves.pop();
                return Ok(false);
            }
            Ok(()) => {}
        }
        self.report.time_in_moves += started.elapsed();
        self.report.moves += 1;
        match state.returned {
            Some(Returned::State) => {
                return Err("`play` returned a state and changed none; change `state` in place instead".into());
            }
            Some(Returned::Text) => {
                let warning = "`play` returned a string, and the move was played all the same; where boardgame.io \
                    returns INVALID_MOVE, call `ctx.refuse(reason)`";
                self.report.warnings.insert(warning.into());
            }
            None => {}
        }
        Ok(true)
    }
}
