//! What a search works out before it starts: the order in which to fill the targets, and the spots that block others.

mod hotspots;
pub(super) mod packing;
mod supply;
pub(super) mod unpack;

pub(super) use hotspots::Hotspots;
pub(super) use packing::{Packing, Unpacked};
