//! What the server does, whoever asks, in a folder for each subject. Nothing here knows of HTTP.

mod audit;
pub(crate) mod bots;
mod clock;
pub(crate) mod cursor;
mod error;
pub(crate) mod games;
pub(crate) mod history;
pub(crate) mod kinds;
pub(crate) mod levels;
pub(crate) mod limits;
mod page;
pub(crate) mod players;
pub(crate) mod ranking;
mod tasks;
#[cfg(test)]
mod tests;
mod timers;

use std::sync::Arc;

pub(crate) use audit::{Audit, Finding};
pub(crate) use clock::Clock;
pub(crate) use error::{Error, Missing, NoHint, RETRY_PAUSE};
pub(crate) use page::Page;
pub(crate) use tasks::catching_panics;
pub(crate) use timers::Timers;

use crate::engine::Catalog;
use crate::scripts::{Mode, Pool};
use crate::store::Store;
use bots::Bots;
use games::Games;
use history::Histories;
use kinds::Kinds;
use levels::Levels;
use limits::Limits;
use players::Players;
use ranking::Rankings;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Every part of the service, wired together. A handler takes only the parts that it uses.
pub(crate) struct Service {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) kinds: Arc<Kinds>,
    pub(crate) store: Store,
    pub(crate) clock: Clock,
    pub(crate) limits: Arc<Limits>,
    pub(crate) players: Arc<Players>,
    pub(crate) levels: Arc<Levels>,
    pub(crate) rankings: Arc<Rankings>,
    pub(crate) games: Arc<Games>,
    pub(crate) histories: Arc<Histories>,
    pub(crate) bots: Arc<Bots>,
}

impl Service {
    pub(crate) fn new(catalog: Catalog, store: Store, limits: Arc<Limits>, mode: Mode) -> Self {
        Self::with(catalog, store, limits, mode, games::CACHE_BYTES, Clock::system())
    }

    fn with(catalog: Catalog, store: Store, limits: Arc<Limits>, mode: Mode, cache_bytes: u64, clock: Clock) -> Self {
        let catalog = Arc::new(catalog);
        let kinds = Arc::new(Kinds::new(catalog.clone(), store.clone(), Pool::new(mode)));
        let levels = Arc::new(Levels::new(catalog.clone(), store.clone(), clock.clone()));
        let games = Arc::new(Games::new(kinds.clone(), store.clone(), levels.clone(), clock.clone(), cache_bytes));
        Self {
            players: Arc::new(Players::new(store.clone())),
            rankings: Arc::new(Rankings::new(kinds.clone(), store.clone(), levels.clone(), clock.clone())),
            histories: Arc::new(Histories::new(games.clone(), store.clone())),
            bots: Arc::new(Bots::new(games.clone(), store.clone())),
            catalog,
            kinds,
            store,
            clock,
            limits,
            levels,
            games,
        }
    }

    pub(crate) fn audit(&self) -> Arc<Audit> {
        Arc::new(Audit::new(self.games.clone(), self.store.clone()))
    }

    pub(crate) fn timers(&self, idle_expiry: std::time::Duration) -> Arc<Timers> {
        Arc::new(Timers::new(
            self.games.clone(),
            self.store.clone(),
            self.limits.clone(),
            self.clock.clone(),
            idle_expiry,
        ))
    }
}
