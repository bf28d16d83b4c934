pub(super) mod names;
mod rank_updates;

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Error, Result, Service};
use crate::store::{Name, Player, PlayerChange, StoreError, TokenHash, Write};

/// Lets secret scanners, and people, know a token when they see one.
pub(crate) const TOKEN_PREFIX: &str = "tk_";
const WRONG_TOKEN: &str = "this token is unknown or has been replaced; POST /v1/players makes a new player";
/// How long lifting a ban waits for the entries to return. Any that are left follow in the background.
const RESTORING_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct PlayerView {
    pub(crate) id: Uuid,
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
        let (id, name) = (Uuid::now_v7(), name.map_or_else(|| Ok(names::guest_name()), free_name)?);
        let (token, hash) = new_token(id);
        Ok(Self { player: Player { id, name, bot, banned: false, token: Some(hash), next_token: None }, token })
    }
}

/// Who takes a seat. A newcomer is stored with the seat, so a refusal leaves no player behind.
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

impl Service {
    pub(crate) async fn authenticate(&self, token: &str) -> Result<Arc<Player>> {
        let wrong = || Error::Unauthorized(WRONG_TOKEN);
        let player = self.store.player(owner_of(token).ok_or_else(wrong)?).await?.ok_or_else(wrong)?;
        // Hashes are compared, so the time that this takes tells nothing about a token.
        let hash = Sha256::digest(token).into();
        if player.next_token == Some(hash) {
            match self.store.write(Write::Player(player.id, PlayerChange::AdoptToken(hash))).await {
                Err(StoreError::Missing) => return Err(wrong()),
                // The token is good all the same, and a later use ends the old one.
                Err(StoreError::Unavailable(_)) => {}
                other => other?,
            }
        } else if player.token != Some(hash) {
            return Err(wrong());
        }
        Ok(player)
    }

    pub(crate) async fn sign_up(&self, unsaved: &UnsavedPlayer) -> Result<()> {
        Ok(self.store.write(Write::NewPlayer(unsaved.player.clone())).await?)
    }

    pub(crate) async fn player(&self, id: Uuid) -> Result<Arc<Player>> {
        let player = self.store.player(id).await?.filter(|player| !player.has_left());
        player.ok_or_else(|| Error::NotFound(format!("there is no player {id}")))
    }

    pub(crate) async fn edit_player(&self, id: Uuid, name: Option<&str>, banned: Option<bool>) -> Result<Arc<Player>> {
        // A player may keep a stored name that a new player could not take.
        let present = self.player(id).await?;
        let name = name.filter(|name| name.trim() != present.name.shown).map(free_name).transpose()?;
        self.store.write(Write::Player(id, PlayerChange::Edit { name, banned })).await?;
        if banned == Some(false) {
            let _ = tokio::time::timeout(RESTORING_TIME, self.finish_rank_update(id)).await;
        }
        self.player(id).await
    }

    pub(crate) async fn remove_player(&self, id: Uuid) -> Result<()> {
        Ok(self.store.write(Write::Player(id, PlayerChange::Leave)).await?)
    }

    /// Makes a token, and stores its hash by `change`.
    pub(crate) async fn issue_token(&self, id: Uuid, change: fn(TokenHash) -> PlayerChange) -> Result<String> {
        let (token, hash) = new_token(id);
        self.store.write(Write::Player(id, change(hash))).await?;
        Ok(token)
    }
}

fn free_name(text: &str) -> Result<Name> {
    let name = names::player_name(text)?;
    if names::is_reserved(&name) { Err(Error::NameTaken) } else { Ok(name) }
}

/// A token is its player's id and 160 random bits, so checking one needs no index.
fn new_token(player: Uuid) -> (String, TokenHash) {
    let secret: [u8; 20] = rand::random();
    let token = format!("{TOKEN_PREFIX}{}", URL_SAFE_NO_PAD.encode([&player.as_bytes()[..], &secret].concat()));
    let hash = Sha256::digest(&token).into();
    (token, hash)
}

fn owner_of(token: &str) -> Option<Uuid> {
    let bytes = URL_SAFE_NO_PAD.decode(token.strip_prefix(TOKEN_PREFIX)?).ok()?;
    Some(Uuid::from_bytes(*bytes.first_chunk()?))
}
