//! What the server does, whoever asks, in a folder for each subject. Nothing here knows of HTTP.

pub(crate) mod admin_acts;
pub(crate) mod admin_token;
pub(crate) mod bots;
mod clock;
pub(crate) mod commands;
pub(crate) mod contests;
pub(crate) mod cursor;
mod deletions;
mod error;
pub(crate) mod games;
pub(crate) mod help;
pub(crate) mod history;
mod keyed_hash;
pub(crate) mod kinds;
pub(crate) mod levels;
pub(crate) mod notices;
mod page;
pub(crate) mod players;
pub(crate) mod ranking;
mod schedule;
pub(crate) mod tables;
mod tasks;
#[cfg(test)]
mod tests;
mod viewer;
pub(crate) mod views;
mod weighted_cache;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use crate::store::DEFAULT_CONNECTIONS;
pub(crate) use clock::Clock;
pub(crate) use commands::timers::Timers;
pub(crate) use deletions::Deletions;
pub(crate) use error::{Code, Error, HelpRefusal, Missing, NoHint, RETRY_PAUSE};
pub(crate) use history::{Audit, Finding};
pub(crate) use page::Page;
pub(crate) use tasks::catching_panics;
pub(crate) use viewer::Viewer;

use crate::engine::{Catalog, Seed};
use crate::limits::Limits;
use crate::scripts::{Mode, Pool};
use crate::store::Store;
use admin_acts::AdminActs;
use bots::Bots;
use commands::{Commands, Rater};
use contests::Contests;
use games::variants::Variants;
use games::{GameCache, Games};
use help::HelpPolicy;
use history::Histories;
use kinds::Kinds;
use levels::Levels;
use notices::{NoticeSettings, Notices};
use players::Players;
use ranking::Rankings;
use tables::Tables;
use views::GameViews;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The operator's settings that concern the service.
#[derive(Default)]
pub(crate) struct ServiceSettings {
    /// The ids of the kinds that take new games; empty for all.
    pub(crate) kinds: Vec<String>,
    pub(crate) pack_quota: u64,
    pub(crate) assists: help::Assists,
    /// Whether a day has only so many rated games against one opponent.
    pub(crate) caps_ratings: bool,
    /// The seed of each new game that names none, under `turnkeep dev`.
    pub(crate) seed: Option<Seed>,
    pub(crate) notices: NoticeSettings,
}

/// Every part of the service, wired together.
pub(crate) struct Service {
    pub(crate) mode: Mode,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) kinds: Arc<Kinds>,
    pub(crate) store: Store,
    pub(crate) clock: Clock,
    pub(crate) limits: Arc<Limits>,
    pub(crate) players: Arc<Players>,
    pub(crate) levels: Arc<Levels>,
    pub(crate) rankings: Arc<Rankings>,
    pub(crate) games: Arc<Games>,
    pub(crate) views: Arc<GameViews>,
    pub(crate) commands: Arc<Commands>,
    pub(crate) tables: Arc<Tables>,
    pub(crate) histories: Arc<Histories>,
    pub(crate) bots: Bots,
    pub(crate) deletions: Arc<Deletions>,
    pub(crate) contests: Contests,
    pub(crate) notices: Notices,
    pub(crate) admin_acts: AdminActs,
}

impl Service {
    pub(crate) fn new(
        catalog: Catalog,
        store: Store,
        limits: Arc<Limits>,
        mode: Mode,
        settings: ServiceSettings,
    ) -> Self {
        Self::with(catalog, store, limits, mode, settings, games::CACHE_BYTES, Clock::system())
    }

