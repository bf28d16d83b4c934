//! The games in play, kept in a bounded cache.

use std::sync::Arc;

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use quick_cache::{DefaultHashBuilder, Lifecycle, Weighter};

use tokio::sync::Notify;

use crate::engine::{GameId, Position};
use crate::store::LevelPlace;

pub(crate) const CACHE_BYTES: u64 = 110 << 20;
/// What a game takes in memory apart from its options, roughly.
const BYTES_PER_GAME: u64 = 800;

/// Where a game is played, which its rules know nothing of.
#[derive(Clone, Default)]
pub(crate) struct RoomAndLevel {
    pub(super) room: Option<String>,
    pub(super) level: Option<Box<LevelPlace>>,
}

/// A game that is in memory. It never shows more than is on disk.
pub(crate) struct LiveGame {
    pub(super) place: RoomAndLevel,
    position: Mutex<Arc<Position>>,
    /// Held from reading the position until its successor is published.
    pub(super) write_lock: Arc<tokio::sync::Mutex<()>>,
    changed: Notify,
}

impl LiveGame {
    pub(super) fn new(position: Arc<Position>, place: RoomAndLevel) -> Arc<Self> {
        Arc::new(Self { place, position: Mutex::new(position), write_lock: Arc::default(), changed: Notify::new() })
    }

    pub(crate) fn position(&self) -> Arc<Position> {
        self.position.lock().clone()
    }

    /// Shows a position that is on disk, unless a later one is shown already.
    pub(super) fn publish(&self, position: &Arc<Position>) {
        let mut now = self.position.lock();
        if position.version() > now.version() {
            *now = position.clone();
        }
        drop(now);
        self.changed.notify_waiters();
    }

    /// Waits until a position past `version` is published.
    pub(super) async fn wait_for_version(&self, version: u64) -> Arc<Position> {
        loop {
            // Made before the position is read, so that a change between the two still wakes it.
            let changed = self.changed.notified();
            let now = self.position();
            if u64::from(now.version()) > version {
                return now;
            }
            changed.await;
        }
    }
}

pub(crate) struct GameCache(Cache<GameId, Arc<LiveGame>, Eviction, DefaultHashBuilder, Eviction>);

impl GameCache {
    pub(super) fn new(bytes: u64) -> Self {
        Self(Cache::with((bytes / BYTES_PER_GAME) as usize, bytes, Eviction, DefaultHashBuilder::default(), Eviction))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn get(&self, id: GameId) -> Option<Arc<LiveGame>> {
        self.0.get(&id)
    }

    pub(super) fn forget(&self, id: GameId) {
        self.0.remove(&id);
    }

    /// Of several callers at once, only one loads the game.
    pub(super) async fn get_or_load<E>(
        &self,
        id: GameId,
        load: impl Future<Output = Result<Arc<LiveGame>, E>>,
    ) -> Result<Arc<LiveGame>, E> {
        self.0.get_or_insert_async(&id, load).await
    }
}

#[derive(Clone)]
struct Eviction;

impl Weighter<GameId, Arc<LiveGame>> for Eviction {
    fn weight(&self, _: &GameId, live: &Arc<LiveGame>) -> u64 {
        // A map is held as JSON, as the rules read it, and in part in the state.
        BYTES_PER_GAME + 3 * live.position().game().options.get().len() as u64
    }
}

impl Lifecycle<GameId, Arc<LiveGame>> for Eviction {
    type RequestState = ();

    /// A game in use stays, or a second copy could be loaded that misses the first one's write.
    fn is_pinned(&self, _: &GameId, live: &Arc<LiveGame>) -> bool {
        Arc::strong_count(live) > 1
    }
}
