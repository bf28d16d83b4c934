//! How a game describes its leaderboards, and why it may play for none.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::Outcome;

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
    /// Whether a move was undone in the game.
    pub undone: bool,
    /// Whether the server gave a hint or played for the player.
    pub assisted: bool,
}

/// What the engine knows of a finished game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ending {
    /// How the game ended.
    pub outcome: Outcome,
    /// The number of moves in effect.
    pub moves: i64,
    /// The milliseconds from the deal to the finish.
    pub(crate) time: i64,
}

/// One column of a leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// A metric in which a higher value ranks higher.
    More(&'static str),
    /// A metric in which a lower value ranks higher.
    Fewer(&'static str),
    /// A metric that is shown, and does not affect the order.
    Shown(&'static str),
}

impl Metric {
    pub(crate) fn name(self) -> &'static str {
        let (Self::More(name) | Self::Fewer(name) | Self::Shown(name)) = self;
        name
    }
}

/// How one leaderboard is titled and ordered. Once it has entries, its metrics must not change.
///
/// ```
/// use turnkeep::{Leaderboard, Metric};
///
/// let board = Leaderboard::of_games("Pig", &[Metric::More("score"), Metric::Fewer("moves")]);
/// ```
#[derive(Clone, Debug)]
pub struct Leaderboard {
    pub(crate) title: String,
    pub(crate) metrics: &'static [Metric],
    pub(crate) sums_games: bool,
    pub(crate) is_all_time_only: bool,
    /// Whether the leaderboard's [`Metric::Shown`] values are left out of its rows. They are still stored.
    pub(crate) shows_only_order: bool,
    /// Whether the metric `time` is the server's, and not the game's own of that name.
    pub(crate) is_by_clock: bool,
    pub(crate) level: Option<String>,
}

impl Leaderboard {
    /// Describes a leaderboard of single games, ordered by `metrics`, the most important first.
    pub fn of_games(title: impl Into<String>, metrics: &'static [Metric]) -> Self {
        Self {
            title: title.into(),
            metrics,
            sums_games: false,
            is_all_time_only: false,
            shows_only_order: false,
            is_by_clock: false,
            level: None,
        }
    }

    /// Describes a leaderboard of players, ordered by the sums of `metrics` over their games.
    pub fn of_totals(title: impl Into<String>, metrics: &'static [Metric]) -> Self {
        Self { sums_games: true, ..Self::of_games(title, metrics) }
    }

    /// Says that the leaderboard is that of one level, whose name the server then adds to the title.
    pub fn for_level(self, id: impl Into<String>) -> Self {
        Self { level: Some(id.into()), ..self }
    }

    /// Picks from `result` one value for each of the leaderboard's metrics. `None` if `result` lacks one that decides
    /// the order, since a stand-in could outrank a real value, or spoil a player's totals.
    pub(crate) fn values_in(&self, result: &[(&str, i64)]) -> Option<Vec<i64>> {
        let value_of = |metric: &Metric| {
            let given = result.iter().find(|(name, _)| *name == metric.name()).map(|&(_, value)| value);
            given.or(matches!(metric, Metric::Shown(_)).then_some(0))
        };
        self.metrics.iter().map(value_of).collect()
    }

    /// The name of each metric in the leaderboard's rows, with its index among a result's values.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let is_shown = |(metric, _): &(&Metric, usize)| !(self.shows_only_order && matches!(metric, Metric::Shown(_)));
        self.metrics.iter().zip(0..).filter(is_shown).map(|(metric, index)| (metric.name(), index))
    }

    /// The leaderboard's order as the API spells it, such as `["-score", "moves"]`.
    pub(crate) fn order(&self) -> Vec<String> {
        let spell = |metric: &Metric| match metric {
            Metric::More(name) => Some(format!("-{name}")),
            Metric::Fewer(name) => Some((*name).to_owned()),
            Metric::Shown(_) => None,
        };
        self.metrics.iter().filter_map(spell).collect()
    }
}

/// Which players a leaderboard ranks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Who {
    #[default]
    All,
    People,
    Bots,
}

/// Whether a leaderboard has one entry for each player or for each game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Per {
    #[default]
    Player,
    Game,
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
