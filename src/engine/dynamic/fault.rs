//! The ways in which a script's rules can fail to answer. Rules in Rust panic instead.

use crate::engine::Invalid;

/// The failure of a script that threw, returned what it must not, or passed a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{summary}")]
pub(crate) struct Fault {
    /// The name of the function that failed, with its line or the limit that it passed. Anyone may see this text.
    pub(crate) summary: String,
    /// The text of the thrown value, which may hold a secret.
    pub(crate) message: Option<String>,
    /// Whether no worker could run the script, so that another attempt may succeed.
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

    /// The fault's summary with the thrown text, for the script's author and the operator only.
    pub(crate) fn with_message(&self) -> String {
        self.message.as_ref().map_or_else(|| self.summary.clone(), |message| format!("{self}: {message}"))
    }
}

/// Why a move was not played: the rules refused it, or a script failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotPlayed {
    #[error(transparent)]
    Illegal(#[from] Invalid),
    #[error(transparent)]
    Fault(#[from] Fault),
}
