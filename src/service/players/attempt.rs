//! A sign-in between its start and the provider's callback.

use std::time::Duration;

use crate::engine::Timestamp;
use crate::service::keyed_hash::keyed_hash;

/// One browser's sign-in under way. The browser keeps it in a cookie, so that any server can finish it.
#[derive(Clone, Copy)]
pub(crate) struct SignInAttempt {
    pub(super) expires_at: Timestamp,
    secret: [u8; 32],
}

impl SignInAttempt {
    pub(crate) const LIFE: Duration = Duration::from_mins(15);

    pub(crate) fn new(now: Timestamp) -> Self {
        Self { expires_at: now + Self::LIFE, secret: rand::random() }
    }

    pub(crate) fn read(text: &str) -> Option<Self> {
        let (time, secret) = text.split_once('.')?;
        Some(Self { expires_at: Timestamp(time.parse().ok()?), secret: hex::FromHex::from_hex(secret).ok()? })
    }

    pub(crate) fn write(&self) -> String {
        format!("{}.{}", self.expires_at.0, hex::encode(self.secret))
    }

    pub(super) fn holds(&self, state: &str, now: Timestamp) -> bool {
        (now..now + 2 * Self::LIFE).contains(&self.expires_at) && self.derive("state") == state
    }

    /// Derives the sign-in's `state`, `nonce` or PKCE `verifier`, so that none of them gives another away.
    pub(super) fn derive(&self, purpose: &str) -> String {
        hex::encode(keyed_hash(&self.secret, &format!("{purpose} {}", self.expires_at.0)))
    }
}
