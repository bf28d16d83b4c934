//! Another game for the players of one that is finished.

use super::Tables;
use crate::engine::{Position, Refusal};
use crate::service::commands::{GameRequest, Opening};
use crate::service::games::{LiveGame, Placement};
use crate::service::players::Identity;
use crate::service::tasks::retry_on_conflict;
use crate::service::views::GameView;
use crate::service::{Code, Error, Missing, Result, Viewer};
use crate::store::Seating;

impl Tables {
    /// Seats a player of `earlier` at its rematch, which the first to ask opens.
    pub(crate) async fn ask_for_rematch(&self, earlier: &Position, asker: &Identity) -> Result<GameView> {
        if earlier.game().seats() == 1 {
            return Err(Error::invalid("a game for one player has no rematch; create a new game"));
        }
        earlier
            .outcome()
            .ok_or_else(|| Code::GameNotFinished.with("the game is not finished, so it has no rematch yet"))?;
        retry_on_conflict(|| self.try_rematch(earlier, asker)).await
    }

    /// Makes one attempt to open or join a rematch; `None` if another request came first.
    async fn try_rematch(&self, earlier: &Position, asker: &Identity) -> Result<Option<GameView>> {
        let game = earlier.game();
        let opened = match self.store.rematch_of(game.origin.id).await? {
            Some(id) => self.get_table(id).await?,
            None => None,
        };
        // One that was given up before its deal makes way for another.
        let Some(live) = opened.filter(|live| live.position().outcome().is_none() || live.position().state().is_some())
        else {
            let kind = self.games.kinds.find(game.about().id).await?;
            let bots =
                earlier.occupants().filter(|occupant| occupant.is_none() && kind.about().can_play_itself()).count();
            let request = GameRequest::new(kind, Some((*game.options).to_owned()));
            let (again, place) = self.commands.plan_game(asker, &request).await?;
            let place = Placement { seating: Seating::Rematch(game.origin.id), ..place };
            return self.commands.open_game(asker, again, place, Opening { bots, ..Opening::default() }).await;
        };
        match self.take_seat(&live, asker, None).await {
            Err(Error::Refused(Refusal::Finished)) if live.position().state().is_none() => Ok(None),
            seated => seated.map(Some),
        }
    }

    pub(crate) async fn rematch(&self, earlier: &LiveGame, viewer: Viewer) -> Result<GameView> {
        let id = self.store.rematch_of(earlier.position().game().origin.id).await?.ok_or(Missing::Rematch)?;
        let live = self.games.get(id).await?;
        let game = self.views.view(&live, live.position(), viewer).await?;
        let was_player = viewer.player().is_some_and(|player| earlier.position().seat_of(player).is_some());
        if was_player || game.may_be_listed() { Ok(game) } else { Err(Missing::Rematch.into()) }
    }
}
