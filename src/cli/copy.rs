//! `turnkeep copy`: moves a database from SQLite to PostgreSQL.

use super::{CliResult, progress_bar};
use crate::store;

#[derive(clap::Args)]
pub(super) struct Copy {
    /// The SQLite database to copy, which no server may be using
    #[arg(long, env = "TURNKEEP_FROM", hide_env_values = true)]
    from: String,
    /// The postgres:// URL of the empty database to copy into
    #[arg(long, env = "TURNKEEP_TO", hide_env_values = true)]
    to: String,
}

impl Copy {
    pub(super) async fn run(self) -> CliResult {
        let bar = progress_bar(0, "rows written or checked");
        let show = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        };
        let copied = store::copy(&self.from.parse()?, &self.to.parse()?, show).await;
        bar.finish_and_clear();
        let counts = copied?;
        let rows_in = |wanted| counts.iter().find(|(table, _)| *table == wanted).map_or(0, |(_, rows)| *rows);
        say!("Copied. Players: {}. Games: {}. Packs: {}.", rows_in("players"), rows_in("games"), rows_in("packs"));
        say!("All {} rows read back as they were written.", counts.iter().map(|(_, rows)| rows).sum::<u64>());
        Ok(())
    }
}
