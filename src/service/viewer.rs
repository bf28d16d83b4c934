//! Who is looking.

use crate::engine::PlayerId;
use crate::model::{Audience, GameFilter, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Viewer {
    Anyone,
    Player(PlayerId),
    /// The admin, who sees what is hidden from the public, but no game's secrets.
    Admin,
}

impl Viewer {
    pub(crate) fn player(self) -> Option<PlayerId> {
        if let Self::Player(id) = self { Some(id) } else { None }
    }

    pub(crate) fn is_admin(self) -> bool {
        self == Self::Admin
    }

    /// Whether the viewer may see a player's games in an open contest. It lets a list pass over games without loading
    /// them.
    pub(super) fn sees_sealed_games_of(self, player: PlayerId) -> bool {
        self.is_admin() || self == Self::Player(player)
    }

    /// Narrows a filter to the waiting tables that the viewer may know of. Whoever names a room knows of its tables.
    pub(super) fn narrow(self, filter: GameFilter) -> GameFilter {
        let knows_all = self.is_admin() || filter.room.is_some();
        GameFilter { audience: if knows_all { Audience::KnowsAll } else { Audience::Public(self.player()) }, ..filter }
    }

    pub(crate) fn name_of(self, player: &Player) -> &str {
        if player.banned && !player.has_left() && !self.is_admin() { Player::BANNED_NAME } else { &player.name.shown }
    }
}
