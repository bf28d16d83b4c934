//! What a closed contest's results are made of, beside its standings.

use std::collections::HashMap;

use crate::engine::contests::Struck;
use crate::engine::{GameId, PlayerId};
use crate::store::connection::{Row, args};
use crate::store::{Result, Store};

impl Store {
    pub(crate) async fn count_games_of_contest(&self, contest: &str) -> Result<usize> {
        Ok(self.first("SELECT count(*) FROM games WHERE contest = $1", &args![contest]).await?.unwrap_or(0))
    }

    /// The ids of a contest's games in their order, without the tables of a round robin that nobody joined.
    pub(crate) async fn games_of_contest(&self, contest: &str) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM games WHERE contest = $1
                   AND (deal IS NOT NULL OR (SELECT TRUE FROM pairings WHERE game = id)) ORDER BY id";
        self.all(sql, &args![contest]).await
    }

    /// A contest's games that the admin has taken off its standings, and a round robin's that are deleted.
    pub(crate) async fn struck_games(&self, contest: &str) -> Result<Vec<Struck>> {
        let sql = "SELECT game, first_seat, second_seat FROM pairings
                       WHERE contest = $1 AND coalesce((SELECT struck FROM games WHERE id = game), TRUE)
                   UNION ALL SELECT id, creator, NULL FROM games WHERE contest = $1 AND struck AND deal IS NOT NULL ORDER BY game";
        let read = |row: Row| {
            let seats = [Some(row.get("first_seat")?), row.get("second_seat")?];
            Ok(Struck { game: row.get("game")?, seats: seats.into_iter().flatten().collect() })
        };
        self.all(sql, &args![contest]).await?.into_iter().map(read).collect()
    }

    /// The players of a contest who have no row in its standings, because the admin has banned or purged them.
    pub(crate) async fn removed_entrants(&self, contest: &str) -> Result<Vec<PlayerId>> {
        let sql = "SELECT player FROM (SELECT creator AS player FROM games WHERE contest = $1
                       UNION SELECT player FROM contest_entrants WHERE series = $1) AS entrant
                   WHERE (SELECT banned OR name_key IS NULL AND NOT keeps_attempts FROM players WHERE id = player) ORDER BY player";
        self.all(sql, &args![contest]).await
    }

    /// For each player of a contest of deals, the first metric after `deals` in each game that earned an entry.
    pub(crate) async fn first_metrics(&self, contest: &str) -> Result<HashMap<PlayerId, Vec<i64>>> {
        let mut values = HashMap::<_, Vec<_>>::new();
        for entry in self.entries_of_contest(contest).await? {
            values.entry(entry.player).or_default().extend(entry.values.get(1));
        }
        Ok(values)
    }
}
