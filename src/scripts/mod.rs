//! Games in JavaScript.
//!
//! A [`ScriptKind`] implements the engine's traits like any other kind. Whatever starts, plays or draws one of its
//! games asks a worker process, and so has to run as a job of the [`Pool`]. Only `worker/` runs in those processes.

mod boards;
mod check;
mod declared;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzzing;
mod job;
mod kind;
mod load;
mod manifest;
mod options;
mod pool;
mod process;
mod protocol;
mod queue;
mod source;
mod state;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use boards::Leaderboards;
pub(crate) use check::{Effort, Failed, Report, check, difference};
pub(crate) use job::{FirstRequest, Job, Mode};
pub(crate) use kind::ScriptKind;
pub(crate) use load::{LoadError, load};
pub(crate) use manifest::check_id;
pub(crate) use pool::{Pool, PoolError, Usage};
pub(crate) use protocol::{Edition, Purpose};
pub(crate) use source::Source;
pub(crate) use state::{first_request, whole_state};

/// Lets this program serve games in JavaScript, which run in copies of it. Call it first in `main`: in such a copy it
/// never returns. [`cli::run`](crate::cli::run) calls it itself.
///
/// ```no_run
/// turnkeep::init_script_workers();
/// // Read the settings, start a runtime, and open a `Server`.
/// ```
pub fn init_script_workers() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == protocol::WORKER_ARGUMENT) {
        worker::run();
    }
    process::allow_workers();
}
