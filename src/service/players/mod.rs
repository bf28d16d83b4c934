//! Players: who they are, their sessions and their names.

mod attempt;
mod identities;
pub(crate) mod names;
mod provider;
mod rank_updates;
mod search;
mod sessions;
mod tokens;

use std::net::IpAddr;
use std::sync::Arc;

use futures_util::future::join_all;
use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use attempt::SignInAttempt;
pub(crate) use identities::SignedIn;
pub(crate) use provider::{Provider, ProviderSettings};
pub(crate) use search::{FoundPlayers, PlayerFilter};
pub(crate) use sessions::SessionView;
pub(crate) use tokens::{TOKEN_PREFIX, session_of};

use super::tasks::{REQUEST_WAIT, paced, wait_up_to};
use super::{Clock, Error, Missing, Result, Viewer};
use crate::engine::{PlayerId, Timestamp, time_of};
use crate::limits::{self, costs};
use crate::model::{Name, Player, PlayerChange, PlayerEdit};
use crate::store::{Store, StoreError, Write};
use tokens::new_token;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct PlayerView {
    #[schema(value_type = uuid::Uuid)]
    pub(crate) id: PlayerId,
    #[schema(examples("ada"))]
    pub(crate) name: String,
    /// Whether the player has declared itself to be a program.
    pub(crate) bot: bool,
}

impl PlayerView {
    pub(crate) fn of(player: &Player, viewer: Viewer) -> Self {
        Self { id: player.id, name: viewer.name_of(player).into(), bot: player.bot }
    }
}

/// A player as they themselves or the admin see them.
#[derive(Serialize, ToSchema)]
#[schema(as = Account)]
pub(crate) struct AccountView {
    #[serde(flatten)]
    player: PlayerView,
    banned: bool,
    /// Whether only the admin can rename the player.
    name_locked: bool,
    /// Whether the player has an identity from the server's OpenID provider or from its operator's own site.
    signed_in: bool,
    created_at: Timestamp,
}

impl AccountView {
    pub(crate) fn of(player: &Player, viewer: Viewer) -> Self {
        let &Player { id, banned, name_locked, signed_in, .. } = player;
        Self { player: PlayerView::of(player, viewer), banned, name_locked, signed_in, created_at: time_of(id) }
    }
}

/// A player who is not stored yet, and the only copy of their token.
#[derive(Clone)]
pub(crate) struct UnsavedPlayer {
    pub(crate) player: Player,
    pub(crate) token: String,
}

impl UnsavedPlayer {
    pub(crate) fn new(name: Option<&str>, bot: bool) -> Result<Self> {
        let (id, name) = (PlayerId::generate(), name.map_or_else(|| Ok(names::guest_name()), free_name)?);
        let (token, hash) = new_token(id);
        Ok(Self { player: Player::new(id, name, bot, hash), token })
    }
}

/// The player who takes a seat. A new one is stored with the seat, so a refusal leaves no player behind.
#[derive(Clone)]
pub(crate) struct Identity {
    pub(crate) player: Arc<Player>,
    /// The player's token, if the player is new and not stored yet.
    pub(crate) new_token: Option<String>,
    /// The address that the request has come from.
    pub(crate) address: Option<IpAddr>,
}

impl From<Arc<Player>> for Identity {
    fn from(player: Arc<Player>) -> Self {
        Self { player, new_token: None, address: None }
    }
}

impl From<UnsavedPlayer> for Identity {
    fn from(UnsavedPlayer { player, token }: UnsavedPlayer) -> Self {
        Self { player: Arc::new(player), new_token: Some(token), address: None }
    }
}

/// Signs players up and in, checks their tokens, and changes them.
pub(crate) struct Players {
    pub(super) store: Store,
    pub(super) clock: Clock,
}

impl Players {
    pub(crate) async fn sign_up(&self, unsaved: &UnsavedPlayer) -> Result<()> {
        limits::spend_storage(costs::STORED_ROW)?;
        Ok(self.store.write(Write::NewPlayer(unsaved.player.clone())).await?)
    }

    pub(crate) async fn get(&self, id: PlayerId) -> Result<Arc<Player>> {
        let player = self.store.player(id).await?.filter(|player| !player.has_left());
        player.ok_or_else(|| Missing::Player(id).into())
    }

    pub(crate) async fn rename(&self, player: &Player, name: Option<&str>) -> Result<Arc<Player>> {
        if player.name_locked && name.is_some() {
            return Err(Error::NotAllowed("the admin has locked your name"));
        }
        self.edit(player.id, name, PlayerEdit::default()).await
    }

    pub(crate) async fn edit(&self, id: PlayerId, name: Option<&str>, edit: PlayerEdit) -> Result<Arc<Player>> {
        // A player may keep a stored name that a new player could not take.
        let present = self.get(id).await?;
        let name = name.filter(|name| name.trim() != present.name.shown).map(free_name).transpose()?;
        let moves_entries = edit.banned == Some(false) || edit.bot.is_some();
        self.change(id, PlayerChange::Edit(PlayerEdit { name, ..edit })).await?;
        if moves_entries {
            wait_up_to(REQUEST_WAIT, self.finish_rank_update(id)).await;
        }
        self.get(id).await
    }

    /// Makes one change to many players, a few at a time. Says of each whether they exist.
    pub(crate) async fn change_all(&self, ids: &[PlayerId], change: &PlayerChange) -> Result<Vec<bool>> {
        const AT_ONCE: usize = 4;
        let mut found = Vec::new();
        for some in ids.chunks(AT_ONCE) {
            for changed in paced(join_all(some.iter().map(|&id| self.change(id, change.clone())))).await {
                found.push(match changed {
                    Err(StoreError::Missing) => false,
                    changed => changed.map(|()| true)?,
                });
            }
        }
        Ok(found)
    }

    async fn change(&self, id: PlayerId, change: PlayerChange) -> Result<(), StoreError> {
        self.store.write(Write::Player(id, change)).await
    }
}

fn free_name(text: &str) -> Result<Name> {
    let name = names::player_name(text)?;
    if names::is_reserved(&name) { Err(Error::NameTaken) } else { Ok(name) }
}
