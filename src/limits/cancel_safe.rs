//! Work that must not stop halfway when its client disconnects.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::runtime::Handle;

use super::{Result, catching_panics};
use crate::limits;

/// Runs `work` in the caller's task, which spares two trips through the scheduler. If the caller is
/// dropped, the work goes on in a task of its own, which keeps the request's permits.
pub(crate) fn cancel_safe<T: 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> impl Future<Output = Result<T>> {
    CancelSafe(Some(Box::pin(catching_panics(work))))
}

struct CancelSafe<F: Future + Send + 'static>(Option<Pin<Box<F>>>);

impl<F: Future + Send + 'static> Future for CancelSafe<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<F::Output> {
        let output = ready!(self.0.as_mut().expect("it is not polled after its end").as_mut().poll(context));
        self.0 = None;
        Poll::Ready(output)
    }
}

impl<F: Future + Send + 'static> Drop for CancelSafe<F> {
    fn drop(&mut self) {
        if let Some(work) = self.0.take()
            && let Ok(runtime) = Handle::try_current()
        {
            let (meter, work) = (limits::current(), async move { _ = work.await });
            runtime.spawn(async move {
                match meter {
                    Some(meter) => _ = meter.run(work).await,
                    None => work.await,
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn work_that_is_dropped_halfway_still_ends() {
        let (done, is_done) = tokio::sync::oneshot::channel();
        let work = cancel_safe(async {
            tokio::task::yield_now().await;
            done.send("stored")
        });
        assert!(work.now_or_never().is_none());
        assert_eq!(is_done.await, Ok("stored"));
    }

    #[tokio::test]
    async fn it_keeps_the_meter_of_its_request() {
        let (done, is_done) = tokio::sync::oneshot::channel();
        let work = cancel_safe(async {
            tokio::task::yield_now().await;
            done.send(limits::current().is_some())
        });
        assert!(limits::Limits::new(limits::LimitSettings::default()).meter(None).run(work).now_or_never().is_none());
        assert_eq!(is_done.await, Ok(true));
    }
}
