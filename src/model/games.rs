//! Filters for lists of games.

use crate::engine::{PlayerId, Status};

#[derive(Clone, Debug, Default)]
pub(crate) struct GameFilter {
    pub(crate) kind: Option<&'static str>,
    pub(crate) status: Option<Status>,
    pub(crate) player: Option<PlayerId>,
    pub(crate) room: Option<String>,
    pub(crate) contest: Option<String>,
    pub(crate) audience: Audience,
}

/// Which waiting games a list of games includes. The query leaves the others out, so that no cursor names one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Audience {
    #[default]
    KnowsAll,
    /// Only the waiting games that are publicly listed, or in which this player has a seat.
    Public(Option<PlayerId>),
}
