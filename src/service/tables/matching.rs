//! Seats strangers together who ask for the same kind and options.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::Tables;
use crate::engine::{Game, GameId, PlayerId, Refusal, Status};
use crate::limits::{Resource, permit};
use crate::model::Player;
use crate::service::commands::{Command, GameRequest, Opening, SEAT_LAPSE};
use crate::service::games::variants::hash_of;
use crate::service::games::{LiveGame, Placement};
use crate::service::players::Identity;
use crate::service::tasks::retry_on_conflict;
use crate::service::views::GameView;
use crate::service::{Error, Result};
use crate::store::{MatchKey, Seating, Write};

/// Locks by which players who seek the same match take turns on one server, since all but one would lose each race. The
/// database decides the races between servers.
pub(super) struct MatchLocks(Box<[Mutex<()>; 256]>);

impl Default for MatchLocks {
    fn default() -> Self {
        Self(Box::new(std::array::from_fn(|_| Mutex::new(()))))
    }
}

pub(crate) fn match_key(wish: &str) -> MatchKey {
    *hash_of(wish).first_chunk().expect("a hash is longer than a key")
}

impl Tables {
    /// Gives the player's unfinished game of this kind and options, or else seats them at the table that waits or at a
    /// new one.
    pub(crate) async fn find_match(&self, seeker: &Identity, request: &GameRequest) -> Result<GameView> {
        let (wanted, place) = self.commands.plan_game(seeker, request).await?;
        if wanted.seats() == 1 {
            return Err(Error::invalid("that game is for one player, so there is nobody to match; create it instead"));
        }
        let key = match_key(&format!("{}\n{}", wanted.about().id, wanted.options));
        self.in_turn(key, || self.try_match(seeker, &wanted, &place, key)).await
    }

    /// Repeats an attempt to get a seat until it has won its race, and keeps others with the same key waiting.
    pub(crate) async fn in_turn<T, F>(&self, key: MatchKey, attempt: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        let _permit = permit(Resource::Writes)?;
        let _lock = self.match_locks.0[usize::from(key[0])].lock().await;
        retry_on_conflict(attempt).await
    }

    /// Makes one attempt to find a match; `None` if another request came first.
    async fn try_match(
        &self,
        seeker: &Identity,
        wanted: &Arc<Game>,
        place: &Placement,
        key: MatchKey,
    ) -> Result<Option<GameView>> {
        let player = &seeker.player;
        // In this order: if another request has just seated the player at a table that is gone by now, that shows.
        let waiting = self.store.waiting_table(&key).await?;
        if let Some(own) = self.store.matched_game(player.id, &key).await? {
            return self.return_to_match(own, player).await;
        }
        let Some(waiting) = waiting else {
            return self
                .commands
                .open_game(
                    seeker,
                    wanted.clone(),
                    Placement { seating: Seating::Match(key), ..place.clone() },
                    Opening::default(),
                )
                .await;
        };
        self.join_match(waiting, seeker).await
    }

    /// Shows a player their matched game, and keeps their seat if it still waits. `None` if that has lapsed.
    pub(crate) async fn return_to_match(&self, own: GameId, player: &Player) -> Result<Option<GameView>> {
        let Some(live) = self.get_table(own).await? else { return Ok(None) };
        self.renew_seat(&live, player.id).await?;
        let game = self.views.own_view(&live, live.position(), player).await?;
        Ok(Some(game).filter(|game| game.you.is_some()))
    }

    /// Keeps a player's seat at a matched table for another minute, if the table still waits.
    pub(super) async fn renew_seat(&self, live: &LiveGame, player: PlayerId) -> Result<()> {
        let position = live.position();
        if position.status() == Status::Waiting {
            self.store.write(Write::RenewMatchSeat(position.game().origin.id, player, self.games.clock.now())).await?;
        }
        Ok(())
    }

    /// Seats a player at a matched table. `None` if it has filled or been given up meanwhile.
    pub(crate) async fn join_match(&self, waiting: GameId, seeker: &Identity) -> Result<Option<GameView>> {
        let Some(live) = self.get_table(waiting).await? else { return Ok(None) };
        self.free_lapsed_seats(&live).await?;
        match self.take_seat(&live, seeker, None).await {
            Err(Error::Refused(Refusal::Finished | Refusal::RoomFull)) => Ok(None),
            seated => seated.map(Some),
        }
    }

    /// Frees the seats of players who have stopped asking for a match. The timers do so too, but may be behind.
    async fn free_lapsed_seats(&self, live: &Arc<LiveGame>) -> Result<()> {
        let asked = self.store.last_asked(live.position().game().origin.id).await?;
        if asked.iter().any(|&(_, at)| at + SEAT_LAPSE <= self.games.clock.now()) {
            self.commands.write(live, None, Command::DEADLINES, None).await?;
        }
        Ok(())
    }
}
