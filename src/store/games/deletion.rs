//! Deleting games. Their rating changes stay, since later ratings follow from them.

use crate::engine::{GameId, PlayerId, Version};
use crate::store::connection::{Connection, Row, args};
use crate::store::ranks::removal::{self, GameEntry};
use crate::store::{Result, Store, StoreError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Deletion {
    pub(crate) games: Vec<GameId>,
    pub(crate) entries: Vec<GameEntry>,
    /// A game that was unfinished when its entries were read. The deletion is a conflict if it has finished since.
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
            "SELECT id, version FROM seats AS own $then_join games WHERE player = $1 AND game > $2 AND id = game
                   AND NOT EXISTS (SELECT 1 FROM seats WHERE game = own.game AND player <> $1)
                   AND (contest IS NULL OR NOT (SELECT keeps_attempts FROM players WHERE players.id = $1)) ORDER BY game LIMIT $3";
        self.all(sql, &args![player, after, limit]).await
    }
}

pub(in crate::store) async fn apply(connection: &mut Connection, deletion: &Deletion) -> Result<()> {
    if let Some(game) = deletion.unfinished
        && connection.exists("FROM games WHERE id = $1 AND status $no_index = 'finished'", &args![game]).await?
    {
        return Err(StoreError::Conflict);
    }
    removal::remove(connection, &deletion.entries).await?;
    let options: Vec<Option<Vec<u8>>> =
        connection.for_ids("SELECT DISTINCT options_hash FROM games WHERE id IN $ids", &deletion.games).await?;
    connection.for_ids::<Row>("DELETE FROM games WHERE id IN $ids", &deletion.games).await?;
    for table in ["chunks", "notes", "seats", "plans", "endings", "match_seats"] {
        connection.for_ids::<Row>(&format!("DELETE FROM {table} WHERE game IN $ids"), &deletion.games).await?;
    }
    // Before the close, the two can play that game again.
    let sql = "DELETE FROM pairings WHERE game IN $ids AND (SELECT stage FROM contests WHERE id = contest) = 'open'";
    connection.for_ids::<Row>(sql, &deletion.games).await?;
    for hash in options.iter().flatten() {
        let sql =
            "DELETE FROM shared_options WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM games WHERE options_hash = $1)";
        connection.run(sql, &args![hash]).await?;
    }
    Ok(())
}
