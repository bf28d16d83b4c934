//! What a thread of the pool holds: the scripts that it has loaded, and the job that it runs.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::instance::{Instance, Terms};
use super::pool::Job;
use super::queue::Watch;
use crate::engine::{Chance, Fault, RulesHash};

/// Loading a script again takes from under a millisecond to tens of them.
const INSTANCES_PER_THREAD: usize = 6;

/// Whom scripts run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Serve,
    /// For their author: `console.log` prints, and a client is shown what was thrown.
    Develop,
}

struct Running {
    job: Job,
    mode: Mode,
    watch: Arc<Watch>,
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
    /// The one that was used last comes last.
    static INSTANCES: RefCell<IndexMap<RulesHash, Instance>> = RefCell::default();
}

/// Lets `work` call the job's script.
pub(super) fn run(job: Job, mode: Mode, watch: Arc<Watch>, work: impl FnOnce()) {
    RUNNING.set(Some(Running { job, mode, watch }));
    work();
    RUNNING.set(None);
}

/// Runs `work` with the script loaded anew and its `console.log` silent, and then goes back to the instance from before.
pub(super) fn in_fresh_instance<T>(work: impl FnOnce() -> T) -> T {
    let set_mode = |mode| {
        RUNNING.with_borrow_mut(|running| {
            running.as_mut().map_or(mode, |running| std::mem::replace(&mut running.mode, mode))
        })
    };
    let (instances, mode) = (INSTANCES.take(), set_mode(Mode::Serve));
    let result = work();
    INSTANCES.set(instances);
    set_mode(mode);
    result
}

/// Calls the harness around the script with this hash, which must be that of the running job.
pub(super) fn call<T: DeserializeOwned>(
    hash: RulesHash,
    entry: &str,
    args: &[&str],
    chance: Option<&mut Chance>,
) -> Result<T, Fault> {
    RUNNING.with_borrow(|running| {
        let running = running.as_ref().filter(|running| running.job.source.hash == hash);
        let running = running.expect("a script is called only in a job of its own");
        let answer = running.call(entry, args, chance).and_then(|answer| {
            serde_json::from_str(&answer).map_err(|error| Fault {
                summary: format!("the answer to {entry} cannot be read"),
                message: Some(error.to_string()),
            })
        });
        answer.map_err(|fault| running.report(fault))
    })
}

impl Running {
    fn call(&self, entry: &str, args: &[&str], chance: Option<&mut Chance>) -> Result<String, Fault> {
        let source = &self.job.source;
        let terms = Terms { source, limits: self.job.purpose.limits(), watch: &self.watch };
        INSTANCES.with_borrow_mut(|instances| {
            let mut instance = match instances.shift_remove(&source.hash) {
                Some(instance) => instance,
                None => Instance::load(terms, self.mode)?,
            };
            let answer = instance.call(entry, args, chance, terms);
            if !instance.is_spoilt {
                instances.drain(..(instances.len() + 1).saturating_sub(INSTANCES_PER_THREAD));
                instances.insert(source.hash, instance);
            }
            answer
        })
    }

    fn report(&self, fault: Fault) -> Fault {
        self.watch.count_fault();
        tracing::error!(kind = self.job.kind, fault = fault.with_message(), "a script failed");
        match self.mode {
            Mode::Serve => fault,
            Mode::Develop => Fault::new(fault.with_message()),
        }
    }
}
