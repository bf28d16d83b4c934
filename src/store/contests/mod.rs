//! Contests, their deals and their entrants.

pub(super) mod changes;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::connection::{Arg, args, row};
use super::{Result, Store, StoreError};
use crate::engine::{GameId, Metric, PlayerId, Status, Timestamp, interned, json};
use crate::model::{Contest, ContestStatus, Deal};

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

fn read_metrics(text: &str) -> Result<&'static [Metric]> {
    Ok(interned::metrics(parse::<Vec<_>>(text)?.into_iter().map(|metric| match metric {
        StoredMetric::More(name) => Metric::More(interned::text(&name)),
        StoredMetric::Fewer(name) => Metric::Fewer(interned::text(&name)),
        StoredMetric::Shown(name) => Metric::Shown(interned::text(&name)),
    })))
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| StoreError::Damaged(format!("a contest cannot be read: {error}")))
}

fn parse_word<T: DeserializeOwned>(word: &str) -> Result<T> {
    parse(&format!("\"{word}\""))
}

const COLUMNS: &str = "id, series, name, kind, repeat, secret, entry, deals, opens_at, closes_at, rules, checked_rules,
    metrics, stage, assists, own_luck";
const HAS_ENTERED_BEFORE: &str =
    "FROM identities CROSS JOIN erased_entrants WHERE player = $2 AND contest = $1 AND identity = hash";

row! {
    struct ContestRow {
        id: String,
        series: String,
        name: String,
        kind: String,
        repeat: Option<String>,
        secret: Vec<u8>,
        entry: String,
        deals: i64,
        opens_at: i64,
        closes_at: Option<i64>,
        rules: Option<i64>,
        checked_rules: i64,
        metrics: String,
        stage: String,
        assists: bool,
        own_luck: Option<bool>,
    }
}

impl ContestRow {
    fn read(self) -> Result<Contest> {
        Ok(Contest {
            id: self.id,
            series: self.series,
            name: self.name,
            kind: interned::text(&self.kind),
            repeat: self.repeat.as_deref().map(parse_word).transpose()?,
            secret: self.secret,
            entry: parse_word(&self.entry)?,
            deals: self.deals as u32,
            opens_at: Timestamp(self.opens_at),
            closes_at: self.closes_at.map_or(Contest::NEVER, Timestamp),
            rules: self.rules.map(|rules| rules as u32),
            checked_rules: self.checked_rules as u32,
            metrics: read_metrics(&self.metrics)?,
            stage: parse_word(&self.stage)?,
            assists: self.assists,
            own_luck: self.own_luck,
        })
    }
}

impl Store {
    /// `rest` follows `WHERE`.
    async fn contests_where(&self, rest: &str, args: &[Arg<'_>]) -> Result<Vec<Contest>> {
        let sql = format!("SELECT {COLUMNS} FROM contests WHERE {rest}");
        self.connection().await?.all(&sql, args).await?.into_iter().map(ContestRow::read).collect()
    }

    /// Single contests, repeating ones and their stored periods.
    pub(crate) async fn sealed_contests(&self, kind: &str) -> Result<Vec<Contest>> {
        self.contests_where("stage = 'open' AND kind = $1", &args![kind]).await
    }

    pub(crate) async fn options_of_deals(&self, series: &str) -> Result<Vec<String>> {
        self.connection().await?.column("SELECT options FROM contest_deals WHERE series = $1", &args![series]).await
    }

    pub(crate) async fn contest(&self, id: &str) -> Result<Option<Contest>> {
        Ok(self.contests_where("id = $1", &args![id]).await?.pop())
    }

    pub(crate) async fn repeating_contests(&self) -> Result<Vec<Contest>> {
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

    /// Those whose deadline has passed and whose games may not all have ended.
    pub(crate) async fn contests_to_close(&self, now: Timestamp) -> Result<Vec<Contest>> {
        self.contests_where("stage IN ('open', 'closing') AND closes_at <= $1", &args![now]).await
    }

    pub(crate) async fn contests_to_delete(&self) -> Result<Vec<Contest>> {
        // A repeating contest goes after its periods, so that its id stays taken until then.
        self.contests_where("stage = 'deleting' ORDER BY id = series, id", &[]).await
    }

    pub(crate) async fn deal(&self, series: &str, number: u32) -> Result<Deal> {
        let sql =
            "SELECT options, level FROM contest_deals WHERE series = $1 AND number <= $2 ORDER BY number DESC LIMIT 1";
        let (options, level): (String, Option<String>) =
            self.connection().await?.first(sql, &args![series, number]).await?.ok_or(StoreError::Missing)?;
        Ok(Deal { options, level: level.as_deref().map(parse).transpose()? })
    }

    pub(crate) async fn entrants(&self, series: &str) -> Result<Vec<PlayerId>> {
        self.connection()
            .await?
            .column("SELECT player FROM contest_entrants WHERE series = $1 ORDER BY player", &args![series])
            .await
    }

    pub(crate) async fn is_entrant(&self, series: &str, player: PlayerId) -> Result<bool> {
        self.connection()
            .await?
            .exists("FROM contest_entrants WHERE series = $1 AND player = $2", &args![series, player])
            .await
    }

    /// Whether one of the player's identities entered this contest as a player who has been erased.
    pub(crate) async fn has_entered_before(&self, contest: &str, player: PlayerId) -> Result<bool> {
        self.connection().await?.exists(HAS_ENTERED_BEFORE, &args![contest, player]).await
    }

    /// A player's games in a contest, by their deals.
    pub(crate) async fn games_in_contest(&self, contest: &str, player: PlayerId) -> Result<Vec<(u32, GameId, Status)>> {
        let sql = "SELECT deal, id, status FROM games WHERE creator = $2 AND contest = $1 ORDER BY deal";
        let rows: Vec<(i64, GameId, String)> = self.connection().await?.all(sql, &args![contest, player]).await?;
        rows.into_iter().map(|(deal, id, status)| Ok((deal as u32, id, parse_word(&status)?))).collect()
    }

    pub(crate) async fn unfinished_in_contest(&self, contest: &str, limit: usize) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM games WHERE contest = $1 AND status <> 'finished' LIMIT $2";
        self.connection().await?.column(sql, &args![contest, limit]).await
    }
}
