//! Making and changing contests.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::requests::{Deadline, Deals};
use super::{ContestPlan, ContestUpdate, Contests, metrics_of, seed_of};
use crate::engine::contests::DEALS;
use crate::engine::text::quoted;
use crate::engine::{AnyKind, GameId, Metric, Origin, PlayerId, Position, Timestamp, Variant, json};
use crate::limits;
use crate::model::{Admission, Contest, ContestFormat, ContestStage, Deal, Repeat};
use crate::scripts::Purpose;
use crate::service::players::names::checked_name;
use crate::service::schedule::{MAX_ID_CHARS, is_contest_id};
use crate::service::{Code, Error, Result};
use crate::store::{ContestChange, ContestEdit, NewContest, StoreError, Write};

const MAX_DEALS: usize = 1000;
const MAX_ENTRANTS: usize = 10_000;
const MAX_PAIRED_ENTRANTS: usize = 200;
const MAX_PAIRED_GAMES: usize = 200_000;
/// The most bytes that the options of all of a contest's deals may take together.
const MAX_OPTIONS_BYTES: usize = 16 << 20;
const DAILY_KIND: &str = "2048";

impl Contests {
    /// Creates a contest and gives it, or its current period if it repeats.
    pub(crate) async fn create(&self, kind: Arc<dyn AnyKind>, plan: ContestPlan) -> Result<Arc<Contest>> {
        let new = self.check(kind, plan).await?;
        let id = new.contest.id.clone();
        match self.change(&id, ContestChange::Create(Box::new(new))).await {
            Err(StoreError::NameTaken) => {
                return Err(
                    Code::NameTaken.with("a contest has that id, or one that its days would share; choose another")
                );
            }
            stored => stored?,
        }
        let contest = self.find(&id).await?;
        if contest.entry == Admission::Listed {
            self.store_period(&contest).await?;
        }
        Ok(contest)
    }

    async fn store_period(&self, current: &Contest) -> Result<()> {
        if current.repeat.is_some() {
            self.change(&current.id, ContestChange::StorePeriod(Box::new(current.clone()))).await?;
        }
        Ok(())
    }

    /// Creates the contest `daily-2048`, on a server that offers that game and has never had that contest.
    pub(crate) async fn start_daily_challenge(&self) -> Result<()> {
        let id = format!("daily-{DAILY_KIND}");
        if self.store.has_made_contest(&id).await? {
            return Ok(());
        }
        let name = Some(format!("Daily {DAILY_KIND}"));
        let plan = ContestPlan { id: id.clone(), name, repeat: Some(Repeat::Day), ..ContestPlan::default() };
        let daily = async { self.check(self.commands.games.kinds.find(DAILY_KIND).await?, plan).await };
        match daily.await {
            Err(Error::Invalid(_)) => Ok(()),
            new => {
                Ok(self.change(&id, ContestChange::Create(Box::new(NewContest { only_once: true, ..new? }))).await?)
            }
        }
    }

    /// Finds a contest by the id that the admin gave it, and refuses that of a period. A series gives its current period.
    pub(crate) async fn find_for_admin(&self, id: &str) -> Result<Arc<Contest>> {
        let contest = self.find(id).await?;
        if contest.series != id.trim().to_lowercase() {
            return Err(Error::invalid(format!(
                "that is one period of the contest {}; name that instead",
                contest.series
            )));
        }
        Ok(contest)
    }

    pub(crate) async fn edit(&self, contest: &Contest, update: ContestUpdate) -> Result<Arc<Contest>> {
        let ContestUpdate { name, entry, entrants, closes_at, assists } = update;
        let closed = || Code::ContestNotOpen.with("the contest has closed, and can only be deleted");
        (contest.repeat.is_some() || contest.stage == ContestStage::Open).then_some(()).ok_or_else(closed)?;
        if contest.repeat.is_some() && closes_at.is_some() {
            return Err(Error::invalid("closes_at cannot be set in a contest that repeats; delete it to end it"));
        }
        if let Some(Deadline::At(closes_at)) = closes_at {
            self.check_deadline(contest.opens_at, closes_at)?;
        }
        let admission = admission(entry, entrants.is_some())?;
        if contest.repeat.is_none() && entry.is_some() && entrants.is_none() && entry != Some(contest.entry) {
            return Err(Error::invalid(
                "entry can be changed only in a contest that repeats; `entrants` make any contest listed",
            ));
        }
        let edit = ContestEdit {
            assists,
            entry: entry.and(contest.repeat).and(admission).map(|entry| (entry, self.clock.now())),
            name: name.map(checked_name).transpose()?,
            entrants: match entrants {
                Some(entrants) => Some(self.present_players(entrants).await?),
                None => None,
            },
            closes_at: closes_at.map(|given| if let Deadline::At(time) = given { time } else { self.clock.now() }),
        };
        if let Some(entrants) = edit.entrants.as_ref().filter(|_| contest.is_round_robin()) {
            check_schedule(entrants, contest.deals)?;
        }
        if admission.is_some() {
            self.store_period(&*self.find(&contest.series).await?).await?;
        }
        match self.change(&contest.series, ContestChange::Edit(edit)).await {
            Err(StoreError::Conflict) => return Err(closed()),
            stored => stored?,
        }
        self.find(&contest.series).await
    }

