//! The call under way in a worker: its chance, its limits, its replies, and the functions that it may call.

use std::ffi::CStr;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::quickjs::{Host, Native, Realm, Value};
use crate::engine::Chance;
use crate::engine::text::shortened;
use crate::scripts::protocol::{Cause, Edition, Failure, Frame, Limits, Purpose, Reply, Request, encode};

/// The number of steps after which QuickJS asks whether to stop.
const STEPS_PER_INTERRUPT: u64 = 10_000;
/// How long past its time a call may run before the worker exits, so that it can stop by itself and give its line.
const GRACE: Duration = Duration::from_millis(200);
const MESSAGE_CHARS: usize = 500;
const MOST_FRAMES: usize = 10;
const LOGGED_CHARS: usize = 100_000;

/// The state of the running call, which the thread that runs scripts shares with the one that keeps its time.
pub(super) struct Call {
    replies: BufWriter<File>,
    is_traced: bool,
    edition: Edition,
    pub(super) limits: Limits,
    chance: Chance,
    /// When the running call began; `None` between requests.
    started: Option<Instant>,
    steps: u64,
    /// The address of the stack where the call began.
    stack_base: usize,
    has_overflowed: bool,
    was_interrupted: bool,
    pub(super) pending_promises: i64,
    function: String,
}

static CALL: OnceLock<Mutex<Call>> = OnceLock::new();

pub(super) fn init(replies: File) {
    let call = Call {
        replies: BufWriter::with_capacity(64 << 10, replies),
        is_traced: false,
        edition: Edition::NEWEST,
        limits: Purpose::Play.limits(Edition::NEWEST),
        chance: Chance::new([0; 32], 0),
        started: None,
        steps: 0,
        stack_base: 0,
        has_overflowed: false,
        was_interrupted: false,
        pending_promises: 0,
        function: String::new(),
    };
    let _ = CALL.set(call.into());
}

/// Locks the state of the running call. The guard must be dropped before any JavaScript runs.
pub(super) fn call() -> MutexGuard<'static, Call> {
    CALL.get().expect("the worker has begun").lock()
}

fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Call {
    /// Starts the limits and the chance anew, as for one move.
    pub(super) fn begin(&mut self, request: &Request, (seed, step): ([u8; 32], u64)) {
        (self.edition, self.is_traced) = (request.script.edition, request.is_traced);
        (self.limits, self.chance) = (request.purpose.limits(self.edition), Chance::new(seed, step));
        (self.started, self.steps, self.stack_base) = (Some(Instant::now()), 0, stack_address());
        (self.has_overflowed, self.was_interrupted, self.pending_promises) = (false, false, 0);
        self.function.clear();
    }

    pub(super) fn send(&mut self, reply: &Reply) {
        if self.replies.write_all(&encode(reply)).is_err() || self.is_traced {
            self.flush();
        }
    }

    /// Sends the last reply to a request.
    pub(super) fn end(&mut self, reply: &Reply) {
        self.started = None;
        self.send(reply);
    }

    pub(super) fn flush(&mut self) {
        if self.replies.flush().is_err() {
            // The server is gone.
            std::process::exit(0);
        }
    }

    fn elapsed(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    pub(super) fn was_stopped(&self) -> bool {
        self.has_overflowed || self.was_interrupted
    }

    /// The limit that the call has passed, if any.
    fn passed_limit(&self) -> Option<Cause> {
        Some(Cause::Limit(match self.limits {
            _ if self.has_overflowed => "the call stack".into(),
            Limits { million_steps, .. } if self.steps / 1_000_000 >= million_steps => {
                format!("{million_steps} million steps")
            }
            Limits { time, .. } if self.elapsed() >= time => format!("{} s", time.as_secs()),
            _ => return None,
        }))
    }

    /// The failure of the function that ran last. A limit that was passed stands in for `cause`.
    pub(super) fn failure(&self, stack: Vec<Frame>, cause: Cause) -> Failure {
        Failure { function: self.function.clone(), stack, cause: self.passed_limit().unwrap_or(cause) }
    }

    fn exit_with(&mut self, cause: Cause) -> ! {
        self.send(&Reply::Failed(self.failure(Vec::new(), cause)));
        self.end(&Reply::Exiting(self.elapsed()));
        self.flush();
        std::process::exit(0)
    }

    /// Ends the worker if its call is past its time, as only one that is stuck in a built-in can be.
    pub(super) fn exit_if_stuck(&mut self) {
        if let Some(limit) = self.passed_limit().filter(|_| self.elapsed() > self.limits.time + GRACE) {
            self.exit_with(limit);
        }
    }
}

/// Reads a line of a stack trace, such as `at play (rules.js:3:12)`, if it names a place in the script.
fn read_frame(text: &str) -> Option<Frame> {
    let (call, place) = text.rsplit_once("rules.js:")?;
    let mut numbers = place.split([':', ')']).map(|number| number.parse().ok());
    let function = call.trim().strip_prefix("at ").unwrap_or_default().trim_end_matches(" (");
    let (line, column) = (numbers.next()??, numbers.next().flatten().unwrap_or(1));
    Some(Frame { function: shortened(function, MESSAGE_CHARS), line, column })
}

/// The failure that a thrown value stands for.
pub(super) fn failure_of<'r>(realm: &Realm<'r>, thrown: Value<'r>) -> Failure {
    let field = |name| realm.text(realm.get(thrown, name).ok()?);
    let stack = field("stack").unwrap_or_default().lines().filter_map(read_frame).take(MOST_FRAMES).collect();
    let message = field("message").or_else(|| realm.text(thrown));
    let message = shortened(&message.unwrap_or_default(), MESSAGE_CHARS).to_string();
    let cause = match (field("name").as_deref(), &*message) {
        (Some("HarnessError"), _) => Cause::Mistake(message),
        (Some("RangeError"), "Maximum call stack size exceeded") => Cause::Limit("the call stack".into()),
        (Some(name), _) => Cause::Thrown(format!("{}: {message}", shortened(name, MESSAGE_CHARS))),
        (None, _) => Cause::Thrown(message),
    };
    call().failure(stack, cause)
}

