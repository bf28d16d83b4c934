//! A game's folder: its `rules.js`, and the optional files beside it.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assets::{self, AssetFile};
use crate::cli::CliResult;
use crate::engine::AnyKind;
use crate::engine::text::printable;
use crate::scripts::Source;
use crate::service::kinds::{Kinds, PageFile, Upload};

pub(super) const RULES: &str = "rules.js";

/// A game's `rules.js`.
#[derive(PartialEq)]
pub(in crate::cli) struct RulesFile {
    pub(super) path: PathBuf,
    pub(in crate::cli) bytes: Vec<u8>,
}

/// The files of a game's folder, as they were read at one moment.
#[derive(PartialEq)]
pub(in crate::cli) struct GameFolder {
    pub(super) rules: RulesFile,
    /// Every optional file, with its content if the folder has it.
    pub(super) files: Vec<(PageFile, Option<Vec<u8>>)>,
    pub(super) assets: Vec<AssetFile>,
}

fn read_if_there(path: &Path) -> CliResult<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(Source::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(..=Source::MAX_BYTES) => Ok(Some(bytes)),
        Ok(_) => Err(format!("{} is larger than 1 MiB; minify it, or leave something out", path.display()).into()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {}: {error}", path.display()).into()),
    }
}

/// Tells the author if the script in the file `name` has a source map that cannot be used.
pub(super) fn warn_of_source_map(source: &Source, name: impl std::fmt::Display) {
    if let Err(flaw) = source.map() {
        eprintln!("{name}: the source map is ignored, since {}", printable(&flaw));
    }
}

impl RulesFile {
    /// Reads the rules at `path`, which is the file or its folder.
    pub(in crate::cli) fn read(path: &Path) -> CliResult<Self> {
        let path = if path.is_dir() { path.join(RULES) } else { path.to_owned() };
        let missing = || format!("there is no {}; `turnkeep new FOLDER` writes a game to start from", path.display());
        Ok(Self { bytes: read_if_there(&path)?.ok_or_else(missing)?, path })
    }

    /// The script, after a warning if its source map is broken.
    pub(super) fn source(&self) -> CliResult<Arc<Source>> {
        let source = Source::new(&self.bytes)?;
        warn_of_source_map(&source, self.path.display());
        Ok(source)
    }

    /// Puts before an error the path of the rules that it is about, in a form that an editor can open.
    pub(super) fn blame(&self, error: impl std::fmt::Display) -> String {
        let (error, place) = (error.to_string(), format!("{}:", self.path.display()));
        // A source map may name another folder's rules.js.
        let placed =
            format!(" {error}").replace("(rules.js:", &format!("({place}")).replace(" rules.js:", &format!(" {place}"));
        if placed.contains(&place) { placed[1..].into() } else { format!("{place} {error}") }
    }
}

impl GameFolder {
    /// Reads a game from `path`, which is its folder or the file with its rules.
    pub(in crate::cli) fn read(path: &Path) -> CliResult<Self> {
        let rules = RulesFile::read(path)?;
        let folder = rules.path.parent().unwrap_or(path);
        let files = PageFile::ALL.into_iter().map(|file| Ok((file, read_if_there(&folder.join(file.name()))?)));
        Ok(Self { files: files.collect::<CliResult<_>>()?, assets: AssetFile::all_of(folder)?, rules })
    }

    /// Reads the game in `folder`, or else the games in its sub-folders.
    pub(in crate::cli) fn all_in(folder: &Path) -> CliResult<Vec<Self>> {
        if folder.is_file() || folder.join(RULES).exists() {
            return Ok(vec![Self::read(folder)?]);
        }
        let listed = folder
            .read_dir()
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
        let mut games = listed.map_err(|error| format!("cannot read --games {}: {error}", folder.display()))?;
        games.retain(|game| game.join(RULES).exists());
        games.sort();
        if games.is_empty() {
            return Err(format!("--games {} has no {RULES}, and no sub-folder with one", folder.display()).into());
        }
        games.iter().map(|game| Self::read(game)).collect()
    }

    pub(super) async fn install(&self, kinds: &Kinds) -> CliResult<Upload> {
        let upload = kinds.install(None, &self.rules.bytes).await.map_err(|error| self.rules.blame(error))?;
        let id = upload.kind.about().id;
        for (file, content) in &self.files {
            kinds.set_file(id, *file, content.as_deref()).await?;
        }
        let stored = kinds.assets(id).await?.into_iter().map(|asset| (asset.path, hex::encode(asset.hash)));
        for change in assets::changes(&self.assets, stored.collect()) {
            let (path, content) = change?;
            kinds.set_asset(id, &path, content).await?;
        }
        Ok(upload)
    }

    /// Installs all the games, or none unless each loads and has an id of its own.
    pub(in crate::cli) async fn install_all(games: &[Self], kinds: &Kinds) -> CliResult {
        let mut paths = HashMap::new();
        for Self { rules, .. } in games {
            let id = kinds.try_out(&rules.bytes).await.map_err(|error| rules.blame(error))?.about().id;
            if let Some(other) = paths.insert(id, &rules.path) {
                return Err(rules
                    .blame(format!("id: {} has the id {id} too; change one of them", other.display()))
                    .into());
            }
        }
        for game in games {
            game.install(kinds).await?;
        }
        Ok(())
    }
}
