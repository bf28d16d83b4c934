//! The games in play, kept in a bounded cache.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use quick_cache::{DefaultHashBuilder, Lifecycle, Weighter};
use tokio::sync::Notify;

use crate::engine::{GameId, Position};
use crate::model::LevelPlace;
use crate::service::Missing;
use crate::store::Seating;

pub(crate) const CACHE_BYTES: u64 = 110 << 20;
/// What a game takes in memory apart from its options, roughly.
const BYTES_PER_GAME: u64 = 800;

/// A game's room, seating and level, which its rules know nothing of.
#[derive(Clone, Default)]
pub(crate) struct Placement {
    pub(crate) room: Option<String>,
    pub(crate) seating: Seating,
    pub(crate) level: Option<Box<LevelPlace>>,
}

impl Placement {
    pub(crate) fn of_level(level: Option<LevelPlace>) -> Self {
        Self { level: level.map(Box::new), ..Self::default() }
    }
}

/// A game that is in memory. It never shows more than is on disk.
pub(crate) struct LiveGame {
    pub(crate) place: Placement,
    position: Mutex<Arc<Position>>,
    /// The lock that a write holds from reading the position until the next one is published.
    pub(crate) write_lock: Arc<tokio::sync::Mutex<()>>,
    changed: Notify,
    is_deleted: AtomicBool,
}

impl LiveGame {
    pub(crate) fn new(position: Arc<Position>, place: Placement) -> Arc<Self> {
        Arc::new(Self {
            place,
            position: Mutex::new(position),
            write_lock: Arc::default(),
            changed: Notify::new(),
            is_deleted: false.into(),
        })
    }

    pub(crate) fn position(&self) -> Arc<Position> {
        self.position.lock().clone()
    }

    pub(crate) fn mark_deleted(&self) {
        self.is_deleted.store(true, SeqCst);
        self.changed.notify_waiters();
    }

    fn publish(&self, position: &Arc<Position>) {
        let mut now = self.position.lock();
        if position.rules_and_version() > now.rules_and_version() {
            *now = position.clone();
        }
        drop(now);
        self.changed.notify_waiters();
    }

    pub(crate) fn check_exists(&self) -> Result<(), Missing> {
        if self.is_deleted.load(SeqCst) { Err(Missing::Game(self.position().game().origin.id)) } else { Ok(()) }
    }

    /// Waits until a position past `version` is published, or the game is deleted.
    pub(crate) async fn wait_for_version(&self, version: u64) -> Arc<Position> {
        loop {
            // Made before the position is read, so that a change between the two still wakes it.
            let changed = self.changed.notified();
            let now = self.position();
            if u64::from(now.version()) > version || self.is_deleted.load(SeqCst) {
                return now;
            }
            changed.await;
        }
    }
}

/// A game in the cache, with a weight that stays the same for as long as it is there, as the cache requires.
#[derive(Clone)]
struct Cached {
    live: Arc<LiveGame>,
    weight: u64,
}

impl Cached {
    fn new(live: Arc<LiveGame>) -> Self {
        Self { weight: weight_of(&live.position()), live }
    }
}

fn weight_of(position: &Position) -> u64 {
    let own_size = position.state().and_then(|state| state.size()).map_or(0, |size| size.shown);
    // A map is held as JSON, as the rules read it, and in part in the state.
    BYTES_PER_GAME + 3 * position.game().options.get().len() as u64 + u64::from(own_size)
}

pub(crate) struct GameCache(Cache<GameId, Cached, Eviction, DefaultHashBuilder, Eviction>);

impl GameCache {
    pub(crate) fn new(bytes: u64) -> Self {
        Self(Cache::with((bytes / BYTES_PER_GAME) as usize, bytes, Eviction, DefaultHashBuilder::default(), Eviction))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn get(&self, id: GameId) -> Option<Arc<LiveGame>> {
        self.0.get(&id).map(|cached| cached.live)
    }

    pub(crate) fn forget(&self, id: GameId) {
        self.0.remove(&id);
    }

    /// Drops a deleted game from the cache, and tells the requests that still hold it.
    pub(crate) fn forget_deleted(&self, id: GameId) {
        if let Some((_, Cached { live, .. })) = self.0.remove(&id) {
            live.mark_deleted();
        }
    }

    /// A game from the cache, or else from `load`. Of several callers at once, only one loads it.
    pub(crate) async fn get_or_load<E>(
        &self,
        id: GameId,
        load: impl Future<Output = Result<Arc<LiveGame>, E>>,
    ) -> Result<Arc<LiveGame>, E> {
        Ok(self.0.get_or_insert_async(&id, async { load.await.map(Cached::new) }).await?.live)
    }

    /// Makes a stored position the game's current one, unless a later one is current already.
    pub(crate) fn publish(&self, live: &LiveGame, position: &Arc<Position>) {
        live.publish(position);
        let id = position.game().origin.id;
        // Only a script's state can outgrow the weight that its game was given.
        if position.game().is_scripted()
            && let Some(cached) = self.0.peek(&id).filter(|cached| weight_of(position) > cached.weight * 3 / 2)
        {
            let _ = self.0.replace(id, Cached::new(cached.live), true);
        }
    }
}

#[derive(Clone)]
struct Eviction;

impl Weighter<GameId, Cached> for Eviction {
    fn weight(&self, _: &GameId, cached: &Cached) -> u64 {
        cached.weight
    }
}

impl Lifecycle<GameId, Cached> for Eviction {
    type RequestState = ();

    /// Keeps a game that is in use, or a second copy could be loaded that misses the first one's write.
    fn is_pinned(&self, _: &GameId, cached: &Cached) -> bool {
        Arc::strong_count(&cached.live) > 1
    }
}
