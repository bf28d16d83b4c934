//! Adding a version of a script, checking one, and retiring a script.

use std::sync::Arc;

use super::Kinds;
use crate::engine::text::quoted;
use crate::engine::{AnyKind, json};
use crate::scripts::{self, Edition, ScriptKind, Source};
use crate::service::tasks::retry_on_conflict;
use crate::service::{Error, Result};
use crate::store::{NewVersion, ScriptChange, StoreError, Write};

/// The result of uploading a script.
pub(crate) struct Upload {
    pub(crate) kind: Arc<dyn AnyKind>,
    /// Whether the upload made a new version, and did not just repeat the newest one's bytes.
    pub(crate) is_new: bool,
}

impl Kinds {
    /// Loads and checks a `rules.js`, and stores nothing.
    pub(crate) async fn try_out(&self, file: &[u8]) -> Result<ScriptKind> {
        let source = Source::new(file)?;
        // A file that is its kind's newest version already keeps its edition, so that `--games` starts as before.
        let stored = self.scripts().await?.into_iter().find(|(kind, _)| kind.rules_hash() == Some(source.hash));
        let edition = stored.and_then(|(kind, _)| Edition::numbered(kind.edition()?).ok());
        let kind = scripts::load(&self.pool, &source, edition.unwrap_or(Edition::NEWEST)).await?;
        scripts::check_id(kind.about().id, self.catalog.ids()).map_err(Error::invalid)?;
        Ok(kind)
    }

    /// Makes `file` the newest version of its kind, which has to be `expected_id` if that is given.
    pub(crate) async fn install(&self, expected_id: Option<&str>, file: &[u8]) -> Result<Upload> {
        let kind = self.try_out(file).await?;
        let id = kind.about().id;
        if let Some(expected) = expected_id.filter(|expected| !expected.eq_ignore_ascii_case(id)) {
            return Err(Error::invalid(format!("id: rules.js says {id}, but the path says {}", quoted(expected))));
        }
        retry_on_conflict(|| self.try_install(&kind, file)).await
    }

    /// Stores a checked script as its kind's newest version; `None` if another upload came first.
    async fn try_install(&self, kind: &ScriptKind, file: &[u8]) -> Result<Option<Upload>> {
        let id = kind.about().id;
        let installed = self.store.script(id).await?;
        if let Some(installed) = &installed {
            let newest = self.version(id, installed.version).await?;
            if newest.rules_hash() == kind.rules_hash() {
                if installed.is_retired {
                    self.change(id, ScriptChange::SetRetired(false)).await?;
                }
                return Ok(Some(Upload { kind: newest, is_new: false }));
            }
        }
        if let Some(boards) = kind.boards() {
            self.boards_of(id)
                .await?
                .iter()
                .try_for_each(|earlier| boards.check_follows(earlier))
                .map_err(Error::invalid)?;
        }
        let version = installed.map_or(1, |installed| installed.version + 1);
        let boards = kind.boards().map(|boards| json::raw(boards).to_string());
        let edition = kind.edition().unwrap_or_default();
        let new = NewVersion { version, source: file.into(), manifest: kind.manifest().into(), boards, edition };
        match self.change(id, ScriptChange::AddVersion(Box::new(new))).await {
            Err(StoreError::Conflict) => return Ok(None),
            stored => stored?,
        }
        Ok(Some(Upload { kind: Arc::new(kind.clone().with_version(version)), is_new: true }))
    }

    /// Takes a script off the list of kinds until its next upload. Its games go on.
    pub(crate) async fn retire(&self, id: &str) -> Result<()> {
        Ok(self.change(&self.require_installed(id).await?.id, ScriptChange::SetRetired(true)).await?)
    }

    /// Checks that a stored version is whole, and that what is stored of its fields is what its source says.
    pub(crate) async fn audit(&self, id: &str, version: u32) -> Result<()> {
        let stored =
            self.store.script_version(id, version).await?.ok_or_else(|| Error::Damaged("it is missing".into()))?;
        let source = Source::new(&self.store.script_source(stored.hash).await?)?;
        let loaded =
            scripts::load(&self.pool, &source, Edition::numbered(stored.edition).map_err(Error::Damaged)?).await?;
        if loaded.manifest() != stored.manifest {
            return Err(Error::Damaged("its stored fields are not those of its rules.js".into()));
        }
        Ok(())
    }

    pub(super) async fn change(&self, id: &str, change: ScriptChange) -> Result<(), StoreError> {
        self.store.write(Write::Script(id.into(), change)).await
    }
}
