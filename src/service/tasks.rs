//! Running work: in tasks, in the background, and so that a panic is only an error.

use std::panic::AssertUnwindSafe;
use std::time::{Duration, Instant};

use futures_util::{FutureExt, Stream, StreamExt, stream};

use super::{Error, Result};
use crate::store::StoreError;

/// How long a write that keeps conflicting with others is tried again.
pub(super) const RETRYING_TIME: Duration = Duration::from_secs(10);
/// How long a request waits for a long job that it has begun.
pub(super) const REQUEST_WAIT: Duration = Duration::from_secs(20);

/// Does `work` for each id in a task of its own, so that it uses every core.
pub(super) fn each_in_a_task<Id: Copy, T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
    ids: Vec<Id>,
    at_once: usize,
    work: impl Fn(Id) -> F,
) -> impl Stream<Item = (Id, Result<T>)> {
    let start = move |id| {
        let task = tokio::spawn(work(id));
        async move { (id, task.await.unwrap_or_else(|panic| Err(panic.into()))) }
    };
    stream::iter(ids).map(start).buffer_unordered(at_once)
}

/// Turns a panic in `work`, which may run a game's rules, into an error.
pub(crate) fn catching_panics<T>(work: impl Future<Output = T>) -> impl Future<Output = Result<T>> {
    // An `async fn` would hold `work` twice over.
    AssertUnwindSafe(work).catch_unwind().map(|caught| caught.map_err(|_| Error::panicked()))
}

/// Runs `work` again and again, until it is dropped. `what` names it in the log.
pub(super) async fn repeat<F: Future<Output = Result<()>>>(what: &str, pause: Duration, work: impl Fn() -> F) {
    loop {
        if let Err(error) = catching_panics(work()).await.flatten() {
            tracing::warn!(%error, "{what} is held up");
        }
        tokio::time::sleep(pause).await;
    }
}

/// Runs one step of a long job, and then rests as long, which leaves half of the writer's time for play.
pub(super) async fn paced<T>(step: impl Future<Output = T>) -> T {
    let started = Instant::now();
    let output = step.await;
    tokio::time::sleep(started.elapsed()).await;
    output
}

/// Waits for a long job that a request has begun. The server's own jobs finish whatever is left.
pub(super) async fn wait_up_to(time: Duration, job: impl Future<Output = Result<()>>) {
    let _ = tokio::time::timeout(time, job).await;
}

/// Repeats an attempt that gives `None` when another request came first.
pub(super) async fn retry_on_conflict<T, F: Future<Output = Result<Option<T>>>>(attempt: impl Fn() -> F) -> Result<T> {
    let deadline = Instant::now() + RETRYING_TIME;
    while Instant::now() < deadline {
        if let Some(won) = attempt().await? {
            return Ok(won);
        }
    }
    Err(StoreError::Conflict.into())
}
