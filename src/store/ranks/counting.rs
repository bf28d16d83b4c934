//! Counts the entries ahead of a key in few steps, by keeping each list divided into small spans. The
//! database's triggers keep the spans' sizes.

use std::borrow::Cow;
use std::collections::HashSet;

use super::lists::board_of;
use crate::store::connection::{Connection, args};
use crate::store::{Result, Store, Write};

pub(super) const PAST_EVERY_KEY: &[u8] = &[0xff; 256];

impl Store {
    /// A migration may have left whole lists in one span. Splitting those would hold up the first finish.
    pub(crate) async fn split_migrated_spans(&self) -> Result<()> {
        let sql = "SELECT level FROM spans WHERE size > capacity ORDER BY level LIMIT 1";
        let has_overfull = self.connection().await?.first::<(i64,)>(sql, &[]).await?.is_some();
        if has_overfull { self.write(Write::SplitSpans).await } else { Ok(()) }
    }
}

/// Splits each span that has outgrown its capacity into spans about half full. Other servers may be writing to all but
/// `only_boards`.
pub(in crate::store) async fn split_overfull(
    connection: &mut Connection,
    only_boards: Option<&HashSet<Cow<'_, str>>>,
) -> Result<()> {
    let sql = "SELECT list, level, start, size, capacity FROM spans WHERE size > capacity ORDER BY level";
    for (list, level, start, size, capacity) in connection.all::<(String, i64, Vec<u8>, i64, i64)>(sql, &[]).await? {
        if only_boards.is_some_and(|boards| !boards.contains(board_of(&list))) {
            continue;
        }
        let parts: Vec<(Vec<u8>, i64)> = if level == 0 {
            let sql = "SELECT key, CAST(1 AS BIGINT) FROM ranks WHERE list = $1 AND hidden = FALSE AND key >= $2 ORDER BY key LIMIT $3";
            connection.all(sql, &args![&list, &start, size]).await?
        } else {
            let sql = "SELECT start, size FROM spans WHERE list = $1 AND level = 0 AND start >= $2 AND start < coalesce(
                (SELECT start FROM spans WHERE list = $1 AND level = 1 AND start > $2 ORDER BY start LIMIT 1), $3) ORDER BY start";
            connection.all(sql, &args![&list, &start, PAST_EVERY_KEY]).await?
        };
        let mut spans = vec![(start, 0)];
        for (part_start, part_size) in parts {
            match spans.last_mut() {
                Some((_, filled)) if *filled <= capacity / 2 => *filled += part_size,
                _ => spans.push((part_start, part_size)),
            }
        }
        let rows: Vec<_> = spans.iter().map(|(start, size)| args![&list, level, start, *size, capacity]).collect();
        let sql = "INSERT INTO spans (list, level, start, size, capacity) {rows}
            ON CONFLICT (list, level, start) DO UPDATE SET size = excluded.size";
        connection.run_rows(sql, &rows).await?;
    }
    Ok(())
}
