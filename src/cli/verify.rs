//! `turnkeep verify`: checks an export, or a whole database.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::author::GameFolder;
use super::{Database, Outcome, inspect, progress_bar, until_signal};
use crate::engine::export::Export;
use crate::engine::export::verify::{self, verify_export};
use crate::engine::json::word;
use crate::engine::{AnyKind, Catalog, Position, Seed};
use crate::scripts::{self, Job, Mode, Pool, Purpose, Source};
use crate::service::Finding;

#[derive(clap::Args)]
pub(super) struct Verify {
    /// An export, or - for standard input. Without one, the whole database is checked
    file: Option<PathBuf>,
    /// The game's seed_hash as it was seen at the start
    #[arg(long, env = "TURNKEEP_SEED_HASH", requires = "file", value_parser = read_hash)]
    seed_hash: Option<Seed>,
    /// For a game in JavaScript: the rules.js that it was played by, or its folder
    #[arg(long, requires = "file", value_name = "PATH")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

fn read_hash(text: &str) -> Result<Seed, &'static str> {
    Seed::from_hex(text.trim()).ok_or("a seed hash is 64 hex digits")
}

impl Verify {
    pub(super) async fn run(self, catalog: Catalog) -> Outcome {
        match &self.file {
            Some(file) => verify_file(&catalog, file, self.rules.as_deref(), self.seed_hash).await,
            None => until_signal(verify_database(catalog, &self.database.database)).await,
        }
    }
}

async fn verify_file(catalog: &Catalog, file: &Path, rules: Option<&Path>, promised: Option<Seed>) -> Outcome {
    let mut bytes = Vec::new();
    let read = if file == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    let end = match rules {
        Some(rules) => verify_scripted(verify::read(&bytes)?, rules, promised).await?,
        None => verify_export(catalog, &bytes, promised)?,
    };
    let ending = end.outcome().map_or_else(|| word(&end.status()), |outcome| word(&outcome));
    let score = end.score().map(|score| format!(", score {score}")).unwrap_or_default();
    println!("The game holds: {}, {ending} after {} moves{score}.", end.game().about().id, end.move_count());
    match promised {
        Some(_) => println!("Its seed is the one that was promised."),
        None => println!(
            "This proves only that the file agrees with itself. To tie it to the game as it began, pass --seed-hash."
        ),
    }
    Ok(())
}

async fn verify_scripted(export: Export, rules: &Path, promised: Option<Seed>) -> Outcome<Position> {
    let wanted =
        export.rules_hash.ok_or("the export has no `rules_hash`, so its game is no script; leave --rules out")?;
    let source = Source::new(&GameFolder::read(rules)?.rules)?;
    if source.hash != wanted {
        let route = verify::rules_route(&export);
        return Err(format!(
            "`rules_hash` is {wanted}, but --rules has the hash {}; fetch {route} from the game's server",
            source.hash
        )
        .into());
    }
    let pool = Pool::new(Mode::Serve);
    let kind: Arc<dyn AnyKind> = Arc::new(scripts::load(&pool, &source).await?.with_version(export.rules));
    let job = Job { kind: kind.about().id, client: None, source, purpose: Purpose::Replay };
    Ok(pool.run(job, move || verify::check(&kind, &export, promised)).await?.0?)
}

async fn verify_database(catalog: Catalog, database: &str) -> Outcome {
    let service = inspect(catalog, database).await?;
    let (bar, started) = (progress_bar(service.store.count_games().await?, "games"), Instant::now());
    let (mut games, mut entries, mut faults) = (0_u64, 0_u64, 0_u64);
    let report = |finding| {
        bar.inc(1);
        match finding {
            Finding::Sound(length) => (games, entries) = (games + 1, entries + u64::from(length)),
            Finding::Fault(fault) => {
                faults += 1;
                bar.suspend(|| println!("{fault}"));
            }
        }
    };
    let audited = service.audit().run(report).await;
    bar.finish_and_clear();
    service.store.close().await;
    audited?;
    println!(
        "Games that hold: {games}. Moves and other entries replayed: {entries}, at {:.0} a second.",
        entries as f64 / started.elapsed().as_secs_f64()
    );
    if faults > 0 {
        return Err(format!("faults found: {faults}").into());
    }
    println!("Every leaderboard entry follows from them.");
    Ok(())
}
