//! What the server does, whoever asks: games in play, players and leaderboards.

mod audit;
mod cache;
mod costs;
mod create;
pub(crate) mod cursor;
mod draft;
mod error;
mod help;
mod history;
mod leaderboards;
mod levels;
pub(crate) mod limits;
mod moderation;
mod names;
mod outlive;
mod packs;
mod play;
mod players;
mod rank_updates;
mod reading;
mod rooms;
mod solve;
mod tally;
#[cfg(test)]
mod tests;
mod timers;
mod variants;
mod view;
mod watch;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::{FutureExt, Stream, StreamExt, stream};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

pub(crate) use audit::Finding;
pub(crate) use cache::LiveGame;
#[cfg(feature = "benchmarks")]
pub(crate) use cache::Venue;
pub(crate) use create::GameRequest;
pub(crate) use draft::{Batch, Count};
pub(crate) use error::Error;
pub(crate) use help::{HelpRequest, NoHint, Strategy};
pub(crate) use history::HistoryItem;
pub(crate) use leaderboards::{BoardEntry, BoardInfo, BoardPage, BoardQuery, Start};
pub(crate) use levels::{LevelChoice, LevelItem, telling_title};
pub(crate) use packs::{Imported, starter_id};
pub(crate) use play::Command;
pub(crate) use players::{Identity, Newcomer, PlayerView, TOKEN_PREFIX};
pub(crate) use solve::Solved;
pub(crate) use view::GameView;
pub(crate) use watch::{Follower, RETRY_PAUSE};

use crate::engine::{Catalog, Timestamp};
use crate::store::Store;
use cache::GameCache;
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
    variants: variants::Variants,
    tally: tally::Tally,
    clock: Clock,
}

impl Service {
    pub(crate) fn new(catalog: Catalog, store: Store, limits: Arc<Limits>) -> Arc<Self> {
        Self::with(catalog, store, limits, cache::DEFAULT_BYTES, Box::new(|| time::OffsetDateTime::now_utc().into()))
    }

    fn with(catalog: Catalog, store: Store, limits: Arc<Limits>, cache_bytes: u64, clock: Clock) -> Arc<Self> {
        Arc::new(Self {
            catalog,
            store,
            limits,
            games: GameCache::new(cache_bytes),
            variants: variants::Variants::new(),
            tally: tally::Tally::default(),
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
