//! The ways to a seat at a table: by the game's id, a room's name, matching, a rematch, or the admin's word.

mod arranged;
mod matching;
mod rematch;
mod rooms;

use std::sync::Arc;

use super::commands::{Command, Commands};
use super::games::{Games, LiveGame};
use super::players::Identity;
use super::views::{GameView, GameViews};
use super::{Error, Result, catching_panics};
use crate::engine::GameId;
use crate::store::{Seating, Store, Write};
use matching::MatchLocks;
pub(crate) use matching::match_key;

/// Finds or opens the table that a player asks for, and seats them there.
pub(crate) struct Tables {
    commands: Arc<Commands>,
    games: Arc<Games>,
    views: Arc<GameViews>,
    store: Store,
    match_locks: MatchLocks,
}

impl Tables {
    pub(super) fn new(commands: Arc<Commands>) -> Self {
        let (games, views, store) = (commands.games.clone(), commands.views.clone(), commands.store.clone());
        Self { commands, games, views, store, match_locks: MatchLocks::default() }
    }

    /// Seats a player at a game that they name, unless its seats are kept for matching or for a rematch's players. A
    /// seat that they have at a matched table is renewed.
    pub(crate) async fn join(
        &self,
        live: &Arc<LiveGame>,
        joiner: &Identity,
        expected: Option<u64>,
    ) -> Result<GameView> {
        let player = joiner.player.id;
        match live.place.seating {
            Seating::Match(_) if live.position().seat_of(player).is_none() => {
                Err(Error::NotAllowed("this table's seats are given out by matching alone"))
            }
            Seating::Match(_) => {
                self.renew_seat(live, player).await?;
                self.take_seat(live, joiner, expected).await
            }
            Seating::Rematch(earlier) if !self.store.has_seat(player, earlier).await? => {
                Err(Error::NotAllowed("this table is a rematch, and only for the players of the game before"))
            }
            _ => self.take_seat(live, joiner, expected).await,
        }
    }

    async fn take_seat(&self, live: &Arc<LiveGame>, joiner: &Identity, expected: Option<u64>) -> Result<GameView> {
        Ok(self
            .commands
            .run(live, &joiner.player, Command::Join(joiner.clone()), expected)
            .await?
            .with_token_of(joiner))
    }

    /// Loads the game that a room, a match or a rematch leads to. One that cannot be loaded is detached, and gives
    /// `None`.
    async fn get_table(&self, id: GameId) -> Result<Option<Arc<LiveGame>>> {
        match catching_panics(self.games.get(id)).await.flatten() {
            Err(Error::Damaged(cause) | Error::Internal(cause)) => {
                tracing::error!(game = %id, cause, "a game that cannot be loaded gives up its room");
                self.store.write(Write::DetachFromTable(id)).await?;
                Ok(None)
            }
            live => live.map(Some),
        }
    }
}
