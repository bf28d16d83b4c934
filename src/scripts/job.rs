//! A job: work on a thread of the pool, which may ask that thread's worker to run one script.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use serde::de::DeserializeOwned;

use super::process::{Response, Worker};
use super::protocol::{Cause, Edition, Failure, Purpose, Request, ScriptId, Task, encode};
use super::source::Source;
use crate::engine::{Chance, Fault, RulesAccess};

/// Which script some work may call, and for whom.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) kind: &'static str,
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
        Self { kind, client: None, source, purpose, first_request: None, begin_by: None }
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
    /// Scripts run for their author: `console.log` prints, and a client is shown what was thrown.
    Develop,
}

impl Mode {
    fn log(self) -> fn(&str) {
        if self == Self::Develop { |line| eprintln!("{line}") } else { |_| () }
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
            report(Fault::thrown("the script has changed a built-in that its answers need".into(), error.to_string()))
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
        Ok(response) => (response.answers, response.failure.map(|failure| fault_of(failure, &source))),
        Err(error) => (Vec::new(), Some(Fault::transient(format!("no script worker can run: {error}")))),
    };
    Answers(answers.into_iter().map(Ok).chain(fault.map(report).map(Err)).collect())
}

/// Counts and logs a fault of the running job's script.
pub(super) fn report(fault: Fault) -> Fault {
    RUNNING.with_borrow_mut(|running| {
        let Some(running) = running else { return fault };
        running.faults += 1;
        tracing::error!(kind = running.job.kind, fault = fault.with_message(), "a script failed");
        match running.mode {
            Mode::Serve => fault,
            Mode::Develop => Fault { summary: fault.with_message(), message: None, ..fault },
        }
    })
}

fn fault_of(Failure { function, line, cause }: Failure, source: &Source) -> Fault {
    const BUNDLE: &str =
        "rename the file to main.js, and bundle it: `esbuild main.js --bundle --format=esm --outfile=rules.js`";
    // What a function returns is checked once it has left the stack, so the failure may have no line.
    let line = line.or_else(|| source.line_of_field(&function).filter(|_| !function.is_empty()));
    let place = line.map(|line| format!(" at rules.js:{line}")).unwrap_or_default();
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
