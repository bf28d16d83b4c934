//! Level files in and out.

use encoding_rs::Encoding;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::engine::json::quoted;
use crate::engine::levels::{FileLevel, LevelFile, MAX_LEVELS};
use crate::engine::{AnyKind, Timestamp, text};
use crate::service::limits::{self, costs};
use crate::service::{Error, Page, Result, Service, cursor};
use crate::store::{Pack, PackLevel, Write};

/// A level of an uploaded file that cannot be played.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Skipped {
    number: u32,
    line: usize,
    title: Option<String>,
    reason: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Imported {
    #[serde(flatten)]
    pub(crate) pack: Pack,
    /// The encoding that the file was read in.
    #[schema(example = "UTF-8")]
    encoding: &'static str,
    skipped: Vec<Skipped>,
}

pub(crate) fn starter_id(kind: &str) -> String {
    format!("{kind}-starter")
}

impl Service {
    /// Stores each game's built-in pack, unless it is stored as this build has it.
    pub(crate) async fn install_starters(&self) -> Result<()> {
        for kind in self.catalog.current() {
            let Ok(levels) = kind.levels() else { continue };
            let id = starter_id(kind.about().id);
            let (Imported { pack, .. }, levels) = read_pack(&**kind, levels.starter().as_bytes(), None, None, id)?;
            let stored = self.store.pack_levels(&pack.id, 0, MAX_LEVELS, None, u32::MAX).await?;
            if self.store.pack(&pack.id).await?.as_ref() != Some(&pack)
                || !stored.iter().map(|(level, _)| level).eq(&levels)
            {
                self.store.write(Write::PutPack(Box::new(pack), levels)).await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn import_pack(
        &self,
        kind: &dyn AnyKind,
        name: Option<String>,
        encoding: Option<&'static Encoding>,
        file: &[u8],
        uploader: Uuid,
    ) -> Result<Imported> {
        // Run lengths can make much work of a short file, so none is read on a request's thread.
        limits::reserve(limits::SMALL_REQUEST_BYTES).await?;
        let (imported, levels) = read_pack(kind, file, name, encoding, Uuid::now_v7().to_string())?;
        let map_bytes = levels.iter().map(|level| level.map.json.len()).sum();
        costs::pay_for_pack(levels.len() + imported.skipped.len(), map_bytes).await?;
        let pack = Pack { uploader: Some(uploader), created_at: self.now(), ..imported.pack };
        self.store.write(Write::PutPack(Box::new(pack.clone()), levels)).await?;
        Ok(Imported { pack, ..imported })
    }

    pub(crate) async fn pack(&self, id: &str) -> Result<Pack> {
        let unknown = || Error::NotFound(format!("there is no pack {}; GET /v1/packs lists them", quoted(id)));
        self.store.pack(&id.trim().to_lowercase()).await?.ok_or_else(unknown)
    }

    pub(crate) async fn list_packs(
        &self,
        kind: Option<&str>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<Pack>> {
        let (time, cursor::Text(id)) = cursor::read("packs", cursor)?.unwrap_or((i64::MIN, Default::default()));
        costs::reserve_items(limit).await?;
        let packs = self.store.packs(kind, (Timestamp(time), &id), limit + 1).await?;
        Ok(Page::cut(packs, limit, |last| cursor::write("packs", &(last.created_at.0, &last.id))))
    }

    /// A file that imports again.
    pub(crate) async fn export_pack(&self, pack: Pack) -> Result<String> {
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

/// The pack in a file, as if it were built in.
fn read_pack(
    kind: &dyn AnyKind,
    bytes: &[u8],
    name: Option<String>,
    given: Option<&'static Encoding>,
    id: String,
) -> Result<(Imported, Vec<PackLevel>)> {
    let (text, encoding) = text::decode(bytes, given);
    // A game's own format need not be text, so its bytes are converted only on request.
    let converted = given.and(Some(text));
    let file = kind.levels()?.read_file(converted.as_deref().map_or(bytes, str::as_bytes), name)?;
    let (mut levels, mut skipped) = (Vec::new(), Vec::new());
    for (FileLevel { line, title, author, map }, number) in file.levels.into_iter().zip(1..) {
        match map {
            Ok(map) => levels.push(PackLevel { number, title, author, map }),
            Err(reason) => skipped.push(Skipped { number, line, title, reason: reason.to_string() }),
        }
    }
    if levels.is_empty() {
        let why = skipped
            .first()
            .map(|first| format!("; the first of {}, at line {}: {}", skipped.len(), first.line, first.reason));
        return Err(Error::invalid(format!(
            "the file holds no usable {} level{}",
            kind.about().name,
            why.unwrap_or_default()
        )));
    }
    let pack = Pack {
        id,
        kind: kind.about().id.into(),
        name: file.name.unwrap_or_default(),
        author: file.author,
        level_count: levels.len() as u32,
        uploader: None,
        created_at: Timestamp(0),
    };
    Ok((Imported { pack, encoding: encoding.name(), skipped }, levels))
}
