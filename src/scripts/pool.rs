//! The threads on which jobs run, each with a worker process. They are started when needed, and none holds up the exit.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::Builder;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::oneshot;

use super::job::{self, Job, Mode};
use super::queue::{Line, Queue};
use crate::priority::{Priority, lower_priority};

/// A thread that has had no job for this long ends, and its worker with it.
const IDLE_TIME: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub(crate) enum PoolError {
    #[error("too many calls to the rules of {0} are waiting")]
    Busy(&'static str),
    #[error("a fault in the server stopped the script")]
    Panicked,
}

/// What one kind has had of the pool.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) time: Duration,
    pub(crate) faults: u64,
}

pub(crate) struct Pool(Arc<Shared>);

struct Shared {
    mode: Mode,
    state: Mutex<State>,
    has_work: Condvar,
}

struct Task {
    job: Job,
    since: Instant,
    work: Box<dyn FnOnce() + Send>,
    /// Is told how long the work took.
    reply: oneshot::Sender<Result<Duration, PoolError>>,
}

struct State {
    queue: Queue<Task>,
    /// Admitted, and not yet taken by a thread.
    ready: VecDeque<Task>,
    threads: usize,
    usage: BTreeMap<&'static str, Usage>,
    is_closed: bool,
}

impl Pool {
    pub(crate) fn new(mode: Mode) -> Self {
        let queue = Queue::new(std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 8));
        let state = State { queue, ready: VecDeque::new(), threads: 0, usage: BTreeMap::new(), is_closed: false };
        Self(Arc::new(Shared { mode, state: state.into(), has_work: Condvar::new() }))
    }

    /// Runs `work`, and gives how long it took.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: Job,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, Duration), PoolError> {
        let ((output, mut finished), (reply, replied)) = (oneshot::channel(), oneshot::channel());
        let work = Box::new(move || _ = catch_unwind(AssertUnwindSafe(work)).map(|value| output.send(value)));
        self.submit(Task { job, since: Instant::now(), work, reply })?;
        let took = replied.await.map_err(|_| PoolError::Panicked)??;
        Ok((finished.try_recv().map_err(|_| PoolError::Panicked)?, took))
    }

    fn submit(&self, task: Task) -> Result<(), PoolError> {
        let (mut state, kind) = (self.0.state.lock(), task.job.kind);
        if !state.queue.push(Line::of(&task.job), task) {
            return Err(PoolError::Busy(kind));
        }
        self.0.dispatch(&mut state);
        Ok(())
    }

    pub(crate) fn usage(&self) -> BTreeMap<&'static str, Usage> {
        self.0.state.lock().usage.clone()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.state.lock().is_closed = true;
        self.0.has_work.notify_all();
    }
}

impl Shared {
    /// Finds a thread for each job that may run, and refuses the job if the system has none to give.
    fn dispatch(self: &Arc<Self>, state: &mut State) {
        while let Some(task) = state.queue.admit() {
            if state.threads < state.queue.running() {
                let shared = self.clone();
                if Builder::new().name("script".into()).spawn(move || shared.work()).is_err() {
                    state.queue.finish(Line::of(&task.job));
                    let _ = task.reply.send(Err(PoolError::Busy(task.job.kind)));
                    continue;
                }
                state.threads += 1;
            }
            state.ready.push_back(task);
            self.has_work.notify_one();
        }
    }

    fn work(self: Arc<Self>) {
        // Its worker inherits the priority.
        lower_priority(Priority::Reduced);
        let (mut state, mut has_idled) = (self.state.lock(), false);
        loop {
            // After a job, this thread takes the one that it has made room for, so no other needs waking.
            if let Some(Task { job, since, work, reply }) = state.ready.pop_front().or_else(|| state.queue.admit()) {
                let (line, kind, started) = (Line::of(&job), job.kind, Instant::now());
                let result = if reply.is_closed() || started - since > LONGEST_WAIT {
                    Err(PoolError::Busy(kind))
                } else {
                    let faults = MutexGuard::unlocked(&mut state, || job::run(job, self.mode, work));
                    let (usage, time) = (state.usage.entry(kind).or_default(), started.elapsed());
                    *usage = Usage { time: usage.time + time, faults: usage.faults + faults };
                    Ok(time)
                };
                state.queue.finish(line);
                MutexGuard::unlocked(&mut state, || _ = reply.send(result));
                has_idled = false;
            } else if has_idled || state.is_closed {
                break;
            } else {
                has_idled = self.has_work.wait_for(&mut state, IDLE_TIME).timed_out();
            }
        }
        state.threads -= 1;
        drop(state);
        job::end_worker();
    }
}
