//! One script loaded into a QuickJS runtime of its own, and the limits on a call to it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rquickjs::function::Rest;
use rquickjs::{Coerced, Context, Ctx, Function, Module, Object, Persistent, Runtime, Value};

use super::queue::Watch;
use super::source::Source;
use super::worker::Mode;
use crate::engine::text::shortened;
use crate::engine::{Chance, Fault};

const HARNESS: &str = include_str!("harness.js");
const FILE: &str = "rules.js";
/// QuickJS calls the interrupt handler once in this many steps.
const STEPS_PER_INTERRUPT: u64 = 10_000;
const MESSAGE_CHARS: usize = 500;
/// Room for the deepest script, and for the frames around it.
pub(super) const THREAD_STACK_BYTES: usize = 3 * Purpose::Play.limits().stack_bytes;

/// Why a script is called, which decides its limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play,
    /// The server chooses a move for a seat. Such jobs have threads of their own, so that no player waits for one.
    Think,
    /// It gets more of everything, so that what was once accepted loads on a slower or busier machine.
    Replay,
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    million_steps: u64,
    pub(super) time: Duration,
    mebibytes: usize,
    stack_bytes: usize,
}

impl Purpose {
    pub(super) const fn limits(self) -> Limits {
        let (work, memory) = match self {
            Self::Play | Self::Think => (1, 1),
            Self::Replay => (10, 2),
        };
        Limits {
            million_steps: 20 * work,
            time: Duration::from_secs(2 * work),
            mebibytes: 64 * memory,
            stack_bytes: (4 << 20) * memory,
        }
    }
}

impl Limits {
    pub(super) fn past_time(self) -> String {
        format!("passed the limit of {} s", self.time.as_secs())
    }
}

/// What the functions that the harness calls back share with the call under way.
struct Call {
    watch: RefCell<Arc<Watch>>,
    chance: RefCell<Chance>,
    steps_left: Cell<u64>,
    deadline: Cell<Instant>,
}

impl Call {
    fn is_over(&self) -> bool {
        self.steps_left.get() == 0 || Instant::now() >= self.deadline.get()
    }
}

/// Under which conditions a script is loaded or called.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub(super) source: &'a Source,
    pub(super) limits: Limits,
    pub(super) watch: &'a Arc<Watch>,
}

pub(super) struct Instance {
    // First, since it has to be dropped before its runtime.
    harness: Option<Persistent<Object<'static>>>,
    context: Context,
    call: Rc<Call>,
    /// A call was cut short, so the module's own variables may be half changed.
    pub(super) is_spoilt: bool,
}

impl Instance {
    pub(super) fn load(terms @ Terms { source, watch, .. }: Terms, mode: Mode) -> Result<Self, Fault> {
        let context = Runtime::new().and_then(|runtime| Context::full(&runtime));
        let context = context.map_err(|error| Fault::new(format!("JavaScript cannot start: {error}")))?;
        let call = Rc::new(Call {
            watch: watch.clone().into(),
            chance: Chance::new([0; 32], 0).into(),
            steps_left: 0.into(),
            deadline: Instant::now().into(),
        });
        let interrupted = call.clone();
        context.runtime().set_interrupt_handler(Some(Box::new(move || {
            interrupted.steps_left.update(|left| left.saturating_sub(STEPS_PER_INTERRUPT));
            interrupted.is_over()
        })));
        let mut instance = Self { harness: None, context, call: call.clone(), is_spoilt: false };
        let harness = instance.limited(terms, |ctx| {
            let harness = evaluate(ctx, "harness.js", HARNESS)?;
            harness.get::<_, Function>("prepare")?.call::<_, ()>((host(ctx, &call, mode)?,))?;
            let rules: Value = evaluate(ctx, FILE, &source.text)?.get("default")?;
            harness.get::<_, Function>("adopt")?.call::<_, ()>((rules,))?;
            Ok(Persistent::save(ctx, harness))
        });
        instance.harness = Some(harness.map_err(|fault| with_advice(fault, source))?);
        Ok(instance)
    }

    /// Calls a function of the harness, which takes and gives text.
    pub(super) fn call(
        &mut self,
        entry: &str,
        args: &[&str],
        chance: Option<&mut Chance>,
        terms: Terms,
    ) -> Result<String, Fault> {
        if let Some(chance) = chance {
            std::mem::swap(chance, &mut self.call.chance.borrow_mut());
        }
        let harness = self.harness.clone().expect("an instance is loaded before it is called");
        self.limited(terms, |ctx| harness.restore(ctx)?.get::<_, Function>(entry)?.call((Rest(args.to_vec()),)))
    }

