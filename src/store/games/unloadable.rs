//! Writes to a game that cannot be loaded, so that it holds up neither its room nor the timers.

use crate::engine::{GameId, Timestamp};
use crate::store::Result;
use crate::store::connection::{Connection, args};

/// A delay of a game's timer after the timer has failed. The game's history is left as it is.
#[derive(Clone, Debug)]
pub(crate) struct Postponement {
    pub(crate) game: GameId,
    pub(crate) retry_at: Timestamp,
    /// The limit for expiry: a game idle since then is listed as finished, and is tried again at `retry_expired_at`.
    pub(crate) idle_since: Timestamp,
    pub(crate) retry_expired_at: Timestamp,
}

pub(crate) async fn postpone(connection: &mut Connection, postponement: &Postponement) -> Result<()> {
    let &Postponement { game, retry_at, idle_since, retry_expired_at } = postponement;
    let sql = "UPDATE games SET
            wake_at = CASE WHEN updated_at <= $3 THEN $4 ELSE $2 END,
            status = CASE WHEN updated_at <= $3 THEN 'finished' ELSE status END
        WHERE id = $1 AND (status <> 'finished' OR wake_at IS NOT NULL)";
    connection.run(sql, &args![game, retry_at, idle_since, retry_expired_at]).await.map(drop)
}

pub(crate) async fn detach_from_table(connection: &mut Connection, game: GameId) -> Result<()> {
    super::seating::end_match(connection, game).await?;
    let sql = "UPDATE games SET room = NULL, match_key = NULL, rematch_of = NULL WHERE id = $1";
    connection.run(sql, &args![game]).await.map(drop)
}
