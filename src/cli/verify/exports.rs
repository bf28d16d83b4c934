//! Checks a file of exports. It is read one export at a time, so it may be of any size.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::results::Tally;
use crate::cli::CliResult;
use crate::cli::author::RulesFile;
use crate::engine::export::{Export, verify};
use crate::engine::json::word;
use crate::engine::{AnyKind, Catalog, ExportWriter, GameId, KeySet, Position, RulesHash, Seed};
use crate::scripts::{self, Edition, Job, Mode, Pool, Purpose, ScriptKind, Source};

const UNCHECKED: &str = "No signature was checked. For that, pass the site's /v1/keys as --keys.";

pub(super) async fn verify(
    catalog: &Catalog,
    file: &Path,
    rules: &[PathBuf],
    promised: Option<Seed>,
    keys: Option<&KeySet>,
    tally: Option<Tally>,
) -> CliResult {
    let unreadable = |error| format!("cannot read {}: {error}", file.display());
    let source: Box<dyn Read> = if file == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(file).map_err(unreadable)?)
    };
    // Windows PowerShell saves a program's output as UTF-16.
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .build(source);
    let mut exports =
        serde_json::Deserializer::from_reader(BufReader::new(text)).into_iter::<Box<RawValue>>().peekable();
    let mut checker = Checker { tally, ..Checker::new(catalog, rules, promised, keys)? };
    let first = exports.next().transpose();
    let first = first.map_err(|error| if error.is_io() { unreadable(error.into()) } else { not_whole(&error) })?;
    if checker.tally.is_none() && exports.peek().is_none() {
        return checker.verify_one(&first.ok_or("this is not a whole turnkeep export: the file is empty")?).await;
    }
    let (mut sound, mut faults) = (0_u64, 0_u64);
    for (export, number) in first.map(Ok).into_iter().chain(exports).zip(1..) {
        let (id, checked) = match &export {
            Ok(export) if export.get().ends_with(ExportWriter::TAIL_IF_DELETED.trim_end()) => {
                say!("export {number}: the game was deleted during the download, and is not counted");
                continue;
            }
            Ok(export) => (Outline::of(export).id, checker.check(export).await.map(drop)),
            Err(error) => (None, Err(not_whole(error).into())),
        };
        if let Err(fault) = checked {
            say!("{}: {fault}", id.map_or_else(|| format!("export {number}"), |id| format!("game {id}")));
            faults += 1;
        } else {
            sound += 1;
        }
        if export.is_err() {
            break;
        }
    }
    say!("Games that hold: {sound}.");
    say!("{}", if keys.is_some() { "Each of them has the site's signature." } else { UNCHECKED });
    if faults > 0 {
        return Err(format!("faults found: {faults}").into());
    }
    if let Some(tally) = checker.tally {
        say!("The results follow from them.\n{}", tally.finish()?);
    }
    Ok(())
}

fn not_whole(error: &serde_json::Error) -> String {
    format!("this is not a whole turnkeep export: not JSON: {error}")
}

/// The few fields that are read from a line of an exports file, even if the line is no whole export.
#[derive(Default, Deserialize)]
struct Outline {
    id: Option<GameId>,
    error: Option<Value>,
}

impl Outline {
    fn of(text: &RawValue) -> Self {
        serde_json::from_str(text.get()).unwrap_or_default()
    }
}

struct Checker<'a> {
    catalog: &'a Catalog,
    pool: Pool,
    sources: HashMap<RulesHash, Arc<Source>>,
    /// The scripts that have been loaded, each when an export first needed it and in that export's edition.
    scripts: HashMap<(RulesHash, Edition), ScriptKind>,
    promised: Option<Seed>,
    keys: Option<&'a KeySet>,
    seen: HashSet<GameId>,
    tally: Option<Tally>,
}

impl<'a> Checker<'a> {
    fn new(
        catalog: &'a Catalog,
        rules: &[PathBuf],
        promised: Option<Seed>,
        keys: Option<&'a KeySet>,
    ) -> CliResult<Self> {
        let mut sources = HashMap::new();
        for path in rules {
            let source = Source::new(&RulesFile::read(path)?.bytes)?;
            sources.insert(source.hash, source);
        }
        Ok(Self {
            catalog,
            pool: Pool::new(Mode::Serve),
            sources,
            scripts: HashMap::new(),
            promised,
            keys,
            tally: None,
            seen: HashSet::new(),
        })
    }

