//! A job: work on a thread of the pool, which may ask that thread's worker to run one script.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use serde::de::DeserializeOwned;

use super::process::{Response, Worker};
use super::protocol::{Cause, Edition, Failure, Frame, Purpose, Request, ScriptId, Task, encode};
use super::source::{Source, SourceMap};
use crate::engine::text::printable;
use crate::engine::{Chance, Fault, GameId, RulesAccess};

/// Which script some work may call, and for whom.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) kind: &'static str,
    /// The game that the job is for, which the log names beside a fault.
    pub(crate) game: Option<GameId>,
    /// The key of the job's client, who gets only a share of the kind's workers and takes turns with other clients.
    pub(crate) client: Option<u64>,
    pub(crate) source: Arc<Source>,
    pub(crate) purpose: Purpose,
    /// The job's first request, if known beforehand, so that it can be sent together with those of other jobs.
    pub(crate) first_request: Option<FirstRequest>,
    /// The time by which the job must have begun, or else be refused.
    pub(crate) begin_by: Option<Instant>,
}

impl Job {
    pub(crate) fn new(kind: &'static str, source: Arc<Source>, purpose: Purpose) -> Self {
        Self { kind, game: None, client: None, source, purpose, first_request: None, begin_by: None }
    }
}

/// The request that a job for [`Purpose::Play`] will make first, encoded.
#[derive(Clone, PartialEq)]
pub(crate) struct FirstRequest(Vec<u8>);

impl FirstRequest {
    pub(super) fn new(script: ScriptId, options: &str, chance: &Chance, task: &Task) -> Self {
        let chance = chance.seed_and_step();
        Self(encode(&(
            Request { script, source: None, purpose: Purpose::Play, is_traced: false, can_wait: true, options, chance },
            task,
        )))
    }
}

/// Whether scripts run on a server or for their author.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Serve,
    /// Scripts run for their author: `console.log` prints, and a client is shown what was thrown, with its stack.
    Develop,
}

impl Mode {
    fn log(self) -> fn(&str) {
        if self == Self::Develop { |line| eprintln!("{}", printable(line)) } else { |_| () }
    }
}

struct Running {
    job: Job,
    mode: Mode,
    faults: u64,
    /// What the worker has answered to the job's first request, if that was sent ahead.
    first_response: Option<Response>,
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

/// Sends the first requests of several jobs to this thread's worker at once.
pub(super) fn ask_ahead<'a>(jobs: impl Iterator<Item = &'a Job>, mode: Mode) -> Vec<Option<Response>> {
    let messages: Vec<_> = jobs.map_while(|job| Some(&*job.first_request.as_ref()?.0)).collect();
    let time = Purpose::Play.limits(Edition::NEWEST).time;
    let ask = |worker: &mut Worker| worker.ask_together(&messages.concat(), messages.len(), time, mode.log());
    WORKER.with_borrow_mut(|worker| worker.as_mut().filter(|_| messages.len() > 1).map(ask)).unwrap_or_default()
}

/// Lets `work` call the job's script, and gives how many of its calls failed.
#[expect(clippy::disallowed_methods, reason = "the job is set on this thread")]
pub(super) fn run(job: Job, mode: Mode, first_response: Option<Response>, work: impl FnOnce(RulesAccess)) -> u64 {
    RUNNING.set(Some(Running { job, mode, faults: 0, first_response }));
    work(RulesAccess::unchecked());
    RUNNING.take().map_or(0, |running| running.faults)
}

pub(super) fn end_worker() {
    WORKER.take();
}

/// A worker's answers to one task, in order. A fault follows the last one, if the task ended with that.
#[derive(Default)]
pub(super) struct Answers(VecDeque<Result<String, Fault>>);

impl Answers {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn next<T: DeserializeOwned>(&mut self) -> Result<T, Fault> {
        serde_json::from_str(&self.0.pop_front().unwrap_or(Ok(String::new()))?).map_err(|error| {
            let summary = "the script has changed a built-in that its answers need";
            report(Fault::thrown(summary.into(), error.to_string()), None, "")
        })
    }
}

