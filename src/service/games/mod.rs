//! Games in play: finding them in the cache or the store, and their positions at any version.

mod cache;
pub(super) mod deadlines;
mod options;
mod outages;
mod replaying;
mod sealing;
pub(super) mod variants;

use std::convert::Infallible;
use std::sync::Arc;

pub(crate) use cache::{CACHE_BYTES, GameCache, LiveGame, Placement};
pub(crate) use options::LevelChoice;
pub(crate) use replaying::{Detail, Replayer};

use super::kinds::Kinds;
use super::schedule::Schedule;
use super::{Clock, Error, Missing, RETRY_PAUSE, Result};
use crate::engine::{Game, GameId, LastEvents, Position, Version};
use crate::limits::{self, costs};
use crate::store::{Deletion, GameRecord, Newer, Store, StoreError, StoredOptions, Write};
use deadlines::Deadlines;
use variants::Variants;

/// Finds games in the cache or loads them, and keeps them up to date with other servers.
pub(crate) struct Games {
    pub(super) kinds: Arc<Kinds>,
    pub(super) store: Store,
    pub(super) schedule: Arc<Schedule>,
    pub(super) clock: Clock,
    pub(crate) cache: GameCache,
    pub(crate) variants: Variants,
    pub(super) deadlines: Deadlines,
}

impl Games {
    /// Finds a game, with every write that any server had stored when this was called.
    pub(crate) async fn get(&self, id: GameId) -> Result<Arc<LiveGame>> {
        let live = match self.cache.get(id) {
            Some(live) => live,
            // This may join a load that began earlier, so it needs to catch up too.
            None => Box::pin(self.cache.get_or_load(id, self.load(id, Detail::Whole))).await?,
        };
        self.refresh_for_request(live).await
    }

    /// Finds a game for one use, without pushing games in play out of the cache.
    pub(crate) async fn load_uncached(&self, id: GameId, detail: Detail) -> Result<Arc<LiveGame>> {
        // Catching up with another server would run the script.
        let may_run_script = |position: Arc<Position>| position.game().is_scripted() && position.outcome().is_none();
        match self.cache.get(id).filter(|live| detail == Detail::Whole || !may_run_script(live.position())) {
            Some(live) => self.refresh_for_request(live).await,
            None => self.load(id, detail).await,
        }
    }

    async fn refresh_for_request(&self, live: Arc<LiveGame>) -> Result<Arc<LiveGame>> {
        let size = live.position().size();
        limits::reserve_and_offload(costs::game(size)).await?;
        self.catch_up(&live).await?;
        Ok(live)
    }

    async fn load(&self, id: GameId, detail: Detail) -> Result<Arc<LiveGame>> {
        let (record, version) = self.record(id).await?;
        let position = async { self.replayer(&self.set_up(&record).await?).latest(version, detail).await };
        let position = self.unless_deleted(id, position.await).await?;
        Ok(LiveGame::new(
            Arc::new(position),
            Placement { room: record.room, seating: record.seating, level: record.level },
        ))
    }

    /// Turns an error in reading a game into "not found" if the game was deleted meanwhile, which looks like damage.
    pub(crate) async fn unless_deleted<T>(&self, id: GameId, read: Result<T>) -> Result<T> {
        if matches!(read, Err(Error::Damaged(_) | Error::Internal(_))) {
            self.record(id).await?;
        }
        read
    }

    pub(crate) async fn record(&self, id: GameId) -> Result<(GameRecord, Version)> {
        self.store.game(id).await?.ok_or_else(|| Missing::Game(id).into())
    }

    pub(crate) async fn set_up(&self, record: &GameRecord) -> Result<Arc<Game>> {
        let kind = &self.kinds.version(&record.kind, record.rules).await?;
        let variant = match &record.options {
            StoredOptions::Inline(options) => {
                limits::reserve_and_offload(options.len()).await?;
                self.variants.of(kind, options).await
            }
            StoredOptions::Shared(hash) => {
                self.variants.get_or_parse(kind, *hash, async { Ok(self.store.shared_options(hash).await?) }).await
            }
        };
        match variant {
            Err(Error::Invalid(cause)) => Err(Error::Damaged(cause.to_string())),
            variant => Ok(variant?.game(record.origin.clone())),
        }
    }

    /// Deletes games. It finishes even if the caller is dropped, so that the cache never keeps a deleted game.
    pub(crate) async fn delete(self: &Arc<Self>, deletion: Deletion) -> Result<Result<(), StoreError>> {
        let games = self.clone();
        let delete = async move {
            let ids = deletion.games.clone();
            games.store.write(Write::DeleteGames(deletion)).await?;
            ids.into_iter().for_each(|id| games.cache.forget_deleted(id));
            Ok(())
        };
        Ok(limits::cancel_safe(delete).await?)
    }

    /// Applies what other servers have written to a game.
    pub(crate) async fn catch_up(&self, live: &LiveGame) -> Result<()> {
        live.check_exists()?;
        let known = live.position();
        let position = match self.store.newer(known.game().origin.id, known.rules_and_version()).await? {
            Newer::Nothing => return Ok(()),
            Newer::Deleted => {
                self.cache.forget(known.game().origin.id);
                live.mark_deleted();
                return Ok(live.check_exists()?);
            }
            Newer::Lost => {
                self.cache.forget(known.game().origin.id);
                return Err(Error::Unavailable("the database has gone back to an earlier state".into()));
            }
            Newer::Upgraded => Box::pin(self.load(known.game().origin.id, Detail::Whole)).await?.position().fork(),
            Newer::Entries(entries) => Box::pin(self.replayer(known.game()).replay(known.fork(), &entries)).await?,
            Newer::UpTo(version) => Box::pin(self.replayer(known.game()).latest(version, Detail::Whole)).await?,
        };
        self.cache.publish(live, &Arc::new(position));
        Ok(())
    }

    pub(crate) fn replayer(&self, game: &Arc<Game>) -> Replayer {
        Replayer::new(self.kinds.clone(), self.store.clone(), game.clone())
    }

    /// The game as it stood at `version`, or without one as it stands.
    pub(crate) async fn position_at(&self, live: &LiveGame, version: Option<u64>) -> Result<Arc<Position>> {
        let now = live.position();
        let version = version.unwrap_or(now.version().into());
        match Version::try_from(version) {
            Ok(version) if version == now.version() => Ok(now),
            Ok(version) if version < now.version() => {
                Ok(Arc::new(self.replayer(now.game()).rebuild(version, LastEvents::Needed).await?))
            }
            _ => Err(Missing::Version { wanted: version, latest: now.version() }.into()),
        }
    }

    /// Waits until any server has taken the game past `version`, or deleted it. It goes on waiting for a database that is away.
    pub(crate) async fn wait_for_version(&self, live: &LiveGame, version: u64) -> Arc<Position> {
        tokio::select! {
            biased;
            now = live.wait_for_version(version) => now,
            never = self.load_others_writes(live) => match never {},
        }
    }

    async fn load_others_writes(&self, live: &LiveGame) -> Infallible {
        loop {
            let (id, known) = (live.position().game().origin.id, live.position().version());
            self.store.wait_for_newer(id, known).await;
            // Of all who wait on the game, only the first asks.
            let write_lock = live.write_lock.lock().await;
            if live.position().version() == known {
                let _ = Box::pin(self.catch_up(live)).await;
            }
            drop(write_lock);
            if live.position().version() == known {
                Box::pin(tokio::time::sleep(RETRY_PAUSE)).await;
            }
        }
    }
}
