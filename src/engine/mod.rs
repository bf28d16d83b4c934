//! What all games share: the [`Rules`] they implement, chance, history, exports and their checks.
//!
//! Nothing here knows of a runtime, a database or a clock.

mod advice;
mod board_id;
pub(crate) mod contests;
mod dynamic;
pub(crate) mod export;
pub mod grid;
mod history;
mod ids;
pub(crate) mod interned;
pub mod json;
pub mod levels;
pub(crate) mod look_alike;
mod period;
pub(crate) mod ratings;
mod rules;
pub mod search;
mod seed;
pub mod testkit;
pub mod text;
mod timestamp;

pub(crate) use board_id::BoardId;
pub use dynamic::catalog::Catalog;
pub use dynamic::kind::Kind;
pub use export::verify::{Verified, VerifyError, verify};
pub use rules::about::About;
pub use rules::chance::Chance;
pub use rules::events::Events;
pub use rules::invalid::{Invalid, MAX_BATCH};
pub use rules::leaderboard::{Ending, Help, Leaderboard, Metric, Unranked};
pub use rules::outcome::Outcome;
pub use rules::{Rules, Seat};

pub(crate) use contests::ContestDeal;
pub(crate) use dynamic::access::RulesAccess;
pub(crate) use dynamic::drawing::{Cell, Drawing};
pub(crate) use dynamic::fault::{Fault, NotPlayed};
pub(crate) use dynamic::turns::{Context, LONGEST_TURN, NextMove, Seats};
pub(crate) use dynamic::{AnyKind, AnySetup, AnyState, GameSize, MoveText};
pub(crate) use export::signing::{KeySet, SiteKey};
pub(crate) use export::writer::ExportWriter;
pub(crate) use history::entry::{Action, By, Entry, PlainAction, Version};
pub(crate) use history::finishes::Finish;
pub(crate) use history::game::{Game, Origin, Variant};
pub(crate) use history::position::Position;
pub(crate) use history::rebuilding::{KnownStates, LastEvents, ReplayError, split_at_snapshot, window_of};
pub(crate) use history::refusal::Refusal;
pub(crate) use history::replay::Replay;
pub(crate) use history::snapshot::Damaged;
#[cfg(any(fuzzing, test))]
pub(crate) use history::snapshot::check_snapshot;
pub(crate) use history::status::Status;
pub(crate) use history::undo::Rewind;
pub(crate) use history::visibility::Visibility;
pub(crate) use ids::{ActId, GameId, NoticeId, PlayerId, RulesHash, SessionId, time_of};
pub(crate) use period::{Period, PeriodLength};
pub(crate) use rules::invalid::{Reason, within};
pub(crate) use rules::leaderboard::{Per, Who};
pub(crate) use seed::Seed;
pub(crate) use timestamp::Timestamp;
