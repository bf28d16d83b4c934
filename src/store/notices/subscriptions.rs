//! Browsers' subscriptions to push messages: at most one for each session.

use crate::engine::{PlayerId, SessionId};
use crate::model::Subscription;
use crate::store::connection::{Connection, args, from_row};
use crate::store::{Result, Store};

/// The most subscriptions that a player has, since each notice is sent to them all. The oldest makes way for a new one.
const MAX_SUBSCRIPTIONS: usize = 5;

from_row!(Subscription { session, endpoint, public_key, auth, site, created_at });

impl Store {
    pub(crate) async fn subscriptions(&self, player: PlayerId) -> Result<Vec<Subscription>> {
        self.all("SELECT * FROM push_subscriptions WHERE player = $1 ORDER BY created_at", &args![player]).await
    }
}

pub(in crate::store) async fn put(connection: &mut Connection, player: PlayerId, new: &Subscription) -> Result<()> {
    let Subscription { session, endpoint, public_key, auth, site, created_at } = new;
    let sql = "DELETE FROM push_subscriptions WHERE player = $1 AND session NOT IN (
        SELECT session FROM push_subscriptions WHERE player = $1 AND session <> $2 AND endpoint <> $3
        ORDER BY created_at DESC LIMIT $4)";
    connection.run(sql, &args![player, *session, endpoint, MAX_SUBSCRIPTIONS - 1]).await?;
    let sql = "INSERT INTO push_subscriptions (player, session, endpoint, public_key, auth, site, created_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7)";
    connection.run(sql, &args![player, *session, endpoint, public_key, auth, site, *created_at]).await.map(drop)
}

pub(in crate::store) async fn end(
    connection: &mut Connection,
    player: PlayerId,
    session: SessionId,
    endpoint: Option<&str>,
) -> Result<()> {
    let sql = "DELETE FROM push_subscriptions WHERE player = $1 AND session = $2 AND endpoint = coalesce($3, endpoint)";
    connection.run(sql, &args![player, session, endpoint]).await.map(drop)
}
