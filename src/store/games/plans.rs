//! The solutions that puzzles' hints follow.

use crate::engine::{GameId, MoveText, Version};
use crate::store::connection::{Connection, args, from_row};
use crate::store::{Result, Store};

/// The solution that a game's hints follow. Storing a plan without moves deletes the game's plan.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// The version of the game from which the solution starts.
    pub(crate) version: Version,
    pub(crate) moves: Vec<MoveText>,
}

from_row!(Plan { version } |row| { moves: row.get::<String>("moves")?.lines().map(Into::into).collect() });

impl Store {
    pub(crate) async fn plan(&self, game: GameId) -> Result<Option<Plan>> {
        self.first("SELECT version, moves FROM plans WHERE game = $1", &args![game]).await
    }
}

pub(crate) async fn put(connection: &mut Connection, game: GameId, plan: &Plan) -> Result<()> {
    if plan.moves.is_empty() {
        return connection.run("DELETE FROM plans WHERE game = $1", &args![game]).await.map(drop);
    }
    let sql = "INSERT INTO plans (game, version, moves) VALUES ($1, $2, $3) ON CONFLICT (game) DO UPDATE SET version = $2, moves = $3";
    connection.run(sql, &args![game, plan.version, &plan.moves.join("\n")]).await.map(drop)
}
