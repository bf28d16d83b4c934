//! Takes one channel's notices from the outbox, a bounded number at a time, and tries again those that fail.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::Value;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::sending::TIMEOUT;
use crate::engine::{NoticeId, Timestamp};
use crate::service::{Clock, Result, catching_panics};
use crate::store::{Notice, OutboxStep, Store, Write};

/// How long other servers leave a claimed notice alone.
const CLAIM_TIME: Duration = TIMEOUT.saturating_mul(2);
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_hours(2);
const BETWEEN_WARNINGS: Duration = Duration::from_mins(1);

/// The end of an attempt. An error says why the notice is to be tried again.
pub(super) type Attempt = Result<(), String>;

/// One way in which notices leave the server.
pub(crate) trait Channel: Send + Sync + 'static {
    const IS_PUSH: bool;
    /// The most attempts that one server has under way.
    const AT_ONCE: usize;
    const MOST_ATTEMPTS: u32;

    fn send(
        &self,
        notice: &Notice,
        body: Value,
        store: &Store,
        now: Timestamp,
    ) -> impl Future<Output = Result<Attempt>> + Send;
}

pub(crate) struct Delivery<C> {
    pub(super) channel: Arc<C>,
    pub(super) store: Store,
    pub(super) clock: Clock,
    succeeded: AtomicU64,
    failed: AtomicU64,
}

impl<C: Channel> Delivery<C> {
    pub(super) fn new(channel: C, store: Store, clock: Clock) -> Self {
        Self { channel: channel.into(), store, clock, succeeded: 0.into(), failed: 0.into() }
    }

    /// How many of this server's attempts have succeeded, and how many have failed.
    pub(crate) fn counts(&self) -> [u64; 2] {
        [self.succeeded.load(Relaxed), self.failed.load(Relaxed)]
    }

    /// Delivers notices until the database fails. The attempts under way are then made again once their claims lapse.
    pub(super) async fn run(&self, poll_interval: Duration) -> Result<()> {
        let (mut under_way, mut ended) = (JoinSet::new(), Vec::new());
        let mut next_warning = Instant::now();
        loop {
            for notice in self.take_step(std::mem::take(&mut ended), C::AT_ONCE - under_way.len()).await? {
                let (channel, store, now) = (self.channel.clone(), self.store.clone(), self.clock.now());
                under_way.spawn(async move {
                    let attempt = catching_panics(attempt(&*channel, &notice, &store, now)).await.flatten();
                    (notice, attempt.unwrap_or_else(|error| Err(error.to_string())))
                });
            }
            let (next_poll, mut has_succeeded) = (Instant::now() + poll_interval, false);
            // Many attempts share the next write, and a few slow ones hold up no others.
            while !(has_succeeded && under_way.len() <= C::AT_ONCE / 4)
                && let Ok(Some(joined)) = timeout_at(next_poll, under_way.join_next()).await
            {
                let (notice, attempt) = joined?;
                has_succeeded |= attempt.is_ok();
                if attempt.is_ok() { &self.succeeded } else { &self.failed }.fetch_add(1, Relaxed);
                let retry = attempt.is_err() && notice.attempts < C::MOST_ATTEMPTS;
                ended.push((notice.id, retry.then(|| self.clock.now() + pause_after(notice.attempts))));
                if let Err(cause) = attempt
                    && next_warning <= Instant::now()
                {
                    next_warning = Instant::now() + BETWEEN_WARNINGS;
                    let what = if C::IS_PUSH { "a push message" } else { "a webhook" };
                    tracing::warn!(cause, attempts = notice.attempts, retry, "{what} was not delivered");
                }
            }
            // A receiver that refuses at once must not keep the writer busy.
            if !has_succeeded {
                sleep_until(next_poll).await;
            }
        }
    }

    /// Stores how attempts have ended, and claims up to `room` notices that are due.
    async fn take_step(&self, ended: Vec<(NoticeId, Option<Timestamp>)>, room: usize) -> Result<Vec<Notice>> {
        let now = self.clock.now();
        let mut wanted = self.store.due_notices(C::IS_PUSH, now, room).await?;
        wanted.retain(|id| ended.iter().all(|(other, _)| other != id));
        if ended.is_empty() && wanted.is_empty() {
            return Ok(Vec::new());
        }
        let step = OutboxStep { ended, wanted, claim: rand::random(), now, until: now + CLAIM_TIME };
        self.store.write(Write::Outbox(Box::new(step.clone()))).await?;
        Ok(self.store.claimed_notices(&step).await?)
    }
}

async fn attempt(channel: &impl Channel, notice: &Notice, store: &Store, now: Timestamp) -> Result<Attempt> {
    // A write that was under way may have stored the notice after its player's erasure.
    if let Some(player) = notice.player
        && store.player(player).await?.is_none_or(|player| player.has_left())
    {
        return Ok(Ok(()));
    }
    match serde_json::from_str(&notice.body) {
        Ok(body) => channel.send(notice, body, store, now).await,
        Err(error) => Ok(Err(format!("it is damaged: {error}"))),
    }
}

pub(super) fn pause_after(attempts: u32) -> Duration {
    FIRST_PAUSE.saturating_mul(4_u32.saturating_pow(attempts.saturating_sub(1))).min(LONGEST_PAUSE)
}
