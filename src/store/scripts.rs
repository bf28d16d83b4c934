//! Games in JavaScript: their versions, their sources, the files of their pages and their assets.

use super::connection::{Connection, args, from_row};
use super::{Result, Store, StoreError};
use crate::engine::RulesHash;

/// An uploaded game in JavaScript, as of its newest version.
#[derive(Debug)]
pub(crate) struct Installed {
    pub(crate) id: String,
    pub(crate) version: u32,
    /// Whether the script is retired, and so takes no new games.
    pub(crate) is_retired: bool,
}

from_row!(Installed { id, version, is_retired });

#[derive(Clone, Debug)]
pub(crate) struct NewVersion {
    pub(crate) version: u32,
    pub(crate) source: Vec<u8>,
    pub(crate) manifest: String,
    pub(crate) boards: Option<String>,
    pub(crate) edition: u32,
}

pub(crate) struct StoredVersion {
    pub(crate) hash: RulesHash,
    pub(crate) manifest: String,
    pub(crate) edition: u32,
}

from_row!(StoredVersion { hash, manifest, edition });

/// The most assets of one script.
pub(crate) const MAX_ASSETS: usize = 200;
const SELECT_ASSETS: &str =
    "SELECT kind, path, hash, CAST(length(content) AS bigint) AS size FROM script_assets WHERE kind = $1";

/// A script's picture, sound or font, without its content.
pub(crate) struct Asset {
    kind: String,
    pub(crate) path: String,
    pub(crate) hash: [u8; 32],
    pub(crate) size: u32,
}

from_row!(Asset { kind, path, hash, size });

#[derive(Clone, Debug)]
pub(crate) struct AssetContent {
    /// The SHA-256 of `content`.
    pub(crate) hash: [u8; 32],
    pub(crate) content: Vec<u8>,
}

from_row!(AssetContent { hash, content });

#[derive(Clone, Debug)]
pub(crate) enum ScriptChange {
    /// Adds a version of a script's rules. It is a conflict if another server has added that version first.
    AddVersion(Box<NewVersion>),
    SetRetired(bool),
    PutFile(&'static str, Vec<u8>),
    DeleteFile(&'static str),
    /// Stores or deletes the asset at a path. One more than [`MAX_ASSETS`] is over the quota.
    SetAsset(String, Option<Box<AssetContent>>),
}

pub(super) async fn change(connection: &mut Connection, kind: &str, change: &ScriptChange) -> Result<()> {
    match change {
        ScriptChange::AddVersion(new) => return add_version(connection, kind, new).await,
        ScriptChange::SetRetired(is_retired) => {
            connection.run("UPDATE script_kinds SET retired = $2 WHERE kind = $1", &args![kind, *is_retired]).await
        }
        ScriptChange::PutFile(name, content) => {
            let sql = "INSERT INTO script_files VALUES ($1, $2, $3)
                ON CONFLICT (kind, name) DO UPDATE SET content = excluded.content";
            connection.run(sql, &args![kind, *name, content]).await
        }
        ScriptChange::DeleteFile(name) => {
            connection.run("DELETE FROM script_files WHERE kind = $1 AND name = $2", &args![kind, *name]).await
        }
        ScriptChange::SetAsset(path, Some(asset)) => {
            let sql = "INSERT INTO script_assets SELECT $1, $2, $3, $4
                WHERE (SELECT count(*) FROM script_assets WHERE kind = $1 AND path <> $2) < $5
                ON CONFLICT (kind, path) DO UPDATE SET hash = excluded.hash, content = excluded.content";
            let asset = args![kind, path, &asset.hash, &asset.content, MAX_ASSETS];
            return connection.run_or(sql, &asset, StoreError::OverQuota).await;
        }
        ScriptChange::SetAsset(path, None) => {
            connection.run("DELETE FROM script_assets WHERE kind = $1 AND path = $2", &args![kind, path]).await
        }
    }
    .map(drop)
}

async fn add_version(connection: &mut Connection, kind: &str, new: &NewVersion) -> Result<()> {
    let RulesHash(hash) = RulesHash::of(&new.source);
    let sql = "INSERT INTO script_versions VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
    let version = args![kind, new.version, &hash, new.boards.as_ref(), &new.manifest, new.edition];
    connection.run_or(sql, &version, StoreError::Conflict).await?;
    let sql = "INSERT INTO script_sources VALUES ($1, $2) ON CONFLICT DO NOTHING";
    connection.run(sql, &args![&hash, &new.source]).await?;
    let sql = "INSERT INTO script_kinds VALUES ($1, $2, $3)
        ON CONFLICT (kind) DO UPDATE SET version = excluded.version, retired = excluded.retired";
    connection.run(sql, &args![kind, new.version, false]).await.map(drop)
}

impl Store {
    pub(crate) async fn script(&self, kind: &str) -> Result<Option<Installed>> {
        let sql = "SELECT kind AS id, version, retired AS is_retired FROM script_kinds WHERE kind = $1";
        self.first(sql, &args![kind]).await
    }

    /// All uploaded games in JavaScript, in the order of their ids.
    pub(crate) async fn scripts(&self) -> Result<Vec<Installed>> {
        self.all("SELECT kind AS id, version, retired AS is_retired FROM script_kinds ORDER BY kind", &[]).await
    }

    pub(crate) async fn script_version(&self, kind: &str, version: u32) -> Result<Option<StoredVersion>> {
        let sql = "SELECT hash, manifest, edition FROM script_versions WHERE kind = $1 AND version = $2";
        self.first(sql, &args![kind, version]).await
    }

    pub(crate) async fn script_source(&self, hash: RulesHash) -> Result<Vec<u8>> {
        let sql = "SELECT source FROM script_sources WHERE hash = $1";
        let source: Option<Vec<u8>> = self.first(sql, &args![&hash.0]).await?;
        let source = source.filter(|source| RulesHash::of(source) == hash);
        source.ok_or_else(|| StoreError::Damaged(format!("the rules.js with the hash {hash} is missing or changed")))
    }

    /// Each way in which a version of this kind has named and ordered its leaderboards.
    pub(crate) async fn script_boards(&self, kind: &str) -> Result<Vec<String>> {
        let sql = "SELECT boards FROM script_versions WHERE kind = $1 AND boards IS NOT NULL
            GROUP BY boards ORDER BY max(version) DESC";
        self.all(sql, &args![kind]).await
    }

    pub(crate) async fn script_file_names(&self, kind: &str) -> Result<Vec<String>> {
        self.all("SELECT name FROM script_files WHERE kind = $1", &args![kind]).await
    }

    pub(crate) async fn script_file(&self, kind: &str, name: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT content FROM script_files WHERE kind = $1 AND name = $2";
        self.first(sql, &args![kind, name]).await
    }

    pub(crate) async fn script_assets(&self, kind: &str) -> Result<Vec<Asset>> {
        self.all(&format!("{SELECT_ASSETS} ORDER BY path"), &args![kind]).await
    }

    pub(crate) async fn script_asset(&self, kind: &str, path: &str) -> Result<Option<Asset>> {
        self.first(&format!("{SELECT_ASSETS} AND path = $2"), &args![kind, path]).await
    }

    /// An asset's content, with its hash again since an upload may have replaced it.
    pub(crate) async fn script_asset_content(&self, asset: &Asset) -> Result<Option<AssetContent>> {
        let sql = "SELECT hash, content FROM script_assets WHERE kind = $1 AND path = $2";
        self.first(sql, &args![&asset.kind, &asset.path]).await
    }
}