    async fn verify_one(&mut self, export: &RawValue) -> CliResult {
        let end = self.check(export).await?;
        let ending = end.outcome().map_or_else(|| word(&end.status()), |outcome| word(&outcome));
        let score = end.score().map(|score| format!(", score {score}")).unwrap_or_default();
        say!("The game holds: {}, {ending} after {} moves{score}.", end.game().about().id, end.move_count());
        say!("{}", if self.keys.is_some() { "It has the site's signature." } else { UNCHECKED });
        match self.promised {
            Some(_) => say!("Its seed is the one that was promised."),
            None if self.keys.is_some() => {}
            None => say!(
                "This proves only that the file agrees with itself. To tie it to the game as it began, pass --seed-hash."
            ),
        }
        Ok(())
    }

    async fn check(&mut self, text: &RawValue) -> CliResult<Position> {
        let export = verify::read_text(text.get()).map_err(|fault| match Outline::of(text).error {
            Some(error) => format!("the server broke the download off here: {}", error["detail"]),
            None => fault,
        })?;
        if !self.seen.insert(export.id) {
            return Err("it stands twice in the file".into());
        }
        if let Some(keys) = self.keys {
            if export.signature.is_none() && export.result.outcome.is_none() {
                return Err("it has no `signature`, which a game gets only once it is finished".into());
            }
            keys.check(text.get())?;
        }
        let players = Vec::from_iter(export.players.iter().filter_map(|seated| seated.id));
        let end = match export.rules_hash.filter(|_| !self.sources.is_empty()) {
            Some(hash) => self.check_scripted(export, hash).await?,
            None => verify::check_built_in(self.catalog, &export, self.promised)?,
        };
        self.tally.iter_mut().try_for_each(|tally| tally.add(&end, &players))?;
        Ok(end)
    }

    async fn check_scripted(&mut self, export: Export, wanted: RulesHash) -> CliResult<Position> {
        let source = self.sources.get(&wanted).cloned().ok_or_else(|| {
            let given: Vec<_> = self.sources.keys().map(ToString::to_string).collect();
            let (given, route) = (given.join(", "), verify::rules_route(&export));
            format!("`rules_hash` is {wanted}, but --rules has the hash {given}; fetch {route} from the game's server")
        })?;
        let edition = Edition::numbered(export.edition.unwrap_or(1))?;
        let kind = match self.scripts.entry((wanted, edition)) {
            Entry::Occupied(loaded) => loaded.get().clone(),
            Entry::Vacant(place) => {
                let loaded = scripts::load(&self.pool, &source, edition).await;
                place.insert(loaded.map_err(|error| format!("--rules: {error}"))?).clone()
            }
        };
        let (kind, promised): (Arc<dyn AnyKind>, _) = (Arc::new(kind.with_version(export.rules)), self.promised);
        let job = Job::new(kind.about().id, source, Purpose::Replay);
        Ok(self.pool.run(job, move |access| verify::check(&kind, &export, promised, access)).await?.0?)
    }
}

/// Checks, for fuzzing, lines of exports that may follow a line of results, and gives how many lines hold. What holds
/// can be shown, and results never hold without their last game.
#[cfg(any(fuzzing, test))]
pub(crate) fn check_lines(input: &str) -> usize {
    use std::sync::LazyLock;

    use crate::engine::{Visibility, json, text};

    static CATALOG: LazyLock<Catalog> = LazyLock::new(crate::cli::built_in_games);
    static CHECKER: LazyLock<parking_lot::Mutex<Checker>> = LazyLock::new(|| {
        let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/rules.js");
        Checker::new(&CATALOG, &[rules.into()], None, None).unwrap().into()
    });
    let (mut checker, runtime) = (CHECKER.lock(), tokio::runtime::Builder::new_current_thread().enable_all().build());
    let (runtime, results) = (runtime.unwrap(), input.lines().next().unwrap_or_default());
    let exports: Vec<&RawValue> = input.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let mut check = |exports: &[&RawValue]| {
        (checker.tally, checker.seen) = (Tally::of(results, None).ok(), HashSet::new());
        let ends: Vec<_> = exports.iter().map(|export| runtime.block_on(checker.check(export)).ok()).collect();
        (ends, checker.tally.take().and_then(|tally| tally.finish().ok()))
    };
    let (ends, table) = check(&exports);
    for end in ends.iter().flatten() {
        let shown = json::raw(&Visibility::of_seat(end, Some(0)).state(end));
        assert!(shown.get().starts_with(['{', 'n']));
    }
    if let Some(table) = &table {
        assert_eq!(&text::printable(table), table);
        if let Some(last) = ends.iter().rposition(Option::is_some) {
            assert!(check(&exports[..last]).1.is_none());
        }
    }
    ends.iter().flatten().count() + usize::from(table.is_some())
}
