//! The tests that show a position to be lost, or a push to be needless.

pub(super) mod bound;
mod corral;
mod distances;
mod freeze;
pub(super) mod learner;
mod patterns;
mod prover;

pub(super) use bound::Bound;
pub(super) use corral::Corrals;
pub(super) use freeze::Freeze;
pub(super) use learner::Learner;
