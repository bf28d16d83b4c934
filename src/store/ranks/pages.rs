//! Reading leaderboards. Pages are found by key, and their ranks from the spans' counts.

use std::sync::LazyLock;

use super::updates::WITHDRAWN;
use super::{List, Standing};
use crate::engine::{Per, PlayerId};
use crate::store::connection::args;
use crate::store::{Result, Store};

/// An entry with its rank and its player's details.
#[derive(Clone, Debug)]
pub(crate) struct RankRow {
    pub(crate) rank: u64,
    pub(crate) standing: Standing,
    pub(crate) name: String,
    pub(crate) bot: bool,
}

// One statement, so that the page, its first rank and the total are of the same moment.
static PAGE: LazyLock<String> = LazyLock::new(|| {
    format!("
    WITH starts AS MATERIALIZED (SELECT
        (SELECT start FROM spans WHERE list = $1 AND level = 1 AND start <= $2 ORDER BY start DESC LIMIT 1) AS wide,
        (SELECT start FROM spans WHERE list = $1 AND level = 0 AND start <= $2 ORDER BY start DESC LIMIT 1) AS narrow),
    withdrawn AS MATERIALIZED (SELECT key FROM ({WITHDRAWN}) AS players CROSS JOIN ranks
        WHERE ranks.player = players.player AND list = $1 AND hidden = FALSE),
    counts AS MATERIALIZED (SELECT
        (SELECT coalesce(sum(size), 0) FROM spans WHERE list = $1 AND level = 1) - (SELECT count(*) FROM withdrawn) AS total,
        (SELECT coalesce(sum(size), 0) FROM spans WHERE list = $1 AND level = 1 AND start < wide)
        + (SELECT coalesce(sum(size), 0) FROM spans WHERE list = $1 AND level = 0 AND start >= wide AND start < narrow)
        + (SELECT count(*) FROM ranks WHERE list = $1 AND hidden = FALSE AND key >= narrow AND key < $2)
        - (SELECT count(*) FROM withdrawn WHERE key < $2) AS ahead
        FROM starts),
    page AS MATERIALIZED (
        SELECT key, player, metrics FROM ranks WHERE list = $1 AND hidden = FALSE AND key >= $2
        AND player NOT IN ({WITHDRAWN}) ORDER BY key LIMIT $3)
    SELECT CAST(total AS BIGINT), CAST(ahead AS BIGINT), key, metrics, name, bot
    FROM counts LEFT JOIN page ON TRUE LEFT JOIN players ON id = player ORDER BY key")
});

impl Store {
    /// The entries from the key `from` on, and the length of the whole list.
    pub(crate) async fn ranks(&self, list: List<'_>, from: &[u8], limit: usize) -> Result<(Vec<RankRow>, u64)> {
        type Row = (i64, i64, Option<Vec<u8>>, Option<Vec<u8>>, Option<String>, Option<bool>);
        let found: Vec<Row> = self.connection().await?.all(&PAGE, &args![&list.name(), from, limit]).await?;
        let total = found.first().map_or(0, |row| row.0 as u64);
        let mut rows = Vec::new();
        for (row, place) in found.into_iter().zip(1..) {
            if let (_, ahead, Some(key), Some(metrics), Some(name), Some(bot)) = row {
                rows.push(RankRow { rank: ahead as u64 + place, standing: Standing::read(key, &metrics)?, name, bot });
            }
        }
        Ok((rows, total))
    }

    /// The key of the player's best entry.
    pub(crate) async fn best_key(&self, list: List<'_>, player: PlayerId) -> Result<Option<Vec<u8>>> {
        let sql = &format!(
            "SELECT key FROM ranks WHERE player = $1 AND list = $2 AND NOT hidden AND player NOT IN ({WITHDRAWN})"
        );
        Ok(self.connection().await?.column(sql, &args![player, &List { per: Per::Player, ..list }.name()]).await?.pop())
    }

    /// The key `count` entries above `key`, or as near as the list allows; `None` at the top.
    pub(crate) async fn key_above(&self, list: List<'_>, key: &[u8], count: usize) -> Result<Option<Vec<u8>>> {
        let sql = &format!(
            "SELECT key FROM (SELECT key FROM ranks WHERE list = $1 AND hidden = FALSE AND key < $2
                AND player NOT IN ({WITHDRAWN}) ORDER BY key DESC LIMIT $3) AS above ORDER BY key LIMIT 1"
        );
        Ok(self.connection().await?.column(sql, &args![&list.name(), key, count]).await?.pop())
    }

    /// The first `limit` boards that the player has entries on, contests' apart.
    pub(crate) async fn boards_of(&self, player: PlayerId, limit: usize) -> Result<Vec<String>> {
        let (mut connection, mut boards) = (self.connection().await?, Vec::<String>::new());
        while boards.len() < limit {
            // `0` comes just after `/`, so this jumps over the board's other entries, however many.
            let past = boards.last().map(|board| format!("{board}0")).unwrap_or_default();
            // In the same way `/` comes just after `.`, which leaves out contests.
            let sql = "SELECT min(list) FROM (
                           SELECT * FROM (SELECT list FROM ranks WHERE player = $1 AND list >= $2 AND list < 'contest.' ORDER BY list LIMIT 1) AS before
                           UNION ALL
                           SELECT * FROM (SELECT list FROM ranks WHERE player = $1 AND list >= $2 AND list >= 'contest/' ORDER BY list LIMIT 1) AS after
                       ) AS either";
            let Some(list) = connection.column::<Option<String>>(sql, &args![player, &past]).await?.pop().flatten()
            else {
                break;
            };
            boards.extend(list.split('/').next().map(String::from));
        }
        Ok(boards)
    }

    /// The ids after `after` of the boards that have entries. Those of single deals are left out.
    pub(crate) async fn board_ids(
        &self,
        kind: Option<&str>,
        with_contests: bool,
        after: &str,
        limit: usize,
    ) -> Result<Vec<String>> {
        let of_kind = if kind.is_some() { "kind = $3" } else { "$3 IS NULL" };
        let sql = format!(
            "SELECT id FROM boards WHERE {of_kind} AND id > $1 AND id NOT LIKE $4
            AND EXISTS (SELECT 1 FROM ranks WHERE list = id || '/all/p' AND hidden = FALSE AND player NOT IN ({WITHDRAWN}))
            ORDER BY id LIMIT $2"
        );
        self.connection()
            .await?
            .column(&sql, &args![after, limit, kind, if with_contests { "contest.%.%" } else { "contest.%" }])
            .await
    }
}
