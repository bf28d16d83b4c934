//! Erasing a player. Their name and identities go at once, and a row in `erasures` marks the work that is left.
//! A ban has such a row too, until the player has left their tables.

use super::sessions;
use crate::engine::PlayerId;
use crate::model::{Erasure, Player};
use crate::store::connection::{Connection, Row, args};
use crate::store::{Result, Store};

impl Store {
    /// The players whose erasure or ban is not complete, each with whether it is a purge.
    pub(crate) async fn pending_erasures(&self, limit: usize) -> Result<Vec<(PlayerId, bool)>> {
        let sql = "SELECT player, purge FROM erasures ORDER BY player LIMIT $1";
        self.all::<Row>(sql, &args![limit])
            .await?
            .iter()
            .map(|row| Ok((row.get("player")?, row.get("purge")?)))
            .collect()
    }
}

pub(super) async fn begin(connection: &mut Connection, player: PlayerId, extent: Erasure) -> Result<()> {
    sessions::end_all(connection, player).await?;
    let sql =
        "UPDATE players SET name = $2, name_key = NULL, name_skeleton = NULL, signed_in = FALSE, keeps_attempts = $3
               WHERE id = $1";
    connection.run(sql, &args![player, Player::DELETED_NAME, extent != Erasure::Total]).await?;
    let purge = extent != Erasure::Plain;
    for sql in [
        "INSERT INTO erased_entrants (contest, identity) SELECT contests.id, hash FROM identities $then_join contests
         WHERE player = $1 AND stage = 'open' AND EXISTS (SELECT 1 FROM games WHERE creator = $1 AND contest = contests.id)
         ON CONFLICT DO NOTHING",
        // A round robin's schedule, and so the points of the others, follows from its list.
        "DELETE FROM contest_entrants WHERE player = $1 AND (SELECT format FROM contests WHERE id = contest_entrants.series) = 'deals'",
        "UPDATE identities SET player = NULL, issuer = NULL, subject = NULL,
             was_banned = (SELECT banned FROM players WHERE id = $1) WHERE player = $1",
        "DELETE FROM solved WHERE player = $1",
        "DELETE FROM notices WHERE player = $1",
        if purge {
            "UPDATE packs SET hidden = TRUE WHERE uploader = $1"
        } else {
            "UPDATE packs SET uploader = NULL WHERE uploader = $1"
        },
    ] {
        connection.run(sql, &args![player]).await?;
    }
    add_pending(connection, player, purge).await
}

pub(super) async fn add_pending(connection: &mut Connection, player: PlayerId, purge: bool) -> Result<()> {
    let sql = "INSERT INTO erasures (player, purge) VALUES ($1, $2) ON CONFLICT (player) DO UPDATE SET purge = erasures.purge OR $2";
    connection.run(sql, &args![player, purge]).await.map(drop)
}

/// Marks a player's erasure or ban as complete, unless it has become a purge meanwhile.
pub(in crate::store) async fn end(connection: &mut Connection, player: PlayerId, purge: bool) -> Result<()> {
    // A move that was under way may have solved a level since, and a ban may have become an erasure.
    for table in ["solved", "notes", "notices"] {
        let sql =
            format!("DELETE FROM {table} WHERE player = $1 AND (SELECT name_key FROM players WHERE id = $1) IS NULL");
        connection.run(&sql, &args![player]).await?;
    }
    connection.run("DELETE FROM erasures WHERE player = $1 AND purge = $2", &args![player, purge]).await.map(drop)
}