    async fn check(&self, kind: Arc<dyn AnyKind>, plan: ContestPlan) -> Result<NewContest> {
        let (id, now) = (plan.id.trim().to_lowercase(), self.clock.now());
        if !is_contest_id(&id, 0) {
            return Err(Error::invalid(format!(
                "id must be 1 to {MAX_ID_CHARS} letters, digits and hyphens, not {}",
                quoted(&plan.id)
            )));
        }
        if plan.turns_over_at.is_some() && plan.repeat.is_none() {
            return Err(Error::invalid("turns_over_at is for a contest with `repeat`"));
        }
        let turns_over_at = plan.turns_over_at.unwrap_or_default();
        let first_start = |repeat: Repeat| repeat.period_around(now, turns_over_at).0;
        let opens_at = plan.opens_at.or(plan.repeat.map(first_start)).unwrap_or(now);
        let first_day = opens_at.to_utc().date();
        let closes_at = match (plan.closes_at, plan.repeat) {
            (Some(closes_at), None) => self.check_deadline(opens_at, closes_at).map(|()| closes_at)?,
            (None, Some(repeat)) if (1970..9999).contains(&first_day.year()) => {
                repeat.period_around(opens_at, turns_over_at).1
            }
            (None, Some(_)) => return Err(Error::invalid("opens_at must be from 1970 to 9998")),
            _ => return Err(Error::invalid("send either `closes_at` or `repeat`")),
        };
        let entry = admission(plan.entry, plan.entrants.is_some())?.unwrap_or(Admission::Open);
        let has_listed_deals = matches!(plan.deals, Some(Deals::Listed(_)));
        let (count, additions) = match plan.deals.unwrap_or(Deals::Count(1)) {
            Deals::Count(count) => (count, vec![Map::new()]),
            Deals::Listed(additions) => (additions.len() as u64, additions),
        };
        if !(1..=MAX_DEALS as u64).contains(&count) {
            return Err(Error::invalid(format!("deals must be from 1 to {MAX_DEALS}, not {count}")));
        }
        let format = self.format_of(&kind, plan.options.as_ref()).await;
        let entrants = self.present_players(plan.entrants.unwrap_or_default()).await?;
        if format == ContestFormat::RoundRobin {
            if plan.repeat.is_some() || has_listed_deals {
                return Err(Error::invalid("a round robin cannot `repeat`, and its `deals` must be a number"));
            }
            check_schedule(&entrants, count as u32)?;
        }
        let mut contest = Contest {
            format,
            name: plan.name.map_or_else(|| Ok(id.clone()), checked_name)?,
            series: id.clone(),
            id,
            kind: kind.about().id,
            repeat: plan.repeat,
            secret: rand::random::<[u8; 32]>().into(),
            entry,
            deals: count as u32,
            opens_at,
            closes_at,
            rules: None,
            checked_rules: kind.about().version,
            metrics: &[],
            stage: ContestStage::Open,
            assists: plan.assists.unwrap_or(false),
            own_luck: None,
        };
        let (mut deals, mut bytes) = (Vec::new(), 0);
        for number in 1..=contest.deals {
            let addition = additions.get(number as usize - 1);
            let options: Map<_, _> =
                plan.options.clone().into_iter().flatten().chain(addition.cloned().unwrap_or_default()).collect();
            let tried = async {
                let (variant, level) =
                    self.commands.games.variants.of_request(&kind, Some(&json::raw(&options))).await?;
                self.try_deal(&contest, variant, number)
                    .await
                    .map(|(options, metrics)| (Deal { options, level }, metrics))
            };
            let (deal, metrics) = tried.await.map_err(|error| match error {
                Error::Invalid(_) | Error::ScriptFailed(_) => Error::invalid(format!("deal {number}: {error}")),
                other => other,
            })?;
            contest.metrics = metrics;
            bytes += addition.map_or(0, |_| deal.options.len());
            if bytes > MAX_OPTIONS_BYTES {
                return Err(Error::invalid(format!(
                    "deal {number}: the deals' options together are larger than {} MiB",
                    MAX_OPTIONS_BYTES >> 20
                )));
            }
            deals.extend(addition.map(|_| deal));
            limits::reserve_anew_and_offload(2 * bytes).await?;
        }
        Ok(NewContest { contest, deals, entrants, only_once: false })
    }

