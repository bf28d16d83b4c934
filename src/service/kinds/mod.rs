//! The kinds of game that are served: those in Rust, and the scripts in the database. The store is asked each time
//! which version of a script is the newest, so every server of a cluster sees an upload at once.

mod assets;
mod files;
mod install;
mod run;

pub(super) use run::BEGIN_BY;

use std::sync::Arc;

use quick_cache::sync::Cache;

pub(crate) use assets::{ASSET_MEBIBYTES, AssetPath};
pub(crate) use files::PageFile;
pub(crate) use install::Upload;

use super::weighted_cache::{WeightedCache, weighted_cache};
use super::{Error, Missing, Result};
use crate::engine::{AnyKind, Catalog, Leaderboard, RulesHash, ratings};
use crate::limits::{self, costs};
use crate::scripts::{Edition, Leaderboards, Pool, ScriptKind, Source};
use crate::store::{Installed, Store};

const CACHED_VERSIONS: usize = 1000;
const SOURCE_BYTES: u64 = 32 << 20;

pub(crate) struct Kinds {
    catalog: Arc<Catalog>,
    store: Store,
    pool: Pool,
    versions: Cache<(String, u32), Arc<ScriptKind>>,
    /// The sources of the scripts that were called lately.
    sources: WeightedCache<RulesHash, Arc<Source>>,
    /// The ids of the kinds that take new games; empty for all.
    offered: Vec<String>,
}

impl Kinds {
    pub(super) fn new(catalog: Arc<Catalog>, store: Store, pool: Pool, offered: Vec<String>) -> Self {
        let sources = weighted_cache(SOURCE_BYTES, |source: &Arc<Source>| source.text.len() as u64);
        Self { catalog, store, pool, versions: Cache::new(CACHED_VERSIONS), sources, offered }
    }

    pub(crate) fn is_offered(&self, id: &str) -> bool {
        self.offered.is_empty() || self.offered.iter().any(|offered| offered == id)
    }

    /// The newest version of every script, and whether it is retired.
    pub(crate) async fn scripts(&self) -> Result<Vec<(Arc<dyn AnyKind>, bool)>> {
        let mut scripts = Vec::new();
        for script in self.store.scripts().await? {
            scripts.push((self.version(&script.id, script.version).await?, script.is_retired));
        }
        Ok(scripts)
    }

    /// The newest version of each kind that takes new games: those in Rust, and then the scripts.
    pub(crate) async fn current(&self) -> Result<Vec<Arc<dyn AnyKind>>> {
        let mut kinds: Vec<_> = self.catalog.current().cloned().collect();
        for script in self.store.scripts().await?.iter().filter(|script| !script.is_retired) {
            kinds.push(self.version(&script.id, script.version).await?);
        }
        kinds.retain(|kind| self.is_offered(kind.about().id));
        Ok(kinds)
    }

    /// The kind that a client names for a new game, in any letter case.
    pub(crate) async fn find(&self, id: &str) -> Result<Arc<dyn AnyKind>> {
        match self.find_with_status(id).await? {
            (kind, false) if self.is_offered(kind.about().id) => Ok(kind),
            (kind, _) => Err(Error::invalid(format!("kind {} takes no new games", kind.about().id))),
        }
    }

    /// The kind that a client names to find existing games, even if it takes no new ones.
    pub(crate) async fn find_played(&self, id: &str) -> Result<Arc<dyn AnyKind>> {
        Ok(self.find_with_status(id).await?.0)
    }

    /// The kind whose id is in a route's path. One that takes no new games is "not found".
    pub(crate) async fn get(&self, id: &str) -> Result<Arc<dyn AnyKind>> {
        match self.find(id).await {
            Err(Error::Invalid(_)) => Err(Missing::Kind(id.into()).into()),
            found => found,
        }
    }

