//! One version of a script, as a kind of game.

use std::sync::Arc;

use serde_json::{Value, json};

use super::boards::Leaderboards;
use super::declared::{Declared, read_move};
use super::protocol::{Edition, ScriptId};
use super::state::ScriptSetup;
use crate::engine::{About, AnyKind, AnySetup, Invalid, Leaderboard, MAX_BATCH, MoveText, RulesHash};

/// A version of a script. It holds no source, so that games of many versions can be in memory at once.
#[derive(Clone)]
pub(crate) struct ScriptKind {
    about: About,
    pub(super) rules: Arc<Declared>,
}

impl ScriptKind {
    /// Makes a kind from a [`ScriptKind::manifest`], without running the script.
    pub(crate) fn new(manifest_json: &str, hash: RulesHash, edition: Edition, version: u32) -> Result<Self, String> {
        let rules = Declared::read(manifest_json, ScriptId { hash, edition })?;
        Ok(Self { about: rules.about.version(version), rules: Arc::new(rules) })
    }

    pub(crate) fn with_version(self, version: u32) -> Self {
        Self { about: self.about.version(version), ..self }
    }

    /// The script's fields, as JSON.
    pub(crate) fn manifest(&self) -> &str {
        &self.rules.manifest
    }

    pub(crate) fn boards(&self) -> Option<&Leaderboards> {
        self.rules.boards.as_ref()
    }
}

impl AnyKind for ScriptKind {
    fn about(&self) -> &About {
        &self.about
    }

    fn rules_hash(&self) -> Option<RulesHash> {
        Some(self.rules.script.hash)
    }

    fn edition(&self) -> Option<u32> {
        Some(self.rules.script.edition as u32)
    }

    fn options_schema(&self) -> Value {
        self.rules.options.schema()
    }

    fn state_schema(&self) -> Value {
        json!({"description": "As the game's rules.js makes it"})
    }

    fn set_up(&self, options: &str) -> Result<Arc<dyn AnySetup>, Invalid> {
        Ok(ScriptSetup::new(self.rules.clone(), options)?)
    }

    fn read_move(&self, text: &str) -> Result<MoveText, Invalid> {
        read_move(text)
    }

    fn read_moves(&self, notation: &str) -> Result<Vec<MoveText>, Invalid> {
        if notation.split_whitespace().nth(MAX_BATCH).is_some() {
            return Err(Invalid::too_many_moves());
        }
        notation.split_whitespace().map(read_move).collect()
    }

    fn leaderboard(&self, id: &str) -> Option<Leaderboard> {
        let mut parts = id.split('.');
        parts.next().filter(|kind| *kind == self.about.id)?;
        self.boards()?.board(self.about.name, &parts.collect::<Vec<_>>())
    }
}
