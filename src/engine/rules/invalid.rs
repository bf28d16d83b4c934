//! The refusal that a game's rules give.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The most moves that one request may hold.
pub const MAX_BATCH: usize = 100_000;

/// Why an option, a level or a move is refused, in words for whoever sent it.
///
/// ```
/// let refusal = turnkeep::Invalid::new("width must be from 2 to 16, not 1");
/// assert_eq!(refusal.to_string(), "width must be from 2 to 16, not 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    message: Box<str>,
    pub(crate) reason: Option<Box<Reason>>,
}

/// The cause of a refusal as data: its name, with its fields beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub(crate) struct Reason {
    /// The cause's name, in snake case. docs/level-files.md lists the names and their fields.
    #[schema(example = "too_many_players")]
    pub(crate) reason: String,
    #[serde(flatten)]
    #[schema(value_type = std::collections::BTreeMap<String, Value>)]
    pub(crate) fields: Map<String, Value>,
}

impl Invalid {
    /// Makes a refusal from a message, which should name the cause and, where it can, the cure.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into().into(), reason: None }
    }

    /// A refusal that programs can read too. `cause` displays as the message, and serialises as `{"reason": NAME, …}`,
    /// as an enum with `#[serde(tag = "reason")]` does. Its fields go into the problem document.
    pub fn with_reason(cause: impl Display + Serialize) -> Self {
        let reason = serde_json::to_value(&cause).and_then(serde_json::from_value).ok();
        Self { reason, ..Self::new(cause.to_string()) }
    }

    /// Puts the name of the field at fault before a refusal's message.
    pub(crate) fn in_field(self, field: &str) -> Self {
        Self { message: format!("{field}: {self}").into(), ..self }
    }

    pub(crate) fn too_many_moves() -> Self {
        Self::new(format!("a batch holds at most {MAX_BATCH} moves"))
    }
}

/// Gives `value` back if it lies in `range`, and otherwise refuses it under its `name`.
pub(crate) fn within(name: &str, value: u64, range: RangeInclusive<u64>) -> Result<u64, Invalid> {
    if !range.contains(&value) {
        return Err(Invalid::new(format!("{name} must be from {} to {}, not {value}", range.start(), range.end())));
    }
    Ok(value)
}
