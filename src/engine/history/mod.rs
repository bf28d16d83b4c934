//! A game's history: its entries, the positions that they lead to, undo, and what a viewer may see of them.

pub(super) mod entry;
pub(super) mod finishes;
pub(super) mod game;
pub(super) mod position;
mod progress;
pub(super) mod rebuilding;
pub(super) mod refusal;
pub(super) mod replay;
pub(super) mod snapshot;
pub(super) mod status;
mod table;
mod turns;
pub(super) mod undo;
mod undo_index;
pub(super) mod visibility;
