//! Which leaderboards a game plays for, and the entries that it earns on them.

use super::position::Position;
use crate::engine::contests::round_robin::{self, NeverBegun};
use crate::engine::{BoardId, Ending, GameId, Leaderboard, Outcome, PlayerId, Seat, Timestamp, Unranked, contests};

/// What one player's finished game adds to one leaderboard.
#[derive(Clone, Debug)]
pub(crate) struct Finish {
    pub(crate) kind: &'static str,
    pub(crate) board_id: BoardId,
    pub(crate) board: Leaderboard,
    pub(crate) player: PlayerId,
    pub(crate) game: GameId,
    /// One value for each of the board's metrics.
    pub(crate) values: Vec<i64>,
    pub(crate) at: Timestamp,
    /// Whether the result counts for no day, week or month, as for an abandoned game, whose day may be over.
    pub(crate) all_time_only: bool,
}

impl Finish {
    /// What a round robin's games that were never begun add to its standings: for each player, one entry without a game.
    pub(crate) fn of_walkovers(kind: &'static str, contest: &str, never_begun: &[NeverBegun]) -> Vec<Self> {
        let finish = |(player, values): (_, [_; 4])| Self {
            kind,
            board_id: BoardId::of_contest(contest, None),
            board: round_robin::board(contest),
            player,
            game: GameId::default(),
            values: values.into(),
            at: Timestamp(0),
            all_time_only: true,
        };
        round_robin::walkovers(never_begun).into_iter().map(finish).collect()
    }
}

impl Position {
    /// The leaderboards that the game plays for, or the first reason why there are none.
    pub(crate) fn plays_for(&self) -> Result<Vec<String>, Unranked> {
        let game = self.game();
        if let Some(contest) = &game.origin.contest {
            return Ok(vec![BoardId::of_contest(&contest.id, None).to_string()]);
        }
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
        let time = self.updated_at().0.saturating_sub(self.dealt_at().0);
        let ending = Ending { outcome, moves: self.move_count().into(), time };
        let (game, boards) = (self.game(), self.boards());
        let mut finishes = Vec::new();
        for (seat, player) in self.occupants().enumerate() {
            let named = if game.is_in_round_robin() { self.points_of(seat) } else { state.metrics(seat, ending) };
            let (Some(player), Some(mut named)) = (player, named) else { continue };
            named.extend(game.origin.contest.as_ref().map(|_| (contests::DEALS.name(), 1)));
            finishes.extend(boards.iter().filter_map(|(id, board)| {
                Some(Finish {
                    kind: game.about().id,
                    board_id: id.clone(),
                    values: board.values_in(&named)?,
                    board: board.clone(),
                    player,
                    game: game.origin.id,
                    at: self.updated_at(),
                    all_time_only: outcome == Outcome::Abandoned || game.origin.contest.is_some(),
                })
            }));
        }
        finishes
    }

    /// What a seat has earned in a round robin's game, by the metrics' names; `None` unless it has ended with places.
    fn points_of(&self, seat: Seat) -> Option<Vec<(&'static str, i64)>> {
        let places = self.places()?;
        let values = round_robin::earned(places[seat].cmp(&places[1 - seat]));
        Some(round_robin::METRICS.iter().map(|metric| metric.name()).zip(values).collect())
    }

    /// The leaderboards that the game plays for, and in a contest that of its deal too.
    fn boards(&self) -> Vec<(BoardId, Leaderboard)> {
        let game = self.game();
        if let Some(contest) = &game.origin.contest {
            if game.is_in_round_robin() {
                return vec![(BoardId::of_contest(&contest.id, None), round_robin::board(&contest.id))];
            }
            let Some(first) = game.first_board() else { return Vec::new() };
            let board =
                |deal| (BoardId::of_contest(&contest.id, deal), contests::board(&contest.id, first.metrics, deal));
            return vec![board(None), board(contest.deal)];
        }
        let with_board = |id: String| game.kind.leaderboard(&id).map(|board| (BoardId::Kind(id), board));
        self.plays_for().unwrap_or_default().into_iter().filter_map(with_board).collect()
    }
}
