//! What all games share: the [`Rules`] they implement, chance, history, exports and their checks.
//!
//! Nothing here knows of a runtime, a database or a clock.

mod catalog;
mod chance;
mod entry;
mod erased;
mod events;
pub(crate) mod export;
mod game;
pub mod grid;
pub(crate) mod json;
pub mod levels;
mod line;
pub(crate) mod look_alike;
mod position;
mod ranking;
mod refusal;
mod replay;
mod rules;
pub(crate) mod runs;
pub mod search;
mod seed;
mod sight;
pub mod testkit;
pub(crate) mod text;
mod timestamp;
pub(crate) mod verify;

pub use catalog::{Catalog, Kind};
pub use chance::Chance;
pub use events::Events;
pub use ranking::{Ending, Help, Leaderboard, Metric, Unranked};
pub use rules::{About, Invalid, MAX_BATCH, Outcome, Rules, Seat};

pub(crate) use entry::{Act, Action, By, Entry, MoveText, Version};
pub(crate) use erased::AnyKind;
pub(crate) use game::{Game, GameSize, Origin, Variant};
pub(crate) use position::{Damaged, Position, SNAPSHOT_EVERY, window_of};
pub(crate) use ranking::Finish;
pub(crate) use refusal::Refusal;
pub(crate) use replay::Replay;
pub(crate) use seed::Seed;
pub(crate) use sight::Status;
pub(crate) use timestamp::Timestamp;
