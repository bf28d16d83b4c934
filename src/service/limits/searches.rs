//! Runs searches within their bounds, each on a thread of the lowest priority.

use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::{Resource, permit, wait_for_permit};
use crate::engine::search::Budget;
use crate::priority::{Priority, lower_priority};
use crate::service::{Error, Result};

const BYTES_PER_SEARCH: usize = 240_000_000;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Runs `work` with `time` to spend. Dropping the future spends its budget at once.
pub(in crate::service) async fn search<T: Send + 'static>(
    time: Duration,
    work: impl FnOnce(&Budget) -> T + Send + 'static,
) -> Result<T> {
    let permits = (permit(Resource::Searches)?, wait_for_permit(Resource::SearchThreads, LONGEST_WAIT).await?);
    let (sender, receiver) = oneshot::channel();
    let search = move || {
        let permits = permits;
        lower_priority(Priority::Lowest);
        let started = Instant::now();
        let used = || if sender.is_closed() { 1.0 } else { started.elapsed().div_duration_f64(time) };
        let result = work(&Budget::new(BYTES_PER_SEARCH, &used));
        drop(permits);
        let _ = sender.send(result);
    };
    // A thread of its own, since a lowered priority cannot be raised again.
    std::thread::Builder::new().name("search".into()).spawn(search).map_err(|_| Resource::Searches.past_bound())?;
    receiver.await.map_err(|_| Error::panicked())
}
