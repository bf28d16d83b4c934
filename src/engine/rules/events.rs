//! What a move did, and who is told of it.

use crate::engine::Seat;

/// What one move did, in order, and who may know of it.
///
/// ```
/// let mut events = turnkeep::Events::default();
/// events.push_secret(&[1], "drew the ace", "drew a card");
/// assert!(events.seen_by(Some(1)).eq(&["drew the ace"]) && events.seen_by(None).eq(&["drew a card"]));
/// ```
#[derive(Debug)]
pub struct Events<E>(Vec<(Audience, E)>);

/// The viewers who are told of an event: one bit for each seat, and the top bit for spectators.
type Audience = u32;

fn bit_of(viewer: Option<Seat>) -> Audience {
    1 << viewer.unwrap_or(31)
}

impl<E> Events<E> {
    /// Adds an event that every seat and spectator is told.
    pub fn push(&mut self, event: E) {
        self.0.push((Audience::MAX, event));
    }

    /// Adds an event that `seats` are told as `secret`, and everyone else as `public`.
    pub fn push_secret(&mut self, seats: &[Seat], secret: E, public: E) {
        let insiders = seats.iter().fold(0, |bits, &seat| bits | bit_of(Some(seat)));
        self.0.extend([(insiders, secret), (!insiders, public)]);
    }

    /// The events that a seat, or with `None` a spectator, is told.
    pub fn seen_by(&self, viewer: Option<Seat>) -> impl Iterator<Item = &E> {
        self.0.iter().filter(move |(audience, _)| audience & bit_of(viewer) != 0).map(|(_, event)| event)
    }
}

impl<E> Default for Events<E> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
