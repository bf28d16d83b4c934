//! What the server does by itself. Every deadline follows from a game's history and is stored with
//! it, so one sweep serves all games, and a restart forgets nothing.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use rand::seq::IndexedRandom;
use uuid::Uuid;

use super::games::commands::Order;
use super::games::draft::Draft;
use super::limits::Client;
use super::{Error, Result, Service, each_in_a_task};
use crate::engine::{Action, By, Position, Status, Timestamp};
use crate::store::{Postponement, Summary, Write};

const SWEEP_INTERVAL: Duration = Duration::from_millis(200);
const GAMES_PER_SWEEP: usize = 512;
/// Long enough for people to follow what a bot does.
const BOT_PAUSE: Duration = Duration::from_millis(400);
const WAITING_TIME: Duration = Duration::from_secs(3600);
/// How long a game whose timer failed is left alone, so that it does not hold up the others.
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(600);
/// The same once it has expired, in case its kind or its data comes back.
const RETRY_EXPIRED: Duration = Duration::from_hours(24);

pub(super) fn summary(position: &Position) -> Summary {
    Summary { status: position.status(), wake_at: next_act(position).map(|(time, _)| time) }
}

/// When the server will move for the seat on turn, unless its player does.
pub(super) fn turn_deadline(position: &Position) -> Option<Timestamp> {
    position.turn().and(position.game().setup.turn_time()).map(|time| position.updated_at() + time)
}

/// When the server next acts in a game, and as whom.
fn next_act(position: &Position) -> Option<(Timestamp, By)> {
    if position.status() == Status::Waiting {
        return Some((position.game().origin.created_at + WAITING_TIME, By::Timeout));
    }
    match position.occupants().nth(position.turn()?)? {
        None => Some((position.updated_at() + BOT_PAUSE, By::Bot)),
        Some(_) => Some((turn_deadline(position)?, By::Timeout)),
    }
}

impl Service {
    /// Runs until it is dropped.
    pub(crate) async fn run_timers(self: &Arc<Self>, idle_expiry: Duration) {
        loop {
            match self.sweep(idle_expiry).await {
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
    pub(super) async fn sweep(self: &Arc<Self>, idle_expiry: Duration) -> Result<usize> {
        let idle_since = self.now() - idle_expiry;
        let due = self.store.due_games(self.now(), idle_since, GAMES_PER_SWEEP).await?;
        let mut swept = Ok(due.len());
        let mut woken = each_in_a_task(due, 128, |id| self.clone().wake(id, idle_since));
        while let Some((_, result)) = woken.next().await {
            swept = result.and(swept);
        }
        swept
    }

    async fn wake(self: Arc<Self>, game: Uuid, idle_since: Timestamp) -> Result<()> {
        let service = self.clone();
        let tick =
            async move { service.run_command(&service.game(game).await?, Order::Tick { idle_since }, None).await };
        match self.limits.meter(Some(Client::Timers)).run(tick).await.flatten() {
            // Past the timers' share, a large game waits for the next sweep.
            Ok(_) | Err(Error::RateLimited { .. }) => Ok(()),
            Err(error @ Error::Unavailable(_)) => Err(error),
            Err(error) => {
                tracing::error!(%game, %error, "a game's timer failed");
                let (retry_at, retry_expired_at) = (self.now() + RETRY_AFTER_FAULT, self.now() + RETRY_EXPIRED);
                Ok(self
                    .store
                    .write(Write::Postpone(Postponement { game, retry_at, idle_since, retry_expired_at }))
                    .await?)
            }
        }
    }

    /// Does what is due. The game may have moved on since the sweep found it, so it is asked again.
    pub(super) fn tick(&self, draft: &mut Draft, idle_since: Timestamp) -> Result<()> {
        if draft.position.updated_at() <= idle_since {
            return Ok(draft.abandon()?);
        }
        let Some((_, by)) = next_act(&draft.position).filter(|&(time, _)| time <= self.now()) else { return Ok(()) };
        let seat = draft.position.turn();
        let moved = draft
            .position
            .legal_moves(seat)
            .choose(&mut rand::rng())
            .map(|step| draft.record(Action::Move(step.clone()), seat, by, None));
        if !matches!(moved, Some(Ok(()))) {
            draft.abandon()?;
        }
        Ok(())
    }
}
