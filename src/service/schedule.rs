//! Finds contests and their periods, and unseals those whose deadline has passed.

use std::collections::BTreeMap;
use std::sync::Arc;

use quick_cache::sync::Cache;
use time::Date;
use time::macros::format_description;

use super::{Clock, Error, Missing, Result};
use crate::engine::{PeriodLength, Timestamp};
use crate::model::{Contest, ContestStage, ContestStatus, Repeat};
use crate::store::{ContestChange, Store, StoreError, Write};

/// The length of `-YYYY-MM-DD`.
const DAY_SUFFIX: usize = 11;

pub(crate) struct Schedule {
    store: Store,
    clock: Clock,
    /// By the store's revision, and the id.
    cache: Cache<(u64, String), Option<Arc<Contest>>>,
    /// Those that have not closed, by the store's revision and their kind.
    sealed: Cache<(u64, &'static str), Arc<[Contest]>>,
}

/// The contests that one piece of work has looked up, so that it asks for each only once.
#[derive(Default)]
pub(super) struct KnownContests(BTreeMap<String, Option<Arc<Contest>>>);

impl KnownContests {
    /// `None` for one that is deleted.
    pub(super) async fn get(&mut self, schedule: &Schedule, id: &str) -> Result<Option<&Contest>> {
        if !self.0.contains_key(id) {
            self.0.insert(
                id.into(),
                schedule.stored(id).await?.filter(|contest| contest.stage != ContestStage::Deleting),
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
        let found = match self.stored(&id).await? {
            Some(series) if series.closes_at == Contest::NEVER => Some(self.current_period(&series).await?),
            Some(contest) => Some(contest),
            None => self.period_named(&id).await?,
        };
        Ok(found
            .filter(|contest| contest.stage != ContestStage::Deleting)
            .ok_or_else(|| Missing::Contest(named.into()))?)
    }

    /// What is stored under an id, at any stage.
    pub(super) async fn stored(&self, id: &str) -> Result<Option<Arc<Contest>>> {
        let (known, now) = (self.cached(id).await?, self.clock.now());
        if !known.as_ref().is_some_and(|contest| contest.stage == ContestStage::Open && contest.closes_at <= now) {
            return Ok(known);
        }
        // Nothing is unsealed before this is stored, after which no server takes a move or a later deadline.
        match self.store.write(Write::Contest(id.into(), ContestChange::Close(now))).await {
            Err(StoreError::Unavailable(_)) => Ok(known),
            closed => {
                closed?;
                self.cached(id).await
            }
        }
    }

    async fn cached(&self, id: &str) -> Result<Option<Arc<Contest>>> {
        if !is_contest_id(id, DAY_SUFFIX) {
            return Ok(None);
        }
        let load = async { Ok::<_, Error>(self.store.contest(id).await?.map(Arc::new)) };
        self.cache.get_or_insert_async(&(self.store.revision().await?, id.into()), load).await
    }

    /// The single contests and periods of a kind that are open now, from the latest deadline down.
    pub(super) async fn open_contests(&self, kind: &'static str) -> Result<Vec<Contest>> {
        let load = async { Ok::<_, Error>(self.store.sealed_contests(kind).await?.into()) };
        let sealed = self.sealed.get_or_insert_async(&(self.store.revision().await?, kind), load).await?;
        let now = self.clock.now();
        let (series, stored): (Vec<_>, Vec<_>) = sealed.iter().partition(|contest| contest.closes_at == Contest::NEVER);
        let periods = series.iter().map(|series| self.period(series, now.to_utc().date()));
        let unstored = periods.filter(|period| stored.iter().all(|other| other.id != period.id));
        let all = stored.iter().copied().cloned().chain(unstored);
        let mut open: Vec<_> = all.filter(|contest| contest.status(now) == ContestStatus::Open).collect();
        open.sort_by_key(|contest| std::cmp::Reverse(contest.closes_at));
        Ok(open)
    }

    /// Before a repeating contest opens, its first period.
    pub(super) async fn current_period(&self, series: &Contest) -> Result<Arc<Contest>> {
        let period = self.period(series, series.opens_at.max(self.clock.now()).to_utc().date());
        Ok(self.stored(&period.id).await?.unwrap_or_else(|| period.into()))
    }

    async fn period_named(&self, id: &str) -> Result<Option<Arc<Contest>>> {
        let Some((series, day)) = id.split_at_checked(id.len().saturating_sub(DAY_SUFFIX)) else { return Ok(None) };
        let Ok(day) = Date::parse(day, format_description!("-[year]-[month]-[day]")) else { return Ok(None) };
        let series =
            self.stored(series).await?.filter(|series| series.closes_at == Contest::NEVER && day.year() < 9999);
        let period = series.map(|series| self.period(&series, day));
        Ok(period.filter(|period| period.id == id && period.opens_at < period.closes_at).map(Arc::new))
    }

    /// The period that holds `day`, as it is while nobody has entered it.
    fn period(&self, series: &Contest, day: Date) -> Contest {
        let (start, closes_at) = period_around(series.repeat.unwrap_or(Repeat::Day), day);
        let is_over = series.stage == ContestStage::Open && closes_at <= self.clock.now();
        Contest {
            id: format!("{}-{}", series.id, start.to_utc().date()),
            opens_at: start.max(series.opens_at),
            closes_at,
            stage: if is_over { ContestStage::Closed } else { series.stage },
            ..series.clone()
        }
    }
}

/// Its start and its end.
pub(super) fn period_around(repeat: Repeat, day: Date) -> (Timestamp, Timestamp) {
    let period = match repeat {
        Repeat::Day => PeriodLength::Day,
        Repeat::Week => PeriodLength::Week,
    }
    .around(day);
    period.start().zip(period.end()).expect("a day or week has both ends")
}

pub(super) const MAX_ID_CHARS: usize = 40;

/// It may be longer than the admin can make it by `more` characters.
pub(super) fn is_contest_id(id: &str, more: usize) -> bool {
    (1..=MAX_ID_CHARS + more).contains(&id.len())
        && !id.starts_with('-')
        && id.bytes().all(|mark| matches!(mark, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
