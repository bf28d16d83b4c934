//! Contests, their deals and their entrants.

pub(super) mod changes;
pub(super) mod pairings;
mod results;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::connection::{Arg, FromRow, Row, args, from_row};
use super::{Result, Store, StoreError};
use crate::engine::{GameId, Metric, PlayerId, Status, Timestamp, interned, json};
use crate::model::{Contest, ContestOrSeries, ContestStatus, Deal, Series, TimeOfDay};

/// One of a player's games in a contest.
pub(crate) struct ContestGame {
    pub(crate) deal: u32,
    pub(crate) id: GameId,
    pub(crate) status: Status,
}

/// A contest or series that is being deleted. Its secret tells it from a later one with the same id.
pub(crate) struct DeletedContest {
    pub(crate) id: String,
    pub(crate) secret: Vec<u8>,
}

from_row!(ContestGame { deal, id, status });
from_row!(Deal { options, level });
from_row!(DeletedContest { id, secret });
from_row!(Contest {
    id, series, name, kind, format, repeat, secret, entry, deals, opens_at, closes_at, rules, checked_rules, stage, assists, own_luck
} |row| { metrics: read_metrics(row.get("metrics")?)? });
from_row!(Series {
    id, name, kind, repeat, secret, entry, deals, opens_at, checked_rules, stage, assists
} |row| {
    metrics: read_metrics(row.get("metrics")?)?,
    turns_over_at: TimeOfDay(Duration::from_millis(row.get("turns_over_at")?)),
});