fn text<'r>(realm: &Realm<'r>, args: &[Value<'r>]) -> String {
    args.first().and_then(|&value| realm.text(value)).unwrap_or_default()
}

fn number<'r>(realm: &Realm<'r>, args: &[Value<'r>], index: usize) -> f64 {
    args.get(index).map_or(f64::NAN, |&value| realm.number(value))
}

fn enter<'r>(realm: &Realm<'r>, args: &[Value<'r>]) -> f64 {
    let (function, mut call) = (text(realm, args), call());
    if !call.has_overflowed {
        if call.is_traced {
            call.send(&Reply::Entered(&function));
        }
        call.function = function;
    }
    0.0
}

fn log<'r>(realm: &Realm<'r>, args: &[Value<'r>]) -> f64 {
    let line = text(realm, args);
    call().send(&Reply::Logged(&shortened(&line, LOGGED_CHARS)));
    0.0
}

/// Makes a table of the functions of the crate `libm` that take one number, after `$others`.
macro_rules! with_mathematics {
    ([$($others:expr,)*] $($name:literal $function:ident)*) => {
        &[$($others,)* $(($name, |realm, args| libm::$function(number(realm, args, 0))),)*]
    };
}

pub(super) struct Worker;

impl Host for Worker {
    /// The functions that the worker gives to `globals.js`, which describes them as its type `Host`.
    const FUNCTIONS: &[(&CStr, Native)] = with_mathematics!([
        (c"enter", enter),
        (c"log", log),
        (c"word", |_, _| call().chance.next_word().into()),
        (c"bytes", |realm, args| text(realm, args).len() as f64),
        (c"elapsed", |_, _| call().elapsed().as_secs_f64() * 1000.0),
        (c"edition", |_, _| call().edition as u32 as f64),
        (c"pending", |realm, _| (call().pending_promises.max(0) + i64::from(realm.has_jobs())) as f64),
        (c"pow", |realm, args| libm::pow(number(realm, args, 0), number(realm, args, 1))),
        (c"atan2", |realm, args| libm::atan2(number(realm, args, 0), number(realm, args, 1))),
        (c"hypot", |realm, args| libm::hypot(number(realm, args, 0), number(realm, args, 1))),
    ]
        c"sin" sin c"cos" cos c"tan" tan c"asin" asin c"acos" acos c"atan" atan
        c"sinh" sinh c"cosh" cosh c"tanh" tanh c"asinh" asinh c"acosh" acosh c"atanh" atanh
        c"exp" exp c"expm1" expm1 c"log1p" log1p c"log2" log2 c"log10" log10 c"ln" log c"cbrt" cbrt
    );

    fn should_interrupt() -> bool {
        let mut call = call();
        call.steps += STEPS_PER_INTERRUPT;
        call.was_interrupted = call.passed_limit().is_some();
        call.was_interrupted
    }

    fn out_of_memory() -> ! {
        let mut call = call();
        let limit = format!("{} MiB of memory", call.limits.mebibytes);
        call.exit_with(Cause::Limit(limit))
    }

    /// Notes a stack overflow as a fault even if the script catches it, since the depth reached differs between builds.
    /// One frame may be large, so any error in the lower half of the stack counts.
    fn on_error() {
        let mut call = call();
        call.has_overflowed |= call.stack_base.abs_diff(stack_address()) > call.limits.stack_bytes / 2;
    }

    fn count_promises(change: i64) {
        call().pending_promises += change;
    }
}
