//! How a game's rules can fail to give an answer. Only a script's do: those in Rust would panic.

use crate::engine::Invalid;

/// A script threw, returned what it must not, or passed a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{summary}")]
pub(crate) struct Fault {
    /// The function, and the line or the limit. Anyone may see it.
    pub(crate) summary: String,
    /// What was thrown, which may hold a secret.
    pub(crate) message: Option<String>,
}

impl Fault {
    pub(crate) fn new(summary: String) -> Self {
        Self { summary, message: None }
    }

    /// For the script's author and the operator.
    pub(crate) fn with_message(&self) -> String {
        self.message.as_ref().map_or_else(|| self.summary.clone(), |message| format!("{self}: {message}"))
    }
}

/// Why a move left a state as it was.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotPlayed {
    #[error(transparent)]
    Illegal(#[from] Invalid),
    #[error(transparent)]
    Fault(#[from] Fault),
}
