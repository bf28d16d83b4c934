//! Taking a seat in a game, and leaving one.

use std::sync::Arc;

use super::draft::Draft;
use super::{Command, GameView, Games, LiveGame, Placement};
use crate::engine::{By, GameId, Refusal, Seat};
use crate::service::players::Identity;
use crate::service::{Error, Result, catching_panics};
use crate::store::{Effect, Seating, Write};

impl Games {
    /// For a player who names the game, and so has to be let in.
    pub(crate) async fn join(
        self: &Arc<Self>,
        live: &Arc<LiveGame>,
        joiner: &Identity,
        expected: Option<u64>,
    ) -> Result<GameView> {
        let player = joiner.player.id;
        match live.place.seating {
            Seating::Match(_) if live.position().seat_of(player).is_none() => {
                Err(Error::NotAllowed("this table's seats are given out by matching alone"))
            }
            Seating::Rematch(earlier) if !self.store.has_seat(player, earlier).await? => {
                Err(Error::NotAllowed("this table is a rematch, and only for the players of the game before"))
            }
            _ => self.take_seat(live, joiner, expected).await,
        }
    }

    pub(super) async fn take_seat(
        self: &Arc<Self>,
        live: &Arc<LiveGame>,
        joiner: &Identity,
        expected: Option<u64>,
    ) -> Result<GameView> {
        Ok(self.run(live, &joiner.player, Command::Join(joiner.clone()), expected).await?.with_token_of(joiner))
    }

    pub(super) async fn seat_player(&self, mut draft: Draft, place: &Placement, joiner: &Identity) -> Result<Draft> {
        let (game, player) = (draft.position.game().clone(), joiner.player.id);
        // Freeing a seat takes a join and a leave.
        if draft.position.version() > 1 && self.store.is_barred(player, game.origin.id).await? {
            return Err(Error::NotAllowed(
                "this table's first player has freed your seat, so you cannot sit there again",
            ));
        }
        draft.add_player(joiner, self.address_key(&game, joiner).await?);
        let order = self.seat_order(place).await?;
        self.run_rules(draft, move |draft| draft.seat(Some(player), &order)).await
    }

    pub(super) async fn seat_bots(&self, draft: Draft, place: &Placement, count: usize) -> Result<Draft> {
        if !draft.position.game().about().can_play_itself() {
            return Err(Error::invalid("add_bot: this game's rules give the server no way to choose a move"));
        }
        self.help.check_bot(draft.position.game()).await?;
        let order = self.seat_order(place).await?;
        self.run_rules(draft, move |draft| (0..count).try_for_each(|_| draft.seat(None, &order))).await
    }

    /// The game that a room, a match or a rematch leads to. One that cannot be loaded gives way, and is `None`.
    pub(super) async fn get_table(&self, id: GameId) -> Result<Option<Arc<LiveGame>>> {
        match catching_panics(self.get(id)).await.flatten() {
            Err(Error::Damaged(cause) | Error::Internal(cause)) => {
                tracing::error!(game = %id, cause, "a game that cannot be loaded gives up its room");
                self.store.write(Write::DetachFromTable(id)).await?;
                Ok(None)
            }
            live => live.map(Some),
        }
    }
}

/// Frees the `wanted` seat, or without one the player's `own`.
pub(super) fn leave(mut draft: Draft, place: &Placement, own: Option<Seat>, wanted: Option<u64>) -> Result<Draft> {
    let (position, own) = (&draft.position, own.ok_or(Error::NoSeat)?);
    if wanted.is_some() && matches!(place.seating, Seating::Match(_)) {
        return Err(Error::NotAllowed(
            "at a matched table, each player can free only their own seat; leave `seat` out",
        ));
    }
    let seat = wanted.map_or(own, |wanted| wanted.try_into().unwrap_or(Seat::MAX));
    // A bot may have moved up into seat 0.
    if seat != own && position.occupants().position(|occupant| occupant.is_some()) != Some(own) {
        return Err(Error::NotAllowed("only the table's first player can free another's seat"));
    }
    let barred = position.occupants().nth(seat).flatten().filter(|_| seat != own);
    draft.effects.extend(barred.map(Effect::Bar));
    match draft.free_seat(seat, By::Player) {
        Err(Refusal::SeatIsOut) => Err(Error::invalid(format!("seat: nobody sits in seat {seat}"))),
        freed => Ok(freed.map(|()| draft)?),
    }
}
