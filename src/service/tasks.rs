//! Runs work that may panic, as a game's rules can, so that the panic is only an error.

use std::panic::AssertUnwindSafe;

use futures_util::{FutureExt, Stream, StreamExt, stream};

use super::{Error, Result};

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
