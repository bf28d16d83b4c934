//! The pictures, sounds and fonts of a script's board. Like its other files, they have no versions.

use std::str::FromStr;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::Kinds;
use crate::engine::Invalid;
use crate::engine::text::{is_unprintable, quoted};
use crate::limits::{self, costs};
use crate::service::{Error, Missing, Result};
use crate::store::{Asset, AssetContent, MAX_ASSETS, ScriptChange, StoreError};

pub(crate) const ASSET_MEBIBYTES: u32 = 4;
const PATH_BYTES: usize = 255;
/// The extension and media type of each sort of asset. Only an SVG can hold a script, and it is served in a sandbox.
const MEDIA_TYPES: [(&str, &str); 20] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("svg", "image/svg+xml"),
    ("mp3", "audio/mpeg"),
    ("ogg", "audio/ogg"),
    ("oga", "audio/ogg"),
    ("opus", "audio/ogg"),
    ("wav", "audio/wav"),
    ("m4a", "audio/mp4"),
    ("aac", "audio/aac"),
    ("flac", "audio/flac"),
    ("webm", "audio/webm"),
    ("woff2", "font/woff2"),
    ("woff", "font/woff"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
];

/// A path that stays within a game's `assets/`, and names a picture, a sound or a font.
#[derive(Clone, PartialEq)]
pub(crate) struct AssetPath {
    pub(crate) text: String,
    pub(crate) media_type: &'static str,
}

impl FromStr for AssetPath {
    type Err = Invalid;

    fn from_str(path: &str) -> Result<Self, Invalid> {
        // macOS writes a file's accents apart from their letters, and an editor does not.
        let text: String = path.nfc().collect();
        let is_name = |name: &str| {
            !name.is_empty() && !name.starts_with('.') && !name.contains(|mark| mark == '\\' || is_unprintable(mark))
        };
        if text.len() > PATH_BYTES || !text.split('/').all(is_name) {
            return Err(Invalid::new(format!(
                "{} is no asset's path, which has up to {PATH_BYTES} bytes, one / between names, no name that starts with a dot, and no backslash or control character",
                quoted(path)
            )));
        }
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        let Some(&(_, media_type)) = MEDIA_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)) else {
            let known = MEDIA_TYPES.map(|(known, _)| known).join(", ");
            return Err(Invalid::new(format!(
                "{} is no picture, sound or font; an asset's extension is one of {known}",
                quoted(path)
            )));
        };
        Ok(Self { text, media_type })
    }
}

impl Kinds {
    /// Stores one of a script's assets, or with `None` deletes it.
    pub(crate) async fn set_asset(&self, id: &str, path: &AssetPath, content: Option<Vec<u8>>) -> Result<()> {
        let content = content.map(|content| Box::new(AssetContent { hash: Sha256::digest(&content).into(), content }));
        let change = ScriptChange::SetAsset(path.text.clone(), content);
        match self.change(&self.require_installed(id).await?.id, change).await {
            Err(StoreError::OverQuota) => {
                Err(Error::invalid(format!("a game has at most {MAX_ASSETS} assets; delete one first")))
            }
            changed => Ok(changed?),
        }
    }

    /// A script's assets, in the order of their paths.
    pub(crate) async fn assets(&self, id: &str) -> Result<Vec<Asset>> {
        Ok(self.store.script_assets(&self.require_installed(id).await?.id).await?)
    }

    /// Finds an asset, without reading its content.
    pub(crate) async fn asset(&self, id: &str, path: &AssetPath) -> Result<Asset> {
        let found = self.store.script_asset(&self.require_installed(id).await?.id, &path.text).await?;
        found.ok_or_else(|| Missing::Asset(path.text.clone()).into())
    }

    pub(crate) async fn asset_content(&self, asset: &Asset) -> Result<AssetContent> {
        limits::reserve_and_offload(costs::asset(asset.size as usize)).await?;
        self.store.script_asset_content(asset).await?.ok_or_else(|| Missing::Deleted.into())
    }

    /// Checks that each of a script's assets is as it was uploaded.
    pub(crate) async fn audit_assets(&self, id: &str) -> Result<()> {
        for asset in self.store.script_assets(id).await? {
            let stored = self.store.script_asset_content(&asset).await?;
            if stored.is_some_and(|stored| Sha256::digest(&stored.content)[..] != stored.hash) {
                return Err(Error::Damaged(format!("{:?} has changed since its upload", asset.path)));
            }
        }
        Ok(())
    }
}
