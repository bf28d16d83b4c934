//! Runs searches within their bounds, each on a thread of the lowest priority.

use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::{Error, Permit, Resource, Result, permit, wait_for_permit};
use crate::engine::search::Budget;
use crate::priority::{Priority, lower_priority};

const BYTES_PER_SEARCH: usize = 240_000_000;
const BYTES_PER_SMALL_SEARCH: usize = 24_000_000;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Runs a search for up to `time`, and ends it at once if the future is dropped. While the search threads are taken, it
/// first runs beside them with little memory, and waits for one of them only if that result is not `is_final`.
pub(crate) async fn search<T: Send + 'static>(
    mut time: Duration,
    work: impl FnOnce(&Budget) -> T + Clone + Send + 'static,
    is_final: impl FnOnce(&T) -> bool,
) -> Result<T> {
    let _queued = permit(Resource::Searches)?;
    if let Ok(thread) = permit(Resource::SearchThreads) {
        return run(thread, BYTES_PER_SEARCH, time, work).await;
    }
    let thread = wait_for_permit(Resource::SmallSearchThreads, LONGEST_WAIT).await?;
    let started = Instant::now();
    let found = run(thread, BYTES_PER_SMALL_SEARCH, time, work.clone()).await?;
    time = time.saturating_sub(started.elapsed());
    if time.is_zero() || is_final(&found) {
        return Ok(found);
    }
    run(wait_for_permit(Resource::SearchThreads, LONGEST_WAIT).await?, BYTES_PER_SEARCH, time, work).await
}

async fn run<T: Send + 'static>(
    thread: Option<Permit>,
    bytes: usize,
    time: Duration,
    work: impl FnOnce(&Budget) -> T + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = oneshot::channel();
    let search = move || {
        let thread = thread;
        lower_priority(Priority::Lowest);
        let started = Instant::now();
        let used = || if sender.is_closed() { 1.0 } else { started.elapsed().div_duration_f64(time) };
        let result = work(&Budget::new(bytes, &used));
        drop(thread);
        let _ = sender.send(result);
    };
    // A thread of its own, since a lowered priority cannot be raised again.
    std::thread::Builder::new().name("search".into()).spawn(search).map_err(|_| Resource::Searches.past_bound())?;
    receiver.await.map_err(|_| Error::Panicked)
}
