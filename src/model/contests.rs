//! Contests and their deals.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use time::Time;
use time::macros::format_description;
use utoipa::ToSchema;

use super::packs::LevelPlace;
use crate::engine::contests::{self, round_robin};
use crate::engine::{About, Leaderboard, Metric, PeriodLength, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Repeat {
    Day,
    Week,
}

impl Repeat {
    /// The start and the end of the period that holds `moment`, if periods begin at this time of day.
    pub(crate) fn period_around(self, moment: Timestamp, turns_over_at: TimeOfDay) -> (Timestamp, Timestamp) {
        let day = (moment - turns_over_at.0).to_utc().date();
        let period = match self {
            Self::Day => PeriodLength::Day.around(day),
            Self::Week => PeriodLength::Week.around(day),
        };
        let (start, end) = period.start().zip(period.end()).expect("a day or week has both ends");
        (start + turns_over_at.0, end + turns_over_at.0)
    }
}

/// A time of day in UTC, as `HH:MM`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String, examples("05:00"))]
pub(crate) struct TimeOfDay(pub(crate) Duration);

impl TryFrom<String> for TimeOfDay {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = Time::parse(text.trim(), format_description!("[hour padding:none]:[minute]"));
        Ok(Self((time.map_err(|_| "expected a time of day such as 05:00")? - Time::MIDNIGHT).unsigned_abs()))
    }
}

impl From<TimeOfDay> for String {
    fn from(time: TimeOfDay) -> Self {
        format!("{:02}:{:02}", time.0.as_secs() / 3600, time.0.as_secs() / 60 % 60)
    }
}

/// Whether a contest's entrants each play the same deals alone, or all meet each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ContestFormat {
    Deals,
    RoundRobin,
}

/// Who may enter a contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Admission {
    Open,
    SignedIn,
    Listed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ContestStage {
    /// The contest takes new games until its deadline, and its deals are sealed even past that.
    Open,
    /// The contest's unfinished games are being ended, or in a round robin played out.
    Closing,
    Closed,
    Deleting,
}

/// Whether a contest has yet to open, takes entries now, or has closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ContestStatus {
    Upcoming,
    Open,
    Closed,
}

/// A contest with one deadline: a single one, or one period of a [`Series`].
#[derive(Clone)]
pub(crate) struct Contest {
    pub(crate) id: String,
    /// The id that the admin gave: the contest's own, or for a period that of its series.
    pub(crate) series: String,
    pub(crate) name: String,
    pub(crate) kind: &'static str,
    pub(crate) format: ContestFormat,
    pub(crate) repeat: Option<Repeat>,
    pub(crate) secret: Vec<u8>,
    pub(crate) entry: Admission,
    pub(crate) deals: u32,
    pub(crate) opens_at: Timestamp,
    pub(crate) closes_at: Timestamp,
    /// The version of the rules that new games get. The first entry fixes it, and only an upgrade changes it.
    pub(crate) rules: Option<u32>,
    /// The version of the rules that the contest's deals were checked with.
    pub(crate) checked_rules: u32,
    /// The metrics by which one game of the contest is ranked.
    pub(crate) metrics: &'static [Metric],
    pub(crate) stage: ContestStage,
    /// Whether the server helps with other games of the contest's kind while the contest is open to a list.
    pub(crate) assists: bool,
    /// Whether only a game's set-up follows from its deal's seed. The first entry fixes it.
    pub(crate) own_luck: Option<bool>,
}

impl Contest {
    pub(crate) fn status(&self, now: Timestamp) -> ContestStatus {
        match self.stage {
            ContestStage::Open if now < self.opens_at => ContestStatus::Upcoming,
            ContestStage::Open if now < self.closes_at => ContestStatus::Open,
            _ => ContestStatus::Closed,
        }
    }

    /// Whether each game has its own chance after the set-up, so that someone who enters twice cannot foresee it.
    pub(crate) fn has_own_luck(&self, kind: &About) -> bool {
        self.own_luck.unwrap_or(self.entry == Admission::Open && !kind.has_open_seed)
    }

    /// When the periods of the contest's series begin; `None` if it does not repeat.
    pub(crate) fn turns_over_at(&self) -> Option<TimeOfDay> {
        self.repeat.map(|_| TimeOfDay((self.closes_at.to_utc().time() - Time::MIDNIGHT).unsigned_abs()))
    }

    pub(crate) fn is_round_robin(&self) -> bool {
        self.format == ContestFormat::RoundRobin
    }

    /// Whether only a game's own player and the admin may see it.
    pub(crate) fn is_sealed(&self) -> bool {
        self.stage == ContestStage::Deleting || self.stage == ContestStage::Open && !self.is_round_robin()
    }

    /// The numbers of the deals that have a seed and a leaderboard. A round robin has none.
    pub(crate) fn shared_deals(&self) -> RangeInclusive<u32> {
        1..=if self.is_round_robin() { 0 } else { self.deals }
    }

    /// Describes the contest's standings under this title, or with `deal` one deal's leaderboard.
    pub(crate) fn board(&self, title: &str, deal: Option<u32>) -> Leaderboard {
        if self.is_round_robin() { round_robin::board(title) } else { contests::board(title, self.metrics, deal) }
    }
}

// Its secret must not reach a log.
impl std::fmt::Debug for Contest {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "contest {}", self.id)
    }
}

/// A contest that repeats. Players enter its periods, each of which is a [`Contest`].
pub(crate) struct Series {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) kind: &'static str,
    pub(crate) repeat: Repeat,
    pub(crate) turns_over_at: TimeOfDay,
    pub(crate) secret: Vec<u8>,
    pub(crate) entry: Admission,
    pub(crate) deals: u32,
    pub(crate) opens_at: Timestamp,
    pub(crate) checked_rules: u32,
    pub(crate) metrics: &'static [Metric],
    pub(crate) stage: ContestStage,
    pub(crate) assists: bool,
}

impl Series {
    /// The period of the series that holds `moment`, as it is at `now` if nobody has entered it.
    pub(crate) fn period(&self, moment: Timestamp, now: Timestamp) -> Contest {
        let &Self { kind, repeat, entry, deals, checked_rules, metrics, stage, assists, .. } = self;
        let (start, closes_at) = repeat.period_around(moment, self.turns_over_at);
        Contest {
            id: format!("{}-{}", self.id, start.to_utc().date()),
            series: self.id.clone(),
            name: self.name.clone(),
            kind,
            format: ContestFormat::Deals,
            repeat: Some(repeat),
            secret: self.secret.clone(),
            entry,
            deals,
            opens_at: start.max(self.opens_at),
            closes_at,
            rules: None,
            checked_rules,
            metrics,
            stage: if stage == ContestStage::Open && closes_at <= now { ContestStage::Closed } else { stage },
            assists,
            own_luck: None,
        }
    }
}

/// The single contest, period or series that is stored under an id.
#[derive(Clone)]
pub(crate) enum ContestOrSeries {
    Contest(Arc<Contest>),
    Series(Arc<Series>),
}

#[derive(Clone, Debug)]
pub(crate) struct Deal {
    /// The deal's options as JSON, with the defaults and a level's map filled in.
    pub(crate) options: String,
    pub(crate) level: Option<LevelPlace>,
}
