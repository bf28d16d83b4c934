//! The final states of scripts' games whose stored history has no final snapshot.

use super::chunk::{self, Chunk};
use crate::engine::{Entry, GameId, Version};
use crate::store::connection::{Connection, args};
use crate::store::{Result, Store};

impl Store {
    /// Reads the row in `endings`, if any, of a game that finished at `version`. The outer `None` means that it did
    /// not.
    pub(crate) async fn ending(&self, game: GameId, version: Version) -> Result<Option<Option<Entry>>> {
        // A finished game with a timer was only listed so, while it could not be loaded.
        let sql = "SELECT entry FROM games LEFT JOIN endings ON game = id
            WHERE id = $1 AND version = $2 AND status $no_index = 'finished' AND wake_at IS NULL";
        let Some(sealed) = self.first::<Option<Vec<u8>>>(sql, &args![game, version]).await? else { return Ok(None) };
        let mut entries = Vec::new();
        sealed.map(|sealed| chunk::read(&sealed, 0..=version.max(1), &mut entries)).transpose()?;
        Ok(Some(entries.pop().map(|entry| Entry { version, ..entry })))
    }
}

pub(in crate::store) async fn put(connection: &mut Connection, game: GameId, entry: &Entry) -> Result<()> {
    let sql = "INSERT INTO endings SELECT id, $2 FROM games WHERE id = $1 ON CONFLICT DO NOTHING";
    // A chunk cannot start at version 0.
    let chunk = Chunk::of(&[Entry { version: entry.version.max(1), ..entry.clone() }]);
    connection.run(sql, &args![game, &chunk.seal()]).await.map(drop)
}
