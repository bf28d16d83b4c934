//! Storing, editing and deleting packs.

use crate::engine::text::folded;
use crate::model::{Pack, PackLevel};
use crate::store::connection::{Connection, Row, args, from_row};
use crate::store::{Result, StoreError};

/// The bytes that a level counts towards its uploader's quota beside its text, even after it is replaced.
const BYTES_PER_LEVEL: usize = 100;

#[derive(Clone, Debug)]
pub(crate) enum PackChange {
    /// Stores a pack, in the place of any that has its id. Its uploader's packs may take `quota` bytes together.
    Put {
        pack: Box<Pack>,
        levels: Vec<PackLevel>,
        quota: u64,
        must_exist: bool,
    },
    /// Changes a pack's name or author. A field that is `None` stays as it is.
    Edit {
        id: String,
        name: Option<String>,
        author: Option<Option<String>>,
    },
    Delete(String),
}

pub(in crate::store) async fn apply(connection: &mut Connection, change: &PackChange) -> Result<()> {
    match change {
        PackChange::Put { pack, levels, quota, must_exist } => {
            if *must_exist && !connection.exists("FROM packs WHERE id = $1", &args![&pack.id]).await? {
                return Err(StoreError::Missing);
            }
            put(connection, pack, levels, *quota).await
        }
        PackChange::Edit { id, name, author } => {
            let sql = "SELECT name, author FROM packs WHERE id = $1";
            let stored: Row = connection.first(sql, &args![id]).await?.ok_or(StoreError::Missing)?;
            let (old_name, old_author) = (stored.get("name")?, stored.get("author")?);
            let (name, author) = (name.as_ref().unwrap_or(&old_name), author.as_ref().unwrap_or(&old_author));
            let sql = "UPDATE packs SET name = $2, name_key = $3, author = $4 WHERE id = $1";
            connection.run(sql, &args![id, name, &folded(name), author.as_ref()]).await.map(drop)
        }
        PackChange::Delete(id) => {
            connection.run_or("DELETE FROM packs WHERE id = $1", &args![id], StoreError::Missing).await?;
            connection.run("DELETE FROM former_levels WHERE pack = $1", &args![id]).await?;
            remove_levels(connection, id).await
        }
    }
}

async fn put(connection: &mut Connection, pack: &Pack, levels: &[PackLevel], quota: u64) -> Result<()> {
    let Pack { id, kind, name, author, level_count, uploader, created_at, .. } = pack;
    let replaced = replaced_levels(connection, id, levels).await?;
    let sql = "SELECT count(*) FROM former_levels WHERE pack = $1";
    let former = connection.first::<usize>(sql, &args![id]).await?.unwrap_or(0) + replaced.len();
    let bytes = levels.iter().map(bytes_of).sum::<usize>() + former * BYTES_PER_LEVEL;
    let hidden = check_uploader(connection, pack, bytes as u64, quota).await?;

    let sql = "INSERT INTO packs (id, kind, name, author, level_count, uploader, created_at, name_key, bytes, hidden)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
               ON CONFLICT (id) DO UPDATE SET name = $3, author = $4, level_count = $5, name_key = $8, bytes = $9";
    let key = folded(name);
    connection
        .run(sql, &args![id, kind, name, author.as_ref(), *level_count, *uploader, *created_at, &key, bytes, hidden])
        .await?;
    let rows: Vec<_> = replaced.iter().map(|place| args![id, place.number, &place.level]).collect();
    connection.run_rows("INSERT INTO former_levels (pack, number, level) $rows ON CONFLICT DO NOTHING", &rows).await?;
    remove_levels(connection, id).await?;
    let maps: Vec<_> =
        levels.iter().map(|PackLevel { map, .. }| args![&map.id, kind, map.width, map.height, &map.json]).collect();
    let sql = "INSERT INTO levels (id, kind, width, height, map) $rows ON CONFLICT DO NOTHING";
    connection.run_rows(sql, &maps).await?;
    let places: Vec<_> = levels
        .iter()
        .map(|level| args![id, level.number, &level.map.id, level.title.as_ref(), level.author.as_ref(), *created_at])
        .collect();
    connection.run_rows("INSERT INTO pack_levels (pack, number, level, title, author, created_at) $rows", &places).await
}

fn bytes_of(PackLevel { title, author, map, .. }: &PackLevel) -> usize {
    BYTES_PER_LEVEL + map.json.len() + [title, author].into_iter().flatten().map(String::len).sum::<usize>()
}

struct StoredPlace {
    number: u32,
    level: String,
}

from_row!(StoredPlace { number, level });

/// The stored levels of a pack whose numbers will hold another level, or none, once `levels` are stored.
async fn replaced_levels(connection: &mut Connection, pack: &str, levels: &[PackLevel]) -> Result<Vec<StoredPlace>> {
    let mut stored = connection.all("SELECT number, level FROM pack_levels WHERE pack = $1", &args![pack]).await?;
    stored.retain(|StoredPlace { number, level }| {
        !levels.binary_search_by_key(number, |level| level.number).is_ok_and(|index| levels[index].map.id == *level)
    });
    Ok(stored)
}

/// Refuses an uploader who has left or would pass their quota, and says whether they are banned.
async fn check_uploader(connection: &mut Connection, pack: &Pack, bytes: u64, quota: u64) -> Result<bool> {
    let Some(uploader) = pack.uploader else { return Ok(false) };
    let sql = "SELECT banned, CAST((SELECT coalesce(sum(bytes), 0) FROM packs WHERE uploader = $1) AS BIGINT) AS used,
                      coalesce((SELECT bytes FROM packs WHERE id = $2), 0) AS replaced
               FROM players WHERE id = $1 AND name_key IS NOT NULL";
    let row: Row = connection.first(sql, &args![uploader, &pack.id]).await?.ok_or(StoreError::Missing)?;
    let (used, replaced): (u64, u64) = (row.get("used")?, row.get("replaced")?);
    // Whoever is over a quota that was lowered can still make a pack smaller.
    if bytes > replaced && used.saturating_sub(replaced) + bytes > quota {
        Err(StoreError::OverQuota)
    } else {
        row.get("banned")
    }
}

/// Removes a pack's levels, and the maps that no other pack holds. Games have their maps in their options.
async fn remove_levels(connection: &mut Connection, pack: &str) -> Result<()> {
    let orphans = "DELETE FROM levels WHERE id IN (SELECT level FROM pack_levels WHERE pack = $1)
        AND NOT EXISTS (SELECT 1 FROM pack_levels WHERE level = id AND pack <> $1)";
    connection.run(orphans, &args![pack]).await?;
    connection.run("DELETE FROM pack_levels WHERE pack = $1", &args![pack]).await.map(drop)
}
