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
    /// The script could not be run at all, which is no fault of its own and may pass.
    pub(crate) is_transient: bool,
}

impl Fault {
    pub(crate) fn new(summary: String) -> Self {
        Self { summary, message: None, is_transient: false }
    }

    pub(crate) fn thrown(summary: String, message: String) -> Self {
        Self { message: Some(message), ..Self::new(summary) }
    }

    pub(crate) fn transient(summary: String) -> Self {
        Self { is_transient: true, ..Self::new(summary) }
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