/// Has this thread's worker run a task of `script`, which must be that of the running job.
pub(super) fn ask(script: ScriptId, options: &str, chance: Option<&Chance>, task: &Task, _: RulesAccess) -> Answers {
    let job = RUNNING.with_borrow_mut(|running| {
        let Running { job, mode, first_response, .. } =
            running.as_mut().filter(|own| own.job.source.hash == script.hash)?;
        let is_first =
            |_: &_| job.first_request == chance.map(|chance| FirstRequest::new(script, options, chance, task));
        Some((job.source.clone(), job.purpose, *mode, first_response.take().filter(is_first)))
    });
    let Some((source, purpose, mode, known)) = job else {
        return Answers([Err(Fault::transient("the script was called in a job for other rules".into()))].into());
    };
    // A plain run may be long, and prints nothing that its first run has not.
    let is_plain = matches!(task, Task::PlayPlainly { .. });
    let chance = chance.map_or(([0; 32], 0), Chance::seed_and_step);
    let request = Request { script, source: None, purpose, is_traced: is_plain, can_wait: false, options, chance };
    let log = if is_plain { Mode::Serve } else { mode }.log();
    let asked = WORKER.with_borrow_mut(|slot| {
        let Some(response) = known else {
            let worker = slot.take().map_or_else(Worker::new, Ok)?;
            return slot.insert(worker).ask(request, task, &source.text, log);
        };
        Ok(response)
    });
    let (answers, fault) = match asked {
        Ok(Response { answers, failure, .. }) => {
            // Each move that was played has two answers.
            let step = if let Task::Play { moves, .. } = task { moves.get(answers.len() / 2) } else { None };
            let reported = |failure: Failure| {
                let map = (mode == Mode::Develop).then(|| source.map().unwrap_or_default());
                let trace = map.as_ref().map(|map| map.trace(&failure.stack)).unwrap_or_default();
                report(fault_of(failure, &source, &map.unwrap_or_default()), step.map(|(_, text, _)| *text), &trace)
            };
            (answers, failure.map(reported))
        }
        Err(error) => {
            (Vec::new(), Some(report(Fault::transient(format!("no script worker can run: {error}")), None, "")))
        }
    };
    Answers(answers.into_iter().map(Ok).chain(fault.map(Err)).collect())
}

/// Counts and logs a fault of the running job's script, in the move `step` if it was in one. Only an author is shown
/// the `trace` of its stack.
pub(super) fn report(fault: Fault, step: Option<&str>, trace: &str) -> Fault {
    RUNNING.with_borrow_mut(|running| {
        let Some(running) = running else { return fault };
        running.faults += 1;
        let (kind, game, text) =
            (running.job.kind, running.job.game.map(tracing::field::display), fault.with_message());
        if running.mode == Mode::Serve {
            tracing::error!(kind, game, "move" = step, fault = text, "a script failed");
            return fault;
        }
        let summary = printable(&(text + trace));
        tracing::error!(kind, game, "move" = step, "a script failed: {summary}\n   ");
        Fault { summary, message: None, ..fault }
    })
}

fn fault_of(Failure { function, stack, cause }: Failure, source: &Source, map: &SourceMap) -> Fault {
    const BUNDLE: &str =
        "rename the file to main.js, and bundle it: `esbuild main.js --bundle --format=esm --outfile=rules.js`";
    // What a function returns is checked once it has left the stack, so the failure may have no line.
    let field = || {
        let line = source.line_of_field(&function).filter(|_| !function.is_empty())?;
        Some(Frame { function: String::new(), line: line as u32, column: 1 })
    };
    let place = stack.into_iter().next().or_else(field).map(|frame| format!(" at {}", map.place_of(&frame)));
    let place = place.unwrap_or_default();
    let subject = if function.is_empty() { "the module".into() } else { format!("`{function}`") };
    Fault::new(match cause {
        Cause::Limit(limit) => format!("{subject} passed the limit of {limit}{place}"),
        Cause::Mistake(mistake) => format!("{subject} failed{place}: {mistake}"),
        Cause::Crash(status) => {
            format!(
                "{subject} crashed the JavaScript engine{place}, as a built-in that nests too deeply can ({status})"
            )
        }
        Cause::Thrown(message) => match &*message {
            _ if function.is_empty() && message.contains("could not load module") => {
                format!("{}: a game can import nothing; {BUNDLE}", source.place_of("import"))
            }
            "ReferenceError: require is not defined" | "ReferenceError: module is not defined" => {
                format!("{subject} threw{place}: {message}; a game is an ES module with `export default`, so {BUNDLE}")
            }
            _ => return Fault::thrown(format!("{subject} threw{place}"), message),
        },
    })
}
