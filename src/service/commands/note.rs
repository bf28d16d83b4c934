//! The note that a player sends with a move.

use std::sync::Arc;

use crate::limits::spend_storage;
use crate::service::{Error, Result};

/// A note's text, which is neither empty nor too long.
#[derive(Clone, Debug)]
pub(crate) struct Note(pub(super) Arc<str>);

impl Note {
    const MAX_BYTES: usize = 16 << 10;

    /// Checks a request's `note`. An empty text is no note.
    pub(crate) fn read(text: Option<&str>) -> Result<Option<Self>> {
        match text.unwrap_or_default() {
            "" => Ok(None),
            text if text.len() <= Self::MAX_BYTES => Ok(Some(Self(text.into()))),
            text => Err(Error::invalid(format!(
                "note may have up to {} bytes of UTF-8, not {}; nothing was played",
                Self::MAX_BYTES,
                text.len()
            ))),
        }
    }
}

/// Counts a move with a note against the storage limit, in a game where the move alone would never be refused.
pub(super) fn spend_storage_under_deadline(bytes: usize) -> Result<()> {
    spend_storage(bytes).map_err(|error| match error.into() {
        Error::RateLimited { cause, retry_after } => Error::RateLimited {
            cause: format!("send the move now without its `note`. Only that is refused, for {cause}"),
            retry_after,
        },
        other => other,
    })
}