    /// The newest version of a kind, and whether the kind is retired.
    async fn find_with_status(&self, id: &str) -> Result<(Arc<dyn AnyKind>, bool)> {
        if let Ok(kind) = self.catalog.find(id) {
            return Ok((kind.clone(), false));
        }
        Box::pin(async {
            if let Some(script) = self.installed(id).await? {
                return Ok((self.version(&script.id, script.version).await?, script.is_retired));
            }
            let scripts = self.store.scripts().await?;
            let ids = scripts.iter().filter(|script| !script.is_retired).map(|script| &*script.id);
            Err(Catalog::unknown_kind(
                id,
                self.catalog.ids().map(|id| id as &str).chain(ids).filter(|id| self.is_offered(id)),
            )
            .into())
        })
        .await
    }

    async fn installed(&self, id: &str) -> Result<Option<Installed>> {
        let id = id.trim().to_lowercase();
        Ok(if crate::scripts::check_id(&id, []).is_ok() { self.store.script(&id).await? } else { None })
    }

    async fn require_installed(&self, id: &str) -> Result<Installed> {
        self.installed(id).await?.ok_or_else(|| Missing::Script(id.into()).into())
    }

    /// One version of a kind's rules, such as the one that a stored game began with.
    pub(crate) async fn version(&self, id: &str, version: u32) -> Result<Arc<dyn AnyKind>> {
        match self.catalog.version(id, version) {
            Ok(kind) => Ok(kind.clone()),
            Err(unknown) => match Box::pin(self.script_version(id, version)).await? {
                Some(script) => Ok(script),
                None => Err(Error::Internal(unknown.to_string())),
            },
        }
    }

    async fn script_version(&self, id: &str, version: u32) -> Result<Option<Arc<ScriptKind>>> {
        let key = (id.to_owned(), version);
        if let Some(kind) = self.versions.get(&key) {
            return Ok(Some(kind));
        }
        let Some(stored) = self.store.script_version(id, version).await? else { return Ok(None) };
        let kind = Edition::numbered(stored.edition)
            .and_then(|edition| ScriptKind::new(&stored.manifest, stored.hash, edition, version));
        let kind = Arc::new(kind.map_err(|flaw| Error::Damaged(format!("version {version} of {id}: {flaw}")))?);
        self.versions.insert(key, kind.clone());
        Ok(Some(kind))
    }

    /// A leaderboard of any version, and the id of the kind that it belongs to.
    pub(super) async fn leaderboard(&self, id: &str) -> Result<Option<(&'static str, Leaderboard)>> {
        if let Some(found) = self.catalog.leaderboard(id) {
            return Ok(Some(found));
        }
        if let Some(kind) = id.strip_suffix(ratings::BOARD_SUFFIX) {
            let about = match self.find_played(kind).await {
                Err(Error::Invalid(_)) => return Ok(None),
                found => *found?.about(),
            };
            return Ok((about.has_ratings && about.id == kind).then(|| (about.id, ratings::board(about.name))));
        }
        let parts: Vec<_> = id.split('.').collect();
        let Some(script) = self.installed(parts[0]).await?.filter(|script| script.id == parts[0]) else {
            return Ok(None);
        };
        let newest = self.version(&script.id, script.version).await?;
        let board = match newest.leaderboard(id) {
            None => self
                .boards_of(&script.id)
                .await?
                .iter()
                .find_map(|boards| boards.board(newest.about().name, &parts[1..])),
            board => board,
        };
        Ok(board.map(|board| (newest.about().id, board)))
    }

    async fn boards_of(&self, kind: &str) -> Result<Vec<Leaderboards>> {
        let read = |text: &String| {
            serde_json::from_str(text).map_err(|error| Error::Damaged(format!("the boards of {kind}: {error}")))
        };
        self.store.script_boards(kind).await?.iter().map(read).collect()
    }

    /// A version's `rules.js`, byte for byte.
    pub(crate) async fn rules_file(&self, id: &str, version: u32) -> Result<Vec<u8>> {
        let script = self.require_installed(id).await?;
        let stored = self.store.script_version(&script.id, version).await?;
        let hash = stored.ok_or(Missing::Rules { wanted: version, newest: script.version })?.hash;
        limits::reserve_and_offload(costs::SCRIPT_FILE).await?;
        Ok(self.store.script_source(hash).await?)
    }
}
