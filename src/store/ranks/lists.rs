//! The lists of a leaderboard, and the names under which they are stored.

use std::iter::successors;
use std::ops::Range;

use time::Date;

use crate::engine::{BoardId, Finish, Per, Period, PeriodLength, Who};

/// One ordered list of a leaderboard: its games or its players, in one period.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List<'a> {
    pub(crate) board: &'a BoardId,
    pub(crate) period: Period,
    pub(crate) per: Per,
    /// Whether a list of players holds people, programs or both. A list of games ignores it.
    pub(crate) who: Who,
}

impl<'a> List<'a> {
    /// The list of a leaderboard, for people and programs alike, in the period that holds `date`.
    pub(super) fn around(board: &'a BoardId, length: PeriodLength, date: Date, per: Per) -> Self {
        Self { board, period: length.around(date), per, who: Who::All }
    }

    pub(super) fn is_of_contest(self) -> bool {
        self.board.contest().is_some()
    }

    pub(super) fn name(self) -> String {
        let letter = match (self.per, self.who) {
            (Per::Game, _) => 'g',
            (Per::Player, Who::All) => 'p',
            (Per::Player, Who::People) => 'h',
            (Per::Player, Who::Bots) => 'b',
        };
        format!("{}/{}/{letter}", self.board, label(self.period))
    }

    /// The names of the stored lists that hold this list's entries. The games of a week or a month are read from its
    /// days, which halves the rows that a finish writes.
    pub(super) fn stored_names(self) -> Vec<String> {
        if self.per == Per::Game { self.names_by_day() } else { vec![self.name()] }
    }

    /// The names of the daily lists that make up this list's period. A list of all time gives its own name.
    pub(super) fn names_by_day(self) -> Vec<String> {
        let Some((first, end)) = self.period.days else { return vec![self.name()] };
        let days = successors(Some(first), |day| day.next_day().filter(|&next| next < end));
        days.map(|day| Self { period: PeriodLength::Day.around(day), ..self }.name()).collect()
    }
}

/// The periods for which lists of games are stored, each with the periods of the lists of players that follow from it.
pub(super) const LENGTHS: [(PeriodLength, &[PeriodLength]); 2] = [
    (PeriodLength::All, &[PeriodLength::All]),
    (PeriodLength::Day, &[PeriodLength::Day, PeriodLength::Week, PeriodLength::Month]),
];

/// The name of each stored list of games that a finish counts for, with the names of the matching lists of players.
pub(super) fn lists_of(finish: &Finish) -> impl Iterator<Item = (String, Vec<String>)> {
    let date = finish.at.to_utc().date();
    let name = move |length, per| List::around(&finish.board_id, length, date, per).name();
    LENGTHS.into_iter().take(if finish.all_time_only { 1 } else { LENGTHS.len() }).map(move |(games, players)| {
        (name(games, Per::Game), players.iter().map(|&length| name(length, Per::Player)).collect())
    })
}

pub(super) fn board_of(list: &str) -> BoardId {
    list.split('/').next().unwrap_or_default().into()
}

/// The range that holds the names of all contests' lists and leaderboards, and no others.
pub(super) const OF_CONTESTS: Range<&str> = "contest.".."contest/";

/// The range that holds the names of a leaderboard's lists. For a contest's standings, it holds those of its deals too.
pub(super) fn names_under(board: &BoardId) -> Range<String> {
    // Only `.` and `/` lie in it, which follow the id in those names.
    format!("{board}.")..format!("{board}0")
}

/// The name of another list of the same leaderboard and period, which ends in `letter`.
pub(super) fn sibling(list: &str, letter: char) -> String {
    format!("{}{letter}", &list[..list.len() - 1])
}

/// The last letter in the name of a list of programs, or of a list of people.
pub(super) fn twin_letter(bot: bool) -> char {
    if bot { 'b' } else { 'h' }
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
    fn a_contests_ranges_hold_its_lists_alone() {
        for (board, of_any, of_cup) in [
            ("contest.cup", true, true),
            ("contest.cup.2", true, true),
            ("contest.cup-2", true, false),
            ("contest-4", false, false),
        ] {
            let name = List::around(&board.into(), PeriodLength::All, Date::MIN, Per::Player).name();
            assert_eq!(
                (OF_CONTESTS.contains(&&*name), names_under(&"contest.cup".into()).contains(&name)),
                (of_any, of_cup),
                "{name}"
            );
            assert_eq!(board_of(&name).to_string(), board);
        }
    }

    #[test]
    fn a_week_is_labelled_by_its_monday() {
        assert_eq!(label(PeriodLength::Week.around(date!(2026 - 12 - 31))), "w2026-12-28");
    }
}
