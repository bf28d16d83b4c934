//! The options of Schwarzer Peter, and their limits.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::SchwarzerPeter;
use crate::Invalid;
use crate::engine::within;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The number of seats. The cards are dealt when all are taken.
    #[schema(default = 2, minimum = 2, maximum = 4)]
    players: Option<u64>,
    /// How long a seat may take before the server draws for it.
    #[schema(default = 60, minimum = 1, maximum = 86_400)]
    turn_seconds: Option<u64>,
}

impl Options {
    pub(super) fn check(self) -> Result<SchwarzerPeter, Invalid> {
        Ok(SchwarzerPeter {
            players: within("players", self.players.unwrap_or(2), 2..=4)? as usize,
            turn_seconds: within("turn_seconds", self.turn_seconds.unwrap_or(60), 1..=86_400)?,
        })
    }
}

impl From<&SchwarzerPeter> for Options {
    fn from(rules: &SchwarzerPeter) -> Self {
        Self { players: Some(rules.players as u64), turn_seconds: Some(rules.turn_seconds) }
    }
}
