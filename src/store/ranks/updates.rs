//! Hides, shows or deletes all of a player's entries in small steps, so that no other write waits long.
//!
//! The row in `rank_updates` is written with the ban or the erasure. While it is there, pages leave out the
//! entries that are still to be hidden or deleted.

use crate::engine::PlayerId;
use crate::store::connection::{Connection, args};
use crate::store::{Result, Store, StoreError};

const ENTRIES_PER_STEP: usize = 128;

/// The players whose entries count as gone, wherever they still are.
pub(super) const WITHDRAWN: &str = "SELECT player FROM rank_updates WHERE action <> 'show'";

#[derive(Clone, Copy)]
pub(in crate::store) enum RankUpdate {
    Hide,
    Show,
    Delete,
}

impl Store {
    /// A player whose entries still need steps.
    pub(crate) async fn pending_rank_update(&self) -> Result<Option<PlayerId>> {
        Ok(self.connection().await?.column("SELECT player FROM rank_updates ORDER BY player LIMIT 1", &[]).await?.pop())
    }
}

/// Replaces any update under way, and takes the first step, which is the only one for most players.
pub(in crate::store) async fn begin(connection: &mut Connection, player: PlayerId, update: RankUpdate) -> Result<()> {
    let action = match update {
        RankUpdate::Hide => "hide",
        RankUpdate::Show => "show",
        RankUpdate::Delete => "delete",
    };
    let sql = "INSERT INTO rank_updates (player, action, from_list) VALUES ($1, $2, '')
        ON CONFLICT (player) DO UPDATE SET action = $2, from_list = ''";
    connection.run(sql, &args![player, action]).await?;
    step(connection, player).await
}

/// Refused as missing if nothing is left to do.
pub(in crate::store) async fn step(connection: &mut Connection, player: PlayerId) -> Result<()> {
    let sql = "SELECT action, from_list FROM rank_updates WHERE player = $1";
    let (action, from_list): (String, String) =
        connection.first(sql, &args![player]).await?.ok_or(StoreError::Missing)?;
    let (was_hidden, is_kept) = (action == "show", action != "delete");
    let sql = "DELETE FROM ranks WHERE (list, hidden, key) IN (
            SELECT list, hidden, key FROM ranks WHERE player = $1 AND (list, hidden) >= ($2, $3) AND (hidden = $3 OR NOT $4)
            ORDER BY list, hidden, key LIMIT $5)
        RETURNING list, key, metrics";
    let taken: Vec<(String, Vec<u8>, Vec<u8>)> =
        connection.all(sql, &args![player, &from_list, was_hidden, is_kept, ENTRIES_PER_STEP]).await?;
    if is_kept {
        let rows: Vec<_> =
            taken.iter().map(|(list, key, metrics)| args![list, !was_hidden, key, player, metrics]).collect();
        connection.run_rows(super::INSERT_ENTRIES, &rows).await?;
    }
    match taken.iter().map(|(list, ..)| list).max().filter(|_| taken.len() == ENTRIES_PER_STEP) {
        Some(list) => {
            connection.run("UPDATE rank_updates SET from_list = $2 WHERE player = $1", &args![player, list]).await?
        }
        None => connection.run("DELETE FROM rank_updates WHERE player = $1", &args![player]).await?,
    };
    Ok(())
}
