//! Reads the stored leaderboards row by row, for checking them against the games.

use std::collections::BTreeMap;

use super::Standing;
use super::lists::{board_of, lists_of, sibling, twin_letter};
use crate::engine::{Finish, GameId, Leaderboard, PlayerId};
use crate::store::connection::{Row, args};
use crate::store::{RatingChange, Result, Store};

/// The check of one player's stored leaderboard entries against their finished games.
#[derive(Default)]
pub(crate) struct RankAudit {
    /// The player's stored per-game leaderboard entries that no finished game has accounted for yet.
    unexplained: BTreeMap<(GameId, String), Standing>,
    stored_overall: BTreeMap<String, Standing>,
    expected_overall: BTreeMap<String, Standing>,
    /// The player's entries in the lists of people or of programs, each under the list of all players that it should
    /// repeat.
    twins: BTreeMap<String, Standing>,
    in_wrong_twin: Option<String>,
}

impl Store {
    /// The ids after `after` of the players who have leaderboard entries or ratings.
    pub(crate) async fn ranked_players(&self, after: PlayerId, limit: usize) -> Result<Vec<PlayerId>> {
        let sql = "SELECT player FROM (SELECT DISTINCT player FROM ranks WHERE player > $1 ORDER BY player LIMIT $2) AS ranked
            UNION SELECT player FROM (SELECT DISTINCT player FROM ratings WHERE player > $1 ORDER BY player LIMIT $2) AS rated
            ORDER BY player LIMIT $2";
        self.all(sql, &args![after, limit]).await
    }

    pub(crate) async fn audit_ranks(&self, player: PlayerId) -> Result<RankAudit> {
        let mut audit = RankAudit::default();
        // An erasure under way has left only some of them, which no page shows.
        let sql = "SELECT list, key, metrics, bot, EXISTS (SELECT 1 FROM rank_updates WHERE player = $1) AS is_moving
                   FROM ranks JOIN players ON id = player WHERE player = $1
            AND NOT EXISTS (SELECT 1 FROM rank_updates WHERE player = $1 AND action IN ('delete', 'leave'))";
        for row in self.all::<Row>(sql, &args![player]).await? {
            let (list, standing): (String, _) = (row.get("list")?, Standing::read(&row)?);
            if list.ends_with("/g") {
                audit.unexplained.insert((standing.game, list), standing);
            } else if list.ends_with("/p") {
                if board_of(&list).contest().is_some() && standing == Standing::without_games(player) {
                    audit.expected_overall.insert(list.clone(), standing.clone());
                }
                audit.stored_overall.insert(list, standing);
            } else {
                audit.twins.insert(sibling(&list, 'p'), standing);
                if !row.get::<bool>("is_moving")? && !list.ends_with(twin_letter(row.get("bot")?)) {
                    audit.in_wrong_twin = Some(list);
                }
            }
        }
        Ok(audit)
    }

    /// Whether every list of games that the finish counts for has its entry.
    pub(crate) async fn is_ranked(&self, finish: &Finish) -> Result<bool> {
        let (lists, key) = (Vec::from_iter(lists_of(finish).map(|(games, _)| games)), Standing::of(finish).key);
        let sql = "SELECT list FROM ranks WHERE list IN ($2, $3) AND $hidden_or_not AND key = $1";
        let args = args![&key, lists.first(), lists.get(1)];
        Ok(self.all::<String>(sql, &args).await?.len() == lists.len())
    }

    /// The lists whose stored counts, from which ranks are worked out, are wrong.
    pub(crate) async fn miscounted_lists(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT list FROM (
                SELECT list, start, size, lead(start, 1, $1) OVER (PARTITION BY list, level ORDER BY start) AS next FROM spans
            ) AS span WHERE size <> (
                SELECT count(*) FROM ranks WHERE list = span.list AND hidden = FALSE AND key >= start AND key < next)";
        self.all(sql, &args![super::counting::PAST_EVERY_KEY]).await
    }
}

impl RankAudit {
    /// The games that the player's unexplained entries name.
    pub(crate) fn games(&self) -> Vec<GameId> {
        let mut games: Vec<_> = self.unexplained.keys().map(|(game, _)| *game).collect();
        games.dedup();
        games.retain(|&game| game != GameId::default());
        games
    }

    /// The contests in which the player has an entry without a game, as for a round robin's games that were never begun.
    pub(crate) fn contests_with_walkovers(&self) -> Vec<String> {
        let without_game = self.unexplained.keys().filter(|(game, _)| *game == GameId::default());
        without_game.filter_map(|(_, list)| board_of(list).contest().map(Into::into)).collect()
    }

    /// Accounts for the stored entries that one of the player's finished games has earned.
    pub(crate) fn explain(&mut self, finish: &Finish) {
        let standing = Standing::of(finish);
        for (games, lists_of_players) in lists_of(finish) {
            let place = (finish.game, games);
            if self.unexplained.get(&place) == Some(&standing) {
                self.unexplained.remove(&place);
                lists_of_players.into_iter().for_each(|list| self.count_overall(list, &standing, &finish.board));
            }
        }
    }

    /// Accounts for the player's entry on a rating board.
    pub(crate) fn explain_rating(&mut self, last: &RatingChange) {
        self.expected_overall.extend([last.entry()]);
    }

    fn count_overall(&mut self, list: String, standing: &Standing, board: &Leaderboard) {
        let overall =
            self.expected_overall.get(&list).map_or_else(|| standing.clone(), |so_far| so_far.with(standing, board));
        self.expected_overall.insert(list, overall);
    }

    /// Describes the first stored entry that does not follow from the player's games.
    pub(crate) fn fault(&self) -> Option<String> {
        if let Some((game, list)) = self.unexplained.keys().next() {
            return Some(format!("the entry for game {game} on {list} is not what that game earned"));
        }
        let first_difference = |other: &BTreeMap<String, Standing>| {
            let mut lists = self.stored_overall.keys().chain(other.keys());
            lists.find(|list| self.stored_overall.get(*list) != other.get(*list)).cloned()
        };
        if let Some(list) = first_difference(&self.expected_overall) {
            return Some(format!("the entry on {list} does not follow from the player's games"));
        }
        let list = first_difference(&self.twins).or_else(|| self.in_wrong_twin.clone())?;
        Some(format!("the entry on {list} is missing or wrong among people or programs"))
    }
}
