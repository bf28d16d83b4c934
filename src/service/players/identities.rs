//! Signing in as who one is elsewhere: at the OpenID provider, or on the operator's own site.

use std::sync::Arc;
use std::time::Duration;

use super::{Players, SignInAttempt, UnsavedPlayer};
use crate::model::{ExternalId, Player, PlayerChange, SessionChange};
use crate::service::keyed_hash::keyed_hash;
use crate::service::tasks::retry_on_conflict;
use crate::service::{Code, Error, Result};
use crate::store::{IdentityOwner, StoreError, UsedSignIn, Write};

/// How far apart two servers' clocks may be, at the worst.
const CLOCK_SKEW: Duration = Duration::from_hours(1);

/// A session that was just opened, with its player and token.
pub(crate) struct SignedIn {
    pub(crate) player: Arc<Player>,
    pub(crate) token: String,
    /// Whether the player was made for this session.
    pub(crate) is_new: bool,
}

impl Players {
    /// The identity of a person at an OpenID provider, or with an empty `issuer` on the operator's own site.
    pub(crate) async fn external_id(&self, issuer: &str, subject: &str) -> Result<ExternalId> {
        let hash = keyed_hash(&self.store.secret("identities").await?, &format!("{issuer}\n{subject}"));
        Ok(ExternalId { hash, issuer: issuer.into(), subject: subject.into() })
    }

    pub(crate) async fn owner_of(&self, identity: &ExternalId) -> Result<Option<Arc<Player>>> {
        match self.store.identity_owner(identity).await? {
            IdentityOwner::Nobody => Ok(None),
            IdentityOwner::Player(id) => Ok(self.store.player(id).await?),
            IdentityOwner::Barred => Err(Error::NotAllowed("this account was banned, and cannot sign in again")),
        }
    }

    /// Opens a session of the identity's player. An identity without a player goes to `guest`, or else to `new_player`.
    pub(crate) async fn sign_in(
        &self,
        identity: &ExternalId,
        guest: Option<&Player>,
        new_player: impl Fn() -> Result<UnsavedPlayer> + Sync,
    ) -> Result<SignedIn> {
        retry_on_conflict(|| async {
            match (self.owner_of(identity).await?, guest.filter(|guest| !guest.signed_in)) {
                (Some(owner), _) => {
                    self.open_session(owner.id, |session| PlayerChange::Session(SessionChange::Open(session))).await
                }
                (None, Some(guest)) if guest.banned => Err(Error::NotAllowed("this player is banned")),
                // Otherwise a guest's attempt at a contest would become the identity's second.
                (None, Some(guest)) if self.store.may_attach(guest.id, identity).await? => {
                    self.open_session(self.get(guest.id).await?.id, |session| {
                        PlayerChange::Attach(identity.clone(), session)
                    })
                    .await
                }
                (None, _) => self.sign_up_as(identity, new_player()?).await,
            }
        })
        .await
    }

    async fn sign_up_as(
        &self,
        identity: &ExternalId,
        UnsavedPlayer { player, token }: UnsavedPlayer,
    ) -> Result<Option<SignedIn>> {
        match self.store.write(Write::NewSignedInPlayer(Box::new((player.clone(), identity.clone())))).await {
            Err(StoreError::Conflict) => return Ok(None),
            stored => stored?,
        }
        Ok(Some(SignedIn { player: Arc::new(Player { signed_in: true, ..player }), token, is_new: true }))
    }

    /// Uses up a sign-in attempt. It refuses one that is too old, is not the one that `state` names, or was used
    /// before.
    pub(crate) async fn use_attempt(&self, attempt: Option<SignInAttempt>, state: &str) -> Result<SignInAttempt> {
        let refusal =
            || Code::Unauthorized.with("this sign-in is over, or was begun in another browser; sign in again");
        let now = self.clock.now();
        let attempt = attempt.filter(|attempt| attempt.holds(state, now)).ok_or_else(refusal)?;
        let used = UsedSignIn { state: state.into(), expires_at: attempt.expires_at, forget_before: now - CLOCK_SKEW };
        match self.store.write(Write::UseSignIn(used)).await {
            Err(StoreError::Conflict) => Err(refusal()),
            stored => Ok(stored.map(|()| attempt)?),
        }
    }
}
