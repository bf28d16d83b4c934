//! Leaderboards as spreadsheets.

use std::sync::Arc;

use axum::body::Body;
use futures_util::{StreamExt, stream};

use crate::limits;
use crate::service::ranking::{BoardPage, BoardQuery, Rankings, Start};
use crate::service::{Error, Result};

pub(super) const ROWS_AT_ONCE: usize = 1000;

pub(super) fn one_page(page: &BoardPage) -> Result<Vec<u8>> {
    // Without the byte-order mark, Excel reads names in a legacy encoding.
    let mark = "\u{feff}".as_bytes();
    let metrics = page.info.board.columns().map(|(name, _)| name);
    let heading = ["rank", "name", "bot"].into_iter().chain(metrics).chain(["finished_at", "player_id", "game_id"]);
    Ok([mark, &write([heading])?, &rows(page)?].concat())
}

/// Streams a leaderboard as CSV, from its `first` page to its end.
pub(super) fn whole_board(rankings: Arc<Rankings>, query: BoardQuery, first: BoardPage) -> Result<Body> {
    // The day is fixed, since midnight may come during the download.
    let (BoardQuery { per, who, length, limit, .. }, date) =
        (query, first.period_start.map(|start| start.to_utc().date()));
    let (head, id) = (one_page(&first)?, Arc::new(first.info.id));
    limits::wait_for_memory();
    let rest = stream::try_unfold(first.next_cursor, move |cursor| {
        let (rankings, id) = (rankings.clone(), id.clone());
        async move {
            let Some(cursor) = cursor else { return Ok::<_, Error>(None) };
            limits::reserve_anew_and_offload(0).await?;
            let page =
                rankings.page(&id, BoardQuery { per, who, length, date, start: Start::Cursor(&cursor), limit }).await?;
            Ok(Some((rows(&page)?, page.next_cursor)))
        }
    });
    Ok(Body::from_stream(stream::iter([Ok(head)]).chain(rest)))
}

fn rows(page: &BoardPage) -> Result<Vec<u8>> {
    write(page.items.iter().map(|entry| {
        let who = [entry.rank.to_string(), defused(&entry.player.name), entry.player.bot.to_string()];
        let when = [cell(entry.finished_at), entry.player.id.to_string(), cell(entry.game_id)];
        who.into_iter().chain(entry.metrics.values().map(ToString::to_string)).chain(when)
    }))
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn write(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<[u8]>>>) -> Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| sheet.write_record(row)).map_err(|error| Error::Internal(error.to_string()))?;
    sheet.into_inner().map_err(|error| Error::Internal(error.to_string()))
}

/// Keeps a spreadsheet from running any part of a name as a formula. One that splits at another
/// separator than the comma ignores the quotes around the name, so a cell may start inside it.
fn defused(name: &str) -> String {
    let (mut text, mut may_start_cell) = (String::new(), true);
    for mark in name.chars() {
        if may_start_cell && matches!(mark, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            text.push('\'');
        }
        text.push(mark);
        // A spreadsheet may strip quotes and spaces from the start of a cell.
        may_start_cell = matches!(mark, ',' | ';' | '\t') || may_start_cell && (mark == '"' || mark.is_whitespace());
    }
    text
}
