//! Upper estimates of the memory that work takes, in bytes, and its price against a client's rate.

use super::{Result, charge, charge_bytes, refund, reserve_and_offload, spend, spend_storage};
use crate::engine::{GameSize, Position};
use crate::scripts::Source;

/// A batch counts as one more request for each this many moves.
const MOVES_PER_REQUEST: usize = 50;
/// A pack counts as one more request for each this many levels.
const LEVELS_PER_REQUEST: usize = 40;
/// The memory of a move in effect, which an export holds until its end, with its text there.
pub(crate) const EXPORTED_MOVE: usize = 48;
/// The memory of a move: as text, as an entry, and in its chunk.
pub(crate) const MOVE: usize = 160;
/// The memory of a list's item, as it is read and as it is written.
pub(crate) const ITEM: usize = 512;
/// The memory to read one of a script's files, whose length is not known beforehand.
pub(crate) const SCRIPT_FILE: usize = 2 * Source::MAX_BYTES;
/// The disk space of a game, a level or a player in the database, with its indexes.
pub(crate) const STORED_ROW: usize = 300;

/// The memory to hold a game and show it once.
pub(crate) fn game(size: GameSize) -> usize {
    2 * (ITEM + size.shown as usize)
}

/// The memory to read one of a script's assets: in the database's driver, and for the response.
pub(crate) fn asset(bytes: usize) -> usize {
    3 * bytes
}

/// The memory to parse JSON, which is many times its length.
pub(crate) fn parsing(json: &str) -> usize {
    16 * json.len()
}

/// The memory to read stored entries, each of which may be an undo with its snapshot.
pub(crate) fn entries(size: GameSize, count: u32) -> usize {
    count as usize * (ITEM + 2 * size.snapshot as usize)
}

/// The memory of the snapshots that new moves bring, on their way to the disk.
pub(crate) fn snapshots(before: &Position, moves: usize) -> usize {
    moves / before.game().moves_per_snapshot() as usize * 3 * before.size().snapshot as usize
}

/// The memory to read notes and show them. JSON takes six bytes for a control character.
pub(crate) fn notes(bytes: usize) -> usize {
    8 * bytes
}

/// The memory to hold a pack's levels.
pub(crate) fn pack(levels: usize, map_bytes: usize) -> usize {
    levels * ITEM + 3 * map_bytes
}

/// Charges the running request for a batch of moves, and reserves their memory with [`reserve_and_offload`].
pub(crate) async fn pay_for_moves_and_offload(count: usize) -> Result<()> {
    spend(count / MOVES_PER_REQUEST)?;
    reserve_and_offload(count * MOVE).await.inspect_err(|_| refund_moves(count, 0))
}

pub(crate) fn refund_moves(paid_for: usize, played: usize) {
    refund(paid_for / MOVES_PER_REQUEST - played / MOVES_PER_REQUEST);
}

/// Charges the running request for a pack that is about to be stored. Its maps may be much longer than its file.
pub(crate) fn pay_for_pack(levels: usize, map_bytes: usize) -> Result<()> {
    spend_storage(levels * STORED_ROW + map_bytes)?;
    charge(levels / LEVELS_PER_REQUEST);
    charge_bytes(map_bytes);
    Ok(())
}
