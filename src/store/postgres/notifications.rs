//! Tells those who wait on a game, or for a player's turn, that another server has written.
//!
//! A notification only names a game or a player, and may be lost, so all that are watched are polled as well.
//! `NOTIFY` takes one lock for the whole database, so notifications go in batches, apart from any move.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::postgres::{PgListener, PgPoolOptions};
use tokio::sync::{Notify, watch};
use tokio::time::{MissedTickBehavior, sleep, timeout};
use uuid::Uuid;

use super::database::CHANNEL;
use super::pool::Pool;
use crate::engine::{GameId, PlayerId, Version};
use crate::store::Result;
use crate::store::connection::args;
use crate::store::games::turns;
use crate::store::waiters::Waiters;

const POLL_INTERVAL: Duration = Duration::from_secs(1);
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(10);
/// The most ids that one notification names, since it holds less than 8,000 bytes.
const IDS_PER_NOTIFICATION: usize = 200;
/// How long the listener waits in silence before it reconnects, since it cannot tell whether its connection is gone.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Notifications {
    /// The last version found of each game that someone waits on.
    watched: Mutex<HashMap<GameId, watch::Sender<Version>>>,
    pub(super) waiters: Waiters,
    to_check: Pending<GameId>,
    /// The ids of games and of players, which never coincide.
    to_announce: Pending<Uuid>,
}

impl Notifications {
    pub(super) fn announce(&self, games: impl IntoIterator<Item = GameId>) {
        self.to_announce.add(games.into_iter().map(Uuid::from));
    }

    pub(super) fn wake_everywhere(&self, players: Vec<PlayerId>) {
        self.to_announce.add(players.iter().map(|player| player.0));
        self.waiters.wake(players);
    }

    pub(super) async fn wait_for_newer(&self, game: GameId, version: Version) {
        let mut found = match self.watched.lock().entry(game) {
            Entry::Occupied(watched) => watched.get().subscribe(),
            Entry::Vacant(place) => {
                // Its notification may have come just before.
                self.to_check.add([game]);
                place.insert(watch::Sender::new(0)).subscribe()
            }
        };
        let _ = found.wait_for(|&found| found > version).await;
    }

    /// Sends and receives notifications until it is dropped. The next poll makes up for any that is lost.
    pub(super) async fn run(self: Arc<Self>, connections: Pool) {
        let sending = async {
            loop {
                let _ = send(&connections, &self.to_announce.take().await).await;
                sleep(PAUSE_BETWEEN_BATCHES).await;
            }
        };
        let listening = async {
            loop {
                if let Err(error) = self.listen(&connections).await {
                    tracing::debug!(%error, "cannot listen for other servers' moves");
                    sleep(POLL_INTERVAL).await;
                }
            }
        };
        let checking = async {
            let mut poll = tokio::time::interval(POLL_INTERVAL);
            poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                let games = tokio::select! {
                    games = self.to_check.take() => games,
                    _ = poll.tick() => self.still_watched(),
                };
                let _ = self.check(&connections, &games).await;
            }
        };
        let finding_turns = async {
            loop {
                sleep(POLL_INTERVAL).await;
                let _ = self.wake_those_on_turn(&connections).await;
            }
        };
        tokio::join!(sending, listening, checking, finding_turns);
    }

    async fn listen(&self, connections: &Pool) -> sqlx::Result<()> {
        // Not from the common pool, where one that has fallen silent would never be given back.
        let own = PgPoolOptions::new().acquire_timeout(POLL_INTERVAL * 5);
        let own = own.connect_lazy_with((*connections.pool.connect_options()).clone());
        let mut listener = PgListener::connect_with(&own).await?;
        listener.eager_reconnect(false);
        let Ok(listening) = timeout(LONGEST_SILENCE, listener.listen(CHANNEL)).await else { return Ok(()) };
        listening?;
        self.to_check.add(self.still_watched());
        while let Ok(received) = timeout(LONGEST_SILENCE, listener.try_recv()).await
            && let Some(notification) = received?
        {
            let ids: Vec<Uuid> = notification.payload().split(' ').filter_map(|id| id.parse().ok()).collect();
            self.waiters.wake(ids.iter().copied().map(PlayerId));
            let watched = self.watched.lock();
            self.to_check.add(ids.into_iter().map(GameId).filter(|game| watched.contains_key(game)));
        }
        Ok(())
    }

    async fn wake_those_on_turn(&self, connections: &Pool) -> Result<()> {
        let players = self.waiters.players();
        if !players.is_empty() {
            self.waiters.wake(turns::on_turn_among(&mut connections.connection().await?, &players).await?);
        }
        Ok(())
    }

    fn still_watched(&self) -> Vec<GameId> {
        let mut watched = self.watched.lock();
        watched.retain(|_, found| !found.is_closed());
        watched.keys().copied().collect()
    }

    async fn check(&self, connections: &Pool, games: &[GameId]) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        let stored = connections
            .connection()
            .await?
            .for_ids::<(GameId, Version)>("SELECT id, version FROM games WHERE id IN $ids", games)
            .await?;
        let (stored, watched) = (HashMap::<_, _>::from_iter(stored), self.watched.lock());
        for game in games {
            // Those who wait on a deleted game are woken too, and find it gone.
            let version = stored.get(game).copied().unwrap_or(Version::MAX);
            if let Some(found) = watched.get(game).filter(|found| *found.borrow() < version) {
                found.send_replace(version);
            }
        }
        Ok(())
    }
}

async fn send(connections: &Pool, ids: &[Uuid]) -> Result<()> {
    let mut connection = connections.connection().await?;
    for ids in ids.chunks(IDS_PER_NOTIFICATION) {
        let ids: Vec<_> = ids.iter().map(Uuid::to_string).collect();
        connection.run("SELECT pg_notify($1, $2)", &args![CHANNEL, &ids.join(" ")]).await?;
    }
    Ok(())
}

/// A set of ids that waits for one task to announce or check them.
#[derive(Default)]
struct Pending<Id> {
    ids: Mutex<HashSet<Id>>,
    added: Notify,
}

impl<Id: Eq + Hash> Pending<Id> {
    fn add(&self, ids: impl IntoIterator<Item = Id>) {
        let mut pending = self.ids.lock();
        pending.extend(ids);
        if !pending.is_empty() {
            self.added.notify_one();
        }
    }

    /// Waits until the set has ids, and takes them all. Cancelling it loses nothing.
    async fn take(&self) -> Vec<Id> {
        while self.ids.lock().is_empty() {
            self.added.notified().await;
        }
        self.ids.lock().drain().collect()
    }
}
