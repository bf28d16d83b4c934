//! Notices: the outbox, and browsers' subscriptions.

pub(super) mod outbox;
pub(super) mod subscriptions;
