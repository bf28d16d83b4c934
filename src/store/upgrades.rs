//! Fills in what a migration cannot: the skeletons of names, the keys of packs' names, and the spans of lists.

use futures_util::future::try_join_all;

use super::connection::{Row, args};
use super::players::skeletons::Skeleton;
use super::{PackChange, Result, Store, Write};

const PACKS_AT_ONCE: usize = 64;
const NAMES_PER_WRITE: usize = 512;

impl Store {
    /// Fills in the spans and pack keys that an earlier release left out. It can be run again.
    pub(crate) async fn upgrade(&self) -> Result<()> {
        self.split_migrated_spans().await?;
        self.fill_in_pack_keys().await
    }

    /// Splits the lists that a migration has left in one span, which would otherwise hold up the first finish.
    async fn split_migrated_spans(&self) -> Result<()> {
        let sql = "SELECT level FROM spans WHERE size > capacity ORDER BY level LIMIT 1";
        if self.first::<i64>(sql, &[]).await?.is_some() { self.write(Write::SplitSpans).await } else { Ok(()) }
    }

    /// Lets a search by name find every pack. Any edit of a pack stores its key.
    async fn fill_in_pack_keys(&self) -> Result<()> {
        loop {
            let ids = self.all("SELECT id FROM packs WHERE name_key IS NULL LIMIT $1", &args![PACKS_AT_ONCE]).await?;
            if ids.is_empty() {
                return Ok(());
            }
            let edit = |id| self.write(Write::Pack(PackChange::Edit { id, name: None, author: None }));
            try_join_all(ids.into_iter().map(edit)).await?;
        }
    }

    /// Computes the look-alike keys that stored names lack. Each step is a write of its own, so whatever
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