    fn with(
        catalog: Catalog,
        store: Store,
        limits: Arc<Limits>,
        mode: Mode,
        settings: ServiceSettings,
        cache_bytes: u64,
        clock: Clock,
    ) -> Self {
        let catalog = Arc::new(catalog);
        let kinds = Arc::new(Kinds::new(catalog.clone(), store.clone(), Pool::new(mode), settings.kinds.clone()));
        let levels = Arc::new(Levels::new(catalog.clone(), store.clone(), clock.clone(), settings.pack_quota));
        let schedule = Arc::new(schedule::Schedule::new(store.clone(), clock.clone()));
        let games = Arc::new(Games {
            kinds: kinds.clone(),
            store: store.clone(),
            schedule: schedule.clone(),
            clock: clock.clone(),
            cache: GameCache::new(cache_bytes),
            variants: Variants::new(levels.clone()),
            deadlines: Default::default(),
        });
        let views = Arc::new(GameViews { games: games.clone(), levels: levels.clone(), store: store.clone() });
        let commands = Arc::new(Commands {
            games: games.clone(),
            views: views.clone(),
            store: store.clone(),
            help: HelpPolicy::new(settings.assists, schedule.clone(), store.clone()),
            rater: Rater::new(store.clone(), clock.clone(), settings.caps_ratings),
            mode,
            default_seed: settings.seed,
            events: settings.notices.events.clone(),
            counters: Default::default(),
            timer_is_due: Default::default(),
        });
        let rankings = Arc::new(Rankings { games: games.clone(), levels: levels.clone(), store: store.clone() });
        let tables = Arc::new(Tables::new(commands.clone()));
        Self {
            players: Arc::new(Players { store: store.clone(), clock: clock.clone() }),
            deletions: Arc::new(Deletions::new(commands.clone(), rankings.clone(), store.clone(), clock.clone())),
            contests: Contests {
                schedule,
                commands: commands.clone(),
                tables: tables.clone(),
                rankings: rankings.clone(),
                store: store.clone(),
                clock: clock.clone(),
            },
            notices: Notices::new(settings.notices, kinds.clone(), store.clone(), clock.clone()),
            admin_acts: AdminActs { store: store.clone() },
            rankings,
            histories: Arc::new(Histories { games: games.clone(), views: views.clone(), store: store.clone() }),
            bots: Bots { commands: commands.clone() },
            tables,
            mode,
            catalog,
            kinds,
            store,
            clock,
            limits,
            levels,
            games,
            views,
            commands,
        }
    }

    /// Stores the site's key and the built-in levels and contest, and fills in what an earlier release left out. It can be run again.
    pub(crate) async fn prepare(&self) -> Result<()> {
        // Made now, so that the first backup has it and a disk that fills later needs no room for it.
        self.store.site_key().await?;
        self.levels.install_starters().await?;
        self.store.upgrade().await?;
        self.contests.start_daily_challenge().await
    }

    /// Runs all that the server does by itself, until the future is dropped.
    pub(crate) async fn run_jobs(&self, idle_expiry: Duration, keep_unranked: Option<Duration>) {
        const PAUSE: Duration = Duration::from_secs(1);
        let retention = async {
            if let Some(kept_for) = keep_unranked {
                tasks::repeat("retention", PAUSE, || self.deletions.discard_old_games(kept_for)).await;
            }
        };
        let timers = self.timers(idle_expiry);
        tokio::join!(
            timers.clone().run(),
            tasks::repeat("closing a contest", PAUSE / 2, || self.contests.close_overdue(&timers)),
            tasks::repeat("deleting a contest", PAUSE, || self.deletions.finish_contest_deletions()),
            tasks::repeat("a change to a player's entries", PAUSE, || self.players.finish_rank_updates()),
            tasks::repeat("an erasure", PAUSE, || self.deletions.finish_erasures()),
            tasks::repeat("forgetting addresses", 30 * PAUSE, || async {
                Ok(self.store.forget_opponents(self.clock.now()).await?)
            }),
            self.notices.run(),
            retention
        );
    }

    pub(crate) fn audit(&self) -> Arc<Audit> {
        Arc::new(Audit { games: self.games.clone(), store: self.store.clone() })
    }

    fn timers(&self, idle_expiry: Duration) -> Arc<Timers> {
        let (store, limits, clock) = (self.store.clone(), self.limits.clone(), self.clock.clone());
        Arc::new(Timers { commands: self.commands.clone(), store, limits, clock, idle_expiry })
    }
}
