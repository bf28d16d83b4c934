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

/// Which waiting games a list has. No cursor may name another, so they are left out before the list is cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Audience {
    #[default]
    KnowsAll,
    /// Those that are listed, and those of this player.
    Public(Option<PlayerId>),
}
