//! The files that give a script's pages their looks. They have no versions: every game shows with the latest.

use std::str::FromStr;

use super::Kinds;
use crate::engine::text;
use crate::limits::{self, costs};
use crate::service::{Missing, Result};
use crate::store::ScriptChange;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PageFile {
    Script,
    Style,
    Art,
}

impl PageFile {
    pub(crate) const ALL: [Self; 3] = [Self::Script, Self::Style, Self::Art];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Script => "board.js",
            Self::Style => "board.css",
            Self::Art => "art.svg",
        }
    }
}

impl FromStr for PageFile {
    type Err = Missing;

    fn from_str(name: &str) -> Result<Self, Missing> {
        Self::ALL.into_iter().find(|file| file.name() == name).ok_or_else(|| Missing::FileName(name.into()))
    }
}

impl Kinds {
    /// Stores one of a script's page files, or with `None` deletes it.
    pub(crate) async fn set_file(&self, id: &str, file: PageFile, content: Option<&[u8]>) -> Result<()> {
        let change = match content {
            None => ScriptChange::DeleteFile(file.name()),
            // An SVG says its own encoding, and a browser reads a module as UTF-8 whatever it is.
            Some(content) if file == PageFile::Art => ScriptChange::PutFile(file.name(), content.into()),
            Some(content) => ScriptChange::PutFile(file.name(), text::decode(content).into_owned().into()),
        };
        Ok(self.change(&self.require_installed(id).await?.id, change).await?)
    }

    pub(crate) async fn file(&self, id: &str, file: PageFile) -> Result<Vec<u8>> {
        let script = self.require_installed(id).await?;
        limits::reserve_and_offload(costs::SCRIPT_FILE).await?;
        self.store.script_file(&script.id, file.name()).await?.ok_or_else(|| Missing::File(file.name()).into())
    }

    pub(crate) async fn uploaded_files(&self, id: &str) -> Result<Vec<PageFile>> {
        Ok(self.store.script_file_names(id).await?.iter().filter_map(|name| name.parse().ok()).collect())
    }
}
