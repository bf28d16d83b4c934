//! The games in play, kept in a bounded cache.

use std::sync::Arc;

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use quick_cache::{DefaultHashBuilder, Lifecycle, Weighter};

use tokio::sync::Notify;
use uuid::Uuid;

use crate::engine::Position;
use crate::store::LevelPlace;

pub(crate) const DEFAULT_BYTES: u64 = 110 << 20;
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
    now: Mutex<Arc<Position>>,
    /// Held from reading the position until its successor is published.
    pub(crate) write_lock: Arc<tokio::sync::Mutex<()>>,
    changed: Notify,
}

impl LiveGame {
    pub(crate) fn new(position: Arc<Position>, place: RoomAndLevel) -> Arc<Self> {
        Arc::new(Self { place, now: Mutex::new(position), write_lock: Arc::default(), changed: Notify::new() })
    }

    pub(crate) fn now(&self) -> Arc<Position> {
        self.now.lock().clone()
    }

    /// Shows a position that is on disk, unless a later one is shown already.
    pub(super) fn publish(&self, position: &Arc<Position>) {
        let mut now = self.now.lock();
        if position.version() > now.version() {
            *now = position.clone();
        }
        drop(now);
        self.changed.notify_waiters();
    }

    /// Waits until a position past `version` is published.
    pub(crate) async fn wait_for_version(&self, version: u64) -> Arc<Position> {
        loop {
            // Made before the look, so that a change between the two still wakes it.
            let changed = self.changed.notified();
            let now = self.now();
            if u64::from(now.version()) > version {
                return now;
            }
            changed.await;
        }
    }
}

pub(crate) struct GameCache(Cache<Uuid, Arc<LiveGame>, Policy, DefaultHashBuilder, Policy>);

impl GameCache {
    pub(crate) fn new(bytes: u64) -> Self {
        Self(Cache::with((bytes / BYTES_PER_GAME) as usize, bytes, Policy, DefaultHashBuilder::default(), Policy))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn get(&self, id: Uuid) -> Option<Arc<LiveGame>> {
        self.0.get(&id)
    }

    pub(super) fn forget(&self, id: Uuid) {
        self.0.remove(&id);
    }

    /// Of several callers at once, only one loads the game.
    pub(super) async fn get_or_load<E>(
        &self,
        id: Uuid,
        load: impl Future<Output = Result<Arc<LiveGame>, E>>,
    ) -> Result<Arc<LiveGame>, E> {
        self.0.get_or_insert_async(&id, load).await
    }
}

#[derive(Clone)]
struct Policy;

impl Weighter<Uuid, Arc<LiveGame>> for Policy {
    fn weight(&self, _: &Uuid, live: &Arc<LiveGame>) -> u64 {
        // A map is held as JSON, as the rules read it, and in part in the state.
        BYTES_PER_GAME + 3 * live.now().game().options.get().len() as u64
    }
}

impl Lifecycle<Uuid, Arc<LiveGame>> for Policy {
    type RequestState = ();

    /// A game in use stays, or a second copy could be loaded that misses the first one's write.
    fn is_pinned(&self, _: &Uuid, live: &Arc<LiveGame>) -> bool {
        Arc::strong_count(live) > 1
    }
}
