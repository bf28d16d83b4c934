//! Folds the rows of finished games, one for each write, into full chunks. A trigger lists the games in `games_to_fold`.

use std::collections::HashMap;
use std::time::Duration;

use super::locks;
use super::pool::Pool;
use crate::engine::{GameId, Version};
use crate::store::Result;
use crate::store::connection::{Connection, Row, args};
use crate::store::games::chunk::{self, Chunk};
use crate::store::games::writing::chunk_inserts;

const PAUSE: Duration = Duration::from_secs(1);
const GAMES_PER_STEP: usize = 32;
/// The longest row of `chunks` that is folded. A longer one gains little, and leaving it bounds a step's memory.
const MAX_ROW_BYTES: usize = 2048;

struct StoredChunk {
    first_version: Version,
    /// The chunk's bytes, unless there are more than [`MAX_ROW_BYTES`].
    sealed: Option<Vec<u8>>,
}

pub(super) async fn run(connections: Pool) {
    loop {
        tokio::time::sleep(PAUSE).await;
        if let Err(error) = fold_all(&connections).await {
            tracing::debug!(%error, "finished games are left to be folded later");
        }
    }
}

async fn fold_all(connections: &Pool) -> Result<()> {
    let mut connection = connections.connection().await?;
    let mut has_more = connection.exists("FROM games_to_fold WHERE game IS NOT NULL", &[]).await?;
    while has_more {
        let folded = step(&mut connection).await;
        has_more = connection.postgres().roll_back_if_failed(folded).await?;
    }
    Ok(())
}

/// Folds some finished games in one transaction, and says whether there were any.
async fn step(connection: &mut Connection) -> Result<bool> {
    connection.postgres().begin("").await?;
    // A deletion would miss the new chunks.
    if !locks::try_to_share(connection).await? {
        return connection.run("COMMIT", &[]).await.map(|_| false);
    }
    let sql = "WITH taken AS (
            DELETE FROM games_to_fold WHERE game = ANY (ARRAY(SELECT game FROM games_to_fold ORDER BY game LIMIT $1 FOR UPDATE SKIP LOCKED))
            RETURNING game, after)
        SELECT game, first_version, entries FROM taken LEFT JOIN LATERAL (
            SELECT first_version, CASE WHEN octet_length(entries) <= $3 THEN entries END AS entries FROM chunks
            WHERE game = taken.game AND first_version > after ORDER BY first_version LIMIT $2) AS next ON TRUE
        ORDER BY first_version";
    let mut games = HashMap::<GameId, Vec<StoredChunk>>::new();
    for row in connection.all::<Row>(sql, &args![GAMES_PER_STEP, chunk::MAX_ENTRIES, MAX_ROW_BYTES]).await? {
        let (first_version, sealed): (Option<_>, _) = (row.get("first_version")?, row.get("entries")?);
        games
            .entry(row.get("game")?)
            .or_default()
            .extend(first_version.map(|first_version| StoredChunk { first_version, sealed }));
    }
    let (mut chunks, mut unfinished) = (Vec::new(), Vec::new());
    for (&game, rows) in &games {
        chunks.extend(merge(rows).into_iter().map(|chunk| (game, chunk)));
        unfinished.extend(rows.get(chunk::MAX_ENTRIES - 1).map(|last| args![game, last.first_version]));
    }
    let ranges: Vec<_> =
        chunks.iter().map(|(game, chunk)| args![*game, chunk.first_version(), chunk.last_version()]).collect();
    let sql = "DELETE FROM chunks USING ($rows(id, first, last)) AS folded WHERE game = id AND first_version BETWEEN first AND last";
    connection.run_rows(sql, &ranges).await?;
    chunk_inserts(chunks).run(connection).await?;
    connection.run_rows("INSERT INTO games_to_fold (game, after) $rows", &unfinished).await?;
    connection.run("COMMIT", &[]).await?;
    Ok(!games.is_empty())
}

/// Merges a game's neighbouring rows, and gives the chunks that replace several. Long or damaged rows stay as they are.
fn merge(rows: &[StoredChunk]) -> Vec<Chunk> {
    let mut merged = Vec::<(Chunk, usize)>::new();
    for StoredChunk { first_version, sealed } in rows {
        let mut entries = Vec::new();
        let is_sound =
            sealed.as_ref().is_some_and(|sealed| chunk::read(sealed, 1..=Version::MAX, &mut entries).is_ok());
        let Some(first) = entries.first().filter(|first| is_sound && first.version == *first_version) else {
            continue;
        };
        match merged.last_mut() {
            Some((chunk, rows))
                if chunk.last_version() == first.version - 1 && chunk.len() + entries.len() <= chunk::MAX_ENTRIES =>
            {
                chunk.extend(&entries);
                *rows += 1;
            }
            _ => merged.push((Chunk::of(&entries), 1)),
        }
    }
    merged.into_iter().filter_map(|(chunk, rows)| (rows > 1).then_some(chunk)).collect()
}