    fn limited<T>(
        &mut self,
        Terms { source, limits, watch }: Terms,
        work: impl FnOnce(&Ctx) -> rquickjs::Result<T>,
    ) -> Result<T, Fault> {
        let (runtime, call) = (self.context.runtime(), &self.call);
        runtime.set_memory_limit(limits.mebibytes << 20);
        runtime.set_max_stack_size(limits.stack_bytes);
        call.steps_left.set(limits.million_steps * 1_000_000);
        call.deadline.set(Instant::now() + limits.time);
        call.watch.replace(watch.clone());
        watch.begin_call(call.deadline.get());
        let result = self.context.with(|ctx| {
            let result = work(&ctx).map_err(|error| Thrown::catch(&ctx, &error));
            // Promises cannot change the answer any more, but would pile up.
            let _ = ctx.drain_jobs();
            result
        });
        let function = watch.end_call();
        self.is_spoilt = runtime.is_job_pending();
        result.map_err(|mut thrown| {
            // What a function returns is checked once it has left the stack.
            thrown.line = thrown.line.or_else(|| source.line_of_field(function.trim_matches('`')));
            let limit = thrown.limit(call, limits);
            self.is_spoilt |= limit.is_some();
            thrown.into_fault(&function, limit)
        })
    }
}

fn evaluate<'js>(ctx: &Ctx<'js>, name: &str, source: &str) -> rquickjs::Result<Object<'js>> {
    let (module, evaluation) = Module::declare(ctx.clone(), name, source)?.eval()?;
    evaluation.finish::<()>()?;
    module.namespace()
}

/// What the harness calls `Host`.
fn host<'js>(ctx: &Ctx<'js>, call: &Rc<Call>, mode: Mode) -> rquickjs::Result<Object<'js>> {
    let (host, entered, drawn) = (Object::new(ctx.clone())?, call.clone(), call.clone());
    host.set("enter", Function::new(ctx.clone(), move |function: String| entered.watch.borrow().enter(function))?)?;
    host.set("word", Function::new(ctx.clone(), move || f64::from(drawn.chance.borrow_mut().next_word()))?)?;
    host.set("bytes", Function::new(ctx.clone(), |text: String| text.len())?)?;
    let log = move |text: String| {
        if mode == Mode::Develop {
            eprintln!("{text}");
        }
    };
    host.set("log", Function::new(ctx.clone(), log)?)?;
    Ok(host)
}

/// What is known of an exception once the runtime is left.
#[derive(Default)]
struct Thrown {
    name: String,
    message: String,
    line: Option<usize>,
    /// The harness wrote the message, so it holds no secret.
    is_public: bool,
}

impl Thrown {
    fn catch(ctx: &Ctx, error: &rquickjs::Error) -> Self {
        if !error.is_exception() {
            return Self { message: error.to_string(), ..Self::default() };
        }
        let value = ctx.catch();
        let field = |name: &str| value.as_object()?.get::<_, Option<Coerced<String>>>(name).ok()?.map(|text| text.0);
        let line_in = |stack: String| stack.split_once("rules.js:")?.1.split([':', ')', '\n']).next()?.parse().ok();
        Self {
            name: field("name").unwrap_or_default(),
            message: field("message").or_else(|| Some(value.get::<Coerced<String>>().ok()?.0)).unwrap_or_default(),
            line: field("stack").and_then(line_in),
            is_public: field("isPublic").is_some(),
        }
    }

    fn limit(&self, call: &Call, limits: Limits) -> Option<String> {
        match (&*self.name, &*self.message) {
            _ if call.steps_left.get() == 0 => {
                Some(format!("passed the limit of {} million steps", limits.million_steps))
            }
            _ if call.is_over() => Some(limits.past_time()),
            // QuickJS throws null if it has no memory left even for an error.
            ("InternalError", "out of memory") | ("", "null") => {
                Some(format!("passed the limit of {} MiB of memory", limits.mebibytes))
            }
            ("RangeError", "Maximum call stack size exceeded") => Some("passed the limit of the call stack".into()),
            _ => None,
        }
    }

    fn into_fault(self, function: &str, limit: Option<String>) -> Fault {
        let place = self.line.map(|line| format!(" at {FILE}:{line}")).unwrap_or_default();
        let message = shortened(&self.message, MESSAGE_CHARS);
        match limit {
            Some(limit) => Fault::new(format!("{function} {limit}{place}")),
            None if self.is_public => Fault::new(format!("{function} failed{place}: {message}")),
            None => {
                let message = if self.name.is_empty() { message } else { format!("{}: {message}", self.name) };
                Fault { summary: format!("{function} threw{place}"), message: Some(message) }
            }
        }
    }
}

/// Adds the cure for the usual ways in which a module fails to load.
fn with_advice(fault: Fault, source: &Source) -> Fault {
    const BUNDLE: &str =
        "rename the file to main.js, and bundle it: `esbuild main.js --bundle --format=esm --outfile=rules.js`";
    match fault.message.as_deref().unwrap_or_default() {
        message if message.contains("could not load module") => {
            Fault::new(format!("{}: a game can import nothing; {BUNDLE}", source.place_of("import")))
        }
        "ReferenceError: require is not defined" | "ReferenceError: module is not defined" => {
            Fault::new(format!("{}; a game is an ES module with `export default`, so {BUNDLE}", fault.with_message()))
        }
        _ => fault,
    }
}
