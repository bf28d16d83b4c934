//! Finds the games whose expiry, turn clock or bot is due, and has each do what is due.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::Commands;
use crate::engine::{GameId, Timestamp};
use crate::limits::{Client, Limits};
use crate::service::{Clock, Error, Missing, Result, catching_panics};
use crate::store::{Postponement, Store, Write};

const SWEEP_INTERVAL: Duration = Duration::from_millis(200);
const GAMES_PER_SWEEP: usize = 256;
const MOST_UNDER_WAY: usize = 2000;
/// How long a game whose timer failed is left alone, so that it does not hold up the others.
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(600);
/// How long an expired game whose timer failed is left alone, in case its kind or its data comes back.
const RETRY_EXPIRED: Duration = Duration::from_hours(24);

/// The games in which the timers are acting.
#[derive(Default)]
pub(crate) struct Woken {
    games: HashSet<GameId>,
    tasks: JoinSet<(GameId, Result<()>)>,
}

impl Woken {
    /// Waits until the timers have acted in all the games. Cancelling this loses nothing but an error.
    pub(crate) async fn finish(&mut self) -> Result<()> {
        let mut result = Ok(());
        while let Some(finished) = self.tasks.join_next().await {
            let (game, acted) = finished?;
            self.games.remove(&game);
            result = result.and(acted);
        }
        result
    }
}

/// Sweeps the store for games that are due, so that an idle game costs no task.
pub(crate) struct Timers {
    pub(crate) commands: Arc<Commands>,
    pub(crate) store: Store,
    pub(crate) limits: Arc<Limits>,
    pub(crate) clock: Clock,
    pub(crate) idle_expiry: Duration,
}

impl Timers {
    /// Sweeps for due games until the future is dropped. A game that is slow to act goes on beside later sweeps.
    pub(crate) async fn run(self: Arc<Self>) {
        let mut woken = Woken::default();
        loop {
            let swept = self.sweep(&mut woken).await;
            let next_sweep = Instant::now() + SWEEP_INTERVAL;
            match timeout_at(next_sweep, woken.finish()).await.unwrap_or(Ok(())).and(swept) {
                Ok(GAMES_PER_SWEEP..) => {}
                Ok(_) => _ = timeout_at(next_sweep, self.commands.timer_is_due.notified()).await,
                Err(error) => {
                    self.commands.games.deadlines.outages.set_checked_at(None);
                    tracing::warn!(%error, "the timers are held up");
                    sleep_until(next_sweep + 4 * SWEEP_INTERVAL).await;
                }
            }
        }
    }

    /// Starts to act in the games that are due, and says how many there are.
    pub(crate) async fn sweep(self: &Arc<Self>, woken: &mut Woken) -> Result<usize> {
        self.commands.games.deadlines.outages.check_in(&self.store, self.clock.now()).await?;
        let (idle_since, before) = (self.clock.now() - self.idle_expiry, woken.games.len());
        // Those that are under way are still due.
        let limit = (before + GAMES_PER_SWEEP).min(MOST_UNDER_WAY);
        for game in self.store.due_games(self.clock.now(), idle_since, limit).await? {
            if woken.games.len() < MOST_UNDER_WAY && woken.games.insert(game) {
                let acted = catching_panics(self.clone().wake(game, Some(idle_since)));
                woken.tasks.spawn(async move { (game, acted.await.flatten()) });
            }
        }
        Ok(woken.games.len() - before)
    }

    /// Ends a game as if it had lain idle for too long.
    pub(crate) async fn abandon(self: Arc<Self>, game: GameId) -> Result<()> {
        self.wake(game, None).await
    }

    async fn wake(self: Arc<Self>, game: GameId, idle_since: Option<Timestamp>) -> Result<()> {
        let tick = self.commands.clone().act_if_due(game, idle_since);
        match self.limits.meter(Some(Client::Timers)).run(tick).await.unwrap_or_else(|error| Err(error.into())) {
            // Past the timers' share, a large game or a busy script waits for the next sweep.
            Ok(_) | Err(Error::RateLimited { .. } | Error::ScriptBusy(_)) => Ok(()),
            Err(Error::NotFound(Missing::Game(_))) => Ok(()),
            Err(error @ Error::Unavailable(_)) => Err(error),
            Err(error) => {
                tracing::error!(%game, %error, "a game's timer failed");
                let idle_since = idle_since.unwrap_or(Timestamp(i64::MAX));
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
