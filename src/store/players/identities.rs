//! Who a player is elsewhere: at the OpenID provider, or on the operator's own site.

use crate::engine::{PlayerId, Timestamp};
use crate::model::{ExternalId, Player};
use crate::store::connection::{Connection, Row, args};
use crate::store::{Result, Store, StoreError};

/// Who owns an identity from a sign-in provider or the operator's site.
pub(crate) enum IdentityOwner {
    Nobody,
    Player(PlayerId),
    /// The identity's player was erased while banned, so it cannot sign in again.
    Barred,
}

/// Finds an open contest that guest `$1` has entered, and that identity `$2` entered as a player who was then erased.
const ENTERED_TWICE: &str = "FROM games $then_join erased_entrants
    WHERE creator = $1 AND games.contest IS NOT NULL AND erased_entrants.contest = games.contest AND identity = $2";

impl Store {
    pub(crate) async fn identity_owner(&self, identity: &ExternalId) -> Result<IdentityOwner> {
        owner(&mut self.connection().await?, identity).await
    }

    pub(crate) async fn may_attach(&self, guest: PlayerId, identity: &ExternalId) -> Result<bool> {
        Ok(!self.exists(ENTERED_TWICE, &args![guest, &identity.hash]).await?)
    }

    /// The issuer and subject of each of a player's identities.
    pub(crate) async fn identities(&self, player: PlayerId) -> Result<Vec<(String, String)>> {
        let rows: Vec<Row> =
            self.all("SELECT issuer, subject FROM identities WHERE player = $1", &args![player]).await?;
        rows.iter().map(|row| Ok((row.get("issuer")?, row.get("subject")?))).collect()
    }
}

async fn owner(connection: &mut Connection, identity: &ExternalId) -> Result<IdentityOwner> {
    let sql = "SELECT player, was_banned FROM identities WHERE hash = $1";
    let Some(row) = connection.first::<Row>(sql, &args![&identity.hash]).await? else {
        return Ok(IdentityOwner::Nobody);
    };
    Ok(match row.get("player")? {
        Some(player) => IdentityOwner::Player(player),
        None if row.get("was_banned")? => IdentityOwner::Barred,
        None => IdentityOwner::Nobody,
    })
}

async fn is_free(connection: &mut Connection, identity: &ExternalId) -> Result<bool> {
    Ok(matches!(owner(connection, identity).await?, IdentityOwner::Nobody))
}

/// Gives a guest an identity. It is a conflict if the identity is taken, or if both have entered one contest.
pub(super) async fn attach_to_guest(connection: &mut Connection, guest: PlayerId, identity: &ExternalId) -> Result<()> {
    if !is_free(connection, identity).await? || connection.exists(ENTERED_TWICE, &args![guest, &identity.hash]).await? {
        return Err(StoreError::Conflict);
    }
    attach(connection, guest, identity).await
}

async fn attach(connection: &mut Connection, player: PlayerId, identity: &ExternalId) -> Result<()> {
    let sql = "INSERT INTO identities (hash, player, issuer, subject, was_banned) VALUES ($1, $2, $3, $4, FALSE)
               ON CONFLICT (hash) DO UPDATE SET player = $2, issuer = $3, subject = $4";
    connection.run(sql, &args![&identity.hash, player, &identity.issuer, &identity.subject]).await?;
    connection.run("UPDATE players SET signed_in = TRUE WHERE id = $1", &args![player]).await.map(drop)
}

pub(in crate::store) async fn create_player(
    connection: &mut Connection,
    player: &Player,
    identity: &ExternalId,
) -> Result<()> {
    is_free(connection, identity).await?.then_some(()).ok_or(StoreError::Conflict)?;
    super::create(connection, player).await?;
    attach(connection, player.id, identity).await
}

/// A sign-in that has come back from the provider.
#[derive(Clone, Debug)]
pub(crate) struct UsedSignIn {
    pub(crate) state: String,
    pub(crate) expires_at: Timestamp,
    /// The time before which expired sign-ins are deleted.
    pub(crate) forget_before: Timestamp,
}

/// Records that a sign-in has come back from the provider. It is a conflict if it has come back before.
pub(in crate::store) async fn use_sign_in(connection: &mut Connection, used: &UsedSignIn) -> Result<()> {
    let sql = "INSERT INTO used_sign_ins (expires_at, state) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    connection.run_or(sql, &args![used.expires_at, &used.state], StoreError::Conflict).await?;
    connection.run("DELETE FROM used_sign_ins WHERE expires_at < $1", &args![used.forget_before]).await.map(drop)
}
