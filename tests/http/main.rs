//! The server as its users meet it: over real HTTP, on a real database.

mod durability;
mod exports;
mod help;
mod leaderboards;
mod levels;
mod live;
mod players;
mod playing;
mod readme;
mod refusals;
mod support;
mod tables;
