//! Games in JavaScript. This is the only place that knows of QuickJS.
//!
//! A [`ScriptKind`] implements the engine's traits like any other kind. Whatever starts, plays or draws one of its
//! games calls into the script, and so has to run as a job of the [`Pool`].

mod boards;
mod check;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzzing;
mod instance;
mod kind;
mod manifest;
mod options;
mod pool;
mod queue;
mod source;
mod state;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use boards::Boards;
pub(crate) use check::{Report, check};
pub(crate) use instance::Purpose;
pub(crate) use kind::{LoadError, ScriptKind, load};
pub(crate) use manifest::check_id;
pub(crate) use pool::{Job, Pool, PoolError};
pub(crate) use queue::Usage;
pub(crate) use source::Source;
pub(crate) use worker::Mode;
