//! What is recorded of the game to replay, from a database or from an export.

use std::io::Read;
use std::path::Path;

use futures_util::TryStreamExt;
use serde_json::value::RawValue;

use super::run::Rules;
use crate::cli::author::folder::warn_of_source_map;
use crate::cli::{CliResult, inspect};
use crate::engine::export::{Export, verify};
use crate::engine::{Catalog, Entry, GameId, Origin, Position, RulesHash, Timestamp, text};
use crate::scripts::{Edition, Mode, Source};
use crate::store::Location;

pub(super) struct Record {
    pub(super) kind: String,
    pub(super) origin: Origin,
    pub(super) options: Box<RawValue>,
    pub(super) entries: Vec<Entry>,
    /// The hash and edition of the script that the game was played by.
    pub(super) script: Option<(RulesHash, Edition)>,
    /// The rules that the game was played by. An export holds no script.
    pub(super) rules: Option<Rules>,
    pub(super) export: Option<Export>,
}

fn script_of(hash: Option<RulesHash>, edition: Option<u32>) -> CliResult<Option<(RulesHash, Edition)>> {
    Ok(hash.zip(Some(Edition::numbered(edition.unwrap_or(1))?)))
}

impl Record {
    /// Reads a stored game, whose script will run in `mode`.
    pub(super) async fn stored(catalog: Catalog, database: &Location, id: GameId, mode: Mode) -> CliResult<Self> {
        let service = inspect(catalog, database).await?;
        let (record, version) = service.games.record(id).await?;
        let game = service.games.set_up(&record).await?;
        let entries = service.store.entry_pages(id, version).try_concat().await?;
        let script = script_of(game.kind.rules_hash(), game.kind.edition())?;
        let rules = match script {
            Some((_, edition)) => {
                let source = Source::new(&service.kinds.rules_file(&record.kind, record.rules).await?)?;
                if mode == Mode::Develop {
                    warn_of_source_map(&source, "rules.js");
                }
                Rules::of_script(source, edition, mode).await?
            }
            None => Rules::in_rust(game.kind.clone()),
        };
        let (kind, options) = (game.about().id.into(), (*game.options).to_owned());
        Ok(Self { kind, origin: record.origin, options, entries, script, rules: Some(rules), export: None })
    }

    /// Reads an export, or with `-` standard input.
    pub(super) fn exported(catalog: &Catalog, file: &Path) -> CliResult<Self> {
        let mut bytes = Vec::new();
        let read = if file == Path::new("-") {
            std::io::stdin().read_to_end(&mut bytes)
        } else {
            std::fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes))
        };
        read.map_err(|error| format!("{} is no game's id, and no file that can be read: {error}", file.display()))?;
        let text = text::decode(&bytes);
        if text.trim().is_empty() {
            return Err(format!("{} is empty", file.display()).into());
        }
        if let Some(Ok(_)) = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>().nth(1) {
            return Err(format!("{} holds several exports; save one game's line as a file", file.display()).into());
        }
        let export = verify::read_text(&text)?;
        let seed = export.seed.ok_or_else(|| {
            format!("the export's seed is still secret; on its server, run `turnkeep replay {}`", export.id)
        })?;
        let entries = export.log.iter().zip(1..).map(|(logged, version)| {
            let entry = verify::entry_of(logged).map_err(|cause| format!("entry {version} of `log`: {cause}"))?;
            Ok(Entry { version, ..entry })
        });
        let script = script_of(export.rules_hash, export.edition)?;
        let built_in = script.is_none().then(|| catalog.version(&export.kind, export.rules)).transpose()?;
        let created_at = export.created_at.or(export.log.first().map(|first| first.at)).unwrap_or(Timestamp(0));
        Ok(Self {
            kind: export.kind.clone(),
            origin: verify::origin_of(&export, seed, created_at),
            options: export.options.clone(),
            entries: entries.collect::<CliResult<_>>()?,
            script,
            rules: built_in.cloned().map(Rules::in_rust),
            export: Some(export),
        })
    }

    /// Holds a position to what is recorded of its version: a snapshot, or an export's state, score and result.
    pub(super) fn check(&self, position: &Position) -> Result<(), String> {
        let index = (position.version() as usize).checked_sub(1);
        let Some(export) = &self.export else {
            let entry = index.map(|index| &self.entries[index]);
            return entry.map_or(Ok(()), |entry| position.check_snapshot(entry).map_err(|damaged| damaged.0));
        };
        index.map_or(Ok(()), |index| verify::same_state(&export.log[index], position))?;
        if position.version() as usize == export.log.len() { verify::same_result(export, position) } else { Ok(()) }
    }
}
