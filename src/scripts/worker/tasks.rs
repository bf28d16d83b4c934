//! Loads scripts, and does the server's tasks as calls to them. Each call starts from the module as it was loaded.

use std::ffi::CStr;
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::host::{self, Worker, failure_of};
use super::quickjs::{Engine, Image, Realm, Value};
use crate::engine::Seat;
use crate::scripts::protocol::{Cause, Facts, Failure, Moment, Reply, Request, ScriptId, Task, Transition};

type Module = (&'static CStr, &'static str);

/// The rules' calling contract, which the JavaScript library runs too.
const HARNESS: Module = (c"harness.js", include_str!("../../../clients/js/turnkeep/harness.js"));
const GLOBALS: Module = (c"globals.js", include_str!("globals.js"));
/// The module of the tree search. Like that of plain play, it is evaluated only when needed, so no move copies it.
const SEARCH: Module = (c"search.js", include_str!("search.js"));
const PLAIN: Module = (c"plain.js", include_str!("plain.js"));

/// The most memory for the images of scripts other than the last one used. Loading one again takes 1 to 50 ms.
const IMAGE_BYTES: usize = 16 << 20;
/// The time after which a task of many moves begins no further move.
const BATCH_TIME: Duration = Duration::from_millis(20);
const BATCH_BYTES: usize = 256 << 10;

pub(super) struct Scripts {
    engine: Engine<Worker>,
    /// The images of the loaded scripts, the most recently used last.
    images: IndexMap<ScriptId, Image>,
}

impl Scripts {
    pub(super) fn new() -> Self {
        Self { engine: Engine::new(), images: IndexMap::new() }
    }

    /// Does one task and sends its answers, and gives the time that it took.
    pub(super) fn answer(&mut self, request: &Request, task: &Task) -> Duration {
        let started = Instant::now();
        let image = match (self.images.shift_remove(&request.script), request.source) {
            (Some(image), _) => Ok(image),
            (None, Some(source)) => self.load(request, source),
            (None, None) => {
                host::call().end(&Reply::NotBegun);
                return Duration::ZERO;
            }
        };
        let done = image.and_then(|image| {
            let done = Calls { engine: &mut self.engine, image: &image, request }.run(task);
            self.images.insert(request.script, image);
            done
        });
        let mut call = host::call();
        done.unwrap_or_else(|failure| call.send(&Reply::Failed(failure)));
        let took = started.elapsed();
        call.end(&Reply::Done(took));
        took
    }

    fn load(&mut self, request: &Request, source: &str) -> Result<Image, Failure> {
        while self.images.values().map(Image::size).sum::<usize>() > IMAGE_BYTES {
            self.images.shift_remove_index(0);
        }
        host::call().begin(request, ([0; 32], 0));
        self.engine.load(memory_and_stack(), |realm, host| {
            let harness = evaluate(realm, HARNESS)?;
            let call = |module, entry, argument| {
                checked(realm, realm.get(module, entry).and_then(|function| realm.call(function, &[argument])))
            };
            call(evaluate(realm, GLOBALS)?, "prepare", host)?;
            call(harness, "adopt", evaluate(realm, (c"rules.js", source))?)?;
            Ok(harness)
        })
    }
}

fn memory_and_stack() -> (usize, usize) {
    let limits = host::call().limits;
    (limits.mebibytes << 20, limits.stack_bytes)
}

fn evaluate<'r>(realm: &Realm<'r>, (name, source): (&CStr, &str)) -> Result<Value<'r>, Failure> {
    let exports = realm.evaluate(name, source).map_err(|thrown| failure_of(realm, thrown))?;
    let mut call = host::call();
    call.pending_promises = 0;
    exports.ok_or_else(|| call.failure(Vec::new(), Cause::Mistake("it awaits a promise that is never settled".into())))
}

/// Fails a call that has passed a limit even if it returned, as when a promise has swallowed the interruption.
fn checked<'r, T>(realm: &Realm<'r>, returned: Result<T, Value<'r>>) -> Result<T, Failure> {
    let (value, call) = (returned.map_err(|thrown| failure_of(realm, thrown))?, host::call());
    if call.was_stopped() { Err(call.failure(Vec::new(), Cause::Limit("the call stack".into()))) } else { Ok(value) }
}

