use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::engine::{Outcome, Position, Timestamp};

/// Why a game plays for no leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unranked {
    /// The client chose the seed of a game with chance.
    ChosenSeed,
    /// The game began from a position of the client's own.
    CustomStart,
    /// The options make a variant that has no leaderboard.
    CustomRules,
    /// The server gave a hint or played for the player.
    Assisted,
    /// Server bots leave room for fewer than two players.
    TooFewPlayers,
}

/// The help that is on a game's record.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Help {
    /// A move was undone.
    pub undone: bool,
    /// The server gave a hint or played for the player.
    pub assisted: bool,
}

/// What the engine knows of a finished game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ending {
    /// How it ended.
    pub outcome: Outcome,
    /// The number of moves in effect.
    pub moves: i64,
}

/// One column of a leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// More of it ranks higher.
    More(&'static str),
    /// Less of it ranks higher.
    Fewer(&'static str),
    /// It is shown, and decides nothing.
    Shown(&'static str),
}

impl Metric {
    pub(crate) fn name(self) -> &'static str {
        let (Self::More(name) | Self::Fewer(name) | Self::Shown(name)) = self;
        name
    }
}

/// How one leaderboard is titled and ordered. Once it has entries, its metrics must not change.
#[derive(Clone, Debug)]
pub struct Leaderboard {
    pub(crate) title: String,
    pub(crate) metrics: &'static [Metric],
    pub(crate) sums_games: bool,
    pub(crate) level: Option<String>,
}

impl Leaderboard {
    /// A board of single games, ordered by `metrics`, the weightiest first.
    pub fn of_games(title: impl Into<String>, metrics: &'static [Metric]) -> Self {
        Self { title: title.into(), metrics, sums_games: false, level: None }
    }

    /// A board of players, ordered by the sums of `metrics` over their games.
    pub fn of_totals(title: impl Into<String>, metrics: &'static [Metric]) -> Self {
        Self { sums_games: true, ..Self::of_games(title, metrics) }
    }

    /// Says that the board is that of one level, whose name the server then adds to the title.
    pub fn for_level(self, id: impl Into<String>) -> Self {
        Self { level: Some(id.into()), ..self }
    }

    /// One value for each metric, or `None` if `result` lacks one that decides the order: any value
    /// in its place could outrank a real one, or spoil a player's totals.
    fn values_in(&self, result: &[(&str, i64)]) -> Option<Vec<i64>> {
        let value_of = |metric: &Metric| {
            let given = result.iter().find(|(name, _)| *name == metric.name()).map(|&(_, value)| value);
            given.or(matches!(metric, Metric::Shown(_)).then_some(0))
        };
        self.metrics.iter().map(value_of).collect()
    }

    /// The order as the API spells it, such as `["-score", "moves"]`.
    pub(crate) fn order(&self) -> Vec<String> {
        let spell = |metric: &Metric| match metric {
            Metric::More(name) => Some(format!("-{name}")),
            Metric::Fewer(name) => Some((*name).to_owned()),
            Metric::Shown(_) => None,
        };
        self.metrics.iter().filter_map(spell).collect()
    }
}

/// What one player's finished game adds to one leaderboard.
#[derive(Clone, Debug)]
pub(crate) struct Finish {
    pub(crate) kind: &'static str,
    pub(crate) board_id: String,
    pub(crate) board: Leaderboard,
    pub(crate) player: Uuid,
    pub(crate) game: Uuid,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_that_lacks_a_deciding_metric_earns_no_entry() {
        let board = Leaderboard::of_games("", &[Metric::More("score"), Metric::Fewer("moves"), Metric::Shown("tile")]);
        assert_eq!(board.values_in(&[("tile", 8), ("moves", 3), ("score", -5)]), Some(vec![-5, 3, 8]));
        assert_eq!(board.values_in(&[("moves", 3), ("score", -5)]), Some(vec![-5, 3, 0]));
        assert_eq!(board.values_in(&[("tile", 8), ("score", -5)]), None);
        assert_eq!(board.values_in(&[("tile", 8), ("moves", 3)]), None);
    }
}
