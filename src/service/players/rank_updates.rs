//! Takes the remaining steps of bans, lifted bans and erasures, on whichever server finds them.

use std::time::{Duration, Instant};

use super::Players;
use crate::engine::PlayerId;
use crate::service::Result;
use crate::store::{StoreError, Write};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

impl Players {
    /// Runs until it is dropped.
    pub(crate) async fn run_rank_updates(&self) {
        loop {
            if let Err(error) = self.finish_rank_updates().await {
                tracing::warn!(%error, "a ban or an erasure is held up");
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    async fn finish_rank_updates(&self) -> Result<()> {
        while let Some(player) = self.store.pending_rank_update().await? {
            self.finish_rank_update(player).await?;
        }
        Ok(())
    }

    pub(super) async fn finish_rank_update(&self, player: PlayerId) -> Result<()> {
        loop {
            let started = Instant::now();
            match self.store.write(Write::RankUpdate(player)).await {
                Err(StoreError::Missing) => return Ok(()),
                stepped => stepped?,
            }
            // Half of the writer's time is left for play.
            tokio::time::sleep(started.elapsed()).await;
        }
    }
}
