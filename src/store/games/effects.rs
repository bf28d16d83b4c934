//! What a write to a game changes outside that game. Each match here names every effect, so that a new one cannot
//! be forgotten.

use super::plans::{self, Plan};
use super::seating::{self, MatchKey};
use crate::engine::ratings::RatedGame;
use crate::engine::{Finish, GameId, PlayerId, Timestamp};
use crate::store::connection::{Connection, args};
use crate::store::{Player, Result, packs, ranks};

#[derive(Clone, Debug)]
pub(crate) enum Effect {
    /// A player who is stored with this write, or not at all.
    NewPlayer(Box<Player>),
    /// The game is now listed among this player's.
    Seat(PlayerId),
    /// It no longer is.
    FreeSeat(PlayerId),
    /// Matching has seated the player, who asked at that time.
    MatchSeat(PlayerId, MatchKey, Timestamp),
    /// Its players can be matched anew.
    EndMatch,
    Solved {
        player: PlayerId,
        level: String,
    },
    Plan(Plan),
    Rank(Finish),
    Rate(RatedGame),
}

impl Effect {
    /// The one effect that can be refused, and so comes before the game's own rows.
    pub(crate) fn new_player(&self) -> Option<&Player> {
        match self {
            Self::NewPlayer(player) => Some(player),
            Self::Seat(_)
            | Self::Solved { .. }
            | Self::FreeSeat(_)
            | Self::MatchSeat(..)
            | Self::EndMatch
            | Self::Plan(_)
            | Self::Rank(_)
            | Self::Rate(_) => None,
        }
    }

    pub(crate) fn changes_ranks(&self) -> bool {
        match self {
            Self::Rank(_) | Self::Rate(_) => true,
            Self::NewPlayer(_)
            | Self::Seat(_)
            | Self::Solved { .. }
            | Self::FreeSeat(_)
            | Self::MatchSeat(..)
            | Self::EndMatch
            | Self::Plan(_) => false,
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
            Self::FreeSeat(player) => seating::free_seat(connection, game, *player).await,
            Self::MatchSeat(player, key, at) => seating::add_match_seat(connection, game, *player, key, *at).await,
            Self::EndMatch => seating::end_match(connection, game).await,
            Self::Rate(rated) => {
                // The entries that came before it may have let the game go, if its players have all left.
                connection
                    .run(
                        "UPDATE games SET unranked_since = NULL WHERE id = $1 AND unranked_since IS NOT NULL",
                        &args![game],
                    )
                    .await?;
                ranks::ratings::apply(connection, rated).await
            }
            Self::Solved { player, level } => packs::levels::mark_solved(connection, *player, level).await,
            Self::Plan(plan) => plans::put(connection, game, plan).await,
            Self::Rank(finish) => ranks::add(connection, finish).await,
        }
    }
}
