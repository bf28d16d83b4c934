//! `turnkeep history`: prints a stored game's entries.

use std::io::{ErrorKind, Write};
use std::pin::pin;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::{CliResult, Database, inspect};
use crate::engine::export::LogEntry;
use crate::engine::json::word;
use crate::engine::text::is_unprintable;
use crate::engine::{Catalog, Entry, GameId};

#[derive(clap::Args)]
pub(super) struct History {
    /// The game's id
    game: GameId,
    #[command(flatten)]
    database: Database,
}

impl History {
    pub(super) async fn run(self, catalog: Catalog) -> CliResult {
        let store = &inspect(catalog, &self.database.location()?).await?.store;
        let (_, version) = store.game(self.game).await?.ok_or_else(|| format!("there is no game {}", self.game))?;
        let heading = stream::iter([Ok("version\tat\tseat\tby\ttype\tmove or count\n".to_owned())]);
        let pages = store.entry_pages(self.game, version).map_ok(|page| page.iter().map(line).collect());
        let mut texts = pin!(heading.chain(pages));
        while let Some(text) = texts.try_next().await? {
            // On another thread, so that a signal is heard while a pager takes no more.
            match tokio::task::spawn_blocking(move || std::io::stdout().write_all(text.as_bytes())).await? {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
                printed => printed?,
            }
        }
        Ok(())
    }
}

fn line(entry: &Entry) -> String {
    let LogEntry { version, r#type, seat, by, r#move, count, at, .. } = entry.into();
    let seat = seat.map(|seat| seat.to_string()).unwrap_or_default();
    let detail = r#move
        .map(|step| step.replace(is_unprintable, "\u{fffd}"))
        .or(count.map(|count| count.to_string()))
        .unwrap_or_default();
    format!("{version}\t{at}\t{seat}\t{}\t{}\t{detail}\n", word(&by), word(&r#type))
}
