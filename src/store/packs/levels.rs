//! The levels of packs, and who has solved them.

use crate::engine::levels::AnyMap;
use crate::engine::{PlayerId, json};
use crate::model::{Level, LevelPlace, Pack, PackLevel};
use crate::store::connection::{Inserts, args};
use crate::store::{Result, Store, StoreError};

impl LevelPlace {
    /// Without an uploaded level's title, which must not outlive its pack.
    pub(in crate::store) fn stored_form(&self) -> String {
        let title = self.title.clone().filter(|_| Pack::is_built_in(&self.pack));
        json::raw(&Self { title, ..self.clone() }).to_string()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum LevelRef<'a> {
    /// The level as the oldest pack that holds it has it.
    Id(&'a str),
    InPack(&'a str, u32),
    /// Where the pack has that level now; of several places, the same one if it can.
    Formerly(&'a LevelPlace),
}

fn map_of(id: String, json: String, width: i64, height: i64) -> AnyMap {
    AnyMap { id, json, width: width as usize, height: height as usize }
}

impl Store {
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

    /// The length of the longest map among the `limit` levels after number `after`.
    pub(crate) async fn largest_map(&self, pack: &str, after: u32, limit: usize) -> Result<u32> {
        let sql = "SELECT CAST(coalesce(max(octet_length(map)), 0) AS BIGINT)
                   FROM (SELECT level FROM pack_levels WHERE pack = $1 AND number > $2 ORDER BY number LIMIT $3) AS page
                   JOIN levels ON id = level";
        Ok(self.connection().await?.column::<i64>(sql, &args![pack, after, limit]).await?.pop().unwrap_or(0) as u32)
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

    pub(crate) async fn level(&self, which: LevelRef<'_>, with_hidden: bool) -> Result<Option<Level>> {
        type Row = (String, String, String, String, i64, Option<String>, Option<i64>);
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
            "SELECT level, kind, pack, name, number, title,
                (SELECT min(number) FROM pack_levels WHERE pack = place.pack AND number > place.number)
            FROM (SELECT level, kind, pack, name, number, title FROM pack_levels CROSS JOIN packs
                   WHERE packs.id = pack AND (NOT hidden OR $1) AND {condition} LIMIT 1) AS place"
        );
        let level = |(id, kind, pack, pack_name, number, title, next): Row| {
            let next = next.map(|number| format!("{pack}/{number}"));
            Level { kind, pack_name, place: LevelPlace { id, pack, number: number as u32, title, next } }
        };
        Ok(self.connection().await?.first(&sql, &[&args![with_hidden][..], &args].concat()).await?.map(level))
    }

    /// A place in a pack that is shown, which held the level before its owner replaced it: the `wanted` one, or any.
    pub(crate) async fn former_place(&self, level: &str, wanted: Option<(&str, u32)>) -> Result<Option<LevelPlace>> {
        let place = if wanted.is_some() { "pack = $2 AND number = $3" } else { "$2 IS NULL AND $3 IS NULL" };
        let sql = format!(
            "SELECT pack, number FROM former_levels CROSS JOIN packs WHERE level = $1 AND {place} AND id = pack AND NOT hidden LIMIT 1"
        );
        let (pack, number) = wanted.unzip();
        let found: Option<(String, i64)> = self.connection().await?.first(&sql, &args![level, pack, number]).await?;
        Ok(found.map(|(pack, number)| LevelPlace {
            id: level.into(),
            pack,
            number: number as u32,
            title: None,
            next: None,
        }))
    }

    pub(crate) async fn solved_levels(&self, player: PlayerId) -> Result<Vec<String>> {
        self.connection()
            .await?
            .column("SELECT level FROM solved WHERE player = $1 ORDER BY level", &args![player])
            .await
    }
}

pub(in crate::store) fn mark_solved<'a>(inserts: Inserts<'a>, mut solved: Vec<(PlayerId, &'a str)>) -> Inserts<'a> {
    // Every server adds them in one order, so that their groups do not deadlock.
    solved.sort_unstable();
    let rows = solved.into_iter().map(|(player, level)| args![player, level]);
    inserts.and("INSERT INTO solved (player, level) {rows} ON CONFLICT DO NOTHING", rows)
}
