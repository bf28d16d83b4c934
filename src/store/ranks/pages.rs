//! Reading leaderboards. Pages are found by key, and their ranks from the spans' counts.

use std::collections::HashSet;
use std::ops::Range;

use super::lists::{OF_CONTESTS, board_of};
use super::updates::withdrawn;
use super::{List, Standing};
use crate::engine::levels::ID_DIGITS;
use crate::engine::{BoardId, GameId, Per, PlayerId};
use crate::store::connection::{Arg, Row, args, from_row};
use crate::store::{Result, Store};

/// A leaderboard entry with its rank and its player's details.
#[derive(Clone, Debug)]
pub(crate) struct RankRow {
    pub(crate) rank: u64,
    pub(crate) standing: Standing,
    pub(crate) name: String,
    pub(crate) bot: bool,
}

/// A leaderboard, with the place of its level if a pack holds that.
pub(crate) struct PlacedBoard {
    pub(crate) id: String,
    pub(crate) pack_name: Option<String>,
    pub(crate) number: Option<u32>,
    pub(crate) title: Option<String>,
}

from_row!(PlacedBoard { id, pack_name, number, title });

// In these statements `$1` is a key, `$2` a count of entries, and the parameters after them name the stored lists.

/// The query for a page of a leaderboard. It is one statement, so that the page, its first rank and the total agree.
fn page_sql(lists: &[String], withdrawn: &str) -> String {
    let names = Vec::from_iter((3..3 + lists.len()).map(|number| format!("(${number})"))).join(",");
    let page = merged_sql(lists, withdrawn, "key, player, metrics", "key >= $1", "key");
    format!("
    WITH lists (stored) AS (VALUES {names}),
    starts AS MATERIALIZED (SELECT stored,
        (SELECT start FROM spans WHERE list = stored AND level = 1 AND start <= $1 ORDER BY start DESC LIMIT 1) AS wide,
        (SELECT start FROM spans WHERE list = stored AND level = 0 AND start <= $1 ORDER BY start DESC LIMIT 1) AS narrow
        FROM lists),
    withdrawn AS MATERIALIZED (SELECT key FROM ({withdrawn}) AS players $then_join lists $then_join ranks
        WHERE ranks.player = players.player AND list = stored AND hidden = FALSE),
    counts AS MATERIALIZED (SELECT
        sum((SELECT coalesce(sum(size), 0) FROM spans WHERE list = stored AND level = 1))
        - (SELECT count(*) FROM withdrawn) AS total,
        sum((SELECT coalesce(sum(size), 0) FROM spans WHERE list = stored AND level = 1 AND start < wide)
            + (SELECT coalesce(sum(size), 0) FROM spans WHERE list = stored AND level = 0 AND start >= wide AND start < narrow)
            + (SELECT count(*) FROM ranks WHERE list = stored AND hidden = FALSE AND key >= narrow AND key < $1))
        - (SELECT count(*) FROM withdrawn WHERE key < $1) AS ahead
        FROM starts),
    page AS MATERIALIZED ({page})
    SELECT CAST(total AS BIGINT) AS total, CAST(ahead AS BIGINT) AS ahead, key, metrics, name, bot
    FROM counts LEFT JOIN page ON TRUE LEFT JOIN players ON id = player ORDER BY key")
}

/// Selects the first entries of all the lists together, and reads no more than that many of each.
fn merged_sql(lists: &[String], withdrawn: &str, columns: &str, condition: &str, order: &str) -> String {
    let of_list = |number| {
        format!(
            "SELECT * FROM (SELECT {columns} FROM ranks WHERE list = ${number} AND hidden = FALSE AND {condition}
                AND player NOT IN ({withdrawn}) ORDER BY {order} LIMIT $2) AS part"
        )
    };
    format!("{} ORDER BY {order} LIMIT $2", Vec::from_iter((3..3 + lists.len()).map(of_list)).join(" UNION ALL "))
}

fn merged_args<'a>(key: &'a [u8], count: usize, lists: &'a [String]) -> Vec<Arg<'a>> {
    args![key, count].into_iter().chain(lists.iter().map(Arg::from)).collect()
}

impl Store {
    /// Reads a list's entries from the key `from` on, and gives them with the length of the whole list.
    pub(crate) async fn ranks(&self, list: List<'_>, from: &[u8], limit: usize) -> Result<(Vec<RankRow>, u64)> {
        let lists = list.stored_names();
        let sql = page_sql(&lists, withdrawn(list.is_of_contest()));
        let (mut rows, mut total) = (Vec::new(), 0);
        for (row, place) in self.all::<Row>(&sql, &merged_args(from, limit, &lists)).await?.iter().zip(1..) {
            total = row.get("total")?;
            if let Some(name) = row.get("name")? {
                let rank = row.get::<i64>("ahead")? as u64 + place;
                rows.push(RankRow { rank, standing: Standing::read(row)?, name, bot: row.get("bot")? });
            }
        }
        Ok((rows, total))
    }

