//! Brings a player's entries into line with a ban, its end, a change of `bot` or an erasure. It takes small steps, so
//! that no other write waits long.
//!
//! The row in `rank_updates` is written with the change. While it is there, pages leave out the entries that are still
//! to be hidden or deleted. Its action `leave` shows those in contests, and deletes the others.

use super::lists::{OF_CONTESTS, sibling, twin_letter};
use super::retention;
use super::standing::Standing;
use crate::engine::PlayerId;
use crate::store::connection::{Connection, Row, args};
use crate::store::{Result, Store, StoreError};

const ENTRIES_PER_STEP: usize = 128;

/// The query for the players whose entries count as gone, although they are still being hidden or deleted.
pub(super) fn withdrawn(in_contest: bool) -> &'static str {
    if in_contest {
        "SELECT player FROM rank_updates WHERE action IN ('hide', 'delete')"
    } else {
        "SELECT player FROM rank_updates WHERE action <> 'show'"
    }
}

impl Store {
    /// A player whose leaderboard entries are still being hidden, shown, moved or deleted.
    pub(crate) async fn pending_rank_update(&self) -> Result<Option<PlayerId>> {
        self.first("SELECT player FROM rank_updates ORDER BY player LIMIT 1", &[]).await
    }
}

/// Starts to update a player's leaderboard entries, in place of any update under way. For most players that is all of
/// it.
pub(in crate::store) async fn begin(connection: &mut Connection, player: PlayerId) -> Result<()> {
    let sql = "INSERT INTO rank_updates (player, action, from_list)
               SELECT id, CASE WHEN keeps_attempts AND NOT banned THEN 'leave' WHEN name_key IS NULL THEN 'delete'
                               WHEN banned THEN 'hide' ELSE 'show' END, '' FROM players WHERE id = $1
               ON CONFLICT (player) DO UPDATE SET action = excluded.action, from_list = ''";
    connection.run(sql, &args![player]).await?;
    step(connection, player).await
}

/// Updates the next few of a player's leaderboard entries. It is refused as missing if nothing is left to do.
pub(in crate::store) async fn step(connection: &mut Connection, player: PlayerId) -> Result<()> {
    let sql = "SELECT action, from_list, bot FROM rank_updates JOIN players ON id = player WHERE player = $1";
    let update: Row = connection.first(sql, &args![player]).await?.ok_or(StoreError::Missing)?;
    let (action, from_list, bot): (String, String, bool) =
        (update.get("action")?, update.get("from_list")?, update.get("bot")?);
    let (was_hidden, wrong_twin) = (action == "show" || action == "leave", format!("/{}", twin_letter(!bot)));
    // The lists that start so are kept, and none starts with a slash.
    let kept = match &*action {
        "delete" => "/",
        "leave" => OF_CONTESTS.start,
        _ => "",
    };
    let sql = "DELETE FROM ranks WHERE (list, hidden, key) IN (
                   SELECT list, hidden, key FROM ranks WHERE player = $1 AND (list, hidden) >= ($2, $7)
                       AND (hidden = $3 OR list NOT LIKE $4 || '%' OR list LIKE '%' || $6)
                   ORDER BY list, hidden, key LIMIT $5)
               RETURNING list, key, metrics";
    let args = args![player, &from_list, was_hidden, kept, ENTRIES_PER_STEP, &wrong_twin, action == "show"];
    let taken: Vec<Row> = connection.all(sql, &args).await?;
    let (mut moved, mut games, mut last_list) = (Vec::new(), Vec::new(), String::new());
    for row in &taken {
        let list: String = row.get("list")?;
        if list.starts_with(kept) {
            let right_list = if list.ends_with(&wrong_twin) { sibling(&list, twin_letter(bot)) } else { list.clone() };
            let (key, metrics): (Vec<u8>, Vec<u8>) = (row.get("key")?, row.get("metrics")?);
            moved.push(args![right_list, !was_hidden, key, player, metrics]);
        } else if list.ends_with("/all/g") {
            games.extend(Standing::read(row).ok().map(|entry| entry.game));
        }
        last_list = last_list.max(list);
    }
    connection.run_rows(super::entries::INSERT, &moved).await?;
    retention::release(connection, &games).await?;
    if taken.len() < ENTRIES_PER_STEP {
        return connection.run("DELETE FROM rank_updates WHERE player = $1", &args![player]).await.map(drop);
    }
    let sql = "UPDATE rank_updates SET from_list = $2 WHERE player = $1";
    connection.run(sql, &args![player, last_list]).await.map(drop)
}