    /// The format of a contest of this kind and options. Options that cannot be read are refused with the first deal.
    async fn format_of(&self, kind: &Arc<dyn AnyKind>, options: Option<&Map<String, Value>>) -> ContestFormat {
        let options = options.map(json::raw);
        let seats = match kind.about().min_seats < kind.about().max_seats {
            true => self.commands.games.variants.of_request(kind, options.as_deref()).await.ok(),
            false => None,
        };
        match seats.map_or(kind.about().min_seats, |(variant, _)| variant.setup.seats()) {
            2 => ContestFormat::RoundRobin,
            _ => ContestFormat::Deals,
        }
    }

    /// Starts a trial game of a deal, and gives its full options and its metrics. A later deal must have the contest's
    /// metrics.
    pub(super) async fn try_deal(
        &self,
        contest: &Contest,
        variant: Variant,
        number: u32,
    ) -> Result<(String, &'static [Metric])> {
        let game = variant.game(Origin::new(
            GameId::default(),
            seed_of(contest, number),
            PlayerId::default(),
            contest.opens_at,
        ));
        let metrics = metrics_of(&game, contest.format)?;
        if metrics.iter().any(|metric| metric.name() == DEALS.name()) {
            return Err(Error::invalid("the game has a metric called `deals`, which a contest needs for itself"));
        }
        if number > 1 && metrics != contest.metrics {
            return Err(Error::invalid("its leaderboard has other metrics than that of deal 1"));
        }
        let options = game.options.to_string();
        self.commands.games.kinds.run(&game.clone(), Purpose::Play, |access| Position::new(game, access)).await?;
        Ok((options, metrics))
    }

    fn check_deadline(&self, opens_at: Timestamp, closes_at: Timestamp) -> Result<()> {
        if closes_at <= self.clock.now() {
            return Err(Error::invalid(format!("closes_at has passed; it is now {}", self.clock.now())));
        }
        (closes_at > opens_at).then_some(()).ok_or_else(|| Error::invalid("closes_at must be after opens_at"))
    }

    /// Checks a list of entrants: refuses an id that was never a player's, and leaves out erased players.
    async fn present_players(&self, ids: Vec<PlayerId>) -> Result<Vec<PlayerId>> {
        if ids.len() > MAX_ENTRANTS {
            return Err(Error::invalid(format!(
                "entrants holds {} players, and a contest lists at most {MAX_ENTRANTS}",
                ids.len()
            )));
        }
        let mut present = Vec::new();
        for id in BTreeSet::from_iter(ids) {
            let player = self
                .store
                .player(id)
                .await?
                .ok_or_else(|| Error::invalid(format!("entrants: there is no player {id}")))?;
            present.extend((!player.has_left()).then_some(id));
        }
        Ok(present)
    }

    pub(super) async fn change(&self, id: &str, change: ContestChange) -> Result<(), StoreError> {
        self.store.write(Write::Contest(id.into(), change)).await
    }
}

fn check_schedule(entrants: &[PlayerId], deals: u32) -> Result<()> {
    let count = entrants.len();
    if !(2..=MAX_PAIRED_ENTRANTS).contains(&count) {
        return Err(Error::invalid(format!(
            "a contest of a game for two is a round robin, and needs 2 to {MAX_PAIRED_ENTRANTS} `entrants`, not {count}"
        )));
    }
    match count * (count - 1) * deals as usize {
        ..=MAX_PAIRED_GAMES => Ok(()),
        games => Err(Error::invalid(format!(
            "these entrants and deals make {games} games, and a round robin has at most {MAX_PAIRED_GAMES}"
        ))),
    }
}

fn admission(entry: Option<Admission>, has_entrants: bool) -> Result<Option<Admission>> {
    match entry {
        None | Some(Admission::Listed) if has_entrants => Ok(Some(Admission::Listed)),
        _ if has_entrants => Err(Error::invalid("entrants go with the entry `listed` alone")),
        entry => Ok(entry),
    }
}
