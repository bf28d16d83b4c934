//! Finds the games whose expiry, turn clock or bot is due, and has each do what is due.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;

use super::games::{Command, Games};
use super::limits::{Client, Limits};
use super::tasks::each_in_a_task;
use super::{Clock, Error, Result};
use crate::engine::{GameId, Timestamp};
use crate::store::{Postponement, Store, Write};

const SWEEP_INTERVAL: Duration = Duration::from_millis(200);
const GAMES_PER_SWEEP: usize = 512;
/// How long a game whose timer failed is left alone, so that it does not hold up the others.
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(600);
/// The same once it has expired, in case its kind or its data comes back.
const RETRY_EXPIRED: Duration = Duration::from_hours(24);

/// Sweeps the store for games that are due, so that an idle game costs no task.
pub(crate) struct Timers {
    games: Arc<Games>,
    store: Store,
    limits: Arc<Limits>,
    clock: Clock,
    idle_expiry: Duration,
}

impl Timers {
    pub(super) fn new(
        games: Arc<Games>,
        store: Store,
        limits: Arc<Limits>,
        clock: Clock,
        idle_expiry: Duration,
    ) -> Self {
        Self { games, store, limits, clock, idle_expiry }
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(self: Arc<Self>) {
        loop {
            match self.sweep().await {
                Ok(GAMES_PER_SWEEP..) => {}
                Ok(_) => tokio::time::sleep(SWEEP_INTERVAL).await,
                Err(error) => {
                    tracing::warn!(%error, "the timers are held up");
                    tokio::time::sleep(5 * SWEEP_INTERVAL).await;
                }
            }
        }
    }

    /// Acts in the games that are due, and says how many there were.
    pub(super) async fn sweep(self: &Arc<Self>) -> Result<usize> {
        let idle_since = self.clock.now() - self.idle_expiry;
        let due = self.store.due_games(self.clock.now(), idle_since, GAMES_PER_SWEEP).await?;
        let mut swept = Ok(due.len());
        let mut woken = each_in_a_task(due, 128, |id| self.clone().wake(id, idle_since));
        while let Some((_, result)) = woken.next().await {
            swept = result.and(swept);
        }
        swept
    }

    async fn wake(self: Arc<Self>, game: GameId, idle_since: Timestamp) -> Result<()> {
        let games = self.games.clone();
        let tick = async move { games.write(&games.get(game).await?, None, Command::Tick { idle_since }, None).await };
        match self.limits.meter(Some(Client::Timers)).run(tick).await.flatten() {
            // Past the timers' share, a large game or a busy script waits for the next sweep.
            Ok(_) | Err(Error::RateLimited { .. } | Error::ScriptBusy(_)) => Ok(()),
            Err(error @ Error::Unavailable(_)) => Err(error),
            Err(error) => {
                tracing::error!(%game, %error, "a game's timer failed");
                let (retry_at, retry_expired_at) =
                    (self.clock.now() + RETRY_AFTER_FAULT, self.clock.now() + RETRY_EXPIRED);
                Ok(self
                    .store
                    .write(Write::Postpone(Postponement { game, retry_at, idle_since, retry_expired_at }))
                    .await?)
            }
        }
    }
}
