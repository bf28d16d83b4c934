//! Takes one game's entries off their leaderboards, and ranks its players by their other games.

use super::standing::Standing;
use super::{Listing, delete_from_lists, insert, lists_of, sibling};
use crate::engine::{Finish, GameId, Leaderboard, Per, PlayerId};
use crate::store::connection::{Connection, args, past_prefix};
use crate::store::{Result, Store};

/// A game's entry in one list of games.
#[derive(Clone, Debug)]
pub(crate) struct GameEntry {
    list: String,
    key: Vec<u8>,
    player: PlayerId,
    /// `None` if it is not known, which leaves the player their best other game.
    pub(crate) board: Option<Leaderboard>,
}

impl GameEntry {
    pub(crate) fn all_of(finish: &Finish) -> impl Iterator<Item = Self> {
        let entry = |list| Self {
            list,
            key: Standing::of(finish).key,
            player: finish.player,
            board: Some(finish.board.clone()),
        };
        lists_of(finish, Per::Game).into_iter().map(entry)
    }

    pub(crate) fn board_id(&self) -> &str {
        self.list.split('/').next().unwrap_or_default()
    }
}

impl Store {
    /// A game's entries on the boards whose ids start with `prefix`. It works without the game's history and rules.
    pub(crate) async fn entries_of_game(&self, game: GameId, prefix: &str) -> Result<Vec<GameEntry>> {
        let sql = "SELECT list, key, ranks.player FROM seats CROSS JOIN ranks
                   WHERE game = $1 AND ranks.player = seats.player AND list >= $3 AND list < $4
                       AND list LIKE '%/g' AND substr(key, length(key) - 31, 16) = $2";
        let past = past_prefix(prefix);
        let rows = self.connection().await?.all(sql, &args![game, &game.0.as_bytes()[..], prefix, &past]).await?;
        Ok(rows.into_iter().map(|(list, key, player)| GameEntry { list, key, player, board: None }).collect())
    }
}

pub(in crate::store) async fn strike(connection: &mut Connection, game: GameId, entries: &[GameEntry]) -> Result<()> {
    let sql = "UPDATE games SET struck = TRUE, unranked_since = coalesce(unranked_since,
                   CASE WHEN NOT EXISTS (SELECT 1 FROM rating_changes WHERE game = $1) THEN coalesce(finished_at, updated_at) END) WHERE id = $1";
    connection.run(sql, &args![game]).await?;
    remove(connection, entries).await
}

pub(in crate::store) async fn remove(connection: &mut Connection, entries: &[GameEntry]) -> Result<()> {
    for entry in entries {
        // The entries of a player who has left are gone, or on their way out.
        let Some(listing) = Listing::of(connection, entry.player).await? else { continue };
        let sql = "DELETE FROM ranks WHERE list = $1 AND hidden IN (FALSE, TRUE) AND key = $2";
        if connection.run(sql, &args![&entry.list, &entry.key]).await? {
            let (list, overall) = (sibling(&entry.list, 'p'), overall_without(connection, entry).await?);
            delete_from_lists(connection, entry.player, std::slice::from_ref(&list)).await?;
            insert(connection, listing, overall.map(|standing| (list, standing)).into_iter().collect()).await?;
        }
    }
    Ok(())
}

/// What the player's other games in a deleted entry's list come to.
async fn overall_without(connection: &mut Connection, entry: &GameEntry) -> Result<Option<Standing>> {
    let unknown = Leaderboard::of_games("", &[]);
    let board = entry.board.as_ref().unwrap_or(&unknown);
    // While a ban is being imposed or lifted, some entries are hidden and some are not.
    let sql = "SELECT * FROM (SELECT key, metrics FROM ranks WHERE player = $1 AND list = $2 AND hidden = FALSE ORDER BY key LIMIT $3) AS shown
               UNION ALL
               SELECT * FROM (SELECT key, metrics FROM ranks WHERE player = $1 AND list = $2 AND hidden = TRUE ORDER BY key LIMIT $3) AS hidden";
    let needed = if board.sums_games { i64::MAX } else { 1 };
    let mut overall: Option<Standing> = None;
    for (key, metrics) in connection.all::<(Vec<u8>, Vec<u8>)>(sql, &args![entry.player, &entry.list, needed]).await? {
        let standing = Standing::read(key, &metrics)?;
        overall = Some(overall.map_or_else(|| standing.clone(), |so_far| so_far.with(&standing, board)));
    }
    Ok(overall)
}
