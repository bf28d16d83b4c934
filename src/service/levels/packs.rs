//! Reading, listing, exporting, editing and deleting packs.

use super::Levels;
use crate::engine::Timestamp;
use crate::engine::levels::{FileLevel, LevelFile, MAX_LEVELS, label};
use crate::limits::{self, costs};
use crate::model::{Pack, PackFilter, PackLevel};
use crate::service::players::names::checked_name;
use crate::service::{Error, Missing, Page, Result, Viewer, cursor};
use crate::store::{PackChange, Write};

pub(crate) fn starter_id(kind: &str) -> String {
    format!("{kind}{}", Pack::BUILT_IN_SUFFIX)
}

impl Levels {
    pub(crate) async fn pack(&self, id: &str, viewer: Viewer) -> Result<Pack> {
        let pack = self.store.pack(&id.trim().to_lowercase()).await?.filter(|pack| !pack.hidden || viewer.is_admin());
        Ok(pack.ok_or_else(|| Missing::Pack(id.into()))?)
    }

    /// A pack that `editor` may change: their own, or for the admin any that was uploaded.
    pub(crate) async fn pack_to_change(&self, id: &str, editor: Viewer) -> Result<Pack> {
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
        pack: Pack,
        name: Option<String>,
        author: Option<Option<String>>,
    ) -> Result<Pack> {
        let name = name.map(checked_name).transpose()?;
        self.change(PackChange::Edit { id: pack.id.clone(), name, author: author.map(label) }).await?;
        self.pack(&pack.id, Viewer::Admin).await
    }

    pub(crate) async fn delete_pack(&self, pack: Pack) -> Result<()> {
        self.change(PackChange::Delete(pack.id)).await
    }

    pub(super) async fn change(&self, change: PackChange) -> Result<()> {
        Ok(self.store.write(Write::Pack(change)).await?)
    }

    pub(crate) async fn list_packs(
        &self,
        filter: &PackFilter,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<Pack>> {
        let list = if filter.newest_first { "newest packs" } else { "packs" };
        let last: Option<(i64, cursor::Text)> = cursor::read(list, cursor)?;
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let packs =
            self.store.packs(filter, last.as_ref().map(|(time, id)| (Timestamp(*time), &*id.0)), limit + 1).await?;
        Ok(Page::cut(packs, limit, |last| cursor::write(list, &(last.created_at.0, &last.id))))
    }

    /// Writes a pack as a level file that can be imported again.
    pub(crate) async fn export_pack(&self, pack: Pack) -> Result<String> {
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
