//! The `assets/` of a game's folder, and what a server's copy lacks of them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::cli::CliResult;
use crate::service::kinds::{ASSET_MEBIBYTES, AssetPath};
use crate::store::MAX_ASSETS;

const MAX_BYTES: u64 = (ASSET_MEBIBYTES as u64) << 20;

/// An asset on the disk. It is read only when it is needed, and its size and time show that it has changed.
#[derive(PartialEq)]
pub(super) struct AssetFile {
    pub(super) path: AssetPath,
    file: PathBuf,
    stamp: (u64, Option<SystemTime>),
}

/// Whether a file or folder is one that a system or an editor leaves behind.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    name.starts_with('.') || name.ends_with('~') || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name)
}

fn leads_out(link: &Path) -> String {
    format!("{} is a link that leads out of its folder; put a copy there instead", link.display())
}

impl AssetFile {
    /// Lists the assets of the game in `folder`, and refuses what a server would refuse.
    pub(super) fn all_of(folder: &Path) -> CliResult<Vec<Self>> {
        let top = folder.join("assets");
        if !top.is_dir() {
            return Ok(Vec::new());
        }
        let resolved =
            |path: &Path| path.canonicalize().map_err(|error| format!("cannot read {}: {error}", path.display()));
        let (game, root, mut assets) = (resolved(&folder.join("."))?, resolved(&top)?, Vec::new());
        for entry in WalkDir::new(&top)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_litter(entry))
        {
            let entry = entry.map_err(|error| match error.path().filter(|_| error.loop_ancestor().is_some()) {
                Some(link) => leads_out(link),
                None => format!("cannot read {}: {error}", top.display()),
            })?;
            let (shown, file, about) = (entry.path().display(), resolved(entry.path())?, entry.metadata()?);
            if !file.starts_with(&root) || !root.starts_with(&game) || root == game {
                return Err(leads_out(entry.path()).into());
            }
            if about.is_dir() {
                continue;
            }
            let names: Option<Vec<_>> = entry.path().strip_prefix(&top)?.iter().map(|name| name.to_str()).collect();
            let names = names.filter(|_| about.is_file());
            let names = names.ok_or_else(|| format!("{shown} is no ordinary file with a name in UTF-8"))?;
            let path = names.join("/").parse().map_err(|flaw| format!("{shown}: {flaw}. Move it out of assets"))?;
            if about.len() > MAX_BYTES {
                return Err(format!("{shown} is larger than {ASSET_MEBIBYTES} MiB; compress it, or split it").into());
            }
            if assets.len() == MAX_ASSETS {
                let cure = "put small pictures together in one, or leave some out";
                return Err(format!("{} has more than {MAX_ASSETS} files; {cure}", top.display()).into());
            }
            assets.push(Self { path, file, stamp: (about.len(), about.modified().ok()) });
        }
        Ok(assets)
    }

    fn read(&self) -> CliResult<Vec<u8>> {
        let mut bytes = Vec::new();
        match File::open(&self.file).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
            Ok(length) if length as u64 <= MAX_BYTES => Ok(bytes),
            Ok(_) => Err(format!("{} has grown past {ASSET_MEBIBYTES} MiB", self.file.display()).into()),
            Err(error) => Err(format!("cannot read {}: {error}", self.file.display()).into()),
        }
    }
}

/// An asset to store, or without content one to delete.
type Change = (AssetPath, Option<Vec<u8>>);

/// What makes a server's assets, given as paths with their SHA-256 in hex, those of a folder. Deletions come first,
/// since they make room, and each file is read only when its turn comes.
pub(super) fn changes(
    files: &[AssetFile],
    stored: BTreeMap<String, String>,
) -> impl Iterator<Item = CliResult<Change>> + Send {
    let gone = stored.keys().filter(|path| files.iter().all(|file| file.path.text != **path));
    let deletions = Vec::from_iter(gone.map(|path| Ok((path.parse()?, None))));
    let upload = move |file: &AssetFile| {
        let content = file.read()?;
        let is_stored = stored.get(&file.path.text) == Some(&hex::encode(Sha256::digest(&content)));
        Ok((!is_stored).then(|| (file.path.clone(), Some(content))))
    };
    deletions.into_iter().chain(files.iter().map(upload).filter_map(Result::transpose))
}
