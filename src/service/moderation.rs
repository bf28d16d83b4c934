//! What only an admin does to games and packs.

use uuid::Uuid;

use super::{Error, Result, Service};
use crate::store::Write;

impl Service {
    pub(crate) async fn strike_game(&self, id: Uuid) -> Result<()> {
        let end = self.game(id).await?.now();
        end.outcome().ok_or(Error::GameNotFinished)?;
        Ok(self.store.write(Write::Strike(id, end.finishes())).await?)
    }

    pub(crate) async fn delete_pack(&self, id: &str) -> Result<()> {
        let pack = self.pack(id).await?;
        if pack.uploader.is_none() {
            return Err(Error::Forbidden("a built-in pack cannot be deleted"));
        }
        Ok(self.store.write(Write::DeletePack(pack.id)).await?)
    }
}
