//! Which waiting job runs next. Clients take turns, and neither a client nor a kind gets every worker.

use std::collections::VecDeque;

use super::job::Job;
use super::protocol::Purpose;

/// How many kinds can be at their limit of running jobs at once before any other has to wait.
const BUSY_KINDS: usize = 4;
/// The most jobs that wait in one line. Jobs that choose a bot's move are bounded by the timers instead.
const LINE_LENGTH: usize = 512;

/// The key of one line of waiting jobs, which says whose jobs they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Line {
    kind: &'static str,
    client: Option<u64>,
    is_thinking: bool,
}

impl Line {
    pub(super) fn of(job: &Job) -> Self {
        Self { kind: job.kind, client: job.client, is_thinking: job.purpose == Purpose::Think }
    }
}

pub(super) struct Queue<T> {
    /// The most jobs of one kind that run at once. One client gets half of them.
    per_kind: usize,
    /// The lines of waiting jobs. None is empty, and the one that was served last comes last.
    waiting: VecDeque<(Line, VecDeque<T>)>,
    running: Vec<Line>,
}

impl<T> Queue<T> {
    pub(super) fn new(per_kind: usize) -> Self {
        Self { per_kind, waiting: VecDeque::new(), running: Vec::new() }
    }

    /// Adds a job to the end of its line, and says whether the line had room.
    pub(super) fn push(&mut self, line: Line, job: T) -> bool {
        match self.waiting.iter_mut().find(|(other, _)| *other == line) {
            Some((_, jobs)) if jobs.len() >= LINE_LENGTH && !line.is_thinking => return false,
            Some((_, jobs)) => jobs.push_back(job),
            None => self.waiting.push_back((line, [job].into())),
        }
        true
    }

    /// Returns a job that was taken to the head of its line.
    pub(super) fn put_back(&mut self, line: Line, job: T) {
        match self.waiting.iter_mut().find(|(other, _)| *other == line) {
            Some((_, jobs)) => jobs.push_front(job),
            None => self.waiting.push_front((line, [job].into())),
        }
    }

    fn is_within_share(&self, line: Line) -> bool {
        line.client.is_none() || self.running.iter().filter(|other| **other == line).count() < self.per_kind / 2
    }

    fn has_room_for(&self, line: Line) -> bool {
        let alike = || self.running.iter().filter(|other| other.is_thinking == line.is_thinking);
        alike().count() < BUSY_KINDS * self.per_kind
            && alike().filter(|other| other.kind == line.kind).count() < self.per_kind
            && self.is_within_share(line)
    }

    /// The next job that may run, which counts as running until [`Queue::finish`].
    pub(super) fn admit(&mut self) -> Option<T> {
        let next = self.waiting.iter().position(|&(line, _)| self.has_room_for(line))?;
        self.running.push(self.waiting[next].0);
        self.take(next)
    }

    /// Takes the next job that `is_wanted` and may run together with a job of the line `running`.
    pub(super) fn take_along(&mut self, running: Line, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let may_join = |line: Line| line == running || line.kind == running.kind && self.is_within_share(line);
        let next = self.waiting.iter().position(|(line, jobs)| may_join(*line) && is_wanted(&jobs[0]))?;
        self.take(next)
    }

    fn take(&mut self, index: usize) -> Option<T> {
        let (line, mut jobs) = self.waiting.remove(index)?;
        let job = jobs.pop_front();
        self.waiting.extend((!jobs.is_empty()).then_some((line, jobs)));
        job
    }

    pub(super) fn finish(&mut self, line: Line) {
        if let Some(index) = self.running.iter().position(|other| *other == line) {
            self.running.swap_remove(index);
        }
    }

    pub(super) fn running(&self) -> usize {
        self.running.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(kind: &'static str, client: u64) -> Line {
        Line { kind, client: Some(client), is_thinking: false }
    }

    fn queue_of(lines: &[(&'static str, u64)]) -> Queue<(&'static str, u64)> {
        let mut queue = Queue::new(2);
        lines.iter().for_each(|&(kind, client)| assert!(queue.push(line(kind, client), (kind, client))));
        queue
    }

    #[test]
    fn neither_a_client_nor_a_kind_gets_every_worker() {
        let mut queue = queue_of(&[("slow", 1), ("slow", 1), ("slow", 2), ("slow", 3), ("quick", 1)]);
        assert!(std::iter::from_fn(|| queue.admit()).eq([("slow", 1), ("slow", 2), ("quick", 1)]));
        queue.finish(line("slow", 2));
        assert_eq!(queue.admit(), Some(("slow", 3)));
    }

    #[test]
    fn a_newcomer_waits_for_one_job_of_each_other_client_and_not_for_their_whole_lines() {
        let mut queue = queue_of(&[[("slow", 1), ("slow", 2)].repeat(100), vec![("slow", 3)]].concat());
        assert_eq!(std::iter::from_fn(|| queue.admit()).count(), 2);
        queue.finish(line("slow", 1));
        assert_eq!(queue.admit(), Some(("slow", 3)));
    }

    #[test]
    fn a_client_that_has_its_share_is_not_taken_along_by_another() {
        let mut queue = queue_of(&[("slow", 1), ("slow", 1), ("slow", 2), ("slow", 2), ("slow", 3), ("quick", 3)]);
        assert_eq!([queue.admit(), queue.admit()], [Some(("slow", 1)), Some(("slow", 2))]);
        assert!(std::iter::from_fn(|| queue.take_along(line("slow", 2), |_| true)).eq([("slow", 3), ("slow", 2)]));
    }

    #[test]
    fn a_full_line_refuses_only_its_own_client() {
        let mut queue = queue_of(&[("slow", 1); LINE_LENGTH]);
        assert!(!queue.push(line("slow", 1), ("slow", 1)));
        assert!(queue.push(line("slow", 2), ("slow", 2)));
    }
}
