//! The refusal that a game's rules give.

/// The most moves that one request may hold.
pub const MAX_BATCH: usize = 100_000;

/// Why an option, a level or a move is refused, in words for whoever sent it.
///
/// ```
/// let refusal = turnkeep::Invalid::new("width must be from 2 to 16, not 1");
/// assert_eq!(refusal.to_string(), "width must be from 2 to 16, not 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

impl Invalid {
    /// A refusal that names the cause and, where it can, the cure.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    pub(crate) fn too_many_moves() -> Self {
        Self(format!("a batch holds at most {MAX_BATCH} moves"))
    }
}
