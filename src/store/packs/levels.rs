//! The levels of packs, and who has solved them.

use crate::engine::PlayerId;
use crate::engine::levels::AnyMap;
use crate::model::{Level, LevelPlace, PackLevel};
use crate::store::connection::{FromRow, Inserts, Row, args, from_row};
use crate::store::{Result, Store, StoreError};

#[derive(Clone, Copy, Debug)]
pub(crate) enum LevelRef<'a> {
    /// The level with this id, at its place in the oldest pack that holds it.
    Id(&'a str),
    InPack(&'a str, u32),
    /// The level of an earlier place, wherever that pack has it now. The same number is preferred.
    Formerly(&'a LevelPlace),
}

from_row!(AnyMap { id, json, width, height });
from_row!(Level { kind, pack_name } |row| { place: place_in(row)? });

fn place_in(row: &Row) -> Result<LevelPlace> {
    let (id, pack, number) = (row.get("level")?, row.get("pack")?, row.get("number")?);
    Ok(LevelPlace { id, pack, number, title: row.get("title")?, next: row.get("next")? })
}

impl FromRow for (PackLevel, bool) {
    fn from_row(row: Row) -> Result<Self> {
        let (number, title, author) = (row.get("number")?, row.get("title")?, row.get("author")?);
        let solved = row.get("solved")?;
        Ok((PackLevel { number, title, author, map: AnyMap::from_row(row)? }, solved))
    }
}

impl Store {
    /// A pack's levels after number `after`, each with whether `player` has solved it. A map that is longer than
    /// `map_bytes` is left empty.
    pub(crate) async fn pack_levels(
        &self,
        pack: &str,
        after: u32,
        limit: usize,
        player: Option<PlayerId>,
        map_bytes: u32,
    ) -> Result<Vec<(PackLevel, bool)>> {
        let sql =
            "SELECT number, title, author, id, CASE WHEN octet_length(map) <= $5 THEN map ELSE '' END AS json, width, height,
                EXISTS (SELECT 1 FROM solved WHERE player = $4 AND solved.level = id) AS solved
            FROM pack_levels JOIN levels ON id = level WHERE pack = $1 AND number > $2 ORDER BY number LIMIT $3";
        self.all(sql, &args![pack, after, limit, player, map_bytes]).await
    }

    /// The length of the longest map among the `limit` levels of a pack that follow number `after`.
    pub(crate) async fn largest_map(&self, pack: &str, after: u32, limit: usize) -> Result<u32> {
        let sql = "SELECT CAST(coalesce(max(octet_length(map)), 0) AS BIGINT)
                   FROM (SELECT level FROM pack_levels WHERE pack = $1 AND number > $2 ORDER BY number LIMIT $3) AS page
                   JOIN levels ON id = level";
        Ok(self.first(sql, &args![pack, after, limit]).await?.unwrap_or(0))
    }

    /// The length of all of a pack's maps together.
    pub(crate) async fn pack_map_bytes(&self, pack: &str) -> Result<usize> {
        let sql = "SELECT CAST(coalesce(sum(octet_length(map)), 0) AS BIGINT) FROM pack_levels JOIN levels ON id = level WHERE pack = $1";
        Ok(self.first(sql, &args![pack]).await?.unwrap_or(0))
    }

    pub(crate) async fn level_map(&self, id: &str) -> Result<AnyMap> {
        let sql = "SELECT id, map AS json, width, height FROM levels WHERE id = $1";
        self.first(sql, &args![id]).await?.ok_or(StoreError::Missing)
    }

    pub(crate) async fn level(&self, which: LevelRef<'_>, with_hidden: bool) -> Result<Option<Level>> {
        let (condition, args) = match which {
            LevelRef::Id(id) => ("level = $2 ORDER BY pack_levels.created_at, pack, number", args![id].to_vec()),
            LevelRef::Formerly(LevelPlace { id, pack, number, .. }) => (
                "level = $2 AND pack = $3 AND pack_levels.created_at = (SELECT created_at FROM packs WHERE id = $3)
                   ORDER BY number <> $4, number",
                args![id, pack, *number].to_vec(),
            ),
            LevelRef::InPack(pack, number) => ("pack = $2 AND number = $3", args![pack, number].to_vec()),
        };
        let sql = format!(
            "SELECT level, kind, pack, name AS pack_name, number, title,
                pack || '/' || (SELECT min(number) FROM pack_levels WHERE pack = place.pack AND number > place.number) AS next
            FROM (SELECT level, kind, pack, name, number, title FROM pack_levels $then_join packs
                   WHERE packs.id = pack AND (NOT hidden OR $1) AND {condition} LIMIT 1) AS place"
        );
        self.first(&sql, &[&args![with_hidden][..], &args].concat()).await
    }

    /// Finds where a visible pack held a level before its owner replaced it: at the `wanted` place, or at any.
    pub(crate) async fn former_place(&self, level: &str, wanted: Option<(&str, u32)>) -> Result<Option<LevelPlace>> {
        let place = if wanted.is_some() { "pack = $2 AND number = $3" } else { "$2 IS NULL AND $3 IS NULL" };
        let sql = format!(
            "SELECT level, pack, number, NULL AS title, NULL AS next FROM former_levels
             $then_join packs WHERE level = $1 AND {place} AND id = pack AND NOT hidden LIMIT 1"
        );
        let (pack, number) = wanted.unzip();
        self.first(&sql, &args![level, pack, number]).await?.as_ref().map(place_in).transpose()
    }

    pub(crate) async fn solved_levels(&self, player: PlayerId) -> Result<Vec<String>> {
        self.all("SELECT level FROM solved WHERE player = $1 ORDER BY level", &args![player]).await
    }
}

pub(in crate::store) fn mark_solved<'a>(inserts: Inserts<'a>, mut solved: Vec<(PlayerId, &'a str)>) -> Inserts<'a> {
    // Every server adds them in one order, so that their groups do not deadlock.
    solved.sort_unstable();
    let rows = solved.into_iter().map(|(player, level)| args![player, level]);
    inserts.and("INSERT INTO solved (player, level) $rows ON CONFLICT DO NOTHING", rows)
}
