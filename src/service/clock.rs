//! The time of day, which tests can set.

use std::sync::Arc;

use crate::engine::Timestamp;

#[derive(Clone)]
pub(crate) struct Clock(pub(super) Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl Clock {
    pub(super) fn system() -> Self {
        Self(Arc::new(|| time::OffsetDateTime::now_utc().into()))
    }

    pub(crate) fn now(&self) -> Timestamp {
        (self.0)()
    }
}
