//! Which leaderboards a game plays for, and the entries that it earns on them.

use super::position::Position;
use crate::engine::{Ending, GameId, Leaderboard, Outcome, PlayerId, Timestamp, Unranked};

/// What one player's finished game adds to one leaderboard.
#[derive(Clone, Debug)]
pub(crate) struct Finish {
    pub(crate) kind: &'static str,
    pub(crate) board_id: String,
    pub(crate) board: Leaderboard,
    pub(crate) player: PlayerId,
    pub(crate) game: GameId,
    /// One value for each of the board's metrics.
    pub(crate) values: Vec<i64>,
    pub(crate) at: Timestamp,
    /// An abandoned game counts for no day, week or month, since those may be over by then.
    pub(crate) all_time_only: bool,
}

impl Position {
    /// The leaderboards that the game plays for, or the first reason why there are none.
    pub(crate) fn plays_for(&self) -> Result<Vec<String>, Unranked> {
        let game = self.game();
        if game.origin.seed_chosen && game.about().has_chance {
            return Err(Unranked::ChosenSeed);
        }
        let boards = game.setup.plays_for(self.help())?;
        let server_bots = self.occupants().filter(Option::is_none).count();
        if game.seats() > 1 && game.seats() - server_bots < 2 {
            return Err(Unranked::TooFewPlayers);
        }
        Ok(boards)
    }

    /// The leaderboard entries that the game has earned; none until it is finished.
    pub(crate) fn finishes(&self) -> Vec<Finish> {
        let (Some(outcome), Some(state)) = (self.outcome(), self.state()) else { return Vec::new() };
        let ending = Ending { outcome, moves: self.move_count().into() };
        let board_ids = self.plays_for().unwrap_or_default();
        let mut finishes = Vec::new();
        for (seat, player) in self.occupants().enumerate() {
            let (Some(player), Some(named)) = (player, state.metrics(seat, ending)) else { continue };
            finishes.extend(board_ids.iter().filter_map(|id| {
                let board = self.game().kind.leaderboard(id)?;
                Some(Finish {
                    kind: self.game().about().id,
                    board_id: id.clone(),
                    values: board.values_in(&named)?,
                    board,
                    player,
                    game: self.game().origin.id,
                    at: self.updated_at(),
                    all_time_only: outcome == Outcome::Abandoned,
                })
            }));
        }
        finishes
    }
}
