//! Leaderboards. Each board has, for each period, a list of all games and a list of players. The latter has a twin
//! for people and one for programs, so that each is read as cheaply as the whole.

mod audit;
pub(super) mod counting;
mod pages;
pub(super) mod ratings;
pub(super) mod removal;
mod standing;
pub(super) mod updates;

pub(crate) use pages::RankRow;
use standing::Standing;

use super::Result;
use super::connection::{Connection, args, placeholders};
use super::games::retention;
use crate::engine::{Finish, Per, Period, PeriodLength, PlayerId, Who};

const INSERT_ENTRIES: &str = "INSERT INTO ranks (list, hidden, key, player, metrics) VALUES {rows}";

/// Always with four lists, some of which may be null. For a single one, SQLite would read that whole list.
pub(super) const OWN_ENTRIES: &str = "SELECT banned, list, key, metrics, bot FROM players
    LEFT JOIN ranks ON player = id AND list IN ($2, $3, $4, $5) WHERE id = $1 AND name_key IS NOT NULL";

/// One ordered list of entries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List<'a> {
    pub(crate) board: &'a str,
    pub(crate) period: Period,
    pub(crate) per: Per,
    /// Only for a list of players.
    pub(crate) who: Who,
}

impl List<'_> {
    fn name(self) -> String {
        let letter = match (self.per, self.who) {
            (Per::Game, _) => 'g',
            (Per::Player, Who::All) => 'p',
            (Per::Player, Who::People) => 'h',
            (Per::Player, Who::Bots) => 'b',
        };
        format!("{}/{}/{letter}", self.board, label(self.period))
    }
}

/// The name of another list of the same board and period.
fn sibling(list: &str, letter: char) -> String {
    format!("{}{letter}", &list[..list.len() - 1])
}

/// The last letter of the twin that holds a player's entries.
fn twin_letter(bot: bool) -> char {
    if bot { 'b' } else { 'h' }
}

/// What decides where a player's entries go.
#[derive(Clone, Copy)]
struct Listing {
    hidden: bool,
    bot: bool,
}

impl Listing {
    /// `None` for a player who has left, who is on no board.
    async fn of(connection: &mut Connection, player: PlayerId) -> Result<Option<Self>> {
        let sql = "SELECT banned, bot FROM players WHERE id = $1 AND name_key IS NOT NULL";
        Ok(connection.first(sql, &args![player]).await?.map(|(hidden, bot)| Self { hidden, bot }))
    }
}

async fn add_board(connection: &mut Connection, id: &str, kind: &str) -> Result<()> {
    connection
        .run("INSERT INTO boards (id, kind) VALUES ($1, $2) ON CONFLICT DO NOTHING", &args![id, kind])
        .await
        .map(drop)
}

/// The names of the lists that a finish counts for, all time first.
fn lists_of(finish: &Finish, per: Per) -> Vec<String> {
    let lengths = if finish.all_time_only { &PeriodLength::ALL[..1] } else { &PeriodLength::ALL };
    let date = finish.at.to_utc().date();
    lengths
        .iter()
        .map(|length| List { board: &finish.board_id, period: length.around(date), per, who: Who::All }.name())
        .collect()
}

pub(super) async fn add(connection: &mut Connection, finish: &Finish) -> Result<()> {
    type Row = (bool, Option<String>, Option<Vec<u8>>, Option<Vec<u8>>, bool);
    let (standing, player_lists) = (Standing::of(finish), lists_of(finish, Per::Player));
    let list = |index: usize| player_lists.get(index);
    let found: Vec<Row> =
        connection.all(OWN_ENTRIES, &args![finish.player, list(0), list(1), list(2), list(3)]).await?;
    // A player who has left gets no entries.
    let Some(&(hidden, ref any_list, .., bot)) = found.first() else {
        return retention::release(connection, &[finish.game]).await;
    };
    if any_list.is_none() {
        add_board(connection, &finish.board_id, finish.kind).await?;
    }
    let mut rows: Vec<_> = lists_of(finish, Per::Game).into_iter().map(|list| (list, standing.clone())).collect();
    let mut outdated = Vec::new();
    for list in player_lists {
        let before = match found.iter().find(|row| row.1.as_ref() == Some(&list)) {
            Some((_, _, Some(key), Some(metrics), _)) => Some(Standing::read(key.clone(), metrics)?),
            _ => None,
        };
        let after = before.as_ref().map_or_else(|| standing.clone(), |before| before.with(&standing, &finish.board));
        if before.as_ref() != Some(&after) {
            outdated.extend(before.map(|_| list.clone()));
            rows.push((list, after));
        }
    }
    delete_from_lists(connection, finish.player, &outdated).await?;
    insert(connection, Listing { hidden, bot }, rows).await
}

/// Deletes the player's entries from these lists of players, and from their twins.
async fn delete_from_lists(connection: &mut Connection, player: PlayerId, lists: &[String]) -> Result<()> {
    if lists.is_empty() {
        return Ok(());
    }
    let lists: Vec<_> = lists.iter().flat_map(|list| ['p', 'h', 'b'].map(|letter| sibling(list, letter))).collect();
    let args: Vec<_> = std::iter::once(player.into()).chain(lists.iter().map(Into::into)).collect();
    connection
        .run(&format!("DELETE FROM ranks WHERE player = $1 AND list IN ({})", placeholders(2, lists.len())), &args)
        .await
        .map(drop)
}

/// An entry of a list of players goes into its twin too.
async fn insert(
    connection: &mut Connection,
    Listing { hidden, bot }: Listing,
    mut rows: Vec<(String, Standing)>,
) -> Result<()> {
    let of_players = rows.iter().filter(|(list, _)| list.ends_with("/p"));
    let twins: Vec<_> =
        of_players.map(|(list, standing)| (sibling(list, twin_letter(bot)), standing.clone())).collect();
    rows.extend(twins);
    let metrics: Vec<_> = rows.iter().map(|(_, standing)| standing.metrics()).collect();
    let rows: Vec<_> = rows
        .iter()
        .zip(&metrics)
        .map(|((list, standing), metrics)| args![list, hidden, &standing.key, standing.player, metrics])
        .collect();
    connection.run_rows(INSERT_ENTRIES, &rows).await
}

/// A period's part of a stored list's name.
fn label(period: Period) -> String {
    let letter = match period.length {
        PeriodLength::All => "all",
        PeriodLength::Day => "d",
        PeriodLength::Week => "w",
        PeriodLength::Month => "m",
    };
    period.days.map_or_else(|| letter.to_owned(), |(start, _)| format!("{letter}{start}"))
}

#[cfg(test)]
mod tests {
    use time::macros::date;

    use super::*;

    #[test]
    fn a_week_is_labelled_by_its_monday() {
        assert_eq!(label(PeriodLength::Week.around(date!(2026 - 12 - 31))), "w2026-12-28");
    }
}
