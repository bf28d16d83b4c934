//! Reading, listing, exporting, editing and deleting packs.

use serde::Serialize;
use utoipa::ToSchema;

use super::Levels;
use crate::engine::levels::{FileLevel, LevelFile, MAX_LEVELS, label};
use crate::engine::{PlayerId, Timestamp};
use crate::limits::{self, costs};
use crate::model::{Pack, PackFilter, PackLevel};
use crate::service::{Error, Missing, Page, Result, Viewer, cursor};
use crate::store::{PackChange, Write};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Pack)]
pub(crate) struct PackView {
    #[schema(examples("sokoban-starter"))]
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) author: Option<String>,
    pub(crate) level_count: u32,
    /// The player who uploaded the pack; null for a built-in pack, and once that player is erased.
    #[schema(value_type = Option<uuid::Uuid>)]
    pub(crate) uploader: Option<PlayerId>,
    /// When the pack was uploaded; the start of 1970 for a built-in pack.
    pub(crate) created_at: Timestamp,
}

impl From<Pack> for PackView {
    fn from(Pack { id, kind, name, author, level_count, uploader, created_at, .. }: Pack) -> Self {
        Self { id, kind, name, author, level_count, uploader, created_at }
    }
}

pub(crate) fn starter_id(kind: &str) -> String {
    format!("{kind}{}", Pack::BUILT_IN_SUFFIX)
}

impl Levels {
    pub(crate) async fn pack(&self, id: &str, viewer: Viewer) -> Result<PackView> {
        let pack = self.store.pack(&id.trim().to_lowercase()).await?.filter(|pack| !pack.hidden || viewer.is_admin());
        Ok(pack.ok_or_else(|| Missing::Pack(id.into()))?.into())
    }

    /// A pack that `editor` may change: their own, or for the admin any that was uploaded.
    pub(crate) async fn pack_to_change(&self, id: &str, editor: Viewer) -> Result<PackView> {
        let pack = self.pack(id, editor).await?;
        if Pack::is_built_in(&pack.id) {
            return Err(Error::NotAllowed("a built-in pack cannot be changed or deleted"));
        }
        let may = editor.is_admin() || pack.uploader.is_some_and(|uploader| editor == Viewer::Player(uploader));
        may.then_some(pack).ok_or(Error::NotAllowed("only the player who uploaded a pack can change it"))
    }

    /// Changes a pack's name and author. An argument that is `None` leaves its field as it is.
    pub(crate) async fn edit_pack(
        &self,
        pack: PackView,
        name: Option<String>,
        author: Option<Option<String>>,
    ) -> Result<PackView> {
        let name = name
            .map(|name| label(Some(name)).ok_or_else(|| Error::invalid("name has no visible character")))
            .transpose()?;
        self.store
            .write(Write::Pack(PackChange::Edit { id: pack.id.clone(), name, author: author.map(label) }))
            .await?;
        self.pack(&pack.id, Viewer::Admin).await
    }

    pub(crate) async fn delete_pack(&self, pack: PackView) -> Result<()> {
        Ok(self.store.write(Write::Pack(PackChange::Delete(pack.id))).await?)
    }

    pub(crate) async fn list_packs(
        &self,
        filter: &PackFilter,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<PackView>> {
        let list = if filter.newest_first { "newest packs" } else { "packs" };
        let last: Option<(i64, cursor::Text)> = cursor::read(list, cursor)?;
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let packs =
            self.store.packs(filter, last.as_ref().map(|(time, id)| (Timestamp(*time), &*id.0)), limit + 1).await?;
        Ok(Page::cut(packs, limit, |last| cursor::write(list, &(last.created_at.0, &last.id))).map(PackView::from))
    }

    /// Writes a pack as a level file that can be imported again.
    pub(crate) async fn export_pack(&self, pack: PackView) -> Result<String> {
        let kind = self.catalog.find(&pack.kind)?;
        limits::reserve_and_offload(costs::pack(pack.level_count as usize, self.store.pack_map_bytes(&pack.id).await?))
            .await?;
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
