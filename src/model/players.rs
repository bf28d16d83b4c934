//! Players, their sessions and identities, and changes to them.

use crate::engine::{BoardId, PlayerId, SessionId, Timestamp};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name {
    pub(crate) shown: String,
    /// The normalised name, which no two players may share. It is empty once the player is erased.
    pub(crate) key: String,
}

impl Name {
    /// The start of every player's name that the server makes up.
    pub(crate) const GUEST_PREFIX: &str = "guest-";

    /// Whether a player chose this name. One that the server made up is random, so nobody can have imitated it.
    pub(crate) fn is_chosen(&self) -> bool {
        !(self.shown.is_ascii() && self.shown.starts_with(Self::GUEST_PREFIX))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Player {
    pub(crate) id: PlayerId,
    pub(crate) name: Name,
    pub(crate) bot: bool,
    pub(crate) banned: bool,
    pub(crate) name_locked: bool,
    /// Whether the player has an identity from the sign-in provider or the operator's backend.
    pub(crate) signed_in: bool,
    pub(crate) made_by_admin: bool,
    /// Whether the player has been erased, but keeps their games and entries in contests.
    pub(crate) keeps_attempts: bool,
    pub(crate) sessions: Vec<Session>,
}

impl Player {
    /// The name that is shown for an erased player.
    pub(crate) const DELETED_NAME: &str = "deleted player";
    pub(crate) const BANNED_NAME: &str = "banned player";

    /// Makes a guest player with one session.
    pub(crate) fn new(id: PlayerId, name: Name, bot: bool, token: TokenHash) -> Self {
        let sessions = vec![Session { id: SessionId(id.0), token, next_token: None }];
        Self { id, name, bot, sessions, ..Self::default() }
    }

    /// Whether the player is a guest. Guests cost nothing to make, so some limits group them by their address.
    pub(crate) fn is_guest(&self) -> bool {
        !self.signed_in && !self.made_by_admin
    }

    /// Whether the player's entries on this leaderboard are stored, if only as hidden ones.
    pub(crate) fn is_on(&self, board: &BoardId) -> bool {
        !self.has_left() || self.keeps_attempts && !self.banned && board.contest().is_some()
    }

    pub(crate) fn has_left(&self) -> bool {
        self.name.key.is_empty()
    }
}

/// Changes to a player's fields. A field that is `None` stays as it is.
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
    /// Ties a guest to an account at a sign-in provider or on the operator's site, and opens a new session.
    Attach(ExternalId, Session),
    Erase(Erasure),
}

/// How much of a player's data an erasure deletes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Erasure {
    /// Deletes whatever names the player, and their leaderboard entries outside contests.
    Plain,
    /// Erases the player, and also deletes their packs and their one-player games outside contests.
    Purge,
    /// Purges the player, and also deletes their games in contests. Only the admin can ask for it.
    Total,
}

impl PlayerChange {
    /// Whether the change may hide, show, move or delete the player's leaderboard entries and packs.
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
    /// The hash of a new token, which replaces the session's token when it is first used.
    pub(crate) next_token: Option<TokenHash>,
}

#[derive(Clone, Debug)]
pub(crate) enum SessionChange {
    Open(Session),
    /// Opens a session in exchange for the link code with this hash.
    Redeem(TokenHash, Session),
    /// Opens a session, and ends all other sessions of the player.
    Reset(Session),
    End(SessionId),
    OfferToken(SessionId, TokenHash),
    /// Makes the token that was offered to a session its only one.
    AdoptToken(SessionId, TokenHash),
    /// Stores a code that links another device, in place of the player's earlier code.
    OfferLink {
        session: SessionId,
        hash: TokenHash,
        expires_at: Timestamp,
    },
    /// Stores a subscription, in place of its session's earlier one.
    Subscribe(Box<Subscription>),
    /// Ends a session's subscription. With an address, it does so only if the subscription still has that one.
    Unsubscribe(SessionId, Option<String>),
}

/// Where a session's browser takes push messages, and the keys that they are encrypted for.
#[derive(Clone, Debug)]
pub(crate) struct Subscription {
    pub(crate) session: SessionId,
    pub(crate) endpoint: String,
    pub(crate) public_key: Vec<u8>,
    pub(crate) auth: [u8; 16],
    /// The origin at which the browser reached this site. The push service is given it as the sender's contact.
    pub(crate) site: String,
    pub(crate) created_at: Timestamp,
}

#[derive(Clone, Debug)]
pub(crate) struct ExternalId {
    /// A keyed hash of the identity's issuer and subject, which outlives an erasure.
    pub(crate) hash: [u8; 32],
    /// The sign-in provider that issued the identity, or empty for the operator's own site.
    pub(crate) issuer: String,
    pub(crate) subject: String,
}
