//! Which job of the pool runs next, and which have run or waited for too long.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::pool::{Job, PoolError};
use crate::engine::{Fault, RulesHash};
use crate::priority::ThreadId;

/// This many kinds can be at their limit at once before any other has to wait.
const BUSY_KINDS: usize = 4;
const WAITING_PER_KIND: usize = 512;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// The most threads that one script may leave behind.
const MAX_STUCK: usize = 8;
/// Lets a script that can be interrupted stop by itself first.
const GRACE: Duration = Duration::from_millis(250);
const OUTSIDE_FUNCTIONS: &str = "the module";

/// What a running job tells other threads.
#[derive(Default)]
pub(super) struct Watch(Mutex<Progress>);

#[derive(Default)]
struct Progress {
    /// Of the call under way.
    deadline: Option<Instant>,
    thread: Option<ThreadId>,
    function: Option<String>,
    faults: u64,
}

impl Progress {
    fn function(&self) -> String {
        self.function.as_ref().map_or(OUTSIDE_FUNCTIONS.into(), |function| format!("`{function}`"))
    }
}

impl Watch {
    pub(super) fn begin_job(&self, thread: ThreadId) {
        self.0.lock().thread = Some(thread);
    }

    pub(super) fn begin_call(&self, deadline: Instant) {
        let mut progress = self.0.lock();
        (progress.deadline, progress.function) = (Some(deadline), None);
    }

    pub(super) fn enter(&self, function: String) {
        self.0.lock().function = Some(function);
    }

    /// Gives the name of the function that ran last.
    pub(super) fn end_call(&self) -> String {
        let mut progress = self.0.lock();
        progress.deadline = None;
        progress.function()
    }

    pub(super) fn count_fault(&self) {
        self.0.lock().faults += 1;
    }
}

/// What one kind has had of the pool.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) time: Duration,
    pub(crate) faults: u64,
    /// Threads that were given up and still run.
    pub(crate) stuck: usize,
}

/// The part of a job that goes to its thread.
pub(super) struct Task {
    pub(super) job: Job,
    pub(super) watch: Arc<Watch>,
    pub(super) work: Box<dyn FnOnce() + Send>,
}

/// Is told how long the job ran.
pub(super) type Reply = oneshot::Sender<Result<Duration, PoolError>>;

struct Waiting {
    task: Task,
    reply: Reply,
    since: Instant,
}

struct Admitted {
    job: Job,
    watch: Arc<Watch>,
    reply: Reply,
}

pub(super) struct Queue {
    /// The most jobs of one kind that run at once. One client gets half of them.
    per_kind: usize,
    waiting: VecDeque<Waiting>,
    admitted: Vec<Admitted>,
    /// Admitted, and not yet taken by a thread.
    ready: VecDeque<Task>,
    /// By script and not by kind, so that a corrected version runs at once.
    stuck: HashMap<RulesHash, usize>,
    pub(super) usage: BTreeMap<&'static str, Usage>,
}

impl Queue {
    pub(super) fn new(per_kind: usize) -> Self {
        let (waiting, admitted, ready, stuck, usage) = Default::default();
        Self { per_kind, waiting, admitted, ready, stuck, usage }
    }

    pub(super) fn push(&mut self, task: Task, reply: Reply) -> Result<(), PoolError> {
        let kind = task.job.kind;
        self.check_stuck(&task.job)?;
        if self.waiting.iter().filter(|other| other.task.job.is_in_line_with(&task.job)).count() >= WAITING_PER_KIND {
            return Err(PoolError::Busy(kind));
        }
        self.waiting.push_back(Waiting { task, reply, since: Instant::now() });
        Ok(())
    }

    fn check_stuck(&self, job: &Job) -> Result<(), PoolError> {
        match self.stuck.get(&job.source.hash) {
            Some(MAX_STUCK..) => Err(PoolError::TooManyStuck(job.kind)),
            _ => Ok(()),
        }
    }

    fn has_room_for(&self, job: &Job) -> bool {
        let alike = || self.admitted.iter().filter(|other| other.job.is_thinking() == job.is_thinking());
        let of_kind = || alike().filter(|other| other.job.kind == job.kind);
        alike().count() < BUSY_KINDS * self.per_kind
            && of_kind().count() < self.per_kind
            && (job.client.is_none()
                || of_kind().filter(|other| other.job.client == job.client).count() < self.per_kind / 2)
    }

    /// Makes the first job ready that may run, and says whether there was one.
    pub(super) fn admit(&mut self) -> bool {
        let next = self.waiting.iter().position(|next| !next.reply.is_closed() && self.has_room_for(&next.task.job));
        let Some(Waiting { task, reply, .. }) = next.and_then(|index| self.waiting.remove(index)) else { return false };
        self.admitted.push(Admitted { job: task.job.clone(), watch: task.watch.clone(), reply });
        self.ready.push_back(task);
        true
    }

    pub(super) fn threads_needed(&self) -> usize {
        self.admitted.len()
    }

    pub(super) fn take_ready(&mut self) -> Option<Task> {
        self.ready.pop_front()
    }

