//! `turnkeep backup`: copies an SQLite database.

use std::path::PathBuf;

use super::{Database, Outcome};
use crate::store;

#[derive(clap::Args)]
pub(super) struct Backup {
    #[command(flatten)]
    database: Database,
    /// The copy to write; it must not exist yet
    out: PathBuf,
}

impl Backup {
    pub(super) async fn run(self) -> Outcome {
        let bytes = store::back_up(&self.database.database, &self.out).await?;
        println!("Wrote {} ({}).", self.out.display(), indicatif::HumanBytes(bytes));
        Ok(())
    }
}
