//! Results that cannot be bent with what a default server offers.

mod attempts;
mod help;
pub mod ratings;
mod tables;

use serde_json::{Value, json};

use crate::support::{Client, text};

pub const EXAM: [&str; 5] = ["########", "#   #  #", "#@ $  .#", "#    ###", "######"];

/// Each row of a contest's standings, as a name and a number of deals.
pub fn standings(server: &Client, contest: &str) -> Value {
    let row = |entry: &Value| json!([text(&entry["player"]["name"]), entry["metrics"]["deals"]]);
    server.items(&format!("/v1/leaderboards/contest.{contest}"), 2).iter().map(row).collect()
}
