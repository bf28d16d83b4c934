//! The rows of a contest's listed entrants who have earned nothing. A first entry takes such a row's place.

use std::collections::BTreeSet;

use super::entries::{Changes, Listing, own_unless_ahead};
use super::{List, Standing};
use crate::engine::{BoardId, GameId, Per, PeriodLength, PlayerId, interned};
use crate::store::connection::{Connection, Row, args};
use crate::store::{Result, Store};

impl Store {
    /// The entries of all the games that count in a contest's standings.
    pub(in crate::store) async fn entries_of_contest(&self, contest: &str) -> Result<Vec<Standing>> {
        let board = BoardId::of_contest(contest, None);
        let list = List::around(&board, PeriodLength::All, time::Date::MIN, Per::Game).name();
        let sql = "SELECT key, metrics FROM ranks WHERE list = $1 AND $hidden_or_not";
        self.all::<Row>(sql, &args![list]).await?.iter().map(Standing::read).collect()
    }
}

/// Brings the rows of listed entrants into line with their list, in a single contest or in each open period of a
/// series.
pub(in crate::store) async fn update_all(connection: &mut Connection, series: &str) -> Result<()> {
    let sql = "SELECT id FROM contests WHERE series = $1 AND stage $no_index = 'open' AND closes_at IS NOT NULL";
    for id in connection.all::<String>(sql, &args![series]).await? {
        update(connection, &id).await?;
    }
    Ok(())
}

pub(in crate::store) async fn update(connection: &mut Connection, contest: &str) -> Result<()> {
    // Only before its first entry can a contest cease to be listed.
    let sql = "SELECT kind FROM contests WHERE id = $1 AND (entry = 'listed' OR rules IS NULL)";
    let Some(kind) = connection.first::<String>(sql, &args![contest]).await? else { return Ok(()) };
    let sql = "SELECT player FROM contests JOIN contest_entrants USING (series) WHERE id = $1 AND entry = 'listed'";
    let entrants = BTreeSet::from_iter(connection.all::<PlayerId>(sql, &args![contest]).await?);
    let (board, mut changes) = (BoardId::of_contest(contest, None), Changes::default());
    let list = List::around(&board, PeriodLength::All, time::Date::MIN, Per::Player).name();

    // An erased entrant is on no list, and keeps their row.
    let sql = "SELECT player FROM ranks $then_join players WHERE list = $1 AND substr(key, length(key) - 31, 16) = $2
               AND id = player AND name_key $no_index IS NOT NULL";
    for player in connection.all(sql, &args![&list, &GameId::default().0.as_bytes()[..]]).await? {
        if !entrants.contains(&player) {
            changes.delete(player, &list);
        }
    }
    let wanted: Vec<_> = entrants.iter().map(|&player| (player, list.as_str(), None)).collect();
    let rows = own_unless_ahead(connection, &wanted).await?;
    let without_row = rows.into_iter().filter_map(|((player, _), row)| row.is_none().then_some(player));
    for (player, listing) in Listing::of_all(connection, without_row.collect()).await? {
        changes.add_board(board.clone(), interned::text(&kind));
        changes.insert(listing, list.clone(), Standing::without_games(player));
    }
    changes.write(connection).await
}
