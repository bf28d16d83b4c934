//! Takes one game's entries off their leaderboards, and ranks its players by their other games.

use super::entries::{Changes, Listing, own_unless_ahead};
use super::lists::{LENGTHS, board_of, names_under};
use super::{List, Standing};
use crate::engine::{BoardId, Finish, GameId, Leaderboard, Per, PeriodLength, PlayerId};
use crate::store::connection::{Connection, Row, args, past_prefix};
use crate::store::{Result, Store};

/// A game's entry on one leaderboard, for one of its players.
#[derive(Clone, Debug)]
pub(crate) struct GameEntry {
    pub(crate) board_id: BoardId,
    standing: Standing,
    /// The leaderboard's definition. Without it, the player is left with their best other game.
    pub(crate) board: Option<Leaderboard>,
}

impl GameEntry {
    pub(crate) fn of(finish: &Finish) -> Self {
        Self { board_id: finish.board_id.clone(), standing: Standing::of(finish), board: Some(finish.board.clone()) }
    }
}

impl Store {
    /// Finds a game's entries on one leaderboard, or on all, without its history or rules. A contest's include its
    /// deals'.
    pub(crate) async fn entries_of_game(&self, game: GameId, board: Option<&BoardId>) -> Result<Vec<GameEntry>> {
        let sql = "SELECT list, key, metrics FROM seats $then_join ranks
                   WHERE game = $1 AND ranks.player = seats.player AND list >= $3 AND list < $4
                       AND list LIKE '%/all/g' AND substr(key, length(key) - 31, 16) = $2";
        let lists = board.map_or_else(|| String::new()..past_prefix(""), names_under);
        let rows = self.all(sql, &args![game, &game.0.as_bytes()[..], lists.start, lists.end]).await?;
        let entry = |row: &Row| {
            let board_id = board_of(&row.get::<String>("list")?);
            Ok(GameEntry { board_id, standing: Standing::read(row)?, board: None })
        };
        rows.iter().map(entry).collect()
    }
}

pub(in crate::store) async fn strike(connection: &mut Connection, game: GameId, entries: &[GameEntry]) -> Result<()> {
    let sql = "UPDATE games SET struck = TRUE, unranked_since = coalesce(unranked_since,
                   CASE WHEN NOT EXISTS (SELECT 1 FROM rating_changes WHERE game = $1) THEN coalesce(finished_at, updated_at) END) WHERE id = $1";
    connection.run(sql, &args![game]).await?;
    remove(connection, entries).await
}

/// Deletes a contest's leaderboards, with all that is left on them.
pub(in crate::store) async fn remove_contest(connection: &mut Connection, id: &str) -> Result<()> {
    let standings = BoardId::of_contest(id, None);
    let names = names_under(&standings);
    for (table, column) in [("ranks", "list"), ("spans", "list"), ("boards", "id")] {
        let sql = format!("DELETE FROM {table} WHERE {column} >= $1 AND {column} < $2");
        connection.run(&sql, &args![&names.start, &names.end]).await?;
    }
    connection.run("DELETE FROM boards WHERE id = $1", &args![&standings]).await.map(drop)
}

pub(in crate::store) async fn remove(connection: &mut Connection, entries: &[GameEntry]) -> Result<()> {
    let unknown = Leaderboard::of_games("", &[]);
    for GameEntry { board_id, standing: Standing { key, player, at, .. }, board } in entries {
        // The entries of a player who has left are gone, or on their way out.
        let Some(listing) = Listing::of(connection, *player, board_id).await? else { continue };
        let list = |length, per| List::around(board_id, length, at.to_utc().date(), per);
        for (of_games, of_players) in LENGTHS {
            let sql = "DELETE FROM ranks WHERE list = $1 AND $hidden_or_not AND key = $2";
            if !connection.run(sql, &args![&list(of_games, Per::Game).name(), key]).await? {
                continue;
            }
            for &length in of_players {
                let (list, board) = (list(length, Per::Player), board.as_ref().unwrap_or(&unknown));
                let results = results_in(connection, list, *player, board).await?;
                let mut changes = Changes::default();
                changes.delete(*player, &list.name());
                if let Some(overall) = results.into_iter().reduce(|so_far, next| so_far.with(&next, board)) {
                    changes.insert(listing, list.name(), overall);
                }
                changes.write(connection).await?;
            }
        }
    }
    Ok(())
}

/// Reads what a player's entry in a list of players is made of: their games, or for a week or a month their daily
/// entries.
async fn results_in(
    connection: &mut Connection,
    list: List<'_>,
    player: PlayerId,
    board: &Leaderboard,
) -> Result<Vec<Standing>> {
    if matches!(list.period.length, PeriodLength::Week | PeriodLength::Month) {
        let days = list.names_by_day();
        let wanted: Vec<_> = days.iter().map(|day| (player, day.as_str(), None)).collect();
        return Ok(own_unless_ahead(connection, &wanted).await?.into_iter().filter_map(|(_, entry)| entry).collect());
    }
    // While a ban is being imposed or lifted, some entries are hidden and some are not.
    let sql = "SELECT * FROM (SELECT key, metrics FROM ranks WHERE player = $1 AND list = $2 AND hidden = FALSE ORDER BY key LIMIT $3) AS shown
               UNION ALL
               SELECT * FROM (SELECT key, metrics FROM ranks WHERE player = $1 AND list = $2 AND hidden = TRUE ORDER BY key LIMIT $3) AS hidden";
    let (games, needed) = (List { per: Per::Game, ..list }.name(), if board.sums_games { i64::MAX } else { 1 });
    connection.all(sql, &args![player, &games, needed]).await?.iter().map(Standing::read).collect()
}
