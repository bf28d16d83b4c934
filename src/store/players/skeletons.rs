//! The skeletons of players' names, by which a new name is kept from looking like a stored one.

use uuid::Uuid;

use crate::engine::look_alike::skeleton;
use crate::store::connection::{Connection, args};
use crate::store::{Name, Result, Store, StoreError, Write};

const NAMES_PER_WRITE: usize = 512;

/// The skeleton of the name that a player has, or is about to have.
#[derive(Clone, Debug)]
pub(crate) struct Skeleton {
    player: Uuid,
    name: String,
    text: String,
}

impl Skeleton {
    pub(crate) fn of(player: Uuid, name: String) -> Self {
        Self { player, text: skeleton(&name), name }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Refuses the name if another player's [looks like it](crate::engine::look_alike::look_alike).
    pub(super) async fn check_free(&self, connection: &mut Connection) -> Result<()> {
        let sql = "SELECT id FROM players
            WHERE name_key IS NOT NULL AND name_skeleton = $2 AND name_is_ascii IN (FALSE, $3) AND id <> $1 LIMIT 1";
        let other = connection.first::<(Uuid,)>(sql, &args![self.player, &self.text, !self.name.is_ascii()]).await?;
        other.map_or(Ok(()), |_| Err(StoreError::NameTaken))
    }
}

/// Leaves out a player who has been renamed meanwhile.
pub(crate) async fn put(connection: &mut Connection, skeletons: &[Skeleton]) -> Result<()> {
    let sql = "WITH computed (player, shown, skeleton, is_ascii) AS (VALUES {rows})
        UPDATE players SET name_skeleton = skeleton, name_is_ascii = is_ascii
        FROM computed WHERE id = player AND name = shown";
    let rows: Vec<_> =
        skeletons.iter().map(|Skeleton { player, name, text }| args![*player, name, text, name.is_ascii()]).collect();
    connection.run_rows(sql, &rows).await
}

impl Write {
    /// Whether it stores a name that has to be compared with every other, on all servers. A guest's
    /// is random, so nobody can have imitated it beforehand.
    pub(crate) fn claims_a_name(&self) -> bool {
        let name = match self {
            Self::NewPlayer(player) => Some(&player.name),
            Self::Player(_, super::PlayerChange::Edit { name, .. }) => name.as_ref(),
            _ => self.append().and_then(|append| Some(&append.unsaved.as_ref()?.name)),
        };
        name.is_some_and(|Name { shown, .. }| !(shown.is_ascii() && shown.starts_with(Name::GUEST_PREFIX)))
    }
}

impl Store {
    /// Computes the skeletons that stored names lack. Each step is a write of its own, so whatever
    /// stops this, the next call goes on from there.
    pub(crate) async fn fill_in_skeletons(&self) -> Result<()> {
        while !self.names_without_skeletons(1).await?.is_empty() {
            // Requests that come together must not all compute the same ones.
            let _alone = self.filling.lock().await;
            let names = self.names_without_skeletons(NAMES_PER_WRITE).await?;
            let skeletons = names.into_iter().map(|(player, name)| Skeleton::of(player, name));
            self.backend.write(Write::Skeletons(skeletons.collect())).await?;
        }
        Ok(())
    }

    async fn names_without_skeletons(&self, limit: usize) -> Result<Vec<(Uuid, String)>> {
        let sql = "SELECT id, name FROM players WHERE name_key IS NOT NULL AND name_skeleton IS NULL LIMIT $1";
        self.connection().await?.all(sql, &args![limit]).await
    }
}
