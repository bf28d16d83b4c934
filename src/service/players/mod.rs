//! Players: who they are, their tokens and their names.

pub(super) mod names;
mod rank_updates;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use tokens::TOKEN_PREFIX;

use super::{Error, Missing, Result};
use crate::engine::PlayerId;
use crate::store::{Name, Player, PlayerChange, Store, Write};
use tokens::new_token;

/// How long lifting a ban waits for the entries to return. Any that are left follow in the background.
const RESTORING_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct PlayerView {
    #[schema(value_type = uuid::Uuid)]
    pub(crate) id: PlayerId,
    #[schema(examples("ada"))]
    pub(crate) name: String,
    /// The player's own word that it is a program.
    pub(crate) bot: bool,
}

impl From<&Player> for PlayerView {
    fn from(player: &Player) -> Self {
        Self { id: player.id, name: player.name.shown.clone(), bot: player.bot }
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
        Ok(Self { player: Player { id, name, bot, banned: false, token: Some(hash), next_token: None }, token })
    }
}

/// Who takes a seat. A new player is stored with the seat, so a refusal leaves no player behind.
#[derive(Clone)]
pub(crate) enum Identity {
    Known(Arc<Player>),
    New(Box<UnsavedPlayer>),
}

impl Identity {
    pub(crate) fn player(&self) -> &Player {
        match self {
            Self::Known(player) => player,
            Self::New(unsaved) => &unsaved.player,
        }
    }

    pub(crate) fn unsaved(&self) -> Option<&UnsavedPlayer> {
        match self {
            Self::Known(_) => None,
            Self::New(unsaved) => Some(unsaved),
        }
    }
}

/// Signs players up, checks their tokens, and changes or removes them.
pub(crate) struct Players {
    store: Store,
}

impl Players {
    pub(super) fn new(store: Store) -> Self {
        Self { store }
    }

    pub(crate) async fn sign_up(&self, unsaved: &UnsavedPlayer) -> Result<()> {
        Ok(self.store.write(Write::NewPlayer(unsaved.player.clone())).await?)
    }

    pub(crate) async fn get(&self, id: PlayerId) -> Result<Arc<Player>> {
        let player = self.store.player(id).await?.filter(|player| !player.has_left());
        player.ok_or_else(|| Missing::Player(id).into())
    }

    pub(crate) async fn edit(&self, id: PlayerId, name: Option<&str>, banned: Option<bool>) -> Result<Arc<Player>> {
        // A player may keep a stored name that a new player could not take.
        let present = self.get(id).await?;
        let name = name.filter(|name| name.trim() != present.name.shown).map(free_name).transpose()?;
        self.store.write(Write::Player(id, PlayerChange::Edit { name, banned })).await?;
        if banned == Some(false) {
            let _ = tokio::time::timeout(RESTORING_TIME, self.finish_rank_update(id)).await;
        }
        self.get(id).await
    }

    pub(crate) async fn remove(&self, id: PlayerId) -> Result<()> {
        Ok(self.store.write(Write::Player(id, PlayerChange::Leave)).await?)
    }
}

fn free_name(text: &str) -> Result<Name> {
    let name = names::player_name(text)?;
    if names::is_reserved(&name) { Err(Error::NameTaken) } else { Ok(name) }
}
