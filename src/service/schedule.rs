//! Finds contests and their periods, and unseals those whose deadline has passed.

use std::collections::BTreeMap;
use std::sync::Arc;

use quick_cache::sync::Cache;
use time::Date;
use time::macros::format_description;

use super::{Clock, Error, Missing, Result};
use crate::engine::Timestamp;
use crate::model::{Contest, ContestOrSeries, ContestStage, ContestStatus, Series};
use crate::store::{ContestChange, Store, StoreError, Write};

/// The length of `-YYYY-MM-DD`, with which the id of a repeating contest's period ends.
const DAY_SUFFIX: usize = 11;

pub(crate) struct Schedule {
    store: Store,
    clock: Clock,
    /// The contests that were looked up lately, by the store's revision and their id.
    cache: Cache<(u64, String), Option<ContestOrSeries>>,
    /// The contests that have not closed, by the store's revision and their kind.
    sealed: Cache<(u64, &'static str), Arc<[ContestOrSeries]>>,
}

/// The contests that one piece of work has looked up, so that it asks for each only once.
#[derive(Default)]
pub(crate) struct KnownContests(BTreeMap<String, Option<Arc<Contest>>>);

impl KnownContests {
    /// The contest with this id; `None` if it is deleted.
    pub(super) async fn get(&mut self, schedule: &Schedule, id: &str) -> Result<Option<&Contest>> {
        if !self.0.contains_key(id) {
            self.0.insert(
                id.into(),
                schedule.load_and_close_if_due(id).await?.filter(|contest| contest.stage != ContestStage::Deleting),
            );
        }
        Ok(self.0[id].as_deref())
    }
}

impl Schedule {
    pub(super) fn new(store: Store, clock: Clock) -> Self {
        Self { store, clock, cache: Cache::new(1000), sealed: Cache::new(100) }
    }

    /// The contest or period that a client names. A repeating contest stands for its current period.
    pub(crate) async fn find(&self, named: &str) -> Result<Arc<Contest>> {
        let id = named.trim().to_lowercase();
        let found = match self.cached(&id).await? {
            Some(ContestOrSeries::Series(series)) => Some(self.current_period(&series).await?),
            Some(ContestOrSeries::Contest(contest)) => self.close_if_due(contest).await?,
            None => self.period_named(&id).await?,
        };
        Ok(found
            .filter(|contest| contest.stage != ContestStage::Deleting)
            .ok_or_else(|| Missing::Contest(named.into()))?)
    }

    /// Loads the stored contest with this id, at any stage, and closes it first if its deadline has passed.
    pub(super) async fn load_and_close_if_due(&self, id: &str) -> Result<Option<Arc<Contest>>> {
        let Some(ContestOrSeries::Contest(contest)) = self.cached(id).await? else { return Ok(None) };
        self.close_if_due(contest).await
    }

    /// Stores that a contest is closing, if its deadline has passed. Gives the contest as it is then, unless it is gone.
    async fn close_if_due(&self, contest: Arc<Contest>) -> Result<Option<Arc<Contest>>> {
        let now = self.clock.now();
        if contest.stage != ContestStage::Open || now < contest.closes_at {
            return Ok(Some(contest));
        }
        // Nothing is unsealed before this is stored, after which no server takes a move or a later deadline.
        match self.store.write(Write::Contest(contest.id.clone(), ContestChange::Close(now))).await {
            Err(StoreError::Unavailable(_)) => Ok(Some(contest)),
            closed => {
                closed?;
                Ok(self.store.contest(&contest.id).await?.map(Arc::new))
            }
        }
    }

    async fn cached(&self, id: &str) -> Result<Option<ContestOrSeries>> {
        if !is_contest_id(id, DAY_SUFFIX) {
            return Ok(None);
        }
        let load = async { Ok::<_, Error>(self.store.contest_or_series(id).await?) };
        self.cache.get_or_insert_async(&(self.store.revision().await?, id.into()), load).await
    }

    /// The single contests and periods of a kind that are open now, from the latest deadline down.
    pub(super) async fn open_contests(&self, kind: &'static str) -> Result<Vec<Contest>> {
        let load = async { Ok::<_, Error>(self.store.sealed_contests(kind).await?.into()) };
        let sealed = self.sealed.get_or_insert_async(&(self.store.revision().await?, kind), load).await?;
        let now = self.clock.now();
        let mut by_id = BTreeMap::new();
        for sealed in sealed.iter() {
            match sealed {
                ContestOrSeries::Contest(stored) => _ = by_id.insert(stored.id.clone(), Contest::clone(stored)),
                ContestOrSeries::Series(series) => {
                    let period = series.period(now, now);
                    by_id.entry(period.id.clone()).or_insert(period);
                }
            }
        }
        // A round robin's games go on past its deadline.
        let is_played = |contest: &Contest| {
            contest.status(now) == ContestStatus::Open || contest.is_round_robin() && contest.closes_at <= now
        };
        let mut open: Vec<_> = by_id.into_values().filter(is_played).collect();
        open.sort_by_key(|contest| std::cmp::Reverse(contest.closes_at));
        Ok(open)
    }

    /// A repeating contest's current period, or before it opens its first.
    pub(super) async fn current_period(&self, series: &Series) -> Result<Arc<Contest>> {
        let now = self.clock.now();
        let period = series.period(series.opens_at.max(now), now);
        Ok(self.load_and_close_if_due(&period.id).await?.unwrap_or_else(|| period.into()))
    }

    async fn period_named(&self, id: &str) -> Result<Option<Arc<Contest>>> {
        let Some((series, day)) = id.split_at_checked(id.len().saturating_sub(DAY_SUFFIX)) else { return Ok(None) };
        let Ok(day) = Date::parse(day, format_description!("-[year]-[month]-[day]")) else { return Ok(None) };
        let Some(ContestOrSeries::Series(series)) = self.cached(series).await? else { return Ok(None) };
        let start = Timestamp::from(day.midnight().assume_utc()) + series.turns_over_at.0;
        let period = (day.year() < 9999).then(|| series.period(start, self.clock.now()));
        Ok(period.filter(|period| period.id == id && period.opens_at < period.closes_at).map(Arc::new))
    }
}

pub(super) const MAX_ID_CHARS: usize = 40;

/// Whether `id` is a well-formed id of a contest, of up to `more` characters beyond what the admin may choose.
pub(super) fn is_contest_id(id: &str, more: usize) -> bool {
    (1..=MAX_ID_CHARS + more).contains(&id.len())
        && !id.starts_with('-')
        && id.bytes().all(|mark| matches!(mark, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
