//! Finding games, and their positions at any version.

pub(super) mod cache;
pub(super) mod commands;
pub(super) mod counters;
pub(super) mod create;
pub(super) mod draft;
mod rooms;
pub(super) mod variants;
pub(super) mod view;

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use uuid::Uuid;

use super::games::cache::RoomAndLevel;
use super::limits::{self, costs};
use super::{Error, GameView, LiveGame, PAGE_BYTES, Page, Result, Service, catching_panics, cursor};
use crate::engine::{Damaged, Game, Position, Version, window_of};
use crate::store::{GameFilter, GameRecord, Newer, Player, StoredOptions};

/// Lets the games of a list share their trips to the database.
const LOOKS_AT_ONCE: usize = 8;

impl Service {
    /// A game, with every write that any server had stored when this was called.
    pub(crate) async fn game(&self, id: Uuid) -> Result<Arc<LiveGame>> {
        let live = match self.games.get(id) {
            Some(live) => live,
            // This may join a load that began earlier, so it needs to catch up too.
            None => Box::pin(self.games.get_or_load(id, self.load(id))).await?,
        };
        self.refresh_for_request(live).await
    }

    /// A game for one look, which does not push games in play out of the cache.
    pub(super) async fn load_uncached(&self, id: Uuid) -> Result<Arc<LiveGame>> {
        match self.games.get(id) {
            Some(live) => self.refresh_for_request(live).await,
            None => self.load(id).await,
        }
    }

    async fn refresh_for_request(&self, live: Arc<LiveGame>) -> Result<Arc<LiveGame>> {
        let size = live.now().game().size;
        costs::reserve_game(size).await?;
        self.catch_up(&live).await?;
        Ok(live)
    }

    async fn load(&self, id: Uuid) -> Result<Arc<LiveGame>> {
        let (record, version) = self.record(id).await?;
        let position = self.rebuild(&self.set_up(&record).await?, version).await?;
        let level = record
            .level
            .as_deref()
            .map(serde_json::from_str)
            .transpose()
            .map_err(|_| Damaged("its level is not JSON".into()))?;
        Ok(LiveGame::new(Arc::new(position), RoomAndLevel { room: record.room, level }))
    }

    pub(crate) async fn record(&self, id: Uuid) -> Result<(GameRecord, Version)> {
        self.store.game(id).await?.ok_or_else(|| Error::NotFound(format!("there is no game {id}")))
    }

    pub(super) async fn set_up(&self, record: &GameRecord) -> Result<Arc<Game>> {
        let kind =
            self.catalog.version(&record.kind, record.rules).map_err(|error| Error::Internal(error.to_string()))?;
        let variant = match &record.options {
            StoredOptions::Inline(options) => {
                limits::reserve(options.len()).await?;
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

    /// Takes in what other servers have written to a game.
    pub(crate) async fn catch_up(&self, live: &LiveGame) -> Result<()> {
        let known = live.now();
        let position = match self.store.newer(known.game().origin.id, known.version()).await? {
            Newer::Nothing => return Ok(()),
            Newer::Lost => {
                self.games.forget(known.game().origin.id);
                return Err(Error::Unavailable("the database has gone back to an earlier state".into()));
            }
            Newer::Entries(entries) => {
                let mut position = known.fork();
                entries.iter().try_for_each(|entry| position.replay(entry))?;
                position
            }
            Newer::UpTo(version) => Box::pin(self.rebuild(known.game(), version)).await?,
        };
        live.publish(&Arc::new(position));
        Ok(())
    }

    /// The position at a version that the game is known to have.
    pub(super) async fn rebuild(&self, game: &Arc<Game>, version: Version) -> Result<Position> {
        Ok(Position::rebuild(game, &self.store.entries(game.origin.id, window_of(version)).await?)?)
    }

    /// The game as it stood at `version`.
    pub(crate) async fn position_at(&self, live: &LiveGame, version: u64) -> Result<Arc<Position>> {
        let now = live.now();
        match Version::try_from(version) {
            Ok(version) if version == now.version() => Ok(now),
            Ok(version) if version < now.version() => Ok(Arc::new(self.rebuild(now.game(), version).await?)),
            _ => Err(Error::NotFound(format!("the game has no version {version}; it is at version {}", now.version()))),
        }
    }

    pub(crate) async fn list_games(
        &self,
        filter: &GameFilter,
        viewer: Option<&Player>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<GameView>> {
        let ids = self.store.game_ids(filter, cursor::read("games", cursor)?, limit + 1).await?;
        let (mut items, mut bytes, mut looked_at) = (Vec::new(), 0, 0);
        let show = |id| async move {
            let shown = async {
                let live = self.load_uncached(id).await?;
                self.view(&live, live.now(), viewer).await
            };
            (id, catching_panics(shown).await.flatten())
        };
        let mut games = stream::iter(ids.clone()).take(limit).map(show).buffered(LOOKS_AT_ONCE);
        while bytes < PAGE_BYTES
            && let Some((id, shown)) = games.next().await
        {
            looked_at += 1;
            match shown {
                Ok(view) => {
                    bytes += view.options.get().len() + view.state.as_ref().map_or(0, |state| state.get().len());
                    items.extend(Some(view).filter(|view| filter.status.is_none_or(|status| status == view.status)));
                }
                // One game that is damaged, or whose rules panic, must not take the list with it.
                Err(Error::Damaged(cause) | Error::Internal(cause)) => {
                    tracing::error!(game = %id, cause, "left out of a list")
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Page { items, next_cursor: (looked_at < ids.len()).then(|| cursor::write("games", &ids[looked_at - 1])) })
    }
}
