//! A session for each device, and the codes by which one device lets another in.

use std::time::Duration;

use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::names::random_text;
use super::tokens::new_token;
use super::{Players, SignedIn};
use crate::engine::{PlayerId, SessionId, Timestamp, time_of};
use crate::model::{Player, PlayerChange, Session, SessionChange, TokenHash};
use crate::service::{Code, Missing, Result};
use crate::store::StoreError;

const CROCKFORD: &[u8] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_CHARS: usize = 10;
const CODE_LIFE: Duration = Duration::from_mins(10);

#[derive(Serialize, ToSchema)]
#[schema(as = Session)]
pub(crate) struct SessionView {
    #[schema(value_type = uuid::Uuid)]
    id: SessionId,
    created_at: Timestamp,
    /// Whether this is the session that made the request.
    current: bool,
}

impl SessionView {
    /// All sessions of a player, oldest first.
    pub(crate) fn all_of(player: &Player, current: Option<SessionId>) -> Vec<Self> {
        let view = |&Session { id, .. }: &Session| Self { id, created_at: time_of(id), current: Some(id) == current };
        player.sessions.iter().map(view).collect()
    }
}

impl Players {
    /// Makes a code that signs another device in, and says when it expires.
    pub(crate) async fn offer_link(&self, id: PlayerId, session: SessionId) -> Result<(String, Timestamp)> {
        let code = random_text(CROCKFORD, CODE_CHARS);
        let expires_at = self.clock.now() + CODE_LIFE;
        self.change(id, PlayerChange::Session(SessionChange::OfferLink { session, hash: hash_of(&code), expires_at }))
            .await?;
        Ok((code, expires_at))
    }

    pub(crate) async fn redeem_link(&self, code: &str) -> Result<SignedIn> {
        let refusal = || {
            Code::Unauthorized
                .with("this code is wrong, used or more than 10 minutes old; get a new one on the other device")
        };
        let hash = hash_of(code);
        let id = self.store.link_owner(&hash, self.clock.now()).await?.ok_or_else(refusal)?;
        let opened =
            self.open_session(id, |session| PlayerChange::Session(SessionChange::Redeem(hash, session))).await?;
        opened.ok_or_else(refusal)
    }

    /// Ends all of a player's sessions, and opens one.
    pub(crate) async fn reset_sessions(&self, id: PlayerId) -> Result<SignedIn> {
        let opened = self.open_session(id, |session| PlayerChange::Session(SessionChange::Reset(session))).await?;
        Ok(opened.ok_or(Missing::Player(id))?)
    }

    pub(crate) async fn end_session(&self, id: PlayerId, session: SessionId) -> Result<()> {
        match self.change(id, PlayerChange::Session(SessionChange::End(session))).await {
            Err(StoreError::Missing) => Err(Missing::Session(session).into()),
            ended => Ok(ended?),
        }
    }

    /// Makes a session, and stores it by `change`. `None` if another request came first.
    pub(super) async fn open_session(
        &self,
        id: PlayerId,
        change: impl FnOnce(Session) -> PlayerChange,
    ) -> Result<Option<SignedIn>> {
        let (token, hash) = new_token(id);
        match self.change(id, change(Session { id: SessionId::generate(), token: hash, next_token: None })).await {
            Err(StoreError::Missing | StoreError::Conflict) => return Ok(None),
            stored => stored?,
        }
        Ok(Some(SignedIn { player: self.get(id).await?, token, is_new: false }))
    }
}

/// Hashes a link code as people copy one: in any case, with gaps, and with letters for the digits that they look like.
fn hash_of(code: &str) -> TokenHash {
    let marks =
        code.chars().filter(|mark| *mark != '-' && !mark.is_whitespace()).map(|mark| match mark.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            other => other,
        });
    Sha256::digest(marks.collect::<String>()).into()
}
