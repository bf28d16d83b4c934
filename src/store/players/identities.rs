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

impl Store {
    pub(crate) async fn identity_owner(&self, identity: &ExternalId) -> Result<IdentityOwner> {
        owner(&mut self.connection().await?, identity).await
    }

    pub(crate) async fn may_attach(&self, guest: PlayerId, identity: &ExternalId) -> Result<bool> {
        match check_one_attempt(&mut self.connection().await?, guest, identity).await {
            Err(StoreError::Conflict) => Ok(false),
            checked => checked.map(|()| true),
        }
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

pub(super) async fn check_free(connection: &mut Connection, identity: &ExternalId) -> Result<()> {
    matches!(owner(connection, identity).await?, IdentityOwner::Nobody).then_some(()).ok_or(StoreError::Conflict)
}

/// Refuses a guest who has entered an open contest that the identity has entered before.
pub(super) async fn check_one_attempt(
    connection: &mut Connection,
    guest: PlayerId,
    identity: &ExternalId,
) -> Result<()> {
    let from = "FROM games $then_join erased_entrants
                WHERE creator = $1 AND games.contest IS NOT NULL AND erased_entrants.contest = games.contest AND identity = $2";
    if connection.exists(from, &args![guest, &identity.hash]).await? { Err(StoreError::Conflict) } else { Ok(()) }
}

pub(super) async fn attach(connection: &mut Connection, player: PlayerId, identity: &ExternalId) -> Result<()> {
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
    check_free(connection, identity).await?;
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
    if !connection.run(sql, &args![used.expires_at, &used.state]).await? {
        return Err(StoreError::Conflict);
    }
    connection.run("DELETE FROM used_sign_ins WHERE expires_at < $1", &args![used.forget_before]).await.map(drop)
}
