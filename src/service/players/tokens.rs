//! Making tokens, and checking the one that a request brings.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::Players;
use crate::engine::PlayerId;
use crate::service::{Error, Result};
use crate::store::{Player, PlayerChange, StoreError, TokenHash, Write};

/// Lets secret scanners, and people, know a token when they see one.
pub(crate) const TOKEN_PREFIX: &str = "tk_";

impl Players {
    /// The player whose token this is.
    pub(crate) async fn authenticate(&self, token: &str) -> Result<Arc<Player>> {
        let player =
            self.store.player(owner_of(token).ok_or(Error::UnknownToken)?).await?.ok_or(Error::UnknownToken)?;
        // Hashes are compared, so the time that this takes tells nothing about a token.
        let hash = Sha256::digest(token).into();
        if player.next_token == Some(hash) {
            match self.store.write(Write::Player(player.id, PlayerChange::AdoptToken(hash))).await {
                Err(StoreError::Missing) => return Err(Error::UnknownToken),
                // The token is good all the same, and a later use ends the old one.
                Err(StoreError::Unavailable(_)) => {}
                other => other?,
            }
        } else if player.token != Some(hash) {
            return Err(Error::UnknownToken);
        }
        Ok(player)
    }

    /// Makes a token, and stores its hash by `change`.
    pub(crate) async fn issue_token(&self, id: PlayerId, change: fn(TokenHash) -> PlayerChange) -> Result<String> {
        let (token, hash) = new_token(id);
        self.store.write(Write::Player(id, change(hash))).await?;
        Ok(token)
    }
}

/// A token is its player's id and 160 random bits, so checking one needs no index.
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
