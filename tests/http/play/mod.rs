//! Playing: moves, repeats, refusals, streams, help and tables.

mod bulk;
mod exports;
mod help;
mod live;
mod notes;
mod playing;
mod refusals;
pub mod repeats;
pub mod seating;
mod signatures;
mod tables;
