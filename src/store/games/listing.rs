//! Lists of games.

use std::ops::RangeInclusive;

use crate::engine::{GameId, PlayerId, Status, Timestamp, Version};
use crate::model::{Audience, GameFilter};
use crate::store::connection::{Arg, Row, args, from_row};
use crate::store::{Result, Store};

const OUTDATED: &str = "FROM games WHERE kind = $1 AND rules < $2";

/// What a game's row tells without its history.
pub(crate) struct GameOutline {
    pub(crate) id: GameId,
    /// An upper bound of the game's version, which is exact in a finished game.
    pub(crate) version: Version,
    /// The times at which the game may finish or have finished. It is one moment if that was stored.
    pub(crate) finished: RangeInclusive<Timestamp>,
    pub(crate) creator: PlayerId,
    pub(crate) contest: Option<String>,
    /// Whether the game has notes, or can still get some.
    pub(crate) may_have_notes: bool,
}

from_row!(GameOutline { id, creator, contest, may_have_notes } |row| {
    version: row.get::<Option<_>>("last_version")?.unwrap_or(Version::MAX),
    finished: row.get("earliest")?..=row.get::<Option<_>>("latest")?.unwrap_or(Timestamp(i64::MAX)),
});

impl Store {
    /// The outlines of these games, in the order of their ids.
    pub(crate) async fn outlines(&self, ids: &[GameId]) -> Result<Vec<GameOutline>> {
        let sql = "SELECT id, creator, contest, coalesce(finished_at, updated_at) AS earliest,
                CASE WHEN status = 'finished' THEN coalesce(finished_at, unranked_since, updated_at) END AS latest,
                CASE WHEN status = 'finished' THEN version END AS last_version,
                status <> 'finished' OR (SELECT min(notes.version) FROM notes WHERE game = id) IS NOT NULL AS may_have_notes
            FROM games WHERE id IN $ids ORDER BY id";
        self.connection().await?.for_ids(sql, ids).await
    }

