//! The bounded queue from which a backend's writer takes its groups.

use std::collections::HashSet;
use std::time::Duration;

use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot};

use super::{Result, StoreError, Write};

const CAPACITY: usize = 8192;
const GROUP_WRITES: usize = 512;
/// The number of history entries at which a group of writes is full, so that large batches do not delay all others.
const GROUP_ENTRIES: usize = 20_000;

pub(super) struct Job {
    pub(super) write: Write,
    done: oneshot::Sender<Result<()>>,
}

impl Job {
    pub(crate) fn complete(self, result: Result<()>) {
        // Nobody may be waiting any more, which changes nothing about the write.
        let _ = self.done.send(result);
    }
}

pub(super) fn channel() -> (Queue, Groups) {
    let (sender, jobs) = mpsc::channel(CAPACITY);
    (Queue(sender), Groups { jobs, held_over: None })
}

/// The sending end of a writer's queue. A `None` in it asks the writer to stop once all before it is done.
pub(super) struct Queue(mpsc::Sender<Option<Job>>);

impl Queue {
    /// Queues the write at once. The future ends when it is on disk.
    pub(super) fn submit(&self, write: Write) -> impl Future<Output = Result<()>> + use<> {
        let (done, result) = oneshot::channel();
        let queued = self.0.try_send(Some(Job { write, done })).map_err(|error| match error {
            TrySendError::Full(_) => StoreError::Unavailable("too many writes are waiting".into()),
            TrySendError::Closed(_) => StoreError::closed(),
        });
        async move {
            queued?;
            result.await.map_err(|_| StoreError::closed())?
        }
    }

    pub(crate) fn len(&self) -> usize {
        CAPACITY - self.0.capacity()
    }

    /// Asks the writer to stop, and waits until it has finished the queued writes.
    pub(super) async fn close(&self) {
        let _ = self.0.send(None).await;
        self.0.closed().await;
    }
}

pub(super) struct Groups {
    jobs: mpsc::Receiver<Option<Job>>,
    held_over: Option<Option<Job>>,
}

impl Groups {
    /// Takes the next group of writes, or an empty group if no write comes within `max_wait`.
    pub(super) async fn next_within(&mut self, max_wait: Duration) -> Option<Vec<Job>> {
        tokio::time::timeout(max_wait, self.next()).await.unwrap_or(Some(Vec::new()))
    }

    /// Waits for a write, and takes those waiting behind it, at most one for each game. `None`
    /// once the queue is closed. Cancelling it loses nothing.
    pub(super) async fn next(&mut self) -> Option<Vec<Job>> {
        let first = match self.held_over.take() {
            Some(held) => held?,
            None => self.jobs.recv().await??,
        };
        let (mut group, mut games, mut entries) = (Vec::new(), HashSet::new(), 0);
        let mut next = Some(first);
        loop {
            let footprint = next.as_ref().map(|job| job.write.footprint()).unwrap_or_default();
            let fits = group.len() < GROUP_WRITES
                && entries < GROUP_ENTRIES
                && footprint.games.iter().all(|&game| games.insert(game));
            entries += footprint.append.map_or(0, |append| append.entries.len());
            match next {
                Some(job) if fits => group.push(job),
                other => {
                    self.held_over = Some(other);
                    return Some(group);
                }
            }
            match self.jobs.try_recv() {
                Ok(job) => next = job,
                Err(_) => return Some(group),
            }
        }
    }
}
