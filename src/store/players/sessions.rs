//! A player's sessions, one for each device, and the codes that link another device.

use crate::engine::{PlayerId, SessionId, Timestamp};
use crate::model::{Session, SessionChange, TokenHash};
use crate::store::connection::{Connection, args};
use crate::store::notices::subscriptions;
use crate::store::{Result, Store, StoreError};

/// The most sessions that a player has, since every request reads them all. The oldest makes way for a new one.
const MAX_SESSIONS: usize = 50;

impl Store {
    /// The player whose link code has this hash, unless the code has expired by `now`.
    pub(crate) async fn link_owner(&self, hash: &TokenHash, now: Timestamp) -> Result<Option<PlayerId>> {
        let sql = "SELECT player FROM link_codes WHERE hash = $1 AND expires_at > $2";
        self.first(sql, &args![hash, now]).await
    }
}

pub(super) async fn change(connection: &mut Connection, player: PlayerId, change: &SessionChange) -> Result<()> {
    match change {
        SessionChange::Open(session) => open(connection, player, session).await,
        SessionChange::Redeem(code, session) => {
            let sql = "DELETE FROM link_codes WHERE player = $1 AND hash = $2";
            connection.run_or(sql, &args![player, code], StoreError::Missing).await?;
            open(connection, player, session).await
        }
        SessionChange::Reset(session) => {
            end_all(connection, player).await?;
            open(connection, player, session).await
        }
        SessionChange::End(session) => end(connection, player, *session).await,
        SessionChange::OfferToken(session, hash) => {
            let (table, row) = place_of(player, *session);
            let sql = format!("UPDATE {table} SET next_token_hash = $3 WHERE {row}");
            connection.run_or(&sql, &args![player, *session, hash], StoreError::Missing).await
        }
        SessionChange::AdoptToken(session, hash) => {
            let (table, row) = place_of(player, *session);
            // Several first uses may race, and all of them are right.
            let sql = format!(
                "UPDATE {table} SET token_hash = $3, next_token_hash = NULLIF(next_token_hash, $3)
                 WHERE {row} AND $3 IN (token_hash, next_token_hash)"
            );
            connection.run_or(&sql, &args![player, *session, hash], StoreError::Missing).await
        }
        SessionChange::OfferLink { session, hash, expires_at } => {
            let (table, row) = place_of(player, *session);
            let sql = format!(
                "INSERT INTO link_codes (player, session, hash, expires_at) SELECT $1, $2, $3, $4 FROM {table} WHERE {row}
                 ON CONFLICT (player) DO UPDATE SET session = $2, hash = $3, expires_at = $4"
            );
            connection.run_or(&sql, &args![player, *session, hash, *expires_at], StoreError::Missing).await
        }
        SessionChange::Subscribe(subscription) => {
            let (table, row) = place_of(player, subscription.session);
            if !connection.exists(&format!("FROM {table} WHERE {row}"), &args![player, subscription.session]).await? {
                return Err(StoreError::Missing);
            }
            subscriptions::put(connection, player, subscription).await
        }
        SessionChange::Unsubscribe(session, endpoint) => {
            subscriptions::end(connection, player, *session, endpoint.as_deref()).await
        }
    }
}

pub(super) async fn open(connection: &mut Connection, player: PlayerId, session: &Session) -> Result<()> {
    let stored = super::read(connection, &[player]).await?.pop().ok_or(StoreError::Missing)?.sessions;
    if stored.len() >= MAX_SESSIONS {
        end(connection, player, stored[0].id).await?;
    }
    let sql = "INSERT INTO sessions (player, session, token_hash) VALUES ($1, $2, $3)";
    connection.run(sql, &args![player, session.id, &session.token]).await.map(drop)
}

async fn end(connection: &mut Connection, player: PlayerId, session: SessionId) -> Result<()> {
    let sql = match place_of(player, session) {
        ("players", row) => format!("UPDATE players SET token_hash = NULL, next_token_hash = NULL WHERE {row}"),
        (table, row) => format!("DELETE FROM {table} WHERE {row}"),
    };
    connection.run_or(&sql, &args![player, session], StoreError::Missing).await?;
    subscriptions::end(connection, player, session, None).await?;
    connection.run("DELETE FROM link_codes WHERE player = $1 AND session = $2", &args![player, session]).await.map(drop)
}

pub(super) async fn end_all(connection: &mut Connection, player: PlayerId) -> Result<()> {
    for sql in [
        "UPDATE players SET token_hash = NULL, next_token_hash = NULL WHERE id = $1",
        "DELETE FROM sessions WHERE player = $1",
        "DELETE FROM link_codes WHERE player = $1",
        "DELETE FROM push_subscriptions WHERE player = $1",
    ] {
        connection.run(sql, &args![player]).await?;
    }
    Ok(())
}

/// The table that holds a session, and the condition for its row, where `$1` is the player and `$2` the session. A
/// player's first session is in their own row, so that a guest costs one row.
fn place_of(player: PlayerId, session: SessionId) -> (&'static str, &'static str) {
    if session.0 == player.0 {
        ("players", "id = $1 AND id = $2 AND token_hash IS NOT NULL")
    } else {
        ("sessions", "player = $1 AND session = $2")
    }
}
