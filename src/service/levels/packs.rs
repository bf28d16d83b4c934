//! Reading, listing, exporting and deleting packs.

use serde::Serialize;
use utoipa::ToSchema;

use super::Levels;
use crate::engine::levels::{FileLevel, LevelFile, MAX_LEVELS};
use crate::engine::{PlayerId, Timestamp};
use crate::service::limits::costs;
use crate::service::{Error, Missing, Page, Result, cursor};
use crate::store::{Pack, PackLevel, Write};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Pack)]
pub(crate) struct PackView {
    #[schema(examples("sokoban-starter"))]
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) author: Option<String>,
    pub(crate) level_count: u32,
    /// The player who uploaded it; null for a built-in pack.
    #[schema(value_type = Option<uuid::Uuid>)]
    pub(crate) uploader: Option<PlayerId>,
}

impl From<Pack> for PackView {
    fn from(Pack { id, kind, name, author, level_count, uploader, .. }: Pack) -> Self {
        Self { id, kind, name, author, level_count, uploader }
    }
}

pub(crate) fn starter_id(kind: &str) -> String {
    format!("{kind}-starter")
}

impl Levels {
    pub(crate) async fn pack(&self, id: &str) -> Result<PackView> {
        Ok(self.store.pack(&id.trim().to_lowercase()).await?.ok_or_else(|| Missing::Pack(id.into()))?.into())
    }

    pub(crate) async fn delete_pack(&self, id: &str) -> Result<()> {
        let pack = self.pack(id).await?;
        pack.uploader.ok_or(Error::BuiltInPack)?;
        Ok(self.store.write(Write::DeletePack(pack.id)).await?)
    }

    pub(crate) async fn list_packs(
        &self,
        kind: Option<&str>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<PackView>> {
        let (time, cursor::Text(id)) = cursor::read("packs", cursor)?.unwrap_or((i64::MIN, Default::default()));
        costs::reserve_items(limit).await?;
        let packs = self.store.packs(kind, (Timestamp(time), &id), limit + 1).await?;
        Ok(Page::cut(packs, limit, |last| cursor::write("packs", &(last.created_at.0, &last.id))).map(PackView::from))
    }

    /// A file that imports again.
    pub(crate) async fn export_pack(&self, pack: PackView) -> Result<String> {
        let kind = self.catalog.find(&pack.kind)?;
        costs::reserve_pack(pack.level_count as usize, self.store.pack_map_bytes(&pack.id).await?).await?;
        let stored = self.store.pack_levels(&pack.id, 0, MAX_LEVELS, None, u32::MAX).await?;
        let levels = stored.into_iter().map(|(PackLevel { title, author, map, .. }, _)| FileLevel {
            line: 0,
            title,
            author,
            map: Ok(map),
        });
        let file = LevelFile { levels: levels.collect(), name: Some(pack.name), author: pack.author };
        Ok(kind.levels()?.write_file(file))
    }
}
