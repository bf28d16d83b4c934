//! Checks a whole database: every game from its seed, then every leaderboard entry.

use std::sync::Arc;

use futures_util::StreamExt;
use uuid::Uuid;

use super::{Error, Result, Service, each_in_a_task};
use crate::engine::{Damaged, Entry, Game, Position, Replay, json};
use crate::store::GameFilter;

const PAGE: usize = 1000;

pub(crate) enum Finding {
    /// A game of this many entries holds.
    Sound(u32),
    Fault(String),
}

impl Service {
    /// Tells `report` of each game, and of each fault in the leaderboards.
    pub(crate) async fn audit(self: &Arc<Self>, mut report: impl FnMut(Finding)) -> Result<()> {
        let at_once = 4 * std::thread::available_parallelism().map_or(1, usize::from);
        let mut games = self.store.game_ids(&GameFilter::default(), None, PAGE).await?;
        while let Some(&last) = games.last() {
            let mut checks = each_in_a_task(games, at_once, |id| self.clone().audit_game(id));
            while let Some((id, checked)) = checks.next().await {
                report(match checked {
                    Ok(entries) => Finding::Sound(entries),
                    Err(error) => fault(&format!("game {id}"), error)?,
                });
            }
            games = self.store.game_ids(&GameFilter::default(), Some(last), PAGE).await?;
        }

        let mut players = self.store.ranked_players(Uuid::nil(), PAGE).await?;
        while let Some(&last) = players.last() {
            let mut checks = each_in_a_task(players, at_once, |id| self.clone().audit_player(id));
            while let Some((id, checked)) = checks.next().await {
                if let Err(error) = checked {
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

    async fn audit_game(self: Arc<Self>, id: Uuid) -> Result<u32> {
        let (listed_as, _) = self.store.listing(id).await?;
        let (record, version) = self.record(id).await?;
        let (game, entries) = (self.set_up(&record)?, self.store.entries(id, 1..=version).await?);
        let end = tokio::task::spawn_blocking(move || replay(game, entries)).await??;
        // Read again, since a server may be playing the game on meanwhile.
        let (listed_now, is_struck) = self.store.listing(id).await?;
        if listed_as == listed_now && listed_as != json::word(&end.status()) {
            return Err(Error::Internal(format!("it is listed as {listed_as}, but is {}", json::word(&end.status()))));
        }
        for finish in end.finishes().iter().filter(|_| !is_struck) {
            if !self.store.is_ranked(finish).await?
                && self.store.player(finish.player).await?.is_some_and(|player| !player.has_left())
            {
                return Err(Error::Internal(format!("its entry on {} is missing or wrong", finish.board_id)));
            }
        }
        Ok(version)
    }

    async fn audit_player(self: Arc<Self>, player: Uuid) -> Result<()> {
        let mut audit = self.store.audit_ranks(player).await?;
        for game in audit.games() {
            let end = self.glance(game).await?.now();
            end.finishes().iter().filter(|finish| finish.player == player).for_each(|finish| audit.explain(finish));
        }
        audit.fault().map_or(Ok(()), |fault| Err(Error::Internal(fault)))
    }
}

fn replay(game: Arc<Game>, entries: Vec<Entry>) -> Result<Position, Damaged> {
    let mut replay = Replay::new(game);
    for stored in entries {
        let played = replay
            .perform_recorded(stored.act)
            .map_err(|cause| Damaged(format!("version {}: {cause}", stored.version)))?;
        if played.snapshot != stored.snapshot {
            return Err(Damaged(format!("the snapshot at version {} is not what the moves lead to", stored.version)));
        }
    }
    Ok(replay.now().fork())
}

/// A database that is away ends the check; anything else is a fault of what is being checked.
fn fault(subject: &str, error: Error) -> Result<Finding> {
    match error {
        Error::Unavailable(_) => Err(error),
        Error::Damaged(cause) => Ok(Finding::Fault(format!("{subject}: {cause}"))),
        other => Ok(Finding::Fault(format!("{subject}: {other}"))),
    }
}
