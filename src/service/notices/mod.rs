//! Telling the operator's webhook and players' browsers what has happened, through an outbox in the database.

mod delivery;
mod events;
mod push;
mod push_hosts;
mod sending;
mod webhook;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use delivery::Delivery;
pub(crate) use events::{Events, NOTICE_AFTER};
pub(crate) use push::{BrowserKeys, Push};
pub(crate) use push_hosts::PushHosts;
pub(crate) use webhook::Webhook;

use super::kinds::Kinds;
use super::tasks::{paced, repeat};
use super::{Clock, Result};
use crate::store::{Store, Write};

/// How often a server looks for notices and turns that are due.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const TRIM_INTERVAL: Duration = Duration::from_secs(30);
/// The most notices that the outbox keeps. The oldest make way.
const MOST_STORED: usize = 1_000_000;
const ROWS_PER_WRITE: usize = 256;

/// The operator's settings that concern notices.
#[derive(Default)]
pub(crate) struct NoticeSettings {
    pub(crate) events: Events,
    pub(crate) webhook: Option<Webhook>,
    pub(crate) push_hosts: PushHosts,
}

pub(crate) struct Notices {
    events: Events,
    pub(crate) webhooks: Option<Delivery<Webhook>>,
    pub(crate) pushes: Delivery<Push>,
    store: Store,
    clock: Clock,
}

impl Notices {
    pub(super) fn new(settings: NoticeSettings, kinds: Arc<Kinds>, store: Store, clock: Clock) -> Self {
        Self {
            events: settings.events,
            webhooks: settings.webhook.map(|webhook| Delivery::new(webhook, store.clone(), clock.clone())),
            pushes: Delivery::new(Push::new(settings.push_hosts, kinds), store.clone(), clock.clone()),
            store,
            clock,
        }
    }

    pub(crate) fn notice_after(&self) -> Duration {
        self.events.notice_after
    }

    /// Finds lingering turns, delivers notices and bounds the outbox, until the future is dropped.
    pub(super) async fn run(&self) {
        let webhooks = async {
            if let Some(webhooks) = &self.webhooks {
                repeat("delivering webhooks", POLL_INTERVAL, || webhooks.run(POLL_INTERVAL)).await;
            }
        };
        tokio::join!(
            webhooks,
            repeat("delivering push messages", POLL_INTERVAL, || self.pushes.run(POLL_INTERVAL)),
            repeat("telling of turns", POLL_INTERVAL, || self.tell_lingering_turns()),
            repeat("trimming the outbox", TRIM_INTERVAL, || self.trim(MOST_STORED)),
        );
    }

    pub(super) async fn tell_lingering_turns(&self) -> Result<()> {
        loop {
            let now = self.clock.now();
            let tables = self.store.lingering_tables(now - self.events.notice_after, ROWS_PER_WRITE).await?;
            let count = tables.len();
            if count > 0 {
                let tellings = tables.into_iter().map(|table| self.events.of_lingering(table, now)).collect();
                paced(self.store.write(Write::TellTurns(tellings))).await?;
            }
            if count < ROWS_PER_WRITE {
                return Ok(());
            }
        }
    }

    /// Deletes all but the newest `kept` notices.
    pub(super) async fn trim(&self, kept: usize) -> Result<()> {
        let Some(last) = self.store.notice_behind(kept).await? else { return Ok(()) };
        tracing::warn!(kept, "too many notices are undelivered, so the oldest are dropped");
        loop {
            let oldest = self.store.notices_up_to(last, ROWS_PER_WRITE).await?;
            if oldest.is_empty() {
                return Ok(());
            }
            paced(self.store.write(Write::DropNotices(oldest))).await?;
        }
    }
}
