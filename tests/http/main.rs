//! The server as its users meet it: over real HTTP, on a real database.

mod accounts;
mod cluster;
mod contests;
mod fair;
mod fixtures;
mod layout;
mod leaderboards;
mod levels;
mod library;
mod mcp;
mod moderation;
mod notices;
mod operations;
mod packs;
mod pages;
mod play;
mod players;
mod ratings;
mod readme;
mod scripts;
mod sign_in;
mod site;
mod support;
