//! The API's handlers, in a file for each resource.

pub(super) mod admin;
pub(super) mod events;
pub(super) mod games;
pub(super) mod help;
pub(super) mod history;
pub(super) mod kinds;
pub(super) mod leaderboards;
pub(super) mod levels;
pub(super) mod moves;
pub(super) mod openapi;
pub(super) mod operations;
pub(super) mod players;
pub(super) mod rooms;
