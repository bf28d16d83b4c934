//! The hands, and whose turn it is.

use serde::{Deserialize, Serialize};

use super::card::Card;
use crate::{Chance, Seat};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// Each seat's cards, kept in deck order so that no hand betrays when a card came.
    pub(super) hands: Vec<Vec<Card>>,
    pub(super) pairs: Vec<Vec<[Card; 2]>>,
    pub(super) turn: Seat,
    pub(super) resigned: Option<Seat>,
}

impl State {
    pub(super) fn deal(players: usize, chance: &mut Chance) -> Self {
        let mut deck = Card::deck();
        chance.shuffle(&mut deck);
        // The seat that is dealt to first gets the odd card, so a fixed one would lose more often.
        let first = chance.below(players);
        let mut state =
            Self { hands: vec![Vec::new(); players], pairs: vec![Vec::new(); players], turn: first, resigned: None };
        for (card, place) in deck.into_iter().zip(first..) {
            state.give(place % players, card);
        }
        state.turn = state.next_holder(first);
        state
    }

    /// Adds a card to a hand, or lays down and returns the pair that it makes.
    pub(super) fn give(&mut self, seat: Seat, card: Card) -> Option<[Card; 2]> {
        let hand = &mut self.hands[seat];
        let Some(place) = hand.iter().position(|held| held.rank() == card.rank()) else {
            hand.insert(hand.partition_point(|&held| held < card), card);
            return None;
        };
        let twin = hand.remove(place);
        let pair = [card.min(twin), card.max(twin)];
        self.pairs[seat].push(pair);
        Some(pair)
    }

    /// Shuffles a hand, and takes out the card that then lies at `index`.
    pub(super) fn take(&mut self, seat: Seat, index: usize, chance: &mut Chance) -> Card {
        let hand = &mut self.hands[seat];
        chance.shuffle(hand);
        let card = hand.remove(index);
        hand.sort_unstable();
        card
    }

    pub(super) fn pass_turn(&mut self) {
        self.turn = self.next_holder(self.turn + 1);
    }

    /// The nearest seat before the one on turn that has cards, until the game is over.
    pub(super) fn draw_from(&self) -> Option<Seat> {
        self.holders(self.turn).next_back().filter(|_| self.loser().is_none())
    }

    pub(super) fn loser(&self) -> Option<Seat> {
        self.resigned.or_else(|| (self.holders(0).count() == 1).then(|| self.next_holder(0)))
    }

    fn next_holder(&self, start: Seat) -> Seat {
        self.holders(start).next().expect("someone holds Peter")
    }

    /// The seats with cards, once round the table from `start`.
    fn holders(&self, start: Seat) -> impl DoubleEndedIterator<Item = Seat> {
        let seats = self.hands.len();
        (start..start + seats).map(move |place| place % seats).filter(|&seat| !self.hands[seat].is_empty())
    }
}