    /// The ids of up to `limit` finished games that have reached this version, in no order.
    pub(crate) async fn long_games(&self, version: Version, limit: usize) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM games WHERE status = 'finished' AND version $no_number_index >= $1 ORDER BY version $no_number_index DESC LIMIT $2";
        self.all(sql, &args![version, limit]).await
    }

    /// The ids of up to `limit` games that finished since `since`, or whose contest closes no earlier, in no order.
    pub(crate) async fn recent_games(&self, since: Timestamp, limit: usize) -> Result<Vec<GameId>> {
        const FINISH: &str = "coalesce(finished_at, unranked_since, updated_at)";
        let sql = format!(
            "SELECT id FROM (SELECT id FROM games WHERE status = 'finished' AND {FINISH} >= $1 ORDER BY {FINISH} DESC LIMIT $2) AS recent
             UNION ALL
             SELECT games.id FROM contests $then_join games WHERE closes_at >= $1 AND contest = contests.id LIMIT $2"
        );
        self.all(&sql, &args![since, limit]).await
    }

    /// The ids after `after` of a kind's unfinished games whose rules are older than `rules`.
    pub(crate) async fn outdated_games(
        &self,
        kind: &str,
        rules: u32,
        after: GameId,
        limit: usize,
    ) -> Result<Vec<GameId>> {
        let in_status = |status| {
            format!(
                "SELECT id FROM (SELECT id {OUTDATED} AND status = '{status}' AND id > $3 ORDER BY id LIMIT $4) AS {status}"
            )
        };
        let sql = format!("{} UNION ALL {} ORDER BY id LIMIT $4", in_status("waiting"), in_status("active"));
        self.all(&sql, &args![kind, rules, after, limit]).await
    }

    pub(crate) async fn count_outdated_games(&self, kind: &str, rules: u32) -> Result<u64> {
        let sql = format!("SELECT count(*) {OUTDATED} AND status IN ('waiting', 'active')");
        Ok(self.first(&sql, &args![kind, rules]).await?.unwrap_or(0))
    }

    /// The ids and creators of a kind's newest games in a status, without contests' games and finished games that are
    /// unranked. With `needs_level`, it leaves out games on a map of the player's own too.
    pub(crate) async fn public_games(
        &self,
        kind: &str,
        status: Status,
        needs_level: bool,
    ) -> Result<Vec<(GameId, PlayerId)>> {
        // The inner `LIMIT` bounds the search among games that are left out.
        let sql = "SELECT id, creator FROM (
                SELECT id, creator, contest, unranked_since, level IS NOT NULL AS has_level
                FROM games WHERE kind = $1 AND status = $2 ORDER BY id DESC LIMIT 1000
            ) AS newest WHERE contest IS NULL AND unranked_since IS NULL AND (has_level OR NOT $3) ORDER BY id DESC LIMIT 25";
        let rows = self.all::<Row>(sql, &args![kind, status, needs_level]).await?;
        rows.iter().map(|row| Ok((row.get("id")?, row.get("creator")?))).collect()
    }

    /// The ids of games older than `before`, newest first.
    pub(crate) async fn game_ids(
        &self,
        filter: &GameFilter,
        before: Option<GameId>,
        limit: usize,
    ) -> Result<Vec<GameId>> {
        self.ids_from(filter, before.unwrap_or(GameId::from_u128(u128::MAX)), ("<", "DESC"), limit).await
    }

    /// The ids of games newer than `after`, oldest first.
    pub(crate) async fn game_ids_after(&self, filter: &GameFilter, after: GameId, limit: usize) -> Result<Vec<GameId>> {
        self.ids_from(filter, after, (">", "ASC"), limit).await
    }

    async fn ids_from(
        &self,
        filter: &GameFilter,
        start: GameId,
        (beyond, order): (&str, &str),
        limit: usize,
    ) -> Result<Vec<GameId>> {
        let mut args = args![start, limit].to_vec();
        let is_unfinished = filter.status.is_some_and(|status| status != Status::Finished);
        // The filter that narrows the search most leads, and `$no_index` keeps the others off their indexes.
        let (source, id, kind_column, status_column) = match (filter.player, &filter.room) {
            (None, _) if filter.contest.is_some() => ("games WHERE", "id", "kind $no_index", "status $no_index"),
            (None, None) => ("games WHERE", "id", "kind", "status"),
            (None, Some(_)) if is_unfinished => {
                ("games WHERE status <> 'finished' AND", "id", "kind $no_index", "status $no_index")
            }
            (None, Some(_)) => ("games WHERE", "id", "kind $no_index", "status $no_index"),
            (Some(_), _) if filter.room.is_some() || filter.contest.is_some() => {
                ("games $then_join seats WHERE game = id AND", "id", "games.kind $no_index", "games.status $no_index")
            }
            (Some(_), _) if is_unfinished || filter.kind.is_none() => {
                ("seats WHERE", "game", "kind $no_index", "status")
            }
            (Some(_), _) => ("seats WHERE", "game", "kind", "status $no_index"),
        };
        let mut sql = format!("SELECT {id} FROM {source} {id} {beyond} $1");
        for (column, value) in [
            ("player", filter.player.map(Arg::from)),
            ("contest", filter.contest.as_ref().map(Arg::from)),
            ("room", filter.room.as_ref().map(Arg::from)),
            (kind_column, filter.kind.map(Arg::from)),
            (status_column, filter.status.map(Arg::from)),
        ] {
            if let Some(value) = value {
                args.push(value);
                sql += &format!(" AND {column} = ${}", args.len());
            }
        }
        if let (Audience::Public(viewer), None | Some(Status::Waiting)) = (filter.audience, filter.status) {
            args.push(viewer.into());
            let (table, viewer) = (if id == "id" { "games" } else { "seats" }, args.len());
            sql += &format!(
                " AND ({table}.status $no_index <> 'waiting' OR (SELECT listed FROM games AS same WHERE same.id = {table}.{id})
                  OR (SELECT TRUE FROM seats AS own WHERE own.player = ${viewer} AND own.game = {table}.{id}))"
            );
        }
        self.all(&format!("{sql} ORDER BY {id} {order} LIMIT $2"), &args).await
    }
}
