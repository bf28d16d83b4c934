//! What a write to a game changes outside that game. Each match here names every effect, so that a new one cannot
//! be forgotten.

use super::plans::{self, Plan};
use crate::engine::{Finish, GameId, PlayerId};
use crate::store::connection::{Connection, args};
use crate::store::{Player, Result, packs, ranks};

#[derive(Clone, Debug)]
pub(crate) enum Effect {
    /// A player who is stored with this write, or not at all.
    NewPlayer(Box<Player>),
    /// The game is now listed among this player's.
    Seat(PlayerId),
    Solved {
        player: PlayerId,
        level: String,
    },
    Plan(Plan),
    Rank(Finish),
}

impl Effect {
    /// The one effect that can be refused, and so comes before the game's own rows.
    pub(crate) fn new_player(&self) -> Option<&Player> {
        match self {
            Self::NewPlayer(player) => Some(player),
            Self::Seat(_) | Self::Solved { .. } | Self::Plan(_) | Self::Rank(_) => None,
        }
    }

    pub(crate) fn changes_ranks(&self) -> bool {
        match self {
            Self::Rank(_) => true,
            Self::NewPlayer(_) | Self::Seat(_) | Self::Solved { .. } | Self::Plan(_) => false,
        }
    }

    /// Runs after the game's own rows are written.
    pub(super) async fn apply(&self, connection: &mut Connection, game: GameId) -> Result<()> {
        match self {
            Self::NewPlayer(_) => Ok(()),
            Self::Seat(player) => {
                let sql = "INSERT INTO seats (player, game, kind, status) SELECT $1, id, kind, status FROM games WHERE id = $2";
                connection.run(sql, &args![*player, game]).await.map(drop)
            }
            Self::Solved { player, level } => packs::mark_solved(connection, *player, level).await,
            Self::Plan(plan) => plans::put(connection, game, plan).await,
            Self::Rank(finish) => ranks::add(connection, finish).await,
        }
    }
}
