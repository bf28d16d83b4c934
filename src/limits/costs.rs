//! What a request must reserve and pay before it works on games. The figures are estimates from above.

use super::{Result, charge, charge_bytes, refund, reserve, spend, spend_storage};
use crate::engine::{GameSize, Position};
use crate::scripts::Source;

/// A batch counts as one more request for each this many moves.
const MOVES_PER_REQUEST: usize = 50;
/// A pack counts as one more request for each this many levels.
const LEVELS_PER_REQUEST: usize = 40;
/// A move in effect, which an export holds until its end, and its text there.
const BYTES_PER_EXPORTED_MOVE: usize = 48;
/// A move as text, as an entry, and in its chunk.
const BYTES_PER_MOVE: usize = 160;
/// An item of a list, as it is read and as it is written.
const BYTES_PER_ITEM: usize = 512;
/// A game, a level or a player in the database, with its indexes.
const BYTES_PER_STORED_ROW: usize = 300;
/// JSON takes many times its length while it is parsed.
const PARSING_FACTOR: usize = 16;

/// To hold a game and show it once.
pub(crate) async fn reserve_game(size: GameSize) -> Result<()> {
    reserve(2 * (BYTES_PER_ITEM + size.shown as usize)).await
}

pub(crate) async fn reserve_to_parse(json: &str) -> Result<()> {
    reserve(PARSING_FACTOR * json.len()).await
}

/// To read one of a script's files, whose length is not known beforehand.
pub(crate) async fn reserve_script_file() -> Result<()> {
    reserve(2 * Source::MAX_BYTES).await
}

pub(crate) async fn reserve_items(count: usize) -> Result<()> {
    reserve(count * BYTES_PER_ITEM).await
}

/// To read stored entries, each of which may be an undo with its snapshot.
pub(crate) async fn reserve_entries(size: GameSize, count: usize) -> Result<()> {
    reserve(count * (BYTES_PER_ITEM + 2 * size.snapshot as usize)).await
}

pub(crate) async fn reserve_moves(count: usize) -> Result<()> {
    reserve(count * BYTES_PER_MOVE).await
}

/// For the snapshots that this many new moves bring, on their way to the disk.
pub(crate) async fn reserve_snapshots(before: &Position, moves: usize) -> Result<()> {
    reserve(moves / before.game().moves_per_snapshot() as usize * 3 * before.size().snapshot as usize).await
}

pub(crate) async fn pay_for_moves(count: usize) -> Result<()> {
    spend(count / MOVES_PER_REQUEST)?;
    reserve_moves(count).await.inspect_err(|_| refund_moves(count, 0))
}

pub(crate) fn refund_moves(paid_for: usize, played: usize) {
    refund(paid_for / MOVES_PER_REQUEST - played / MOVES_PER_REQUEST);
}

/// For the export of a history that is read `page` entries at a time.
pub(crate) async fn reserve_export(size: GameSize, entries: usize, page: usize) -> Result<()> {
    reserve(entries * BYTES_PER_EXPORTED_MOVE).await?;
    reserve_entries(size, entries.min(page)).await
}

pub(crate) async fn reserve_pack(levels: usize, map_bytes: usize) -> Result<()> {
    reserve(levels * BYTES_PER_ITEM + 3 * map_bytes).await
}

/// Before a pack is stored. Its maps may be much longer than its file.
pub(crate) async fn pay_for_pack(levels: usize, map_bytes: usize) -> Result<()> {
    reserve_pack(levels, map_bytes).await?;
    spend_storage(levels * BYTES_PER_STORED_ROW + map_bytes)?;
    charge(levels / LEVELS_PER_REQUEST);
    charge_bytes(map_bytes);
    Ok(())
}

/// Before a game or a player is stored, with `bytes` beyond its row.
pub(crate) fn store_row(bytes: usize) -> Result<()> {
    spend_storage(BYTES_PER_STORED_ROW + bytes)
}

/// Storing an entry on a leaderboard takes many times as long as storing a move.
pub(crate) fn charge_for_entries(count: usize) {
    if count > 0 {
        charge(count);
    }
}
