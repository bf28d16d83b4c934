//! Contests: before a deadline, everyone plays the same deals once each, or meets everyone else.

mod closing;
mod entering;
mod requests;
mod results;
mod round_robin;
mod rules;
mod setup;

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use entering::OwnDeal;
pub(crate) use requests::{ContestPlan, ContestUpdate};
pub(crate) use results::Results;
pub(crate) use round_robin::PairingView;

use super::commands::Commands;
use super::keyed_hash::keyed_hash;
use super::ranking::Rankings;
use super::schedule::Schedule;
use super::tables::Tables;
use super::{Clock, Error, Page, Result, Viewer, cursor};
use crate::engine::contests::round_robin::METRICS;
use crate::engine::{BoardId, Game, Metric, PlayerId, Seed, Timestamp};
use crate::limits::{self, costs};
use crate::model::{Admission, Contest, ContestFormat, ContestStage, ContestStatus, Repeat, TimeOfDay};
use crate::store::Store;

/// The number of deals at which a page of contests ends early.
const DEALS_PER_PAGE: u32 = 10_000;

#[derive(Serialize, ToSchema)]
#[schema(as = Contest)]
pub(crate) struct ContestView {
    #[schema(examples("daily-2048-2026-12-25"))]
    id: String,
    name: String,
    kind: &'static str,
    format: ContestFormat,
    status: ContestStatus,
    opens_at: Timestamp,
    closes_at: Timestamp,
    /// The number of deals, or in a round robin of the games that each pair plays in each order of seats.
    deals: u32,
    entry: Admission,
    /// Whether the server helps with other games of the contest's kind while the contest is open to a list.
    assists: bool,
    leaderboard: String,
    /// The hash of each deal's seed. A round robin has none, since each game has its own seed.
    #[schema(value_type = Vec<String>)]
    seed_hashes: Vec<Seed>,
    /// The seed of each deal, or null until the contest has closed.
    #[schema(value_type = Option<Vec<String>>)]
    seeds: Option<Vec<Seed>>,
    /// The id that the admin gave the contest. For a period, it is the id of the repeating contest.
    series: String,
    repeat: Option<Repeat>,
    /// When each day or week of a repeating contest begins.
    turns_over_at: Option<TimeOfDay>,
    /// The players on the contest's list. Only the admin gets them, when reading one contest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<uuid::Uuid>>)]
    entrants: Option<Vec<PlayerId>>,
    /// The number of games in each entrant's schedule. It is given when reading one round robin.
    #[serde(skip_serializing_if = "Option::is_none")]
    games_each: Option<usize>,
}

pub(super) fn seed_of(contest: &Contest, deal: u32) -> Seed {
    Seed(keyed_hash(&contest.secret, &format!("{} {deal}", contest.id)))
}

/// The metrics by which a contest of this format ranks a game, or why the game does not fit it.
fn metrics_of(game: &Game, format: ContestFormat) -> Result<&'static [Metric]> {
    match (format, game.seats()) {
        (ContestFormat::Deals, 1) => {
            Ok(game.first_board().ok_or_else(|| Error::invalid("these options play for no leaderboard"))?.metrics)
        }
        (ContestFormat::RoundRobin, 2) if game.setup.turn_time().is_some() => Ok(METRICS),
        (ContestFormat::RoundRobin, 2) => Err(Error::invalid("a round robin needs a game with a clock")),
        (_, seats) => Err(Error::invalid(format!(
            "a contest is for a game of one player, or as a round robin of two, and these options make one for {seats}"
        ))),
    }
}

#[derive(Default)]
pub(crate) struct ContestFilter {
    pub(crate) status: Option<ContestStatus>,
    pub(crate) series: Option<String>,
}

pub(crate) struct Contests {
    pub(super) schedule: Arc<Schedule>,
    pub(super) commands: Arc<Commands>,
    pub(super) tables: Arc<Tables>,
    pub(super) rankings: Arc<Rankings>,
    pub(super) store: Store,
    pub(super) clock: Clock,
}

impl Contests {
    pub(crate) async fn find(&self, id: &str) -> Result<Arc<Contest>> {
        self.schedule.find(id).await
    }