    /// Gives whom to tell, or `None` if the job's thread was given up meanwhile.
    pub(super) fn finish(&mut self, job: &Job, watch: &Arc<Watch>, took: Duration) -> Option<Reply> {
        let usage = self.usage.entry(job.kind).or_default();
        usage.time += took;
        let Some(index) = self.admitted.iter().position(|admitted| Arc::ptr_eq(&admitted.watch, watch)) else {
            usage.stuck -= 1;
            self.stuck.entry(job.source.hash).and_modify(|count| *count -= 1);
            return None;
        };
        usage.faults += watch.0.lock().faults;
        Some(self.admitted.swap_remove(index).reply)
    }

    /// Fails each job whose call is past its time, which only one stuck in a built-in can be. Gives their threads.
    pub(super) fn give_up_stuck(&mut self, now: Instant) -> Vec<ThreadId> {
        let is_stuck = |job: &mut Admitted| job.watch.0.lock().deadline.is_some_and(|deadline| now > deadline + GRACE);
        let mut threads = Vec::new();
        for Admitted { job, watch, reply } in self.admitted.extract_if(.., is_stuck) {
            let progress = watch.0.lock();
            let fault = Fault::new(format!("{} {}", progress.function(), job.purpose.limits().past_time()));
            tracing::error!(kind = job.kind, %fault, "a script is stuck, and its thread is given up");
            *self.stuck.entry(job.source.hash).or_default() += 1;
            let usage = self.usage.entry(job.kind).or_default();
            (usage.stuck, usage.faults) = (usage.stuck + 1, usage.faults + 1);
            threads.extend(progress.thread);
            let _ = reply.send(Err(PoolError::Stuck(fault)));
        }
        threads
    }

    /// Fails the jobs that should wait no longer.
    pub(super) fn expire_waiting(&mut self, now: Instant) {
        for waiting in std::mem::take(&mut self.waiting) {
            let job = &waiting.task.job;
            let too_long = (now > waiting.since + LONGEST_WAIT).then_some(PoolError::Busy(job.kind));
            match self.check_stuck(job).err().or(too_long) {
                Some(error) => _ = waiting.reply.send(Err(error)),
                None if waiting.reply.is_closed() => {}
                None => self.waiting.push_back(waiting),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scripts::{Purpose, Source};

    type Replied = oneshot::Receiver<Result<Duration, PoolError>>;

    fn push(queue: &mut Queue, kind: &'static str, client: Option<usize>) -> Result<Replied, PoolError> {
        let job = Job { kind, client, source: Source::new(kind.as_bytes()).unwrap(), purpose: Purpose::Play };
        let (reply, replied) = oneshot::channel();
        queue.push(Task { job, watch: Arc::default(), work: Box::new(|| ()) }, reply).map(|()| replied)
    }

    fn next(queue: &mut Queue) -> Option<Task> {
        queue.admit();
        queue.take_ready()
    }

    #[test]
    fn neither_a_client_nor_a_kind_gets_every_thread() {
        let mut queue = Queue::new(2);
        let asked = [("slow", 1), ("slow", 1), ("slow", 2), ("slow", 3), ("quick", 1)];
        let _replies = asked.map(|(kind, client)| push(&mut queue, kind, Some(client)).unwrap());
        let running: Vec<_> = std::iter::from_fn(|| next(&mut queue)).collect();
        let who = |task: &Task| (task.job.kind, task.job.client.unwrap());
        assert!(running.iter().map(who).eq([("slow", 1), ("slow", 2), ("quick", 1)]));
        queue.finish(&running[1].job, &running[1].watch, Duration::ZERO).unwrap();
        assert_eq!(next(&mut queue).as_ref().map(who), Some(("slow", 3)));
    }

    #[test]
    fn a_kind_has_only_so_many_jobs_waiting_and_only_for_so_long() {
        let mut queue = Queue::new(2);
        let mut replies: Vec<_> = std::iter::from_fn(|| push(&mut queue, "slow", None).ok()).collect();
        assert_eq!(replies.len(), WAITING_PER_KIND);
        assert!(push(&mut queue, "quick", None).is_ok());
        queue.expire_waiting(Instant::now() + 2 * LONGEST_WAIT);
        assert!(matches!(replies[0].try_recv(), Ok(Err(PoolError::Busy("slow")))));
    }

    #[test]
    fn a_script_that_keeps_getting_stuck_is_refused_until_a_thread_comes_back() {
        let (mut queue, now) = (Queue::new(2), Instant::now());
        let get_stuck = |queue: &mut Queue| {
            let mut replied = push(queue, "stuck", None).ok()?;
            let task = next(queue).unwrap();
            task.watch.begin_call(now);
            task.watch.enter("play".into());
            queue.give_up_stuck(now + 2 * GRACE);
            assert_eq!(replied.try_recv().unwrap().unwrap_err().to_string(), "`play` passed the limit of 2 s");
            Some(task)
        };
        let stuck: Vec<_> = std::iter::from_fn(|| get_stuck(&mut queue)).collect();
        assert_eq!((stuck.len(), queue.threads_needed()), (8, 0));
        assert!(push(&mut queue, "other", None).is_ok());
        assert!(queue.finish(&stuck[0].job, &stuck[0].watch, Duration::ZERO).is_none());
        assert!(push(&mut queue, "stuck", None).is_ok());
    }
}
