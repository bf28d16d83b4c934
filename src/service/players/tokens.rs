//! Making tokens, and checking the one that a request brings.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::Players;
use crate::engine::{PlayerId, SessionId};
use crate::model::{Player, PlayerChange, Session, SessionChange, TokenHash};
use crate::service::{Error, Result};
use crate::store::StoreError;

/// The start of every token, by which secret scanners and people can recognise one.
pub(crate) const TOKEN_PREFIX: &str = "tk_";

impl Players {
    /// The player whose token this is.
    pub(crate) async fn authenticate(&self, token: &str) -> Result<Arc<Player>> {
        let player =
            self.store.player(owner_of(token).ok_or(Error::UnknownToken)?).await?.ok_or(Error::UnknownToken)?;
        let hash = Sha256::digest(token).into();
        let session = session_with(&player, hash)?;
        if session.next_token == Some(hash) {
            match self.change(player.id, PlayerChange::Session(SessionChange::AdoptToken(session.id, hash))).await {
                Err(StoreError::Missing) => return Err(Error::UnknownToken),
                // The token is good all the same, and a later use ends the old one.
                Err(StoreError::Unavailable(_)) => {}
                other => other?,
            }
        }
        Ok(player)
    }

    /// Makes a token that replaces the session's present one when it is first used.
    pub(crate) async fn offer_token(&self, id: PlayerId, session: SessionId) -> Result<String> {
        let (token, hash) = new_token(id);
        self.change(id, PlayerChange::Session(SessionChange::OfferToken(session, hash))).await?;
        Ok(token)
    }
}

/// Which of a player's sessions a token belongs to.
pub(crate) fn session_of(player: &Player, token: &str) -> Result<SessionId> {
    Ok(session_with(player, Sha256::digest(token).into())?.id)
}

/// The player's session that has this token's hash. Comparing hashes gives nothing away through timing.
fn session_with(player: &Player, hash: TokenHash) -> Result<&Session> {
    let found = player.sessions.iter().find(|session| session.token == hash || session.next_token == Some(hash));
    found.ok_or(Error::UnknownToken)
}

/// Makes a token and its hash. A token is its player's id and 160 random bits, so checking one needs no index.
pub(super) fn new_token(player: PlayerId) -> (String, TokenHash) {
    let secret: [u8; 20] = rand::random();
    let token = format!("{TOKEN_PREFIX}{}", URL_SAFE_NO_PAD.encode([&player.0.as_bytes()[..], &secret].concat()));
    let hash = Sha256::digest(&token).into();
    (token, hash)
}

fn owner_of(token: &str) -> Option<PlayerId> {
    let bytes = URL_SAFE_NO_PAD.decode(token.strip_prefix(TOKEN_PREFIX)?).ok()?;
    Some(PlayerId(Uuid::from_bytes(*bytes.first_chunk()?)))
}
