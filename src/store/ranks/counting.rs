//! Counts the entries ahead of a key in few steps, by keeping each list divided into small spans. The
//! database's triggers keep the spans' sizes.

use std::collections::HashSet;

use super::lists::board_of;
use crate::engine::BoardId;
use crate::store::Result;
use crate::store::connection::{Connection, FromRow, Row, args, from_row};

pub(super) const PAST_EVERY_KEY: &[u8] = &[0xff; 256];

/// A counted range of a leaderboard's list, or one entry as a range of size 1.
struct Span {
    start: Vec<u8>,
    size: i64,
}

from_row!(Span { start, size });

/// Splits each span that has outgrown its capacity into spans about half full. Other servers may be writing to all but
/// `only_boards`.
pub(in crate::store) async fn split_overfull(
    connection: &mut Connection,
    only_boards: Option<&HashSet<BoardId>>,
) -> Result<()> {
    let sql = "SELECT list, level, start, size, capacity FROM spans WHERE size > capacity ORDER BY level";
    for row in connection.all::<Row>(sql, &[]).await? {
        let (list, level, capacity): (String, i64, i64) = (row.get("list")?, row.get("level")?, row.get("capacity")?);
        let Span { start, size } = Span::from_row(row)?;
        if only_boards.is_some_and(|boards| !boards.contains(&board_of(&list))) {
            continue;
        }
        let parts: Vec<Span> = if level == 0 {
            let sql = "SELECT key AS start, CAST(1 AS BIGINT) AS size FROM ranks
                WHERE list = $1 AND hidden = FALSE AND key >= $2 ORDER BY key LIMIT $3";
            connection.all(sql, &args![&list, &start, size]).await?
        } else {
            let sql = "SELECT start, size FROM spans WHERE list = $1 AND level = 0 AND start >= $2 AND start < coalesce(
                (SELECT start FROM spans WHERE list = $1 AND level = 1 AND start > $2 ORDER BY start LIMIT 1), $3) ORDER BY start";
            connection.all(sql, &args![&list, &start, PAST_EVERY_KEY]).await?
        };
        let mut spans = vec![Span { start, size: 0 }];
        for part in parts {
            match spans.last_mut() {
                Some(last) if last.size <= capacity / 2 => last.size += part.size,
                _ => spans.push(part),
            }
        }
        let rows: Vec<_> = spans.iter().map(|span| args![&list, level, &span.start, span.size, capacity]).collect();
        let sql = "INSERT INTO spans (list, level, start, size, capacity) $rows
            ON CONFLICT (list, level, start) DO UPDATE SET size = excluded.size";
        connection.run_rows(sql, &rows).await?;
    }
    Ok(())
}
