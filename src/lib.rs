//! A durable server for turn-based games over plain HTTP.
//!
//! To serve a game of your own, implement [`Rules`], list it in a [`Catalog`], and hand that to
//! [`cli::run`] for the whole command line, or to [`Server`] to serve from your own program. The
//! game gets storage, undo, replay, exports and leaderboards from the server.
//!
//! ```no_run
//! use turnkeep::{Catalog, Kind, games::Twenty48};
//!
//! fn main() -> std::process::ExitCode {
//!     turnkeep::cli::run(Catalog::new().with(Kind::<Twenty48>::new()))
//! }
//! ```

mod backups;
#[cfg(feature = "benchmarks")]
pub mod benchmarks;
pub mod cli;
mod engine;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
pub mod games;
mod http;
mod limits;
mod model;
mod outbound;
mod priority;
mod scripts;
mod server;
mod service;
mod store;
mod web;

pub use engine::{
    About, Catalog, Chance, Ending, Events, Help, Invalid, Kind, Leaderboard, MAX_BATCH, Metric, Outcome, Rules, Seat,
    Unranked, Verified, VerifyError, grid, json, levels, search, testkit, text, verify,
};
pub use http::{Settings, Signups};
pub use scripts::init_script_workers;
pub use server::{Server, StartError};
pub use service::help::Assists;

/// Settings for property tests that try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Config::default() }
}
