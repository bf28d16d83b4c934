//! The threads of low priority on which large requests run, so that they never delay small ones.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::Poll;

use futures_util::pending;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::task::AbortOnDropHandle;

use super::{Meter, Resource};
use crate::service::Result;

/// Low, but enough to make progress on a machine that is busy with play.
const NICENESS: i32 = 10;

pub(super) struct Workers {
    threads: usize,
    runtime: OnceLock<Runtime>,
}

impl Workers {
    pub(crate) fn new(threads: usize) -> Self {
        Self { threads, runtime: OnceLock::new() }
    }

    /// Runs `work` to its end. It holds a permit only while it is polled, never while it waits.
    pub(super) async fn run<F>(&self, meter: Arc<Meter>, mut work: Pin<Box<F>>) -> Result<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let home = Handle::current();
        let task = self.runtime().spawn(async move {
            loop {
                let permit = meter.holder.wait_for(Resource::Workers).await;
                let poll_once = poll_fn(|context| {
                    // Sockets and tasks that it opens belong with the others, as they may serve other requests.
                    let _home = home.enter();
                    Poll::Ready(meter.poll_charged(work.as_mut(), context))
                });
                if let Poll::Ready(output) = poll_once.await {
                    return output;
                }
                drop(permit);
                pending!();
            }
        });
        Ok(AbortOnDropHandle::new(task).await?)
    }

    fn runtime(&self) -> &Runtime {
        self.runtime.get_or_init(|| {
            let mut builder = Builder::new_multi_thread();
            builder.worker_threads(self.threads).thread_name("worker").on_thread_start(|| lower_priority(NICENESS));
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

/// Only on Linux does each thread have a priority of its own.
pub(super) fn lower_priority(_niceness: i32) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(_niceness);
}
