//! Leaderboards. Each board has, for each period, a list of all games and a list of players. The latter has a twin
//! for people and one for programs, so that each is read as cheaply as the whole.

mod audit;
pub(super) mod counting;
pub(super) mod entrants;
pub(super) mod entries;
mod lists;
pub(super) mod opponents;
mod pages;
pub(super) mod ratings;
pub(super) mod removal;
mod retention;
mod standing;
pub(super) mod updates;

pub(crate) use lists::List;
pub(crate) use pages::{PlacedBoard, RankRow};
pub(crate) use standing::Standing;
