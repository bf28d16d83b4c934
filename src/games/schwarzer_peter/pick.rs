//! The one move: drawing a card from the next hand.

use std::fmt;
use std::str::FromStr;

use crate::Invalid;
use crate::text::quoted;

/// The move `draw:I`: take the card at index I of the hand on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick(pub(super) usize);

impl fmt::Display for Pick {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "draw:{}", self.0)
    }
}

impl FromStr for Pick {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let digits = text.strip_prefix("draw:").unwrap_or(text);
        // `parse` alone would accept a plus sign.
        let index = digits.parse().ok().filter(|_| !digits.starts_with('+'));
        index.map(Self).ok_or_else(|| {
            Invalid::new(format!("{} is no move; write draw:0 for the first card, draw:1 for the next", quoted(text)))
        })
    }
}
