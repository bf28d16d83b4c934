//! Why the limits did not let work run to its end.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(crate) enum Error {
    /// The client is past their own rate or share.
    RateLimited {
        cause: String,
        retry_after: u64,
    },
    /// The whole server is at a bound.
    Unavailable(String),
    Panicked,
}

pub(super) fn catching_panics<T>(work: impl Future<Output = T>) -> impl Future<Output = Result<T>> {
    AssertUnwindSafe(work).catch_unwind().map(|caught| caught.map_err(|_| Error::Panicked))
}
