//! Packs, levels, and who has solved them.

use serde::{Deserialize, Serialize};

use super::connection::{Connection, args};
use super::{Result, Store, StoreError};
use crate::engine::levels::AnyMap;
use crate::engine::{PlayerId, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pack {
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) author: Option<String>,
    pub(crate) level_count: u32,
    /// The player who uploaded it; `None` for a built-in pack.
    pub(crate) uploader: Option<PlayerId>,
    pub(crate) created_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackLevel {
    pub(crate) number: u32,
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) map: AnyMap,
}

/// A level's place in a pack. Games store it as JSON, so its fields are part of the format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LevelPlace {
    pub(crate) id: String,
    pub(crate) pack: String,
    pub(crate) number: u32,
    pub(crate) title: Option<String>,
    /// The next level, as `PACK/NUMBER`.
    pub(crate) next: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub(crate) kind: String,
    pub(crate) pack_name: String,
    pub(crate) place: LevelPlace,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum LevelRef<'a> {
    /// The level as the oldest pack that holds it has it.
    Id(&'a str),
    InPack(&'a str, u32),
}

type PackRow = (String, String, String, Option<String>, i64, Option<PlayerId>, i64);
const SELECT_PACKS: &str = "SELECT id, kind, name, author, level_count, uploader, created_at FROM packs";

fn pack_of((id, kind, name, author, level_count, uploader, created_at): PackRow) -> Pack {
    Pack { id, kind, name, author, level_count: level_count as u32, uploader, created_at: Timestamp(created_at) }
}

fn map_of(id: String, json: String, width: i64, height: i64) -> AnyMap {
    AnyMap { id, json, width: width as usize, height: height as usize }
}

impl Store {
    pub(crate) async fn pack(&self, id: &str) -> Result<Option<Pack>> {
        Ok(self.connection().await?.first(&format!("{SELECT_PACKS} WHERE id = $1"), &args![id]).await?.map(pack_of))
    }

    /// The packs after the one with this time and id, oldest first.
    pub(crate) async fn packs(&self, kind: Option<&str>, after: (Timestamp, &str), limit: usize) -> Result<Vec<Pack>> {
        let of_kind = if kind.is_some() { "kind = $4" } else { "$4 IS NULL" };
        let sql =
            format!("{SELECT_PACKS} WHERE {of_kind} AND (created_at, id) > ($1, $2) ORDER BY created_at, id LIMIT $3");
        Ok(self
            .connection()
            .await?
            .all(&sql, &args![after.0, after.1, limit, kind])
            .await?
            .into_iter()
            .map(pack_of)
            .collect())
    }

    /// The levels after number `after`, each with whether `player` has solved it. A map that is longer than
    /// `map_bytes` is left empty.
    pub(crate) async fn pack_levels(
        &self,
        pack: &str,
        after: u32,
        limit: usize,
        player: Option<PlayerId>,
        map_bytes: u32,
    ) -> Result<Vec<(PackLevel, bool)>> {
        type Row = (i64, Option<String>, Option<String>, String, String, i64, i64, bool);
        let sql =
            "SELECT number, title, author, id, CASE WHEN octet_length(map) <= $5 THEN map ELSE '' END, width, height,
                EXISTS (SELECT 1 FROM solved WHERE player = $4 AND solved.level = id)
            FROM pack_levels JOIN levels ON id = level WHERE pack = $1 AND number > $2 ORDER BY number LIMIT $3";
        let level = |(number, title, author, id, json, width, height, solved): Row| {
            (PackLevel { number: number as u32, title, author, map: map_of(id, json, width, height) }, solved)
        };
        Ok(self
            .connection()
            .await?
            .all(sql, &args![pack, after, limit, player, map_bytes])
            .await?
            .into_iter()
            .map(level)
            .collect())
    }

    /// The length of all of a pack's maps together.
    pub(crate) async fn pack_map_bytes(&self, pack: &str) -> Result<usize> {
        let sql = "SELECT CAST(coalesce(sum(octet_length(map)), 0) AS BIGINT) FROM pack_levels JOIN levels ON id = level WHERE pack = $1";
        Ok(self.connection().await?.column::<i64>(sql, &args![pack]).await?.pop().unwrap_or(0) as usize)
    }

    pub(crate) async fn level_map(&self, id: &str) -> Result<AnyMap> {
        let found =
            self.connection().await?.first("SELECT map, width, height FROM levels WHERE id = $1", &args![id]).await?;
        found.map(|(json, width, height)| map_of(id.into(), json, width, height)).ok_or(StoreError::Missing)
    }

    pub(crate) async fn level(&self, which: LevelRef<'_>) -> Result<Option<Level>> {
        type Row = (String, String, String, String, i64, Option<String>, Option<i64>);
        let (condition, args) = match which {
            LevelRef::Id(id) => ("level = $1 ORDER BY created_at, pack, number LIMIT 1", args![id].to_vec()),
            LevelRef::InPack(pack, number) => ("pack = $1 AND number = $2", args![pack, number].to_vec()),
        };
        let sql = format!(
            "SELECT level, kind, pack, name, number, title,
                (SELECT min(number) FROM pack_levels WHERE pack = place.pack AND number > place.number)
            FROM (SELECT pack, number, level, title FROM pack_levels WHERE {condition}) AS place
            JOIN packs ON packs.id = pack"
        );
        let level = |(id, kind, pack, pack_name, number, title, next): Row| {
            let next = next.map(|number| format!("{pack}/{number}"));
            Level { kind, pack_name, place: LevelPlace { id, pack, number: number as u32, title, next } }
        };
        Ok(self.connection().await?.first(&sql, &args).await?.map(level))
    }
}

/// Stores a pack, in the place of any that has its id.
pub(crate) async fn put(connection: &mut Connection, pack: &Pack, levels: &[PackLevel]) -> Result<()> {
    let Pack { id, kind, name, author, level_count, uploader, created_at } = pack;
    let sql = "INSERT INTO packs (id, kind, name, author, level_count, uploader, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
        ON CONFLICT (id) DO UPDATE SET name = $3, author = $4, level_count = $5";
    connection.run(sql, &args![id, kind, name, author.as_ref(), *level_count, *uploader, *created_at]).await?;
    empty(connection, id).await?;
    let maps: Vec<_> =
        levels.iter().map(|PackLevel { map, .. }| args![&map.id, kind, map.width, map.height, &map.json]).collect();
    connection
        .run_rows("INSERT INTO levels (id, kind, width, height, map) VALUES {rows} ON CONFLICT DO NOTHING", &maps)
        .await?;
    let places: Vec<_> = levels
        .iter()
        .map(|level| args![id, level.number, &level.map.id, level.title.as_ref(), level.author.as_ref(), *created_at])
        .collect();
    connection
        .run_rows("INSERT INTO pack_levels (pack, number, level, title, author, created_at) VALUES {rows}", &places)
        .await
}

pub(super) async fn delete(connection: &mut Connection, pack: &str) -> Result<()> {
    if !connection.run("DELETE FROM packs WHERE id = $1", &args![pack]).await? {
        return Err(StoreError::Missing);
    }
    empty(connection, pack).await
}

/// Removes a pack's levels, and the maps that no other pack holds. Games have their maps in their options.
async fn empty(connection: &mut Connection, pack: &str) -> Result<()> {
    let orphans = "DELETE FROM levels WHERE id IN (SELECT level FROM pack_levels WHERE pack = $1)
        AND NOT EXISTS (SELECT 1 FROM pack_levels WHERE level = id AND pack <> $1)";
    connection.run(orphans, &args![pack]).await?;
    connection.run("DELETE FROM pack_levels WHERE pack = $1", &args![pack]).await.map(drop)
}

pub(super) async fn mark_solved(connection: &mut Connection, player: PlayerId, level: &str) -> Result<()> {
    connection
        .run("INSERT INTO solved (player, level) VALUES ($1, $2) ON CONFLICT DO NOTHING", &args![player, level])
        .await
        .map(drop)
}
