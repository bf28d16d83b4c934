//! Ends the unfinished games of contests whose deadline has passed, on whichever server finds them.

use std::sync::Arc;

use futures_util::future::join_all;

use super::Contests;
use crate::model::ContestStage;
use crate::service::tasks::paced;
use crate::service::{Result, Timers};
use crate::store::ContestChange;

const GAMES_PER_STEP: usize = 32;

impl Contests {
    /// Ends the games of overdue contests, a few of each in turn, so that a large contest holds up no other.
    pub(crate) async fn close_overdue(&self, timers: &Arc<Timers>) -> Result<()> {
        loop {
            let mut has_stepped = false;
            for overdue in self.store.contests_to_close(self.clock.now()).await? {
                if self
                    .schedule
                    .load_and_close_if_due(&overdue.id)
                    .await?
                    .is_some_and(|contest| contest.stage == ContestStage::Closing)
                {
                    has_stepped |= paced(self.end_some_games(&overdue.id, timers)).await?;
                }
            }
            if !has_stepped {
                return Ok(());
            }
        }
    }

    /// Takes a step in closing a contest, and says whether there may be another to take at once.
    async fn end_some_games(&self, id: &str, timers: &Arc<Timers>) -> Result<bool> {
        let games = self.store.games_to_end(id, GAMES_PER_STEP).await?;
        if !self.store.has_unfinished_games(id).await? {
            let notice = self.commands.events.of_closing(id, self.clock.now());
            self.change(id, ContestChange::EndClosing(notice)).await?;
        }
        let ended = join_all(games.into_iter().map(|game| timers.clone().abandon(game))).await;
        Ok(!Result::<Vec<()>>::from_iter(ended)?.is_empty())
    }
}
