//! `turnkeep check`: plays a game at random to find its mistakes.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::value_parser;

use super::{GameFolder, RulesFile};
use crate::cli::CliResult;
use crate::engine::{AnyKind, Catalog};
use crate::scripts::{self, Edition, Effort, Failed, Mode, Pool, Report};

#[derive(clap::Args)]
pub(in crate::cli) struct Check {
    /// The game's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Play the game of this seed, as a failure names it. With --games or --seconds, go on from there
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// How many games to play [default: 50]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The most moves of each game [default: 300, and 3000 for the first three until one has ended]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    moves: Option<u32>,
    /// How long to play [default: 10, or no limit with any other of these flags]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    seconds: Option<u64>,
}

impl Check {
    /// Runs `turnkeep check`, which exits with 2 if no move could be tried.
    pub(in crate::cli) async fn run(self, catalog: &Catalog) -> CliResult<ExitCode> {
        let (moves, time) = (self.moves.map(|moves| moves as usize), self.seconds.map(Duration::from_secs));
        let effort = Effort { seed: self.seed, games: self.games, moves, time };
        let (_, has_moved) = check(&GameFolder::read(&self.folder)?.rules, catalog, effort).await?;
        Ok(if has_moved { ExitCode::SUCCESS } else { ExitCode::from(2) })
    }
}

/// Quotes a word for a shell, if it needs that.
fn argument(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|mark| mark.is_alphanumeric() || "-_./:".contains(mark));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn explain(Failed { cause, repeat }: Failed, game: &RulesFile) -> String {
    let command = repeat.map(|(seed, moves)| {
        let (path, seed) = (argument(&game.path.to_string_lossy()), argument(&seed));
        format!("\nTo repeat it:\n  turnkeep check {path} --seed {seed} --moves {moves}")
    });
    game.blame(cause) + &command.unwrap_or_default()
}

/// Checks a game and prints what was played. Gives the game's id, and whether any move was played.
pub(super) async fn check(game: &RulesFile, catalog: &Catalog, effort: Effort) -> CliResult<(&'static str, bool)> {
    let (pool, source) = (Pool::new(Mode::Develop), game.source()?);
    let kind = scripts::load(&pool, &source, Edition::NEWEST).await.map_err(|error| game.blame(error))?;
    let (id, lists_moves) = (kind.about().id, kind.about().lists_moves);
    scripts::check_id(id, catalog.ids()).map_err(|flaw| game.blame(flaw))?;
    let Report { games, finished, stranded, moves, time_in_moves, warnings } =
        scripts::check(&pool, &source, &kind, effort).await.map_err(|failed| explain(failed, game))?;
    let cure = match (lists_moves, stranded > 0) {
        (true, true) => "Let `legalMoves` give a move for as long as `result` is null.",
        (false, true) => "Add `legalMoves` or `bot`, or give the cells of `draw` a `move`.",
        (_, false) if finished > 0 => "Let `result` be null at the start.",
        (_, false) => "Add a `bot` that ends a game, or default options under which it is shorter.",
    };
    let counts = format!("Games played and replayed: {games}, of which {finished} finished. Moves: {moves}.");
    match (moves, finished) {
        (0, _) => say!("{id} loads and starts, but there was no move to play, so `play` is unchecked. {cure}"),
        (_, 0) => {
            say!("{id} had no fault, but no game was played to its end, so its result is unchecked. {cure}\n{counts}")
        }
        _ if stranded > 0 => say!(
            "{id} holds where it could be played. {counts}\nGames that had no move left, and no result either: {stranded}. {cure}"
        ),
        _ => say!("{id} holds. {counts}"),
    }
    if let Some(time) = time_in_moves.checked_div(moves) {
        say!("A move takes {time:.1?}.");
    }
    warnings.iter().for_each(|warning| say!("Warning: {warning}."));
    Ok((id, moves > 0))
}
