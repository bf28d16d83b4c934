//! Leaderboards. Each board has, for each period, a list of all games and a list of players.

mod audit;
pub(super) mod counting;
mod pages;
pub(super) mod ratings;
mod standing;
pub(super) mod updates;

pub(crate) use pages::RankRow;
use standing::Standing;

use super::Result;
use super::connection::{Connection, args, placeholders};
use crate::engine::{Finish, GameId, Per, Period, PeriodLength, PlayerId};

const INSERT_ENTRIES: &str = "INSERT INTO ranks (list, hidden, key, player, metrics) VALUES {rows}";

/// One ordered list of entries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List<'a> {
    pub(crate) board: &'a str,
    pub(crate) period: Period,
    pub(crate) per: Per,
}

impl List<'_> {
    fn name(self) -> String {
        format!("{}/{}/{}", self.board, label(self.period), if self.per == Per::Game { 'g' } else { 'p' })
    }
}

/// The names of the lists that a finish counts for, all time first.
fn lists_of(finish: &Finish, per: Per) -> Vec<String> {
    let lengths = if finish.all_time_only { &PeriodLength::ALL[..1] } else { &PeriodLength::ALL };
    let date = finish.at.to_utc().date();
    lengths.iter().map(|length| List { board: &finish.board_id, period: length.around(date), per }.name()).collect()
}

pub(super) async fn add(connection: &mut Connection, finish: &Finish) -> Result<()> {
    type Row = (bool, Option<String>, Option<Vec<u8>>, Option<Vec<u8>>);
    let (standing, player_lists) = (Standing::of(finish), lists_of(finish, Per::Player));
    let sql = format!(
        "SELECT banned, list, key, metrics FROM players LEFT JOIN ranks ON player = id AND list IN ({})
        WHERE id = $1 AND token_hash IS NOT NULL",
        placeholders(2, player_lists.len())
    );
    let args: Vec<_> = std::iter::once(finish.player.into()).chain(player_lists.iter().map(Into::into)).collect();
    let found: Vec<Row> = connection.all(&sql, &args).await?;
    // A player who has left gets no entries.
    let Some(&(hidden, ref any_list, ..)) = found.first() else { return Ok(()) };
    if any_list.is_none() {
        connection
            .run(
                "INSERT INTO boards (id, kind) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                &args![&finish.board_id, finish.kind],
            )
            .await?;
    }

    let mut rows: Vec<_> = lists_of(finish, Per::Game).into_iter().map(|list| (list, standing.clone())).collect();
    let mut outdated = Vec::new();
    for list in player_lists {
        let before = match found.iter().find(|row| row.1.as_ref() == Some(&list)) {
            Some((_, _, Some(key), Some(metrics))) => Some(Standing::read(key.clone(), metrics)?),
            _ => None,
        };
        let after = before.as_ref().map_or_else(|| standing.clone(), |before| before.with(&standing, &finish.board));
        if before.as_ref() != Some(&after) {
            outdated.extend(before.map(|_| list.clone()));
            rows.push((list, after));
        }
    }
    delete_from_lists(connection, finish.player, &outdated).await?;
    insert(connection, hidden, &rows).await
}

pub(super) async fn strike(connection: &mut Connection, game: GameId, finishes: &[Finish]) -> Result<()> {
    connection.run("UPDATE games SET struck = TRUE WHERE id = $1", &args![game]).await?;
    for finish in finishes {
        let (key, player) = (Standing::of(finish).key, finish.player);
        let sql = "SELECT banned FROM players WHERE id = $1 AND token_hash IS NOT NULL";
        // The entries of a player who has left are gone, or on their way out.
        let Some((hidden,)) = connection.first(sql, &args![player]).await? else { continue };
        for (games, players) in lists_of(finish, Per::Game).into_iter().zip(lists_of(finish, Per::Player)) {
            let sql = "DELETE FROM ranks WHERE list = $1 AND hidden IN (FALSE, TRUE) AND key = $2";
            if !connection.run(sql, &args![&games, &key]).await? {
                continue;
            }
            let needed = if finish.board.sums_games { i64::MAX } else { 1 };
            // While a ban is being imposed or lifted, some entries are hidden and some are not.
            let sql = "SELECT * FROM (SELECT key, metrics FROM ranks WHERE player = $1 AND list = $2 AND hidden = FALSE ORDER BY key LIMIT $3) AS shown
                UNION ALL SELECT * FROM (SELECT key, metrics FROM ranks WHERE player = $1 AND list = $2 AND hidden = TRUE ORDER BY key LIMIT $3) AS hidden";
            let mut overall: Option<Standing> = None;
            for (key, metrics) in connection.all::<(Vec<u8>, Vec<u8>)>(sql, &args![player, &games, needed]).await? {
                let standing = Standing::read(key, &metrics)?;
                overall =
                    Some(overall.map_or_else(|| standing.clone(), |so_far| so_far.with(&standing, &finish.board)));
            }
            delete_from_lists(connection, player, std::slice::from_ref(&players)).await?;
            insert(connection, hidden, overall.map(|standing| (players, standing)).as_slice()).await?;
        }
    }
    Ok(())
}

async fn delete_from_lists(connection: &mut Connection, player: PlayerId, lists: &[String]) -> Result<()> {
    if lists.is_empty() {
        return Ok(());
    }
    let args: Vec<_> = std::iter::once(player.into()).chain(lists.iter().map(Into::into)).collect();
    connection
        .run(&format!("DELETE FROM ranks WHERE player = $1 AND list IN ({})", placeholders(2, lists.len())), &args)
        .await
        .map(drop)
}

async fn insert(connection: &mut Connection, hidden: bool, rows: &[(String, Standing)]) -> Result<()> {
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
