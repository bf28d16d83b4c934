//! Reading and listing games.

use std::ops::RangeInclusive;

use uuid::Uuid;

use super::link::{Arg, Link, args};
use super::{Result, Store, StoreError};
use crate::engine::{Origin, Seed, Status, Timestamp, Version, json};

/// What is stored of a game when it is created.
#[derive(Clone, Debug)]
pub(crate) struct GameRecord {
    pub(crate) origin: Origin,
    pub(crate) kind: String,
    pub(crate) rules: u32,
    pub(crate) options: String,
    pub(crate) room: Option<String>,
    /// JSON.
    pub(crate) level: Option<String>,
}

/// What lists and timers need to know of a game without replaying it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub(crate) status: Status,
    /// When the server must next act by itself.
    pub(crate) wake_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GameFilter {
    pub(crate) kind: Option<&'static str>,
    pub(crate) status: Option<Status>,
    pub(crate) player: Option<Uuid>,
    pub(crate) room: Option<String>,
}

impl Store {
    /// The ids of games older than `before`, newest first.
    pub(crate) async fn game_ids(&self, filter: &GameFilter, before: Option<Uuid>, limit: usize) -> Result<Vec<Uuid>> {
        let status = filter.status.map(|status| json::word(&status));
        let mut args = args![before.unwrap_or(Uuid::max()), limit].to_vec();
        let (source, order) = match filter.player {
            Some(_) => ("seats CROSS JOIN games WHERE id = game AND", "game"),
            None => ("games WHERE", "id"),
        };
        // A player or a room narrows the search most, so other filters are kept off their indexes.
        let unindexed = if filter.player.is_some() || filter.room.is_some() { " || ''" } else { "" };
        let mut sql = format!("SELECT id FROM {source} {order} < $1");
        for (column, value) in [
            ("player".to_owned(), filter.player.map(Arg::from)),
            ("room".to_owned(), filter.room.as_ref().map(Arg::from)),
            (format!("kind{unindexed}"), filter.kind.map(Arg::from)),
            (format!("status{unindexed}"), status.as_ref().map(Arg::from)),
        ] {
            if let Some(value) = value {
                args.push(value);
                sql += &format!(" AND {column} = ${}", args.len());
            }
        }
        self.link().await?.column(&format!("{sql} ORDER BY {order} DESC LIMIT $2"), &args).await
    }

    /// The room's unfinished game.
    pub(crate) async fn game_in_room(&self, room: &str) -> Result<Option<Uuid>> {
        let sql = "SELECT id FROM games WHERE room = $1 AND status <> 'finished'";
        Ok(self.link().await?.column(sql, &args![room]).await?.pop())
    }

    /// Whether any game, finished or not, is stored with this room.
    pub(crate) async fn has_room(&self, room: &str) -> Result<bool> {
        let sql = "SELECT id FROM games WHERE room = $1 LIMIT 1";
        Ok(self.link().await?.first::<(Uuid,)>(sql, &args![room]).await?.is_some())
    }

    /// Games in which the server should have acted by `now`, or that seem idle since `idle_since`.
    pub(crate) async fn due_games(&self, now: Timestamp, idle_since: Timestamp, limit: usize) -> Result<Vec<Uuid>> {
        let sql = "SELECT id FROM (SELECT id FROM games WHERE wake_at <= $1 ORDER BY wake_at LIMIT $3) AS woken
            UNION SELECT id FROM (
                SELECT id FROM games WHERE status <> 'finished' AND updated_at <= $2 ORDER BY updated_at LIMIT $3
            ) AS idle";
        self.link().await?.column(sql, &args![now, idle_since, limit]).await
    }

    /// The status under which a game is listed, and whether its entries were struck off.
    pub(crate) async fn listing(&self, id: Uuid) -> Result<(String, bool)> {
        self.link()
            .await?
            .first("SELECT status, struck FROM games WHERE id = $1", &args![id])
            .await?
            .ok_or(StoreError::Missing)
    }

    pub(crate) async fn count_games(&self) -> Result<u64> {
        let count = self.link().await?.first::<(i64,)>("SELECT count(*) FROM games", &[]).await?;
        Ok(count.map_or(0, |(count,)| count as u64))
    }
}

pub(super) async fn read(link: &mut Link, id: Uuid) -> Result<Option<(GameRecord, Version)>> {
    type Row = (i64, String, i64, String, Vec<u8>, bool, Uuid, i64, Option<String>, Option<String>);
    let sql = "SELECT version, kind, rules, options, seed, seed_chosen, creator, created_at, room, level FROM games WHERE id = $1";
    let Some((version, kind, rules, options, seed, seed_chosen, creator, created_at, room, level)) =
        link.first::<Row>(sql, &args![id]).await?
    else {
        return Ok(None);
    };
    let seed = Seed(seed.try_into().map_err(|_| StoreError::Damaged("its seed is not 32 bytes long".into()))?);
    let origin = Origin { id, seed, seed_chosen, creator, created_at: Timestamp(created_at) };
    Ok(Some((GameRecord { origin, kind, rules: rules as u32, options, room, level }, version as Version)))
}

pub(super) async fn read_chunks(
    link: &mut Link,
    game: Uuid,
    versions: RangeInclusive<Version>,
) -> Result<Vec<Vec<u8>>> {
    let sql = "SELECT entries FROM chunks WHERE game = $1 AND first_version <= $3
        AND first_version >= (SELECT max(first_version) FROM chunks WHERE game = $1 AND first_version <= $2)
        ORDER BY first_version";
    link.column(sql, &args![game, *versions.start(), *versions.end()]).await
}
