//! `turnkeep verify`: checks exports, or a whole database.

pub(super) mod database;
mod exports;
mod results;

use std::path::PathBuf;

use super::{CliResult, Database, until_signal};
use crate::engine::{Catalog, Seed};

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
    /// A contest's results, which must follow from exactly the games in the file
    #[arg(long, requires = "file", value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

fn read_hash(text: &str) -> Result<Seed, &'static str> {
    Seed::from_hex(text.trim()).ok_or("a seed hash is 64 hex digits")
}

impl Verify {
    pub(super) async fn run(self, catalog: Catalog) -> CliResult {
        match &self.file {
            Some(file) => {
                let tally = self.results.as_deref().map(results::Tally::read).transpose()?;
                exports::verify(&catalog, file, &self.rules, self.seed_hash, tally).await
            }
            None => until_signal(database::verify(catalog, &self.database.location()?)).await,
        }
    }
}