/// Calls one of the harness's functions with the game's options and `args`, and sends its result to the server.
fn answer<'r>(
    realm: &Realm<'r>,
    module: Value<'r>,
    request: &Request,
    entry: &str,
    args: &[&str],
) -> Result<String, Failure> {
    let args = [&[request.options], args].concat();
    let text = checked(realm, realm.get(module, entry).and_then(|function| realm.call_with_texts(function, &args)))?;
    host::call().send(&Reply::Answer(&text));
    Ok(text)
}

/// The calls of one request.
struct Calls<'a> {
    engine: &'a mut Engine<Worker>,
    image: &'a Image,
    request: &'a Request<'a>,
}

impl Calls<'_> {
    fn run(&mut self, task: &Task) -> Result<(), Failure> {
        let request = self.request;
        host::call().begin(request, request.chance);
        match task {
            Task::Call { entry, args } => self.harness(entry, args).map(drop),
            Task::Change { entry, args } => self.transition(entry, args).map(drop),
            Task::Play { state, moves } => self.play(state, moves),
            Task::Search { state, seat, moment, time } => {
                host::call().limits.million_steps = u64::MAX;
                let (time, seat, [now, elapsed]) = (time.as_millis().to_string(), seat.to_string(), moment.texts());
                self.engine.run(self.image, memory_and_stack(), |realm, _| {
                    answer(realm, evaluate(realm, SEARCH)?, request, "search", &[state, &time, &seat, &now, &elapsed])
                        .map(drop)
                })
            }
            Task::PlayPlainly { steps } => self.play_plainly(steps),
        }
    }

    fn harness(&mut self, entry: &str, args: &[&str]) -> Result<String, Failure> {
        let request = self.request;
        self.engine.run(self.image, memory_and_stack(), |realm, harness| answer(realm, harness, request, entry, args))
    }

    /// Calls `start`, `play` or `retire`, and gives the new state and its facts unless the move is refused. The facts get a call
    /// of their own, since a state that is read from a snapshot has to have the same.
    fn transition(&mut self, entry: &str, args: &[&str]) -> Result<Option<(Box<str>, String)>, Failure> {
        let Ok(Transition::Played { state, .. }) = serde_json::from_str(&self.harness(entry, args)?) else {
            return Ok(None);
        };
        let facts = self.harness("describe", &[state.get()])?;
        Ok(Some((state.into(), facts)))
    }

    fn play(&mut self, state: &str, moves: &[(Seat, &str, Moment)]) -> Result<(), Failure> {
        let ((seed, first_step), started, mut bytes) = (self.request.chance, Instant::now(), 0);
        let mut last: Option<(Box<str>, String)> = None;
        for (&(seat, step, moment), number) in moves.iter().zip(first_step..) {
            if let Some((state, facts)) = &last {
                bytes += state.len() + facts.len();
                let is_allowed = serde_json::from_str(facts).is_ok_and(|facts: Facts| facts.allows(seat, step));
                if !is_allowed || bytes > BATCH_BYTES || started.elapsed() > BATCH_TIME {
                    break;
                }
                host::call().begin(self.request, (seed, number));
            }
            let before = last.as_ref().map_or(state, |(state, _)| state);
            let [now, elapsed] = moment.texts();
            let Some(next) = self.transition("play", &[before, step, &seat.to_string(), &now, &elapsed])? else {
                break;
            };
            last = Some(next);
        }
        Ok(())
    }

    fn play_plainly(&mut self, steps: &[(Seat, Option<&str>)]) -> Result<(), Failure> {
        let request @ &Request { chance: (seed, _), .. } = self.request;
        self.engine.run(self.image, memory_and_stack(), |realm, _| {
            let plain = evaluate(realm, PLAIN)?;
            // The second game meets what the first has left in the module.
            for number in (0..=steps.len()).chain(0..=steps.len()) {
                host::call().begin(request, (seed, number as u64));
                let [now, elapsed] = Moment::new(Moment::of_checked_step(number), Moment::of_checked_step(0)).texts();
                let call =
                    |entry, args: &[&str]| answer(realm, plain, request, entry, &[args, &[&now, &elapsed]].concat());
                match number.checked_sub(1).map(|index| steps[index]) {
                    Some((seat, Some(step))) => call("play", &[step, &seat.to_string()])?,
                    Some((seat, None)) => call("retire", &[&seat.to_string()])?,
                    None => call("start", &[])?,
                };
                answer(realm, plain, request, "describe", &[])?;
                answer(realm, plain, request, "alias", &[])?;
            }
            Ok(())
        })
    }
}
