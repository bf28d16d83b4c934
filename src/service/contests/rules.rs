//! Which version of a script a contest is played by.

use std::sync::Arc;

use super::Contests;
use crate::engine::{AnyKind, Metric};
use crate::limits;
use crate::model::{Contest, ContestOrSeries};
use crate::service::{Error, Result};
use crate::store::ContestChange;

impl Contests {
    /// Chooses a contest's rules: the newest version if it can play every deal, or else the one that checked them.
    pub(super) async fn rules_for_first_entry(&self, contest: &Contest) -> Result<Arc<dyn AnyKind>> {
        let kinds = &self.commands.games.kinds;
        let newest = kinds.find_played(contest.kind).await?;
        if newest.about().version == contest.checked_rules || self.metrics_under(contest, &newest).await?.is_some() {
            return Ok(newest);
        }
        kinds.version(contest.kind, contest.checked_rules).await
    }

    /// Moves to `kind` each open contest of an earlier version, if it plays every deal and ranks by the same metrics.
    pub(crate) async fn upgrade(&self, kind: &Arc<dyn AnyKind>) -> Result<()> {
        let about = kind.about();
        for found in self.store.sealed_contests(about.id).await? {
            if let ContestOrSeries::Contest(contest) = found
                && let Some(rules) = contest.rules.filter(|&rules| rules < about.version)
                && about.keeps_secrets_of(self.commands.games.kinds.version(about.id, rules).await?.about())
                && self.metrics_under(&contest, kind).await? == Some(contest.metrics)
            {
                self.change(&contest.id, ContestChange::Upgrade(about.version)).await?;
            }
        }
        Ok(())
    }

    /// The metrics by which `kind` would rank a contest's games; `None` if it cannot play every deal.
    async fn metrics_under(&self, contest: &Contest, kind: &Arc<dyn AnyKind>) -> Result<Option<&'static [Metric]>> {
        let mut checked = contest.clone();
        for number in 1..=contest.deals {
            limits::reserve_anew_and_offload(0).await?;
            let deal = self.store.deal(&contest.series, number).await?;
            let variant = self.commands.games.variants.of_deal(kind, &deal).await;
            match async { self.try_deal(&checked, variant?, number).await }.await {
                Err(Error::Invalid(_) | Error::ScriptFailed(_)) => return Ok(None),
                tried => (_, checked.metrics) = tried?,
            }
        }
        Ok(Some(checked.metrics))
    }
}
