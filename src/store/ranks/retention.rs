//! Finds the finished games that may be discarded: those with no leaderboard entry, rating change, pairing or open contest.

use crate::engine::{GameId, Timestamp, Version};
use crate::store::connection::{Connection, Row, args};
use crate::store::{Result, Store};

impl Store {
    /// The oldest unranked games that had finished and been unsealed by `time`, with their versions.
    pub(crate) async fn discardable_games(&self, time: Timestamp, limit: usize) -> Result<Vec<(GameId, Version)>> {
        let sql = "SELECT id, version FROM games WHERE unranked_since <= $1
                   AND (contest IS NULL OR (SELECT game FROM pairings WHERE game = id) IS NULL)
                   AND NOT EXISTS (SELECT 1 FROM contests WHERE contests.id = contest AND (stage $no_index = 'open' OR closes_at $no_number_index > $1)) ORDER BY unranked_since LIMIT $2";
        self.all(sql, &args![time, limit]).await
    }
}

/// Lets retention discard these finished games of an erased player, unless another player or a rating keeps them.
pub(super) async fn release(connection: &mut Connection, games: &[GameId]) -> Result<()> {
    if games.is_empty() {
        return Ok(());
    }
    let sql = "UPDATE games SET unranked_since = coalesce(finished_at, updated_at) WHERE id IN $ids
               AND NOT EXISTS (SELECT 1 FROM rating_changes WHERE game = games.id)
               AND NOT EXISTS (SELECT 1 FROM seats JOIN players ON players.id = player WHERE game = games.id AND name_key IS NOT NULL)";
    connection.for_ids::<Row>(sql, games).await.map(drop)
}
