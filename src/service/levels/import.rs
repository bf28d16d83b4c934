//! Importing a level file as a pack.

use encoding_rs::Encoding;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Levels;
use super::packs::starter_id;
use crate::engine::levels::{FileError, FileLevel, MAX_LEVELS, Naming};
use crate::engine::{AnyKind, Invalid, PlayerId, Reason, Timestamp, text};
use crate::limits::{self, costs};
use crate::model::{Pack, PackLevel};
use crate::service::Result;
use crate::store::PackChange;

/// A level of an uploaded file that cannot be played.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Skipped {
    number: u32,
    line: usize,
    title: Option<String>,
    /// Why the level cannot be played, in English.
    reason: String,
    problem: Reason,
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

/// What a level file holds.
#[derive(Serialize, ToSchema)]
pub(crate) struct FileMaps {
    /// The maps of the levels that can be played, in the file's order.
    #[schema(value_type = Vec<Value>)]
    maps: Vec<Box<RawValue>>,
    skipped: Vec<Skipped>,
}

/// A level file as it was sent.
#[derive(Default)]
pub(crate) struct PackFile<'a> {
    pub(crate) bytes: &'a [u8],
    /// The file's encoding, or `None` to guess it.
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) naming: Naming,
}

impl Levels {
    /// Stores each game's built-in pack, unless it is stored as this build has it.
    pub(crate) async fn install_starters(&self) -> Result<()> {
        for kind in self.catalog.current() {
            let Ok(levels) = kind.levels() else { continue };
            let id = starter_id(kind.about().id);
            let file = PackFile { bytes: levels.starter().as_bytes(), ..PackFile::default() };
            let ReadPack { pack, levels, .. } = read_pack(&**kind, file, id)?;
            let stored = self.store.pack_levels(&pack.id, 0, MAX_LEVELS, None, u32::MAX).await?;
            if self.store.pack(&pack.id).await?.as_ref() != Some(&pack)
                || !stored.iter().map(|(level, _)| level).eq(&levels)
            {
                self.change(PackChange::Put { pack: Box::new(pack), levels, quota: 0, must_exist: false }).await?;
            }
        }
        Ok(())
    }

    /// Replaces a pack's levels. It keeps its name and author where the file has none.
    pub(crate) async fn replace_pack(&self, old: Pack, mut file: PackFile<'_>, uploader: PlayerId) -> Result<Imported> {
        (file.naming.fallback_name, file.naming.fallback_author) = (Some(old.name), old.author);
        self.store_file(&**self.catalog.find(&old.kind)?, file, uploader, Some((old.id, old.created_at))).await
    }

    /// Stores a level file as a new pack, or under the id and upload time of the pack that is `replaced`.
    pub(crate) async fn store_file(
        &self,
        kind: &dyn AnyKind,
        file: PackFile<'_>,
        uploader: PlayerId,
        replaced: Option<(String, Timestamp)>,
    ) -> Result<Imported> {
        let must_exist = replaced.is_some();
        let (id, created_at) = replaced.unwrap_or_else(|| (Uuid::now_v7().to_string(), self.clock.now()));
        // Run lengths can make much work of a short file, so none is read on a request's thread.
        limits::reserve_and_offload(limits::SMALL_REQUEST_BYTES).await?;
        let ReadPack { pack, levels, encoding, skipped } = read_pack(kind, file, id)?;
        let map_bytes = levels.iter().map(|level| level.map.json.len()).sum();
        limits::reserve_and_offload(costs::pack(levels.len() + skipped.len(), map_bytes)).await?;
        costs::pay_for_pack(levels.len() + skipped.len(), map_bytes)?;
        let pack = Pack { uploader: Some(uploader), created_at, ..pack };
        self.change(PackChange::Put { pack: Box::new(pack.clone()), levels, quota: self.pack_quota, must_exist })
            .await?;
        Ok(Imported { pack, encoding, skipped })
    }
}

/// Reads the maps in a level file, and stores nothing.
pub(crate) fn read_maps(kind: &dyn AnyKind, file: PackFile) -> Result<FileMaps> {
    let ReadPack { levels, skipped, .. } = read_pack(kind, file, String::new())?;
    let maps = levels.into_iter().filter_map(|level| RawValue::from_string(level.map.json).ok());
    Ok(FileMaps { maps: maps.collect(), skipped })
}

struct ReadPack {
    pack: Pack,
    levels: Vec<PackLevel>,
    encoding: &'static str,
    skipped: Vec<Skipped>,
}

/// Reads a level file as a pack that has no uploader yet.
fn read_pack(
    kind: &dyn AnyKind,
    PackFile { bytes, encoding: given, naming }: PackFile,
    id: String,
) -> Result<ReadPack> {
    let (text, encoding) = text::decode_as(bytes, given);
    // A game's own format need not be text, so its bytes are converted only on request.
    let converted = given.and(Some(text));
    let file = kind.levels()?.read_file(converted.as_deref().map_or(bytes, str::as_bytes), naming)?;
    let (mut levels, mut skipped) = (Vec::new(), Vec::new());
    for (FileLevel { line, title, author, map }, number) in file.levels.into_iter().zip(1..) {
        match map {
            Ok(map) => levels.push(PackLevel { number, title, author, map }),
            Err(cause) => {
                let reason = cause.to_string();
                let malformed = || Reason { reason: "malformed".into(), fields: Default::default() };
                skipped.push(Skipped {
                    number,
                    line,
                    title,
                    reason,
                    problem: cause.reason.map_or_else(malformed, |it| *it),
                });
            }
        }
    }
    if levels.is_empty() {
        let (game, count) = (kind.about().name, skipped.len());
        let error = match skipped.into_iter().next() {
            Some(Skipped { line, reason, problem, .. }) => {
                FileError::NoUsableLevel { game, count, line, first: problem, cause: reason }
            }
            None => FileError::NoLevels { cause: format!("the file holds no usable {game} level") },
        };
        return Err(Invalid::from(error).into());
    }
    let pack = Pack {
        id,
        kind: kind.about().id.into(),
        name: file.name.unwrap_or_default(),
        author: file.author,
        level_count: levels.len() as u32,
        uploader: None,
        created_at: Timestamp(0),
        hidden: false,
    };
    Ok(ReadPack { pack, levels, encoding: encoding.name(), skipped })
}
