//! Players, their sessions and identities, and changes to them.

use crate::engine::{BoardId, PlayerId, SessionId, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    pub(crate) shown: String,
    /// The form in which no two players may agree. It is empty once the player has left.
    pub(crate) key: String,
}

impl Name {
    /// What the names that the server makes up start with.
    pub(crate) const GUEST_PREFIX: &str = "guest-";

    /// Whether a player chose this name. One that the server made up is random, so nobody can have imitated it.
    pub(crate) fn is_chosen(&self) -> bool {
        !(self.shown.is_ascii() && self.shown.starts_with(Self::GUEST_PREFIX))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Player {
    pub(crate) id: PlayerId,
    pub(crate) name: Name,
    pub(crate) bot: bool,
    pub(crate) banned: bool,
    pub(crate) name_locked: bool,
    /// Has an identity, from the provider or the operator's backend.
    pub(crate) signed_in: bool,
    pub(crate) made_by_admin: bool,
    /// Has been erased, but for their games and rows in contests.
    pub(crate) keeps_attempts: bool,
    pub(crate) sessions: Vec<Session>,
}

impl Player {
    /// What stands for a player who has left.
    pub(crate) const DELETED_NAME: &str = "deleted player";
    pub(crate) const BANNED_NAME: &str = "banned player";

    /// A guest with one session.
    pub(crate) fn new(id: PlayerId, name: Name, bot: bool, token: TokenHash) -> Self {
        let sessions = vec![Session { id: SessionId(id.0), token, next_token: None }];
        Self {
            id,
            name,
            bot,
            banned: false,
            name_locked: false,
            signed_in: false,
            made_by_admin: false,
            keeps_attempts: false,
            sessions,
        }
    }

    /// Guests cost nothing to make, so some limits group them by their address.
    pub(crate) fn is_guest(&self) -> bool {
        !self.signed_in && !self.made_by_admin
    }

    /// Whether the player's entries on this board are stored, if only as hidden ones.
    pub(crate) fn is_on(&self, board: &BoardId) -> bool {
        !self.has_left() || self.keeps_attempts && !self.banned && board.contest().is_some()
    }

    pub(crate) fn has_left(&self) -> bool {
        self.name.key.is_empty()
    }
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlayerEdit {
    pub(crate) name: Option<Name>,
    pub(crate) banned: Option<bool>,
    pub(crate) bot: Option<bool>,
    pub(crate) name_locked: Option<bool>,
}

#[derive(Clone, Debug)]
pub(crate) enum PlayerChange {
    Edit(PlayerEdit),
    Session(SessionChange),
    /// Gives a guest an identity, and a new session.
    Attach(ExternalId, Session),
    Erase(Erasure),
}

/// How much of a player goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Erasure {
    /// What names them, and their entries outside contests.
    Plain,
    /// Their packs and their one-player games outside contests too.
    Purge,
    /// Their attempts at contests too, as only the admin can ask.
    Total,
}

impl PlayerChange {
    /// Whether the player's entries and packs may be hidden, shown, moved or deleted by it.
    pub(crate) fn changes_listings(&self) -> bool {
        match self {
            Self::Edit(edit) => edit.banned.is_some() || edit.bot.is_some(),
            Self::Erase(_) => true,
            Self::Session(_) | Self::Attach(..) => false,
        }
    }
}

pub(crate) type TokenHash = [u8; 32];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Session {
    pub(crate) id: SessionId,
    pub(crate) token: TokenHash,
    /// Replaces `token` when it is first used.
    pub(crate) next_token: Option<TokenHash>,
}

#[derive(Clone, Debug)]
pub(crate) enum SessionChange {
    Open(Session),
    /// Opens it in exchange for the link code with this hash.
    Redeem(TokenHash, Session),
    /// Opens it, and ends all others.
    Reset(Session),
    End(SessionId),
    OfferToken(SessionId, TokenHash),
    /// The offered token has been used.
    AdoptToken(SessionId, TokenHash),
    /// Replaces the player's link code.
    OfferLink {
        session: SessionId,
        hash: TokenHash,
        expires_at: Timestamp,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct ExternalId {
    /// A keyed hash of the other two, which outlives an erasure.
    pub(crate) hash: [u8; 32],
    /// Empty for the operator's own site.
    pub(crate) issuer: String,
    pub(crate) subject: String,
}
