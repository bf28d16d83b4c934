//! Heartbeats, and the outages in which no server could take moves.

use super::connection::{Connection, args, from_row};
use super::{Result, Store};
use crate::engine::Timestamp;

#[derive(Clone, Copy)]
pub(crate) struct Outage {
    pub(crate) began: Timestamp,
    pub(crate) ended: Timestamp,
}

from_row!(Outage { began, ended });

#[derive(Clone, Copy, Debug)]
pub(crate) struct Heartbeat {
    pub(crate) at: Timestamp,
    /// Whether this server has just come back, so that the time since any server's last heartbeat was an outage.
    pub(crate) was_away: bool,
}

impl Store {
    /// Whether any game has a timer set.
    pub(crate) async fn has_timers(&self) -> Result<bool> {
        let sql = "SELECT min(wake_at) FROM games WHERE wake_at IS NOT NULL";
        Ok(self.first::<Option<Timestamp>>(sql, &[]).await?.flatten().is_some())
    }

    /// The stored times in which no server could take moves, oldest first.
    pub(crate) async fn outages(&self) -> Result<Vec<Outage>> {
        self.all("SELECT began, ended FROM outages WHERE began < ended ORDER BY ended", &[]).await
    }
}

pub(super) async fn record_heartbeat(connection: &mut Connection, Heartbeat { at, was_away }: Heartbeat) -> Result<()> {
    if was_away {
        let sql = "DELETE FROM outages WHERE ended < (SELECT min(updated_at) FROM games WHERE status <> 'finished')";
        connection.run(sql, &[]).await?;
        let sql = "INSERT INTO outages (began, ended) VALUES (coalesce((SELECT at FROM heartbeat), 0), $1)
                   ON CONFLICT (began) DO UPDATE SET ended = excluded.ended";
        connection.run(sql, &args![at]).await?;
    }
    let sql = "INSERT INTO heartbeat (id, at) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET at = excluded.at";
    connection.run(sql, &args![at]).await.map(drop)
}
