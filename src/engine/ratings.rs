//! How good a player is at a game for several, by Weng and Lin's Bradley-Terry model with full pairing.

use serde::{Deserialize, Serialize};
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use utoipa::ToSchema;

use super::{GameId, Leaderboard, Metric, PlayerId, Position, Timestamp};

/// The end of a rating leaderboard's id, after the id of its kind.
pub(crate) const BOARD_SUFFIX: &str = ".rating";
/// The most rated games of one player against one opponent in a UTC day.
pub(crate) const GAMES_PER_OPPONENT: i64 = 5;
/// The uncertainty that is added to each sigma before a game, in quadrature, so that a rating never stops moving.
const DRIFT: f64 = 25.0 / 300.0;
const MODEL: WengLinConfig = WengLinConfig { beta: 25.0 / 6.0, uncertainty_tolerance: 1e-6 };

/// The estimate of a player's skill, and how uncertain it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rating {
    pub(crate) mu: f64,
    pub(crate) sigma: f64,
}

impl Rating {
    pub(crate) const NEW: Self = Self { mu: 25.0, sigma: 25.0 / 3.0 };

    /// The rating as the one number that is shown and ranked. A new player has 1,000.
    pub(crate) fn points(self) -> i64 {
        (1000.0 + 40.0 * (self.mu - 3.0 * self.sigma)).round() as i64
    }

    /// Whether two ratings are equal but for the last bits, in which machines may differ.
    pub(crate) fn is_close_to(self, other: Self) -> bool {
        (self.mu - other.mu).abs() < 1e-9 && (self.sigma - other.sigma).abs() < 1e-9
    }
}

/// Each player's rating after a game, from their rating before it and their place. Mu and the variance change by the
/// mean of what each opponent alone would do to them.
pub(crate) fn rate(players: &[(Rating, u32)]) -> Vec<Rating> {
    let opponents = players.len() as f64 - 1.0;
    let mean = |seat| {
        let duels = (0..players.len()).filter(|&other| other != seat);
        let duels = duels.map(|other| rate_by_sum(&[players[seat], players[other]])[0]);
        let (mu, variance) =
            duels.fold((0.0, 0.0), |(mu, variance), after| (mu + after.mu, variance + after.sigma * after.sigma));
        Rating { mu: mu / opponents, sigma: f64::sqrt(variance / opponents) }
    };
    (0..players.len()).map(mean).collect()
}

/// Rates a game by the sum of each opponent's effect, where [`rate`] takes the mean. Some stored changes were made so.
pub(crate) fn rate_by_sum(players: &[(Rating, u32)]) -> Vec<Rating> {
    let alone =
        |(before, _): &(Rating, u32)| [WengLinRating { rating: before.mu, uncertainty: before.sigma.hypot(DRIFT) }];
    let teams: Vec<_> = players.iter().map(alone).collect();
    let outcomes = players.iter().map(|&(_, place)| MultiTeamOutcome::new(place as usize));
    let placed: Vec<_> = teams.iter().map(|team| &team[..]).zip(outcomes).collect();
    let after = weng_lin_multi_team(&placed, &MODEL).into_iter().flatten();
    after.map(|after| Rating { mu: after.rating, sigma: after.uncertainty }).collect()
}

pub(crate) fn board_id(kind: &str) -> String {
    format!("{kind}{BOARD_SUFFIX}")
}

/// The rating board of the game with this name. Its values are a player's points and number of games.
pub(crate) fn board(name: &str) -> Leaderboard {
    let per_player =
        Leaderboard::of_totals(format!("{name} ratings"), &[Metric::More("rating"), Metric::Shown("games")]);
    Leaderboard { is_all_time_only: true, ..per_player }
}

/// Why a game that plays for ratings changes none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unrated {
    /// Fewer than two players count, once those who had a turn and made no move of their own are left out.
    TooFewMoved,
    /// When the game began, a player had begun the day's rated games against one of these opponents.
    DailyCap,
}

/// A finished game that plays for ratings.
#[derive(Clone, Debug)]
pub(crate) struct RatedGame {
    pub(crate) kind: &'static str,
    pub(crate) id: GameId,
    /// When play began, or an earlier time if the game does not record that.
    pub(crate) dealt_at: Timestamp,
    pub(crate) at: Timestamp,
    /// The players whom the game rates, with their places: none, or at least two.
    pub(crate) places: Vec<(PlayerId, u32)>,
    /// The players of the game whom it does not rate.
    pub(crate) left_out: Vec<PlayerId>,
    /// Whether the daily limit of rated games against one opponent applies to this game.
    pub(crate) is_capped: bool,
}

impl RatedGame {
    pub(crate) fn leave_out(&mut self, is_idle: impl Fn(PlayerId) -> bool) {
        let are_too_few = self.places.iter().filter(|(player, _)| !is_idle(*player)).count() < 2;
        let left_out = self.places.extract_if(.., |(player, _)| are_too_few || is_idle(*player));
        self.left_out.extend(left_out.map(|(player, _)| player));
    }
}

impl Position {
    pub(crate) fn plays_for_ratings(&self) -> bool {
        self.game().about().has_ratings && self.game().origin.contest.is_none() && self.plays_for().is_ok()
    }

    /// The finished game as the ratings see it, with every player, whether or not they have moved.
    pub(crate) fn rated(&self) -> Option<RatedGame> {
        let (game, places) = (self.game(), self.places()?);
        self.plays_for_ratings().then(|| RatedGame {
            kind: game.about().id,
            id: game.origin.id,
            dealt_at: self.dealt_at(),
            at: self.updated_at(),
            places: self.occupants().zip(places).filter_map(|(player, place)| Some((player?, place as u32))).collect(),
            left_out: Vec::new(),
            is_capped: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_game_moves_both_ratings_as_the_model_says() {
        // c = sqrt(2 v + 2 beta^2) with v = (25/3)^2 + (25/300)^2; mu moves by v / 2c, and v shrinks by (sqrt(v) / c)^3 / 4.
        let [winner, loser] = rate(&[(Rating::NEW, 1), (Rating::NEW, 2)])[..] else { panic!() };
        assert!((winner.mu - 27.635_389).abs() < 1e-6 && (winner.sigma - 8.065_901).abs() < 1e-6, "{winner:?}");
        assert_eq!([Rating::NEW, winner, loser].map(Rating::points), [1000, 1138, 927]);
        assert!(rate(&[(Rating::NEW, 1), (Rating::NEW, 1)]).iter().all(|drawn| drawn.mu == 25.0));
    }

    #[test]
    fn one_win_at_a_table_of_ten_is_worth_one_win() {
        let table = rate(&Vec::from_iter((1..=10).map(|place| (Rating::NEW, place))));
        assert_eq!([table[0], table[9]].map(Rating::points), [1138, 927]);
    }
}