    pub(crate) async fn view(&self, contest: &Contest, viewer: Viewer) -> Result<ContestView> {
        limits::reserve_and_offload(contest.deals as usize * costs::ITEM).await?;
        let (is_admin, is_round_robin) = (viewer.is_admin(), contest.is_round_robin());
        let listed = if is_admin || is_round_robin { self.store.entrants(&contest.series).await? } else { Vec::new() };
        let games_each = is_round_robin.then(|| 2 * contest.deals as usize * listed.len().saturating_sub(1));
        Ok(ContestView { entrants: is_admin.then_some(listed), games_each, ..self.public_view(contest) })
    }

    fn public_view(&self, contest: &Contest) -> ContestView {
        let Contest { id, series, name, kind, repeat, entry, deals, opens_at, closes_at, assists, .. } =
            contest.clone();
        let seeds: Vec<_> = contest.shared_deals().map(|deal| seed_of(contest, deal)).collect();
        ContestView {
            status: contest.status(self.clock.now()),
            leaderboard: BoardId::of_contest(&id, None).to_string(),
            seed_hashes: seeds.iter().map(Seed::hash).collect(),
            seeds: (!contest.is_sealed()).then_some(seeds),
            entrants: None,
            games_each: None,
            format: contest.format,
            turns_over_at: contest.turns_over_at(),
            id,
            name,
            kind,
            opens_at,
            closes_at,
            deals,
            entry,
            assists,
            series,
            repeat,
        }
    }

    /// Lists single contests, current periods, and past periods that someone entered, from the latest deadline down.
    pub(crate) async fn list(
        &self,
        filter: &ContestFilter,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<Arc<Contest>>> {
        let (time, cursor::Text(id)) = cursor::read("contests", cursor)?.unwrap_or((i64::MAX, Default::default()));
        let (last, now, series) = ((Timestamp(time), &*id), self.clock.now(), filter.series.as_deref());
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let mut found: Vec<_> = self
            .store
            .contests(series, (filter.status, now), last, limit + 1)
            .await?
            .into_iter()
            .map(Arc::new)
            .collect();
        for period in self.current_periods(series).await? {
            if (period.closes_at, &*period.id) < last && filter.status.is_none_or(|status| status == period.status(now))
            {
                found.push(period);
            }
        }
        found.sort_by(|one, other| (other.closes_at, &other.id).cmp(&(one.closes_at, &one.id)));
        found.dedup_by(|one, other| one.id == other.id);
        let mut page = Page::cut(found, limit, |last| cursor_after(last));
        for overdue in
            page.items.iter_mut().filter(|contest| contest.stage == ContestStage::Open && contest.closes_at <= now)
        {
            *overdue = self.schedule.load_and_close_if_due(&overdue.id).await?.unwrap_or_else(|| overdue.clone());
        }
        Ok(page)
    }

    /// Lists contests as clients see them, with their seeds' hashes. A page with many deals ends early.
    pub(crate) async fn list_views(
        &self,
        filter: &ContestFilter,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<ContestView>> {
        let mut page = self.list(filter, cursor, limit).await?;
        let deals_before = page.items.iter().scan(0, |sum, contest| Some(std::mem::replace(sum, *sum + contest.deals)));
        let fitting = deals_before.take_while(|&deals| deals < DEALS_PER_PAGE).count();
        if fitting < page.items.len() {
            page = Page::cut(page.items, fitting, |last| cursor_after(last));
        }
        limits::reserve_and_offload(
            page.items.iter().map(|contest| contest.deals as usize).sum::<usize>() * costs::ITEM,
        )
        .await?;
        Ok(page.map(|contest| self.public_view(&contest)))
    }

    /// The current period of every repeating contest, or only that of `series`.
    pub(crate) async fn current_periods(&self, series: Option<&str>) -> Result<Vec<Arc<Contest>>> {
        let mut periods = Vec::new();
        for repeating in self.store.open_series().await? {
            if series.is_none_or(|id| id == repeating.id) {
                periods.push(self.schedule.current_period(&repeating).await?);
            }
        }
        Ok(periods)
    }
}

fn cursor_after(last: &Contest) -> String {
    cursor::write("contests", &(last.closes_at.0, &last.id))
}
