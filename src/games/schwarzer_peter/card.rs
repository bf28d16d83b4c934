//! The cards of Schwarzer Peter.

use serde::{Deserialize, Serialize};

/// The cards' names, in deck order. The jack of hearts is left out, so that Peter, the jack of spades, has no twin.
const NAMES: [&str; 17] =
    ["6S", "7S", "8S", "9S", "10S", "JS", "QS", "KS", "AS", "6H", "7H", "8H", "9H", "10H", "QH", "KH", "AH"];

/// A card, by its place in the deck, so that sorting gives deck order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Card(u8);

impl Card {
    pub(super) fn deck() -> Vec<Self> {
        (0..NAMES.len() as u8).map(Self).collect()
    }

    pub(super) fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    pub(super) fn rank(self) -> &'static str {
        self.name().trim_end_matches(['S', 'H'])
    }
}
