//! Players: their names, tokens and bans.

pub(super) mod skeletons;

use super::connection::{Arg, Connection, args};
use super::players::skeletons::Skeleton;
use super::ranks::updates::{self, RankUpdate};
use super::{Result, StoreError};
use crate::engine::PlayerId;

pub(crate) type TokenHash = [u8; 32];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    pub(crate) shown: String,
    /// The form in which no two players may agree.
    pub(crate) key: String,
}

impl Name {
    /// What the names that the server makes up start with.
    pub(crate) const GUEST_PREFIX: &str = "guest-";
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Player {
    pub(crate) id: PlayerId,
    pub(crate) name: Name,
    pub(crate) bot: bool,
    pub(crate) banned: bool,
    /// `None` once the player has left.
    pub(crate) token: Option<TokenHash>,
    pub(crate) next_token: Option<TokenHash>,
}

impl Player {
    /// What stands for a player who has left.
    pub(crate) const DELETED_NAME: &str = "deleted player";

    pub(crate) fn has_left(&self) -> bool {
        self.token.is_none()
    }
}

#[derive(Clone, Debug)]
pub(crate) enum PlayerChange {
    Edit {
        name: Option<Name>,
        banned: Option<bool>,
    },
    /// A token that will replace the present one when it is first used.
    OfferToken(TokenHash),
    /// The offered token has been used.
    AdoptToken(TokenHash),
    /// Ends all other tokens at once.
    ResetToken(TokenHash),
    Leave,
}

pub(crate) async fn read(connection: &mut Connection, ids: &[PlayerId]) -> Result<Vec<Player>> {
    type Row = (PlayerId, String, Option<String>, bool, bool, Option<Vec<u8>>, Option<Vec<u8>>);
    let sql = "SELECT id, name, name_key, bot, banned, token_hash, next_token_hash FROM players";
    let hash = |bytes: Option<Vec<u8>>| bytes?.try_into().ok();
    let player = |(id, shown, key, bot, banned, token, next_token): Row| {
        let name = Name { shown, key: key.unwrap_or_default() };
        Player { id, name, bot, banned, token: hash(token), next_token: hash(next_token) }
    };
    Ok(connection.all_by_id(sql, ids).await?.into_iter().map(player).collect())
}

pub(crate) async fn create(connection: &mut Connection, player: &Player) -> Result<()> {
    let Player { id, name, bot, token, .. } = player;
    let skeleton = Skeleton::of(*id, name.shown.clone());
    skeleton.check_free(connection).await?;
    let sql = "INSERT INTO players (id, name, name_key, name_skeleton, name_is_ascii, bot, token_hash)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
    let args = args![*id, &name.shown, &name.key, skeleton.text(), name.shown.is_ascii(), *bot, token.as_ref()];
    if connection.run(sql, &args).await? { Ok(()) } else { Err(StoreError::NameTaken) }
}

/// Takes back a player made for a write that was then refused.
pub(super) async fn delete_unused(connection: &mut Connection, id: PlayerId) -> Result<()> {
    connection.run("DELETE FROM players WHERE id = $1", &args![id]).await.map(drop)
}

pub(super) async fn change(connection: &mut Connection, id: PlayerId, change: &PlayerChange) -> Result<()> {
    match change {
        PlayerChange::Edit { name, banned } => {
            if let Some(name) = name {
                rename(connection, id, name).await?;
            }
            if let Some(banned) = *banned {
                update(connection, "banned = $2", "", &args![id, banned]).await?;
                updates::begin(connection, id, if banned { RankUpdate::Hide } else { RankUpdate::Show }).await?;
            }
            Ok(())
        }
        PlayerChange::OfferToken(hash) => update(connection, "next_token_hash = $2", "", &args![id, hash]).await,
        PlayerChange::AdoptToken(hash) => {
            // Several first uses may race, and all of them are right.
            let set = "token_hash = $2, next_token_hash = NULLIF(next_token_hash, $2)";
            update(connection, set, "AND $2 IN (token_hash, next_token_hash)", &args![id, hash]).await
        }
        PlayerChange::ResetToken(hash) => {
            update(connection, "token_hash = $2, next_token_hash = NULL", "", &args![id, hash]).await
        }
        PlayerChange::Leave => {
            update(
                connection,
                "name = $2, name_key = NULL, name_skeleton = NULL, token_hash = NULL, next_token_hash = NULL",
                "",
                &args![id, Player::DELETED_NAME],
            )
            .await?;
            updates::begin(connection, id, RankUpdate::Delete).await
        }
    }
}

async fn rename(connection: &mut Connection, id: PlayerId, name: &Name) -> Result<()> {
    let skeleton = Skeleton::of(id, name.shown.clone());
    let sql = "SELECT id, name_skeleton FROM players WHERE name_key = $1";
    match connection.first::<(PlayerId, Option<String>)>(sql, &args![&name.key]).await? {
        Some((holder, _)) if holder != id => return Err(StoreError::NameTaken),
        // A change of case makes the name no more like another than it is already.
        Some((_, present)) if present.as_deref() == Some(skeleton.text()) => {}
        _ => skeleton.check_free(connection).await?,
    }
    update(connection, "name = $2, name_key = $3", "", &args![id, &name.shown, &name.key]).await?;
    skeletons::put(connection, &[skeleton]).await
}

async fn update(connection: &mut Connection, set: &str, condition: &str, args: &[Arg<'_>]) -> Result<()> {
    let sql = format!("UPDATE players SET {set} WHERE id = $1 AND token_hash IS NOT NULL {condition}");
    if connection.run(&sql, args).await? { Ok(()) } else { Err(StoreError::Missing) }
}
