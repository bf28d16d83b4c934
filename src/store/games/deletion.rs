//! Deleting games. Their rating changes stay, since later ratings follow from them.

use crate::engine::{GameId, PlayerId, Version};
use crate::store::connection::{Connection, args};
use crate::store::ranks::removal::{self, GameEntry};
use crate::store::{Result, Store, StoreError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Deletion {
    pub(crate) games: Vec<GameId>,
    pub(crate) entries: Vec<GameEntry>,
    /// A game that was unfinished when `entries` were read. It is a conflict if it has earned some since.
    pub(crate) unfinished: Option<GameId>,
}

impl Store {
    /// The player's games after `after` in which no other player has a seat, with their versions. Attempts at
    /// contests that their erasure keeps are left out.
    pub(crate) async fn unshared_games(
        &self,
        player: PlayerId,
        after: GameId,
        limit: usize,
    ) -> Result<Vec<(GameId, Version)>> {
        let sql =
            "SELECT game, version FROM seats AS own CROSS JOIN games WHERE player = $1 AND game > $2 AND id = game
                   AND NOT EXISTS (SELECT 1 FROM seats WHERE game = own.game AND player <> $1)
                   AND (contest IS NULL OR NOT (SELECT keeps_attempts FROM players WHERE players.id = $1)) ORDER BY game LIMIT $3";
        let rows: Vec<(GameId, i64)> = self.connection().await?.all(sql, &args![player, after, limit]).await?;
        Ok(rows.into_iter().map(|(id, version)| (id, version as Version)).collect())
    }
}

pub(in crate::store) async fn apply(connection: &mut Connection, deletion: &Deletion) -> Result<()> {
    if let Some(game) = deletion.unfinished
        && connection.exists("FROM games WHERE id = $1 AND status || '' = 'finished'", &args![game]).await?
    {
        return Err(StoreError::Conflict);
    }
    removal::remove(connection, &deletion.entries).await?;
    let options: Vec<(Option<Vec<u8>>,)> =
        connection.all_by_id("SELECT DISTINCT options_hash FROM games", &deletion.games).await?;
    connection.run_for_ids("DELETE FROM games WHERE id IN {ids}", &deletion.games).await?;
    for table in ["chunks", "seats", "plans", "endings", "match_seats"] {
        connection.run_for_ids(&format!("DELETE FROM {table} WHERE game IN {{ids}}"), &deletion.games).await?;
    }
    for hash in options.iter().filter_map(|(hash,)| hash.as_ref()) {
        let sql =
            "DELETE FROM shared_options WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM games WHERE options_hash = $1)";
        connection.run(sql, &args![hash]).await?;
    }
    Ok(())
}
