//! Where the players of a table sit once it is full.

use rand::seq::SliceRandom;

use super::Commands;
use crate::engine::{PlayerId, Seat};
use crate::service::games::Placement;
use crate::service::{Error, Result, catching_panics};
use crate::store::Seating;

pub(super) enum SeatOrder {
    AsJoined,
    ByLot,
    /// The players in the order of their seats, with `None` for a bot.
    Given(Vec<Option<PlayerId>>),
}

impl SeatOrder {
    /// A rematch's order, in which each player moves on by one from these seats of the game before.
    fn after(mut earlier: Vec<Option<PlayerId>>) -> Self {
        earlier.rotate_right(1);
        Self::Given(earlier)
    }

    /// The new order of a full table: for each seat, the one that its occupant joined in. `None` if nobody moves.
    pub(super) fn of(&self, occupants: &[Option<PlayerId>]) -> Option<Box<[Seat]>> {
        let mut order: Vec<_> = (0..occupants.len()).collect();
        match self {
            Self::AsJoined => {}
            Self::ByLot => order.shuffle(&mut rand::rng()),
            Self::Given(seats) => {
                let mut free = std::mem::take(&mut order);
                let mut take = |wanted| Some(free.remove(free.iter().position(|&seat| occupants[seat] == wanted)?));
                let wanted = seats.iter().cycle().take(occupants.len());
                let found: Vec<_> = wanted.map(|&wanted| take(wanted)).collect();
                // A bot may stand in for a player.
                order.extend(found.into_iter().filter_map(|seat| seat.or_else(|| free.pop())));
            }
        }
        (!order.is_sorted()).then(|| order.into())
    }
}

impl Commands {
    pub(super) async fn seat_order(&self, place: &Placement) -> Result<SeatOrder> {
        match place.seating {
            Seating::Open => Ok(SeatOrder::AsJoined),
            Seating::Match(_) => Ok(SeatOrder::ByLot),
            Seating::Rematch(earlier) => match Box::pin(catching_panics(self.games.get(earlier))).await.flatten() {
                Ok(earlier) => Ok(SeatOrder::after(earlier.position().occupants().collect())),
                Err(error) if error.is_of_one_game() || matches!(error, Error::NotFound(_)) => Ok(SeatOrder::ByLot),
                Err(error) => Err(error),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rematch_moves_each_seat_on_by_one_whoever_came_first() {
        let [ada, bo, cy] = [1, 2, 3].map(|id| Some(PlayerId::from_u128(id)));
        let seated = |joined: [_; 4]| {
            let order = SeatOrder::after(vec![ada, None, bo, cy]).of(&joined);
            order.map_or(joined.to_vec(), |order| order.iter().map(|&seat| joined[seat]).collect())
        };
        assert_eq!(seated([bo, None, ada, cy]), [cy, ada, None, bo]);
        assert_eq!(seated([cy, ada, None, bo]), [cy, ada, None, bo]);
        assert_eq!(seated([ada, None, None, cy]), [cy, ada, None, None]);
    }
}
