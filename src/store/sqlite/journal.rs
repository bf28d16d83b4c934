//! The journal: each group's moves in one new row, later folded into each game's own chunks.
//!
//! A row is a sequence of pieces: a game, the version that the piece leads to, and a sealed chunk.

use std::collections::HashMap;

use super::tails::{RowNumber, Tails};
use crate::engine::{GameId, Version};
use crate::store::connection::{Connection, Row, args};
use crate::store::games::chunk::{self, Chunk};
use crate::store::games::writing;
use crate::store::{Append, Result, StoreError};

pub(super) async fn write(connection: &mut Connection, row: RowNumber, appends: &[&Append]) -> Result<()> {
    let mut pieces = Vec::new();
    for append in appends {
        chunk::append(&mut pieces, &(append.game, append.version(), Chunk::of(&append.entries).seal()));
    }
    connection.run("INSERT INTO journal (number, pieces) VALUES ($1, $2)", &args![row as i64, &pieces]).await.map(drop)
}

/// Moves games' journalled entries into chunks of their own.
pub(super) async fn fold(connection: &mut Connection, mut tails: Vec<(GameId, Chunk)>) -> Result<()> {
    let rows: Vec<_> = tails.iter().map(|(game, tail)| args![*game, tail.last_version(), tail.last_at()]).collect();
    let sql = "UPDATE games SET version = last_version, updated_at = max(updated_at, last_at)
        FROM ($rows(game, last_version, last_at)) AS tails WHERE id = game";
    connection.run_rows(sql, &rows).await?;
    tails.retain(|(_, tail)| tail.len() > 0);
    writing::chunk_inserts(tails).run(connection).await
}

pub(super) async fn drop_rows_before(connection: &mut Connection, row: i64) -> Result<()> {
    connection.run("DELETE FROM journal WHERE number < $1", &args![row]).await.map(drop)
}

/// Reads the entries that the journal holds and the chunks do not.
pub(crate) async fn read(connection: &mut Connection) -> Result<Tails> {
    // One transaction, since a server may be folding meanwhile.
    connection.run("BEGIN", &[]).await?;
    let tails = read_rows(connection).await;
    connection.run("COMMIT", &[]).await?;
    tails
}

/// Reads the journal's unfolded entries, inside a transaction that the caller has begun.
pub(super) async fn read_rows(connection: &mut Connection) -> Result<Tails> {
    let mut tails = Tails::default();
    let mut number: RowNumber = 0;
    loop {
        let sql = "SELECT number, pieces FROM journal WHERE number > $1 ORDER BY number LIMIT 1000";
        let rows: Vec<Row> = connection.all(sql, &args![number as i64]).await?;
        if rows.is_empty() {
            break;
        }
        for row in rows {
            number = row.get("number")?;
            read_pieces(number, &row.get::<Vec<u8>>("pieces")?, &mut tails).map_err(|_| {
                StoreError::Damaged(format!("row {number} of its journal cannot be read; restore a backup"))
            })?;
        }
    }
    for games in tails.games().chunks(256) {
        let stored: HashMap<GameId, Version> =
            connection.for_ids("SELECT id, version FROM games WHERE id IN $ids", games).await?.into_iter().collect();
        for game in games {
            match stored.get(game) {
                Some(&folded) => forget_folded(&mut tails, *game, folded)?,
                // It was deleted before these rows could be dropped.
                None => _ = tails.remove(*game),
            }
        }
    }
    Ok(tails)
}

fn read_pieces(row: RowNumber, mut pieces: &[u8], tails: &mut Tails) -> postcard::Result<()> {
    while !pieces.is_empty() {
        let (game, version, sealed): (GameId, Version, &[u8]);
        ((game, version, sealed), pieces) = postcard::take_from_bytes(pieces)?;
        let mut entries = Vec::new();
        if chunk::read(sealed, 1..=version, &mut entries).is_err() {
            // The game keeps its version and gets a gap, so that the damage shows.
            entries.clear();
        }
        let after = version - entries.len() as Version;
        if tails.get(game).is_some_and(|tail| tail.last_version() != after) {
            // A larger write went straight into chunks, and took the earlier pieces with it.
            tails.remove(game);
        }
        tails.extend(row, game, after, &entries);
    }
    Ok(())
}

fn forget_folded(tails: &mut Tails, game: GameId, folded: Version) -> Result<()> {
    let Some(tail) = tails.get(game).filter(|tail| tail.first_version() <= folded || tail.last_version() == folded)
    else {
        return Ok(());
    };
    let mut rest = Vec::new();
    tail.read(folded.saturating_add(1)..=tail.last_version(), &mut rest)?;
    if let Some(row) = tails.remove(game).filter(|_| !rest.is_empty()) {
        tails.extend(row, game, folded, &rest);
    }
    Ok(())
}
