//! The solutions that puzzles' hints follow.

use crate::engine::{GameId, MoveText, Version};
use crate::store::connection::{Connection, args};
use crate::store::{Result, Store};

/// The solution that a game's hints follow. One without moves takes the stored one away.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// Where it starts.
    pub(crate) version: Version,
    pub(crate) moves: Vec<MoveText>,
}

impl Store {
    pub(crate) async fn plan(&self, game: GameId) -> Result<Option<Plan>> {
        let found = self
            .connection()
            .await?
            .first::<(i64, String)>("SELECT version, moves FROM plans WHERE game = $1", &args![game])
            .await?;
        Ok(found.map(|(version, moves)| Plan {
            version: version as Version,
            moves: moves.lines().map(Into::into).collect(),
        }))
    }
}

pub(crate) async fn put(connection: &mut Connection, game: GameId, plan: &Plan) -> Result<()> {
    if plan.moves.is_empty() {
        return connection.run("DELETE FROM plans WHERE game = $1", &args![game]).await.map(drop);
    }
    let sql = "INSERT INTO plans (game, version, moves) VALUES ($1, $2, $3) ON CONFLICT (game) DO UPDATE SET version = $2, moves = $3";
    connection.run(sql, &args![game, plan.version, &plan.moves.join("\n")]).await.map(drop)
}
