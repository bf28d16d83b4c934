//! Takes the remaining steps that a ban, its end, a change of `bot` or an erasure needs on the leaderboards.

use super::Players;
use crate::engine::PlayerId;
use crate::service::Result;
use crate::service::tasks::paced;
use crate::store::{StoreError, Write};

impl Players {
    pub(crate) async fn finish_rank_updates(&self) -> Result<()> {
        while let Some(player) = self.store.pending_rank_update().await? {
            self.finish_rank_update(player).await?;
        }
        Ok(())
    }

    pub(super) async fn finish_rank_update(&self, player: PlayerId) -> Result<()> {
        loop {
            match paced(self.store.write(Write::RankUpdate(player))).await {
                Err(StoreError::Missing) => return Ok(()),
                stepped => stepped?,
            }
        }
    }
}
