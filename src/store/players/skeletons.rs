//! The skeletons of players' names, by which a new name is kept from looking like a stored one.

use crate::engine::PlayerId;
use crate::engine::look_alike::skeleton;
use crate::store::connection::{Connection, args};
use crate::store::{Result, StoreError};

/// The skeleton of a player's name: what that name has in common with all that look like it.
#[derive(Clone, Debug)]
pub(crate) struct Skeleton {
    player: PlayerId,
    name: String,
    text: String,
}

impl Skeleton {
    pub(crate) fn of(player: PlayerId, name: String) -> Self {
        Self { player, text: skeleton(&name), name }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Refuses the name if another player's [looks like it](crate::engine::look_alike::look_alike).
    pub(super) async fn check_free(&self, connection: &mut Connection) -> Result<()> {
        let sql = "SELECT id FROM players
            WHERE name_key IS NOT NULL AND name_skeleton = $2 AND name_is_ascii IN (FALSE, $3) AND id <> $1 LIMIT 1";
        let other = connection.first::<PlayerId>(sql, &args![self.player, &self.text, !self.name.is_ascii()]).await?;
        other.map_or(Ok(()), |_| Err(StoreError::NameTaken))
    }
}

/// Stores the keys by which look-alike names are found, except for players who have been renamed meanwhile.
pub(crate) async fn put(connection: &mut Connection, skeletons: &[Skeleton]) -> Result<()> {
    let sql = "UPDATE players SET name_skeleton = skeleton, name_is_ascii = is_ascii
        FROM ($rows(player, shown, skeleton, is_ascii)) AS computed WHERE id = player AND name = shown";
    let rows: Vec<_> =
        skeletons.iter().map(|Skeleton { player, name, text }| args![*player, name, text, name.is_ascii()]).collect();
    connection.run_rows(sql, &rows).await
}
