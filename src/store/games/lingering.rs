//! Turns that have lasted long enough for a notice. Two columns of the game's row see to it that each gets one.

use super::turns::{self, Turn};
use crate::engine::{GameId, Timestamp, Version};
use crate::store::connection::{Connection, Inserts, args, from_row};
use crate::store::notices::outbox::{self, NewNotice};
use crate::store::{Result, Store};

/// A table at which a turn may need its notice.
#[derive(Clone, Debug)]
pub(crate) struct Lingering {
    pub(crate) id: GameId,
    pub(crate) kind: String,
    version: Version,
    pub(crate) turns: Vec<Turn>,
    /// The turns that began at this time or before have had their notices.
    pub(crate) told_until: Timestamp,
}

// A row that cannot be read must not hold up the notices of all others.
from_row!(Lingering { id, kind, version, told_until } |row| { turns: turns::read(row).unwrap_or_default() });

/// The notices of a table's turns that began up to `until`. They are stored only if the table is still as it was read.
#[derive(Clone, Debug)]
pub(crate) struct Telling {
    pub(crate) table: Lingering,
    pub(crate) until: Timestamp,
    pub(crate) notices: Vec<NewNotice>,
}

impl Store {
    /// The tables at which a turn that began by `since` may still need its notice.
    pub(crate) async fn lingering_tables(&self, since: Timestamp, limit: usize) -> Result<Vec<Lingering>> {
        let sql = "SELECT id, kind, version, CASE WHEN status = 'active' THEN turns END AS turns,
                coalesce(told_until, 0) AS told_until
            FROM games WHERE untold_since <= $1 ORDER BY untold_since LIMIT $2";
        self.all(sql, &args![since, limit]).await
    }
}

pub(in crate::store) async fn tell(connection: &mut Connection, tellings: &[Telling]) -> Result<()> {
    let mut tellings = Vec::from_iter(tellings);
    // Moves lock their games in this order too.
    tellings.sort_unstable_by_key(|telling| telling.table.id);
    let row = |&&Telling { ref table, until, .. }: &&Telling| {
        let untold_since = table.turns.iter().map(|turn| turn.since).filter(|&since| since > until).min();
        args![table.id, table.version, table.told_until, until, untold_since]
    };
    let sql = "UPDATE games SET told_until = now_told, untold_since = still_untold
        FROM ($rows(game, seen, was_told, now_told, still_untold)) AS new
        WHERE id = game AND $id_among_rows AND version = seen AND coalesce(told_until, 0) = was_told RETURNING id";
    let won: Vec<GameId> = connection.all_for_rows(sql, &Vec::from_iter(tellings.iter().map(row))).await?;
    tellings.retain(|telling| won.contains(&telling.table.id));
    let inserts = outbox::add(Inserts::default(), tellings.iter().flat_map(|telling| &telling.notices));
    inserts.run(connection).await
}
