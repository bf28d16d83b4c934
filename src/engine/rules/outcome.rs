//! How a game ended.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How a game ended.
// Snapshots store the variants by number: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The player reached the goal.
    Won,
    /// The player reached the goal, and played on until no move was left.
    Overvictory,
    /// No move was left before the goal.
    Lost,
    /// A game for several players was played to its end.
    Completed,
    /// A player gave up.
    Resigned,
    /// Nobody moved for too long, or the seats were never all taken.
    Abandoned,
    /// A game for one has reached its time limit.
    TimeUp,
}
