//! Checks a whole database: every script, every game from its seed, then every leaderboard entry and rating.

use std::sync::Arc;

use futures_util::StreamExt;

use crate::engine::{ContestDeal, GameId, PlayerId, json};
use crate::model::GameFilter;
use crate::service::contests::seed_of;
use crate::service::games::{Detail, Games};
use crate::service::ranking::ratings::audit_chain;
use crate::service::tasks::each_in_a_task;
use crate::service::{Error, Result, catching_panics};
use crate::store::Store;

const PAGE: usize = 1000;

pub(crate) enum Finding {
    /// A game with this many entries has passed the check.
    Sound(u32),
    Fault(String),
}

/// The check of a whole database, which `turnkeep verify --database` runs.
pub(crate) struct Audit {
    pub(in crate::service) games: Arc<Games>,
    pub(in crate::service) store: Store,
}

impl Audit {
    /// Checks the database, and tells `report` of each game, and of each fault in the scripts and leaderboards.
    pub(crate) async fn run(self: &Arc<Self>, mut report: impl FnMut(Finding)) -> Result<()> {
        let at_once = 4 * std::thread::available_parallelism().map_or(1, usize::from);
        for script in self.store.scripts().await? {
            for version in 1..=script.version {
                if let Err(error) = self.games.kinds.audit(&script.id, version).await {
                    report(fault(&format!("version {version} of {}", script.id), error)?);
                }
            }
            if let Err(error) = self.games.kinds.audit_assets(&script.id).await {
                report(fault(&format!("the assets of {}", script.id), error)?);
            }
        }
        let mut games = self.store.game_ids(&GameFilter::default(), None, PAGE).await?;
        while let Some(&last) = games.last() {
            let mut checks = each_in_a_task(games, at_once, |id| self.clone().audit_game(id));
            while let Some((id, checked)) = checks.next().await {
                match self.games.unless_deleted(id, checked).await {
                    Ok(entries) => report(Finding::Sound(entries)),
                    // A server has deleted it meanwhile.
                    Err(Error::NotFound(_)) => {}
                    Err(error) => report(fault(&format!("game {id}"), error)?),
                }
            }
            games = self.store.game_ids(&GameFilter::default(), Some(last), PAGE).await?;
        }

        let mut players = self.store.ranked_players(PlayerId::default(), PAGE).await?;
        while let Some(&last) = players.last() {
            let mut checks = each_in_a_task(players, at_once, |id| self.clone().audit_player(id));
            while let Some((id, checked)) = checks.next().await {
                // Checked once more, since a server may have deleted one of the player's games meanwhile.
                if checked.is_err()
                    && let Err(error) = catching_panics(self.clone().audit_player(id)).await.flatten()
                {
                    report(fault(&format!("player {id}"), error)?);
                }
            }
            players = self.store.ranked_players(last, PAGE).await?;
        }
        for list in self.store.miscounted_lists().await? {
            report(Finding::Fault(format!("leaderboard {list}: the counts that give its ranks are wrong")));
        }
        Ok(())
    }

    async fn audit_game(self: Arc<Self>, id: GameId) -> Result<u32> {
        let (listed_as, _) = self.store.listing(id).await?;
        let (record, version) = self.games.record(id).await?;
        if let Some(ContestDeal { id, deal }) = record.origin.contest.as_deref() {
            let contest =
                self.store.contest(id).await?.ok_or_else(|| Error::Damaged(format!("its contest {id} is missing")))?;
            let deal_seed = record.origin.deal_seed.as_deref();
            let is_dealt = |deal| seed_of(&contest, deal) == *deal_seed.unwrap_or(&record.origin.seed);
            if !deal.map_or(contest.is_round_robin(), |deal| contest.shared_deals().contains(&deal) && is_dealt(deal))
                || contest.own_luck != Some(deal_seed.is_some())
                || contest.rules < Some(record.rules)
            {
                return Err(Error::Damaged(format!("its seed or rules are not those of its deal of {id}")));
            }
        }
        let game = self.games.set_up(&record).await?;
        let mut replayer = self.games.replayer(&game);
        let end = replayer.replay_checking(version).await?;
        // Read again, since a server may be playing the game on meanwhile.
        let (listed_now, _) = self.store.listing(id).await?;
        if listed_as == listed_now && listed_as != json::word(&end.status()) {
            return Err(Error::Internal(format!("it is listed as {listed_as}, but is {}", json::word(&end.status()))));
        }
        if let Some(Some(ending)) = if game.is_scripted() { self.store.ending(id, version).await? } else { None } {
            end.check_snapshot(&ending)?;
        }
        replayer.check_result(&end).await.map(|()| version)
    }

    async fn audit_player(self: Arc<Self>, player: PlayerId) -> Result<()> {
        let ratings = || self.store.ratings(player, "", u32::MAX as usize);
        // Read until the two agree in time, since a server may be rating the player meanwhile.
        let (mut audit, ratings, is_listed) = loop {
            let (before, audit) = (ratings().await?, self.store.audit_ranks(player).await?);
            let is_listed = self.store.player(player).await?.is_some_and(|player| !player.has_left());
            if ratings().await?.iter().map(|last| last.game).eq(before.iter().map(|last| last.game)) {
                break (audit, before, is_listed);
            }
        };
        for last in &ratings {
            audit_chain(&self.store, last).await?;
            if is_listed {
                audit.explain_rating(last);
            }
        }
        for game in audit.games() {
            let end = self.games.load_uncached(game, Detail::Whole).await?.position();
            end.finishes().iter().filter(|finish| finish.player == player).for_each(|finish| audit.explain(finish));
        }
        for contest in audit.contests_with_walkovers() {
            let walkovers = self.store.walkovers(&contest).await?;
            walkovers.iter().filter(|finish| finish.player == player).for_each(|finish| audit.explain(finish));
        }
        audit.fault().map_or(Ok(()), |fault| Err(Error::Internal(fault)))
    }
}

/// Turns an error into a finding about `subject`, unless the database is away, which ends the whole check.
fn fault(subject: &str, error: Error) -> Result<Finding> {
    match error {
        Error::Unavailable(_) => Err(error),
        Error::Damaged(cause) => Ok(Finding::Fault(format!("{subject}: {cause}"))),
        other => Ok(Finding::Fault(format!("{subject}: {other}"))),
    }
}
