//! How good a player is at a game for several, by Weng and Lin's Bradley-Terry model with full pairing.

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use super::{GameId, Leaderboard, Metric, PlayerId, Position, Timestamp};

/// What a kind's id is followed by in that of its rating board.
pub(crate) const BOARD_SUFFIX: &str = ".rating";
/// Added to each sigma before a game, in quadrature, so that a rating never stops moving.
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

    /// The one number that is shown and ranked: 1,000 at first.
    pub(crate) fn points(self) -> i64 {
        (1000.0 + 40.0 * (self.mu - 3.0 * self.sigma)).round() as i64
    }

    /// Machines may differ in the last bits of the model's exponential.
    pub(crate) fn is_close_to(self, other: Self) -> bool {
        (self.mu - other.mu).abs() < 1e-9 && (self.sigma - other.sigma).abs() < 1e-9
    }
}

/// Each player's rating after a game, from their rating before it and their place.
pub(crate) fn rate(players: &[(Rating, u32)]) -> Vec<Rating> {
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

/// A finished game that changes its players' ratings.
#[derive(Clone, Debug)]
pub(crate) struct RatedGame {
    pub(crate) kind: &'static str,
    pub(crate) id: GameId,
    pub(crate) at: Timestamp,
    /// Without the server's bots.
    pub(crate) places: Vec<(PlayerId, u32)>,
}

impl Position {
    pub(crate) fn rated(&self) -> Option<RatedGame> {
        let (game, places) = (self.game(), self.places()?);
        let was_played = self.resigner().is_none() || self.has_every_seat_moved();
        (game.about().has_ratings && was_played && self.plays_for().is_ok()).then(|| RatedGame {
            kind: game.about().id,
            id: game.origin.id,
            at: self.updated_at(),
            places: self.occupants().zip(places).filter_map(|(player, place)| Some((player?, place as u32))).collect(),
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
}
