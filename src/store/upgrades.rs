//! Computes the skeletons of names that an earlier release stored without one.

use super::connection::{Row, args};
use super::players::skeletons::Skeleton;
use super::{Result, Store, Write};

const NAMES_PER_WRITE: usize = 512;

impl Store {
    /// Computes the skeletons that stored names lack. Each step is a write of its own, so whatever
    /// stops this, the next call goes on from there.
    pub(super) async fn fill_in_skeletons(&self) -> Result<()> {
        while !self.names_without_skeletons(1).await?.is_empty() {
            // Requests that come together must not all compute the same ones.
            let _alone = self.filling.lock().await;
            let names = self.names_without_skeletons(NAMES_PER_WRITE).await?;
            let skeletons = names.iter().map(|row| Ok(Skeleton::of(row.get("id")?, row.get("name")?)));
            let write = Write::Skeletons(skeletons.collect::<Result<_>>()?);
            self.backend.queue_for(&write).submit(write).await?;
        }
        Ok(())
    }

    async fn names_without_skeletons(&self, limit: usize) -> Result<Vec<Row>> {
        let sql = "SELECT id, name FROM players WHERE name_key IS NOT NULL AND name_skeleton IS NULL LIMIT $1";
        self.all(sql, &args![limit]).await
    }
}