    /// The key of the player's best entry in a list.
    pub(crate) async fn best_key(&self, list: List<'_>, player: PlayerId) -> Result<Option<Vec<u8>>> {
        let withdrawn = withdrawn(list.is_of_contest());
        let sql = &format!(
            "SELECT key FROM ranks WHERE player = $1 AND list = $2 AND NOT hidden AND player NOT IN ({withdrawn})"
        );
        self.first(sql, &args![player, &List { per: Per::Player, ..list }.name()]).await
    }

    /// The player's games that have an entry on a board.
    pub(crate) async fn games_on_board(&self, player: PlayerId, board: &BoardId) -> Result<HashSet<GameId>> {
        let sql = "SELECT key, metrics FROM ranks WHERE player = $1 AND list = $2 || '/all/g'";
        self.all(sql, &args![player, board]).await?.iter().map(|row| Ok(Standing::read(row)?.game)).collect()
    }

    /// The key of the entry `count` places above `key`, or as near as the list allows. `None` at the top.
    pub(crate) async fn key_above(&self, list: List<'_>, key: &[u8], count: usize) -> Result<Option<Vec<u8>>> {
        let lists = list.stored_names();
        let above = merged_sql(&lists, withdrawn(list.is_of_contest()), "key", "key < $1", "key DESC");
        let sql = format!("SELECT key FROM ({above}) AS above ORDER BY key LIMIT 1");
        self.first(&sql, &merged_args(key, count, &lists)).await
    }

    /// The first `limit` leaderboards outside contests on which the player has entries.
    pub(crate) async fn boards_of(&self, player: PlayerId, limit: usize) -> Result<Vec<BoardId>> {
        let Range { start, end } = OF_CONTESTS;
        let sql = format!("SELECT min(list) FROM (
                SELECT * FROM (SELECT list FROM ranks WHERE player = $1 AND list >= $2 AND list < '{start}' ORDER BY list LIMIT 1) AS before
                UNION ALL
                SELECT * FROM (SELECT list FROM ranks WHERE player = $1 AND list >= $2 AND list >= '{end}' ORDER BY list LIMIT 1) AS after
            ) AS either");
        let (mut connection, mut boards) = (self.connection().await?, Vec::new());
        while boards.len() < limit {
            // `0` comes just after `/`, so this jumps over the board's other entries, however many.
            let past = boards.last().map(|board| format!("{board}0")).unwrap_or_default();
            let Some(list) = connection.first::<Option<String>>(&sql, &args![player, past]).await?.flatten() else {
                break;
            };
            boards.push(board_of(&list));
        }
        Ok(boards)
    }

    /// The ids after `after` of the leaderboards that have entries, without those of a contest's single deals.
    pub(crate) async fn board_ids(&self, kind: Option<&str>, after: &str, limit: usize) -> Result<Vec<String>> {
        let (of_deals, has_entries) = (format!("{}%.%", OF_CONTESTS.start), has_entries());
        let of_kind = if kind.is_some() { "kind = $3" } else { "$3 IS NULL" };
        let sql = format!(
            "SELECT id FROM boards WHERE {of_kind} AND id > $1 AND id NOT LIKE $4 AND {has_entries} ORDER BY id LIMIT $2"
        );
        self.all(&sql, &args![after, limit, kind, of_deals]).await
    }

    /// A kind's leaderboards that have entries, outside contests. The one named `first` leads, and those of levels
    /// follow by their pack's age and their number.
    pub(crate) async fn boards_in_order(&self, kind: &str, first: &str, limit: usize) -> Result<Vec<PlacedBoard>> {
        const ORDER: &str = "id <> $2, number IS NULL, created_at, pack, number, id";
        let (level, has_entries) = (format!("substr(boards.id, length(boards.kind) + 2, {ID_DIGITS})"), has_entries());
        // The inner `LIMIT` keeps the sort apart, so that only the boards that are taken are checked for entries.
        let sql = format!(
            "SELECT id, (SELECT name FROM packs WHERE packs.id = pack) AS pack_name, number, title FROM (
                SELECT id, created_at, pack, number, title FROM boards LEFT JOIN pack_levels ON level = {level}
                    AND pack $no_index = (SELECT pack FROM pack_levels AS place $then_join packs
                        WHERE place.level = {level} AND packs.id = place.pack AND NOT hidden ORDER BY place.created_at, place.pack LIMIT 1)
                    AND number $no_number_index = (SELECT min(number) FROM pack_levels AS twin
                        WHERE twin.level = {level} AND twin.created_at = pack_levels.created_at AND twin.pack $no_index = pack_levels.pack)
                WHERE kind = $1 AND id NOT LIKE $3 ORDER BY {ORDER} LIMIT {}
            ) AS sorted WHERE {has_entries} ORDER BY {ORDER} LIMIT $4",
            i64::MAX
        );
        self.all(&sql, &args![kind, first, format!("{}%", OF_CONTESTS.start), limit]).await
    }
}

/// The condition that the board `id` shows an entry. It is not `EXISTS`, which PostgreSQL may plan as a scan of all
/// ranks for each board.
fn has_entries() -> String {
    format!(
        "(SELECT key FROM ranks WHERE list = id || '/all/p' AND hidden = FALSE AND player NOT IN ({})
          ORDER BY key LIMIT 1) IS NOT NULL",
        withdrawn(false)
    )
}
