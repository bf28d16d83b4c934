//! Where a search keeps the positions that it has visited, and those that wait.

mod pages;
mod queue;
pub(super) mod store;

pub(super) use pages::Pages;
pub(super) use queue::{Candidate, Key, Queue};
pub(super) use store::{NO_PARENT, Placement, Store};
