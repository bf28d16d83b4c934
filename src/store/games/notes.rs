//! What players write beside their moves.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::engine::{GameId, PlayerId, Version};
use crate::store::connection::{Connection, Inserts, Row, args, from_row};
use crate::store::{Result, Store};

/// How many notes one step of an erasure deletes.
const ERASED_AT_ONCE: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct NewNote {
    pub(crate) version: Version,
    pub(crate) player: PlayerId,
    pub(crate) text: Arc<str>,
}

/// What is known of a note without reading its text.
pub(crate) struct NoteOutline {
    pub(crate) version: Version,
    pub(crate) player: PlayerId,
    pub(crate) bytes: usize,
}

from_row!(NoteOutline { version, player, bytes });

impl Store {
    pub(crate) async fn has_notes(&self, game: GameId) -> Result<bool> {
        let first = self.first::<Option<Version>>("SELECT min(version) FROM notes WHERE game = $1", &args![game]).await;
        Ok(first?.flatten().is_some())
    }

    pub(crate) async fn has_notes_by(&self, player: PlayerId) -> Result<bool> {
        let sql = "SELECT game FROM notes WHERE player = $1 ORDER BY game LIMIT 1";
        Ok(self.first::<GameId>(sql, &args![player]).await?.is_some())
    }

    /// The outlines of a game's notes on these versions, oldest first.
    pub(crate) async fn note_outlines(
        &self,
        game: GameId,
        versions: RangeInclusive<Version>,
    ) -> Result<Vec<NoteOutline>> {
        let sql = "SELECT version, player, CAST(length(note) AS bigint) AS bytes FROM notes
            WHERE game = $1 AND version BETWEEN $2 AND $3 ORDER BY version";
        self.all(sql, &args![game, *versions.start(), *versions.end()]).await
    }

    /// The texts of one player's notes on these versions of a game.
    pub(crate) async fn notes(
        &self,
        game: GameId,
        player: PlayerId,
        versions: RangeInclusive<Version>,
    ) -> Result<Vec<(Version, String)>> {
        let sql = "SELECT version, note FROM notes WHERE player = $1 AND game = $2 AND version BETWEEN $3 AND $4";
        let rows: Vec<Row> = self.all(sql, &args![player, game, *versions.start(), *versions.end()]).await?;
        let read = |row: Row| Ok((row.get("version")?, String::from_utf8_lossy(&row.get::<Vec<u8>>("note")?).into()));
        rows.into_iter().map(read).collect()
    }
}

/// Adds notes to `inserts`, except those of a player who was erased while their move was under way.
pub(super) fn add<'a>(inserts: Inserts<'a>, notes: Vec<(GameId, &'a NewNote)>) -> Inserts<'a> {
    let sql =
        "INSERT INTO notes (game, version, player, note) SELECT * FROM ($rows(game, version, player, note)) AS new
        WHERE (SELECT name_key FROM players WHERE id = player) IS NOT NULL";
    inserts.and(sql, notes.into_iter().map(|(game, note)| args![game, note.version, note.player, note.text.as_bytes()]))
}

/// Deletes some of a player's notes, as one step of their erasure.
pub(in crate::store) async fn erase_some(connection: &mut Connection, player: PlayerId) -> Result<()> {
    let sql = "DELETE FROM notes WHERE (game, version) IN (
        SELECT game, version FROM notes WHERE player = $1 ORDER BY game, version LIMIT $2)";
    connection.run(sql, &args![player, ERASED_AT_ONCE]).await.map(drop)
}
