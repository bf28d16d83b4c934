//! What the server does, whoever asks: games in play, players and leaderboards.

mod audit;
mod bots;
pub(crate) mod cursor;
mod error;
mod games;
mod history;
mod levels;
pub(crate) mod limits;
mod moderation;
mod players;
mod ranking;
mod timers;

#[cfg(test)]
mod tests;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::{FutureExt, Stream, StreamExt, stream};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

pub(crate) use audit::Finding;
pub(crate) use bots::solve::Solved;
pub(crate) use bots::{HelpRequest, NoHint, Strategy};
pub(crate) use error::Error;
pub(crate) use games::cache::LiveGame;
#[cfg(feature = "benchmarks")]
pub(crate) use games::cache::RoomAndLevel;
pub(crate) use games::commands::Command;
pub(crate) use games::create::GameRequest;
pub(crate) use games::draft::{Batch, Count};
pub(crate) use games::view::GameView;
pub(crate) use history::HistoryItem;
pub(crate) use history::follower::{Follower, RETRY_PAUSE};
pub(crate) use levels::packs::{Imported, starter_id};
pub(crate) use levels::{LevelChoice, LevelItem, telling_title};
pub(crate) use players::{Identity, PlayerView, TOKEN_PREFIX, UnsavedPlayer};
pub(crate) use ranking::{BoardEntry, BoardInfo, BoardPage, BoardQuery, Start};

use crate::engine::{Catalog, Timestamp};
use crate::store::Store;
use games::cache::GameCache;
use limits::Limits;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A page of a list ends early once it is this long.
const PAGE_BYTES: usize = 4 << 20;

/// One page of a list.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Page<T> {
    pub(crate) items: Vec<T>,
    /// Send it as `cursor` for the next page; null on the last.
    pub(crate) next_cursor: Option<String>,
}

impl<T> Page<T> {
    /// A page from up to `limit + 1` items, of which the last only shows that there are more.
    pub(crate) fn cut(mut items: Vec<T>, limit: usize, cursor_after: impl FnOnce(&T) -> String) -> Self {
        let has_more = items.len() > limit;
        items.truncate(limit);
        Self { next_cursor: items.last().filter(|_| has_more).map(cursor_after), items }
    }
}

type Clock = Box<dyn Fn() -> Timestamp + Send + Sync>;

pub(crate) struct Service {
    pub(crate) catalog: Catalog,
    pub(crate) store: Store,
    pub(crate) limits: Arc<Limits>,
    games: GameCache,
    variants: games::variants::Variants,
    counters: games::counters::Counters,
    clock: Clock,
}

impl Service {
    pub(crate) fn new(catalog: Catalog, store: Store, limits: Arc<Limits>) -> Arc<Self> {
        Self::with(
            catalog,
            store,
            limits,
            games::cache::DEFAULT_BYTES,
            Box::new(|| time::OffsetDateTime::now_utc().into()),
        )
    }

    fn with(catalog: Catalog, store: Store, limits: Arc<Limits>, cache_bytes: u64, clock: Clock) -> Arc<Self> {
        Arc::new(Self {
            catalog,
            store,
            limits,
            games: GameCache::new(cache_bytes),
            variants: games::variants::Variants::new(),
            counters: games::counters::Counters::default(),
            clock,
        })
    }

    pub(crate) fn now(&self) -> Timestamp {
        (self.clock)()
    }
}

/// Does `work` for each id in a task of its own, so that it uses every core and a panic is only an error.
fn each_in_a_task<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
    ids: Vec<Uuid>,
    at_once: usize,
    work: impl Fn(Uuid) -> F,
) -> impl Stream<Item = (Uuid, Result<T>)> {
    let start = move |id| {
        let task = tokio::spawn(work(id));
        async move { (id, task.await.unwrap_or_else(|panic| Err(panic.into()))) }
    };
    stream::iter(ids).map(start).buffer_unordered(at_once)
}

/// Turns a panic in `work`, which may run a game's rules, into an error.
pub(crate) fn catching_panics<T>(work: impl Future<Output = T>) -> impl Future<Output = Result<T>> {
    // An `async fn` would hold `work` twice over.
    AssertUnwindSafe(work).catch_unwind().map(|caught| caught.map_err(|_| Error::panicked()))
}
