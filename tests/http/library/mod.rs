//! Games of an author's own, written against the public API only.

mod guide;
mod panics;
mod secret_moves;
mod served;
mod tic_tac_toe;
