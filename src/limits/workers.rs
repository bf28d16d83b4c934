//! The threads of low priority on which large requests run, so that they never delay small ones.

use std::sync::OnceLock;

use tokio::runtime::{Builder, Runtime};
use tokio_util::task::AbortOnDropHandle;

use super::Result;
use crate::priority::{Priority, lower_priority};

pub(super) struct Workers {
    threads: usize,
    runtime: OnceLock<Runtime>,
}

impl Workers {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, runtime: OnceLock::new() }
    }

    /// Runs `task` to its end, or until this future is dropped.
    pub(super) async fn run<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) -> Result<T> {
        AbortOnDropHandle::new(self.runtime().spawn(task)).await.map_err(|_| super::Error::Panicked)
    }

    fn runtime(&self) -> &Runtime {
        self.runtime.get_or_init(|| {
            let mut builder = Builder::new_multi_thread();
            builder
                .worker_threads(self.threads)
                .thread_name("worker")
                .on_thread_start(|| lower_priority(Priority::Low));
            builder.enable_all().build().expect("the system can start a few threads")
        })
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // Dropping a runtime would block, which a task must not.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
