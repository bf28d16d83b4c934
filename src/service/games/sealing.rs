//! A contest's game: who may see it before the close, and that it takes no move after.

use std::sync::Arc;

use super::{Games, LiveGame};
use crate::engine::{Game, GameId, Position, Status, Visibility};
use crate::model::{Contest, ContestStage, ContestStatus};
use crate::service::schedule::KnownContests;
use crate::service::{Error, Missing, Result, Viewer};

impl Games {
    /// Finds a game, unless a contest seals it from the viewer.
    pub(crate) async fn get_for(&self, id: GameId, viewer: Viewer) -> Result<Arc<LiveGame>> {
        let live = self.get(id).await?;
        let position = live.position();
        if viewer != Viewer::Player(position.game().origin.creator) {
            self.visibility(&position, viewer).await?;
        }
        Ok(live)
    }

    /// What a viewer may see of a position. All code that shows anything of a game asks this first.
    pub(crate) async fn visibility(&self, position: &Position, viewer: Viewer) -> Result<Visibility> {
        let mut visibility = match self.contest_of(position.game()).await?.filter(|contest| contest.is_sealed()) {
            None => Visibility::of(position, viewer.player()),
            Some(contest) => Visibility::while_sealed(position, viewer.player(), viewer.is_admin())
                .ok_or(Error::Sealed { opens_at: contest.closes_at })?,
        };
        visibility.knows_table |= viewer.is_admin();
        Ok(visibility)
    }

    /// Whether a game's contest has passed its deadline, even if the game has not been ended yet. A round robin's game
    /// that has begun goes on.
    pub(crate) async fn is_past_deadline(&self, position: &Position, known: &mut KnownContests) -> Result<bool> {
        let game = position.game();
        let Some(deal) = &game.origin.contest else { return Ok(false) };
        let contest = Box::pin(known.get(&self.schedule, &deal.id)).await?.ok_or(Missing::Game(game.origin.id))?;
        let goes_on = contest.is_round_robin() && position.status() != Status::Waiting;
        Ok(contest.status(self.clock.now()) == ContestStatus::Closed && !goes_on)
    }

    /// Whether a game belongs to a contest that has no results yet.
    pub(crate) async fn awaits_results(&self, game: &Game) -> Result<bool> {
        Ok(self.contest_of(game).await?.is_some_and(|contest| contest.stage != ContestStage::Closed))
    }

    async fn contest_of(&self, game: &Game) -> Result<Option<Arc<Contest>>> {
        let Some(deal) = &game.origin.contest else { return Ok(None) };
        let contest = Box::pin(self.schedule.load_and_close_if_due(&deal.id))
            .await?
            .filter(|contest| contest.stage != ContestStage::Deleting);
        Ok(Some(contest.ok_or(Missing::Game(game.origin.id))?))
    }
}
