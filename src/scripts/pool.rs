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
use crate::engine::RulesAccess;
use crate::priority::{Priority, lower_priority};

/// How long a pool's thread waits for a job before it ends, and its worker with it.
const IDLE_TIME: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// The expected running time of one group of waiting moves that go to a worker together.
const GROUP_TIME: Duration = Duration::from_millis(1);

#[derive(Debug, thiserror::Error)]
pub(crate) enum PoolError {
    #[error("too many calls to the rules of {0} are waiting")]
    Busy(&'static str),
    #[error("a fault in the server stopped the script")]
    Panicked,
}

/// How much time one kind has used of the pool, and how often its script failed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) time: Duration,
    pub(crate) faults: u64,
    /// The moving average of a job's time. One slow job keeps it high for many quick ones.
    recent: Duration,
}

pub(crate) struct Pool(Arc<Scheduler>);

struct Scheduler {
    mode: Mode,
    state: Mutex<State>,
    has_work: Condvar,
}

struct Task {
    job: Job,
    since: Instant,
    work: Box<dyn FnOnce(RulesAccess) + Send>,
    reply: Reply,
}

/// The channel on which a job's caller is told how long the work took.
type Reply = oneshot::Sender<Result<Duration, PoolError>>;

/// A finished task's reply channel, with its time and number of faults unless it waited for too long.
type Done = (Reply, Option<(Duration, u64)>);

struct State {
    queue: Queue<Task>,
    /// The tasks that may run, and that no thread has taken yet.
    ready: VecDeque<Task>,
    threads: usize,
    usage: BTreeMap<&'static str, Usage>,
    is_closed: bool,
}

impl State {
    /// Groups `first` with the waiting tasks that can go to the worker with it, within each client's share.
    fn group_with(&mut self, first: Task) -> Vec<Task> {
        let (line, can_share) = (Line::of(&first.job), |task: &Task| task.job.first_request.is_some());
        let recent = self.usage.get(first.job.kind).map(|usage| usage.recent).filter(|_| can_share(&first));
        let size = recent.map_or(0, |recent| GROUP_TIME.div_duration_f64(recent) as usize);
        [first]
            .into_iter()
            .chain(std::iter::from_fn(|| self.queue.take_along(line, can_share)))
            .take(size.clamp(1, 64))
            .collect()
    }
}

impl Pool {
    pub(crate) fn new(mode: Mode) -> Self {
        let queue = Queue::new(std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 8));
        let state = State { queue, ready: VecDeque::new(), threads: 0, usage: BTreeMap::new(), is_closed: false };
        Self(Arc::new(Scheduler { mode, state: state.into(), has_work: Condvar::new() }))
    }

    /// Runs `work` on a thread of the pool, and gives its result and how long it took.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: Job,
        work: impl FnOnce(RulesAccess) -> T + Send + 'static,
    ) -> Result<(T, Duration), PoolError> {
        let ((output, mut finished), (reply, replied)) = (oneshot::channel(), oneshot::channel());
        let work =
            Box::new(move |access| _ = catch_unwind(AssertUnwindSafe(|| work(access))).map(|value| output.send(value)));
        self.submit(Task { job, since: Instant::now(), work, reply })?;
        let took = replied.await.map_err(|_| PoolError::Panicked)??;
        Ok((finished.try_recv().map_err(|_| PoolError::Panicked)?, took))
    }

    fn submit(&self, task: Task) -> Result<(), PoolError> {
        let kind = task.job.kind;
        let mut state = self.0.state.lock();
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

impl Scheduler {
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
        let mut has_idled = false;
        let mut state = self.state.lock();
        loop {
            // After a job, this thread takes the one that it has made room for, so no other needs waking.
            if let Some(first) = state.ready.pop_front().or_else(|| state.queue.admit()) {
                let (line, kind, group) = (Line::of(&first.job), first.job.kind, state.group_with(first));
                let (done, not_begun) = MutexGuard::unlocked(&mut state, || self.run(group));
                not_begun.into_iter().rev().for_each(|task| state.queue.put_back(Line::of(&task.job), task));
                self.dispatch(&mut state);
                let usage = state.usage.entry(kind).or_default();
                for (time, faults) in done.iter().filter_map(|(_, ran)| *ran) {
                    let recent = (usage.recent * 15 + time) / 16;
                    *usage = Usage { time: usage.time + time, faults: usage.faults + faults, recent };
                }
                // Before the replies, so that a client's next job finds this thread free.
                state.queue.finish(line);
                MutexGuard::unlocked(&mut state, || {
                    for (reply, ran) in done {
                        let _ = reply.send(ran.map(|(time, _)| time).ok_or(PoolError::Busy(kind)));
                    }
                });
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

    /// Runs the first task that is still wanted, and those that the worker has answered with it. Gives back the others.
    fn run(&self, group: Vec<Task>) -> (Vec<Done>, Vec<Task>) {
        let (wanted, overdue): (Vec<_>, Vec<_>) = group.into_iter().partition(|task| {
            !task.reply.is_closed() && Instant::now() < task.job.begin_by.unwrap_or(task.since + LONGEST_WAIT)
        });
        let (mut done, mut not_begun) = (Vec::from_iter(overdue.into_iter().map(|task| (task.reply, None))), vec![]);
        let mut responses = job::ask_ahead(wanted.iter().map(|task| &task.job), self.mode).into_iter();
        for (index, task) in wanted.into_iter().enumerate() {
            match responses.next().flatten() {
                None if index > 0 => not_begun.push(task),
                response => {
                    let (ahead, started) = (response.as_ref().map_or(Duration::ZERO, |own| own.time), Instant::now());
                    let faults = job::run(task.job, self.mode, response, task.work);
                    done.push((task.reply, Some((ahead + started.elapsed(), faults))));
                }
            }
        }
        (done, not_begun)
    }
}