impl FromRow for ContestOrSeries {
    fn from_row(row: Row) -> Result<Self> {
        Ok(match row.get::<Option<Timestamp>>("closes_at")? {
            Some(_) => Self::Contest(Contest::from_row(row)?.into()),
            None => Self::Series(Series::from_row(row)?.into()),
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMetric {
    More(String),
    Fewer(String),
    Shown(String),
}

fn write_metrics(metrics: &[Metric]) -> String {
    let stored = metrics.iter().map(|&metric| match metric {
        Metric::More(name) => StoredMetric::More(name.into()),
        Metric::Fewer(name) => StoredMetric::Fewer(name.into()),
        Metric::Shown(name) => StoredMetric::Shown(name.into()),
    });
    json::raw(&stored.collect::<Vec<_>>()).to_string()
}

fn read_metrics(json: String) -> Result<&'static [Metric]> {
    let stored: Vec<_> = serde_json::from_str(&json)
        .map_err(|error| StoreError::Damaged(format!("a contest's metrics cannot be read: {error}")))?;
    Ok(interned::metrics(stored.into_iter().map(|metric| match metric {
        StoredMetric::More(name) => Metric::More(interned::text(&name)),
        StoredMetric::Fewer(name) => Metric::Fewer(interned::text(&name)),
        StoredMetric::Shown(name) => Metric::Shown(interned::text(&name)),
    })))
}

const COLUMNS: &str = "id, series, name, kind, repeat, secret, entry, deals, opens_at, closes_at, rules, checked_rules,
    metrics, stage, assists, own_luck, format, turns_over_at";
const ENTRANTS: &str = "SELECT player FROM contest_entrants WHERE series = $1 ORDER BY player";
const HAS_ENTERED_BEFORE: &str =
    "FROM identities $then_join erased_entrants WHERE player = $2 AND contest = $1 AND identity = hash";

impl Store {
    /// Selects contests or series. `rest` is the SQL that follows `WHERE`.
    async fn contests_where<T: FromRow>(&self, rest: &str, args: &[Arg<'_>]) -> Result<Vec<T>> {
        self.all(&format!("SELECT {COLUMNS} FROM contests WHERE {rest}"), args).await
    }

    /// The single contests, series and stored periods of a kind whose games may still go on.
    pub(crate) async fn sealed_contests(&self, kind: &str) -> Result<Vec<ContestOrSeries>> {
        self.contests_where("stage IN ('open', 'closing') AND kind = $1", &args![kind]).await
    }

    pub(crate) async fn options_of_deals(&self, series: &str) -> Result<Vec<String>> {
        self.all("SELECT options FROM contest_deals WHERE series = $1", &args![series]).await
    }

    pub(crate) async fn contest(&self, id: &str) -> Result<Option<Contest>> {
        Ok(self.contests_where("id = $1 AND closes_at IS NOT NULL", &args![id]).await?.pop())
    }

    pub(crate) async fn contest_or_series(&self, id: &str) -> Result<Option<ContestOrSeries>> {
        Ok(self.contests_where("id = $1", &args![id]).await?.pop())
    }

    pub(crate) async fn open_series(&self) -> Result<Vec<Series>> {
        self.contests_where("stage = 'open' AND closes_at IS NULL", &[]).await
    }

    /// Single contests and stored periods, from the latest deadline down, after the one with this deadline and id.
    pub(crate) async fn contests(
        &self,
        series: Option<&str>,
        (status, now): (Option<ContestStatus>, Timestamp),
        (deadline, id): (Timestamp, &str),
        limit: usize,
    ) -> Result<Vec<Contest>> {
        let of_series = if series.is_some() { "series = $5" } else { "$5 IS NULL" };
        let of_status = match status {
            None => "$4 IS NOT NULL",
            Some(ContestStatus::Upcoming) => "closes_at > $4 AND opens_at > $4",
            Some(ContestStatus::Open) => "closes_at > $4 AND opens_at <= $4",
            Some(ContestStatus::Closed) => "closes_at <= $4",
        };
        let rest = format!(
            "(closes_at, id) < ($1, $2) AND stage <> 'deleting' AND {of_series} AND {of_status} ORDER BY closes_at DESC, id DESC LIMIT $3"
        );
        self.contests_where(&rest, &args![deadline, id, limit, now, series]).await
    }

    /// The contests whose deadline has passed, and whose games may not all have ended.
    pub(crate) async fn contests_to_close(&self, now: Timestamp) -> Result<Vec<Contest>> {
        self.contests_where("stage IN ('open', 'closing') AND closes_at <= $1", &args![now]).await
    }

    pub(crate) async fn contests_to_delete(&self) -> Result<Vec<DeletedContest>> {
        // A repeating contest goes after its periods, so that its id stays taken until then.
        self.contests_where("stage = 'deleting' ORDER BY id = series, id", &[]).await
    }

    pub(crate) async fn deal(&self, series: &str, number: u32) -> Result<Deal> {
        let sql =
            "SELECT options, level FROM contest_deals WHERE series = $1 AND number <= $2 ORDER BY number DESC LIMIT 1";
        self.first(sql, &args![series, number]).await?.ok_or(StoreError::Missing)
    }

    pub(crate) async fn entrants(&self, series: &str) -> Result<Vec<PlayerId>> {
        self.all(ENTRANTS, &args![series]).await
    }

    pub(crate) async fn is_entrant(&self, series: &str, player: PlayerId) -> Result<bool> {
        self.exists("FROM contest_entrants WHERE series = $1 AND player = $2", &args![series, player]).await
    }

    /// Whether one of the player's identities entered this contest as a player who has been erased.
    pub(crate) async fn has_entered_before(&self, contest: &str, player: PlayerId) -> Result<bool> {
        self.exists(HAS_ENTERED_BEFORE, &args![contest, player]).await
    }

    /// A player's games in a contest, in the order of their deals.
    pub(crate) async fn games_in_contest(&self, contest: &str, player: PlayerId) -> Result<Vec<ContestGame>> {
        let sql = "SELECT deal, id, status FROM games WHERE creator = $2 AND contest = $1 ORDER BY deal";
        self.all(sql, &args![contest, player]).await
    }

    /// Some of the games that a contest's close must end: all that are unfinished, but a round robin's under way.
    pub(crate) async fn games_to_end(&self, contest: &str, limit: usize) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM games WHERE contest = $1 AND status <> 'finished'
                   AND (deal IS NOT NULL OR status $no_index = 'waiting') LIMIT $2";
        self.all(sql, &args![contest, limit]).await
    }

    pub(crate) async fn has_unfinished_games(&self, contest: &str) -> Result<bool> {
        self.exists("FROM games WHERE contest = $1 AND status <> 'finished'", &args![contest]).await
    }
}
