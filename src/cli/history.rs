use std::io::{BufWriter, ErrorKind, Write};

use uuid::Uuid;

use super::{Database, Outcome, inspect};
use crate::engine::export::LogEntry;
use crate::engine::json::word;
use crate::engine::{Catalog, Entry};

#[derive(clap::Args)]
pub(super) struct History {
    /// The game's id
    game: Uuid,
    #[command(flatten)]
    database: Database,
}

impl History {
    pub(super) async fn run(self, catalog: Catalog) -> Outcome {
        let store = &inspect(catalog, &self.database.database).await?.store;
        let (_, version) = store.game(self.game).await?.ok_or_else(|| format!("there is no game {}", self.game))?;
        match print(&store.entries(self.game, 1..=version).await?) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            printed => Ok(printed?),
        }
    }
}

fn print(entries: &[Entry]) -> std::io::Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    writeln!(out, "version\tat\tseat\tby\ttype\tmove or count")?;
    for LogEntry { version, r#type, seat, by, r#move, count, at } in entries.iter().map(LogEntry::from) {
        let seat = seat.map(|seat| seat.to_string()).unwrap_or_default();
        let detail = r#move.map(String::from).or(count.map(|count| count.to_string())).unwrap_or_default();
        writeln!(out, "{version}\t{at}\t{seat}\t{}\t{}\t{detail}", word(&by), word(&r#type))?;
    }
    out.flush()
}
