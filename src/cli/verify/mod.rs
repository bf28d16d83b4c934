//! `turnkeep verify`: checks exports, or a whole database.

pub(super) mod database;
mod exports;
mod results;

use std::path::{Path, PathBuf};

#[cfg(any(fuzzing, test))]
pub(crate) use exports::check_lines;

use super::{CliResult, Database, until_signal};
use crate::engine::{Catalog, KeySet, Seed};

#[derive(clap::Args)]
pub(super) struct Verify {
    /// An export or a file of many, or - for standard input. Without one, the whole database is checked
    file: Option<PathBuf>,
    /// The game's seed_hash as it was seen at the start
    #[arg(long, env = "TURNKEEP_SEED_HASH", requires = "file", value_parser = read_hash)]
    seed_hash: Option<Seed>,
    /// For a game in JavaScript: the rules.js that it was played by, or its folder. Give it once for each version
    #[arg(long, requires = "file", value_name = "PATH")]
    rules: Vec<PathBuf>,
    /// The site's public keys, as saved from /v1/keys. With them, a missing or wrong signature is a failure
    #[arg(long, requires = "file", value_name = "FILE")]
    keys: Option<PathBuf>,
    /// A contest's results, which must follow from exactly the games in the file
    #[arg(long, requires = "file", value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

fn read_hash(text: &str) -> Result<Seed, &'static str> {
    Seed::from_hex(text.trim()).ok_or("a seed hash is 64 hex digits")
}

fn read_keys(path: &Path) -> Result<KeySet, String> {
    let keys = std::fs::read(path).map_err(|error| error.to_string()).and_then(|file| KeySet::read(&file));
    keys.map_err(|cause| {
        format!("--keys: cannot read {}: {cause}; save the site's /v1/keys as a file, and name that", path.display())
    })
}

impl Verify {
    pub(super) async fn run(self, catalog: Catalog) -> CliResult {
        let keys = self.keys.as_deref().map(read_keys).transpose()?;
        match &self.file {
            Some(file) => {
                let tally =
                    self.results.as_deref().map(|file| results::Tally::read(file, keys.as_ref())).transpose()?;
                exports::verify(&catalog, file, &self.rules, self.seed_hash, keys.as_ref(), tally).await
            }
            None => until_signal(database::verify(catalog, &self.database.location()?)).await,
        }
    }
}
