//! The threads on which scripts run. They are started when needed, and none of them holds up the exit.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::Builder;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::oneshot;

use super::instance::{Purpose, THREAD_STACK_BYTES};
use super::queue::{Queue, Task, Usage};
use super::source::Source;
use super::worker::{self, Mode};
use crate::engine::Fault;
use crate::priority::{Priority, ThreadId};

/// A thread that has had no job for this long ends, and frees the scripts that it has loaded.
const IDLE_TIME: Duration = Duration::from_secs(60);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// Which script some work may call, and for whom.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) kind: &'static str,
    /// Stands for a client who gets only a share of the kind's threads.
    pub(crate) client: Option<usize>,
    pub(crate) source: Arc<Source>,
    pub(crate) purpose: Purpose,
}

impl Job {
    pub(super) fn is_thinking(&self) -> bool {
        self.purpose == Purpose::Think
    }

    /// Whether the two compete for the same threads.
    pub(super) fn is_in_line_with(&self, other: &Self) -> bool {
        self.kind == other.kind && self.is_thinking() == other.is_thinking()
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PoolError {
    #[error(transparent)]
    Stuck(Fault),
    #[error("too many calls to the rules of {0} are waiting")]
    Busy(&'static str),
    #[error("too many calls to the rules of {0} are stuck")]
    TooManyStuck(&'static str),
    #[error("a fault in the server stopped the script")]
    Panicked,
}

impl PoolError {
    /// How long the job ran, at least.
    pub(crate) fn time_used(&self) -> Duration {
        if matches!(self, Self::Stuck(_)) { Purpose::Play.limits().time } else { Duration::ZERO }
    }
}

pub(crate) struct Pool(Arc<Shared>);

struct Shared {
    mode: Mode,
    state: Mutex<State>,
    has_work: Condvar,
}

struct State {
    queue: Queue,
    /// Without those that were given up.
    threads: usize,
    has_watchdog: bool,
}

impl Pool {
    pub(crate) fn new(mode: Mode) -> Self {
        let per_kind = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 8);
        let state = State { queue: Queue::new(per_kind), threads: 0, has_watchdog: false };
        Self(Arc::new(Shared { mode, state: state.into(), has_work: Condvar::new() }))
    }

    /// Runs `work`, and gives how long it took.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: Job,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, Duration), PoolError> {
        // The answer has a channel of its own, so that the watchdog can fail a job whose thread holds this one.
        let ((output, mut finished), (reply, replied)) = (oneshot::channel(), oneshot::channel());
        let work = Box::new(move || _ = catch_unwind(AssertUnwindSafe(work)).map(|value| output.send(value)));
        {
            let mut state = self.0.state.lock();
            state.queue.push(Task { job, watch: Arc::default(), work }, reply)?;
            self.0.dispatch(&mut state);
        }
        let took = replied.await.map_err(|_| PoolError::Panicked)??;
        Ok((finished.try_recv().map_err(|_| PoolError::Panicked)?, took))
    }

    pub(crate) fn usage(&self) -> BTreeMap<&'static str, Usage> {
        self.0.state.lock().queue.usage.clone()
    }
}

impl Shared {
    /// Finds a thread for each job that may run. If the system has none to give, the watchdog asks again.
    fn dispatch(self: &Arc<Self>, state: &mut State) {
        while state.queue.admit() {
            self.has_work.notify_one();
        }
        while state.threads < state.queue.threads_needed() && self.spawn("script", Self::work) {
            state.threads += 1;
        }
        state.has_watchdog = state.has_watchdog || self.spawn("script-watchdog", Self::watch);
    }

    fn spawn(self: &Arc<Self>, name: &str, run: fn(&Arc<Self>)) -> bool {
        let shared = self.clone();
        Builder::new().name(name.into()).stack_size(THREAD_STACK_BYTES).spawn(move || run(&shared)).is_ok()
    }

    fn work(self: &Arc<Self>) {
        let thread = ThreadId::current();
        thread.lower_priority(Priority::Reduced);
        let mut state = self.state.lock();
        let mut has_idled = false;
        loop {
            let Some(Task { job, watch, work }) = state.queue.take_ready() else {
                if has_idled {
                    state.threads -= 1;
                    return;
                }
                has_idled = self.has_work.wait_for(&mut state, IDLE_TIME).timed_out();
                continue;
            };
            let started = Instant::now();
            watch.begin_job(thread);
            MutexGuard::unlocked(&mut state, || worker::run(job.clone(), self.mode, watch.clone(), work));
            let took = started.elapsed();
            let Some(reply) = state.queue.finish(&job, &watch, took) else { return };
            MutexGuard::unlocked(&mut state, || _ = reply.send(Ok(took)));
            // This thread takes the job that its own has made room for, so no other needs waking.
            state.queue.admit();
            has_idled = false;
        }
    }

    fn watch(self: &Arc<Self>) {
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let mut state = self.state.lock();
            for thread in state.queue.give_up_stuck(Instant::now()) {
                thread.lower_priority(Priority::Lowest);
                state.threads -= 1;
            }
            state.queue.expire_waiting(Instant::now());
            self.dispatch(&mut state);
            if state.threads == 0 && state.queue.threads_needed() == 0 {
                state.has_watchdog = false;
                return;
            }
        }
    }
}
