//! Loading a script for the first time, to learn whether it can be served.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::job::{self, Job};
use super::kind::ScriptKind;
use super::pool::{Pool, PoolError};
use super::protocol::{Edition, Moment, Purpose, ScriptId, Task};
use super::source::Source;
use crate::engine::{AnyKind, Chance, Fault, Invalid, RulesAccess};

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    /// The script is refused, in words for its author.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    NoWorker(Fault),
    #[error(transparent)]
    Pool(#[from] PoolError),
}

impl From<Fault> for LoadError {
    fn from(fault: Fault) -> Self {
        if fault.is_transient { Self::NoWorker(fault) } else { Invalid::new(fault.with_message()).into() }
    }
}

/// Makes a job for a script that is no kind yet. Such jobs queue apart, so that an overloaded kind can be replaced.
pub(super) fn trial_job(source: &Arc<Source>) -> Job {
    Job::new("(loading)", source.clone(), Purpose::Play)
}

/// Loads a script and checks its fields, and starts and draws one game. It gets version 1.
pub(crate) async fn load(pool: &Pool, source: &Arc<Source>, edition: Edition) -> Result<ScriptKind, LoadError> {
    let (job, source) = (trial_job(source), source.clone());
    pool.run(job, move |access| try_out(&source, edition, access)).await?.0
}

fn try_out(source: &Source, edition: Edition, access: RulesAccess) -> Result<ScriptKind, LoadError> {
    let (script, task) = (ScriptId { hash: source.hash, edition }, Task::Call { entry: "manifest", args: Vec::new() });
    let manifest: Box<RawValue> = job::ask(script, "", None, &task, access).next()?;
    let kind = ScriptKind::new(manifest.get(), source.hash, edition, 1).map_err(|flaw| {
        let field = flaw.split_once(": ").and_then(|(path, _)| path.rsplit('.').next());
        Invalid::new(format!("{}: {flaw}", source.place_of(field.unwrap_or_default())))
    })?;
    kind.set_up("{}")?.start(&mut Chance::new([0; 32], 0), Moment::of_checked_step(0), access)?.draw(
        Some(0),
        &[],
        access,
    )?;
    Ok(kind)
}
