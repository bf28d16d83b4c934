//! Taking a seat in a game, and leaving one.

use std::time::Duration;

use super::Commands;
use super::draft::Draft;
use super::seat_order::SeatOrder;
use crate::engine::{By, Position, Refusal, Seat, Status};
use crate::service::games::Placement;
use crate::service::players::Identity;
use crate::service::{Error, Result};
use crate::store::{Effect, NewPairing, Seating};

/// How long a seat at a waiting table is kept after its player last asked.
pub(crate) const SEAT_LAPSE: Duration = Duration::from_secs(60);

impl Commands {
    pub(super) async fn free_lapsed_seats(&self, mut draft: Draft) -> Result<Draft> {
        if draft.position.status() != Status::Waiting {
            return Ok(draft);
        }
        for (player, asked_at) in self.store.last_asked(draft.position.game().origin.id).await? {
            let lapse = asked_at + SEAT_LAPSE;
            match draft.position.seat_of(player) {
                Some(seat) if lapse <= self.games.clock.now() => draft.free_seat(seat, By::Timeout)?,
                _ => draft.next_lapse = Some(draft.next_lapse.map_or(lapse, |other| other.min(lapse))),
            }
        }
        Ok(draft)
    }

    pub(super) async fn seat_player(&self, mut draft: Draft, place: &Placement, joiner: &Identity) -> Result<Draft> {
        let (game, player) = (draft.position.game().clone(), joiner.player.id);
        // Freeing a seat takes a join and a leave.
        if draft.position.version() > 1 && self.store.is_barred(player, game.origin.id).await? {
            return Err(Error::NotAllowed(
                "this table's first player has freed your seat, so you cannot sit there again",
            ));
        }
        draft.add_player(joiner, self.rater.address_key(&game, joiner).await?);
        let order = match &game.origin.contest {
            Some(contest) => {
                let seats = self.store.next_seats(&contest.id, [game.origin.creator, player]).await?;
                draft.effects.push(Effect::Pair(NewPairing { contest: contest.id.clone(), seats, joiner: player }));
                SeatOrder::Given(seats.map(Some).into())
            }
            None => self.seat_order(place).await?,
        };
        self.run_rules(draft, move |draft, access| draft.seat(Some(player), &order, access)).await
    }

    pub(super) async fn seat_bots(&self, draft: Draft, place: &Placement, count: usize) -> Result<Draft> {
        if !draft.position.game().about().can_play_itself() {
            return Err(Error::invalid("add_bot: this game's rules give the server no way to choose a move"));
        }
        if draft.position.game().origin.contest.is_some() {
            return Err(Error::NotAllowed("a contest's games are between its entrants, so no bot can be added"));
        }
        self.help.check_bot(draft.position.game()).await?;
        let order = self.seat_order(place).await?;
        self.run_rules(draft, move |draft, access| (0..count).try_for_each(|_| draft.seat(None, &order, access))).await
    }
}

/// The seat of a table's first player, which need not be seat 0, since a bot may have moved up there.
fn first_player(position: &Position) -> Option<Seat> {
    position.occupants().position(|occupant| occupant.is_some())
}

/// Whether a seat that resigns only leaves a waiting table. A host may close it on the others, but a guest or a stranger
/// from a match may not.
pub(super) fn must_leave_open(position: &Position, place: &Placement, seat: Option<Seat>) -> bool {
    let is_host = !matches!(place.seating, Seating::Match(_)) && first_player(position) == seat;
    position.state().is_none() && position.occupants().flatten().count() > 1 && !is_host
}

/// Frees the `wanted` seat at a waiting table, or without one the player's `own`.
pub(super) fn leave(mut draft: Draft, place: &Placement, own: Option<Seat>, wanted: Option<u64>) -> Result<Draft> {
    let (position, own) = (&draft.position, own.ok_or(Error::NoSeat)?);
    if wanted.is_some() && matches!(place.seating, Seating::Match(_)) {
        return Err(Error::NotAllowed(
            "at a matched table, each player can free only their own seat; leave `seat` out",
        ));
    }
    let seat = wanted.map_or(own, |wanted| wanted.try_into().unwrap_or(Seat::MAX));
    if seat != own && first_player(position) != Some(own) {
        return Err(Error::NotAllowed("only the table's first player can free another's seat"));
    }
    let barred = position.occupants().nth(seat).flatten().filter(|_| seat != own);
    draft.effects.extend(barred.map(Effect::Bar));
    match draft.free_seat(seat, By::Player) {
        Err(Refusal::SeatIsOut) => Err(Error::invalid(format!("seat: nobody sits in seat {seat}"))),
        freed => Ok(freed.map(|()| draft)?),
    }
}
