//! The server as its users meet it: over real HTTP, on a real database.

mod bench;
mod cluster;
mod durability;
mod exports;
mod faults;
mod fixtures;
mod help;
mod hosting;
mod leaderboards;
mod levels;
mod library;
mod limits;
mod live;
mod pages;
mod players;
mod playing;
mod proxies;
mod ratings;
mod readme;
mod recovery;
mod refusals;
mod scripts;
mod seating;
mod set_aside;
mod support;
mod tables;
