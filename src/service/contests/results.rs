//! A closed contest's results, with all that is needed to check them against its games.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::{ContestView, Contests};
use crate::engine::contests::round_robin::NeverBegun;
use crate::engine::contests::{Estimate, Struck};
use crate::engine::export::signing::Signature;
use crate::engine::{BoardId, GameId, PlayerId};
use crate::limits::{self, costs};
use crate::model::{Contest, ContestFormat, ContestStage};
use crate::service::ranking::{BoardEntry, BoardQuery, Start};
use crate::service::{Code, Error, Result};

const ROWS_AT_ONCE: usize = 1000;

#[derive(Serialize, ToSchema)]
#[schema(as = ContestResults)]
pub(crate) struct Results {
    contest: ContestView,
    standings: Vec<ResultRow>,
    /// The ids of all the contest's games.
    #[schema(value_type = Vec<uuid::Uuid>)]
    games: Vec<GameId>,
    /// The entrants of a round robin, whose schedule follows from them. Empty in a contest of deals.
    #[schema(value_type = Vec<uuid::Uuid>)]
    entrants: Vec<PlayerId>,
    never_begun: Vec<NeverBegun>,
    struck: Vec<Struck>,
    /// The players who have no row, because the admin has banned or purged them.
    #[schema(value_type = Vec<uuid::Uuid>)]
    removed: Vec<PlayerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(required, nullable = false)]
    signature: Option<Signature>,
}

#[derive(Serialize, ToSchema)]
struct ResultRow {
    #[serde(flatten)]
    entry: BoardEntry,
    #[serde(flatten)]
    estimate: Estimate,
}

impl Contests {
    pub(crate) async fn results(&self, contest: &Contest) -> Result<Results> {
        if contest.stage != ContestStage::Closed {
            return Err(Code::ContestNotClosed.with(format!(
                "the contest has results once it has closed, at {}, and its last game has ended",
                contest.closes_at
            )));
        }
        let (id, is_round_robin) = (&contest.id, contest.format == ContestFormat::RoundRobin);
        let entrants = if is_round_robin { self.store.entrants(id).await? } else { Vec::new() };
        let items = self.store.count_games_of_contest(id).await? + entrants.len().pow(2) + contest.deals as usize;
        // Signing holds them as text twice more.
        limits::reserve_and_offload(3 * items * costs::ITEM).await?;
        let rows = self.standings(contest).await?;
        let estimates = if is_round_robin {
            let values = |row: &BoardEntry| Vec::from_iter(row.metrics.values().filter_map(Value::as_i64));
            rows.iter().map(|row| Estimate::of_points(&values(row))).collect()
        } else {
            let mut values = self.store.first_metrics(id).await?;
            Estimate::of_rows(&Vec::from_iter(rows.iter().map(|row| values.remove(&row.player.id).unwrap_or_default())))
        };
        let results = Results {
            contest: self.public_view(contest),
            standings: rows.into_iter().zip(estimates).map(|(entry, estimate)| ResultRow { entry, estimate }).collect(),
            games: self.store.games_of_contest(id).await?,
            entrants,
            never_begun: self.store.never_begun(id).await?,
            struck: self.store.struck_games(id).await?,
            removed: self.store.removed_entrants(id).await?,
            signature: None,
        };
        let signature =
            self.store.site_key().await?.sign(&results).map_err(|error| Error::Internal(error.to_string()))?;
        Ok(Results { signature: Some(signature), ..results })
    }

    async fn standings(&self, contest: &Contest) -> Result<Vec<BoardEntry>> {
        let (board, mut rows, mut cursor) = (BoardId::of_contest(&contest.id, None).to_string(), Vec::new(), None);
        loop {
            let query = BoardQuery::all_time(cursor.as_deref().map_or(Start::Top, Start::Cursor), ROWS_AT_ONCE);
            let page = self.rankings.page(&board, query).await?;
            rows.extend(page.items);
            cursor = page.next_cursor;
            if cursor.is_none() {
                return Ok(rows);
            }
        }
    }
}
