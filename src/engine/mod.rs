//! What all games share: the [`Rules`] they implement, chance, history, exports and their checks.
//!
//! Nothing here knows of a runtime, a database or a clock.

mod dynamic;
pub(crate) mod export;
pub mod grid;
mod history;
pub(crate) mod json;
pub mod levels;
pub(crate) mod look_alike;
mod period;
mod rules;
pub mod search;
pub mod testkit;
pub(crate) mod text;
mod timestamp;

pub use dynamic::catalog::{Catalog, Kind};
pub use rules::chance::Chance;
pub use rules::events::Events;
pub use rules::leaderboard::{Ending, Help, Leaderboard, Metric, Unranked};
pub use rules::{About, Invalid, MAX_BATCH, Outcome, Rules, Seat};

pub(crate) use dynamic::AnyKind;
pub(crate) use history::entry::{Act, Action, By, Entry, MoveText, Version};
pub(crate) use history::game::{Game, GameSize, Origin, Variant};
pub(crate) use history::position::{Damaged, Position, SNAPSHOT_EVERY, window_of};
pub(crate) use history::refusal::Refusal;
pub(crate) use history::replay::Replay;
pub(crate) use history::seed::Seed;
pub(crate) use history::visibility::Status;
pub(crate) use period::{Period, PeriodLength};
pub(crate) use rules::leaderboard::Finish;
pub(crate) use timestamp::Timestamp;
