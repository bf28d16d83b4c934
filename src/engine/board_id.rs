//! The ids of leaderboards.

use std::fmt;

const CONTEST_PREFIX: &str = "contest.";

/// Names a leaderboard. As text, it is the id that clients see and that the store keeps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum BoardId {
    /// A leaderboard that a kind of game defines, or the ratings of that kind.
    Kind(String),
    /// A contest's standings, or the results of one of its deals.
    Contest { id: String, deal: Option<u32> },
}

impl BoardId {
    pub(crate) fn of_contest(id: &str, deal: Option<u32>) -> Self {
        Self::Contest { id: id.into(), deal }
    }

    pub(crate) fn contest(&self) -> Option<&str> {
        if let Self::Contest { id, .. } = self { Some(id) } else { None }
    }
}

impl From<&str> for BoardId {
    fn from(text: &str) -> Self {
        let of_contest = |rest: &str| match rest.split_once('.') {
            Some((id, deal)) => Some(Self::of_contest(id, Some(deal.parse().ok()?))),
            None => Some(Self::of_contest(rest, None)),
        };
        text.strip_prefix(CONTEST_PREFIX).and_then(of_contest).unwrap_or_else(|| Self::Kind(text.into()))
    }
}

impl fmt::Display for BoardId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Kind(id) => out.write_str(id),
            Self::Contest { id, deal: None } => write!(out, "{CONTEST_PREFIX}{id}"),
            Self::Contest { id, deal: Some(deal) } => write!(out, "{CONTEST_PREFIX}{id}.{deal}"),
        }
    }
}
