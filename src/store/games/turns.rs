//! Who is on turn at each table. It is kept in the game's row, so that a move writes no further one.

use serde::{Deserialize, Serialize};

use crate::engine::{GameId, PlayerId, Timestamp, Version};
use crate::store::connection::{Connection, Row, args};
use crate::store::{Result, Store, StoreError};

const RUNNING_TABLES: &str = "seats $then_join games WHERE seats.status = 'active' AND id = game";

/// A player's turn at a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub(crate) player: PlayerId,
    pub(crate) since: Timestamp,
    pub(crate) deadline: Option<Timestamp>,
}

/// A table at which a player is on turn. Such tables sort by their deadlines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TableOnTurn {
    /// The deadline in milliseconds, or the greatest number without one.
    pub(crate) deadline: i64,
    pub(crate) game: GameId,
    /// A version that the game has reached.
    pub(crate) version: Version,
}

impl Store {
    /// The tables at which a player is on turn, in no order.
    pub(crate) async fn tables_on_turn(&self, player: PlayerId) -> Result<Vec<TableOnTurn>> {
        let sql = format!("SELECT id, version, turns FROM {RUNNING_TABLES} AND table_player = $1 AND turns LIKE $2");
        let mut tables = Vec::new();
        for row in self.all::<Row>(&sql, &args![player, format!("%{player}%")]).await? {
            let deadline = read(&row)?.iter().find(|turn| turn.player == player).and_then(|turn| turn.deadline);
            let deadline = deadline.map_or(i64::MAX, |deadline| deadline.0);
            tables.push(TableOnTurn { deadline, game: row.get("id")?, version: row.get("version")? });
        }
        Ok(tables)
    }
}

/// Selects the players among these who are on turn at any table. Only PostgreSQL runs it.
pub(in crate::store) async fn on_turn_among(
    connection: &mut Connection,
    players: &[PlayerId],
) -> Result<Vec<PlayerId>> {
    let sql = format!(
        "SELECT DISTINCT table_player FROM {RUNNING_TABLES} AND table_player IN $ids AND strpos(turns, table_player::text) > 0"
    );
    connection.for_ids(&sql, players).await
}

/// Reads a row's column `turns`.
pub(super) fn read(row: &Row) -> Result<Vec<Turn>> {
    let Some(json) = row.get::<Option<String>>("turns")? else { return Ok(Vec::new()) };
    serde_json::from_str(&json).map_err(|error| StoreError::Damaged(format!("its turns cannot be read: {error}")))
}
