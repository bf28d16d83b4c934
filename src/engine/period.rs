//! The days, weeks and months that leaderboards cover.

use serde::{Deserialize, Serialize};
use time::{Date, Duration};
use utoipa::ToSchema;

use super::Timestamp;

/// How much time a leaderboard covers, in UTC. Weeks are ISO weeks, from Monday.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PeriodLength {
    #[default]
    All,
    Day,
    Week,
    Month,
}

impl PeriodLength {
    pub(crate) const ALL: [Self; 4] = [Self::All, Self::Day, Self::Week, Self::Month];

    /// The period of this length that holds `date`.
    pub(crate) fn around(self, date: Date) -> Period {
        let (days_before, days) = match self {
            Self::All => return Period { length: self, days: None },
            Self::Day => (0, 1),
            Self::Week => (date.weekday().number_days_from_monday(), 7),
            Self::Month => (date.day() - 1, date.month().length(date.year())),
        };
        let start = date.saturating_sub(Duration::days(days_before.into()));
        Period { length: self, days: Some((start, start.saturating_add(Duration::days(days.into())))) }
    }
}

/// One day, week or month, or all time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub(crate) length: PeriodLength,
    /// The period's first day, and the day after its last; `None` for all time.
    pub(crate) days: Option<(Date, Date)>,
}

impl Period {
    pub(crate) fn start(self) -> Option<Timestamp> {
        self.days.map(|(start, _)| start.midnight().assume_utc().into())
    }

    pub(crate) fn end(self) -> Option<Timestamp> {
        self.days.map(|(_, end)| end.midnight().assume_utc().into())
    }
}

#[cfg(test)]
mod tests {
    use time::macros::date;

    use super::*;

    #[test]
    fn a_week_spans_new_year() {
        let week = PeriodLength::Week.around(date!(2026 - 12 - 31));
        assert_eq!(week, PeriodLength::Week.around(date!(2027 - 01 - 03)));
        assert_eq!(week.days, Some((date!(2026 - 12 - 28), date!(2027 - 01 - 04))));
    }

    #[test]
    fn a_month_knows_leap_years() {
        assert_eq!(
            PeriodLength::Month.around(date!(2028 - 02 - 29)).days,
            Some((date!(2028 - 02 - 01), date!(2028 - 03 - 01)))
        );
    }
}
