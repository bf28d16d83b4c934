//! `turnkeep check`: plays a game at random to find its mistakes.

use std::path::PathBuf;

use super::GameFolder;
use crate::cli::Outcome;
use crate::engine::{AnyKind, Catalog};
use crate::scripts::{self, Mode, Pool, Report, Source};

#[derive(clap::Args)]
pub(in crate::cli) struct Check {
    /// The game's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
}

impl Check {
    pub(in crate::cli) async fn run(self, catalog: &Catalog) -> Outcome {
        check(&GameFolder::read(&self.folder)?, catalog).await.map(drop)
    }
}

/// Prints what was played, and gives the game's id.
pub(super) async fn check(game: &GameFolder, catalog: &Catalog) -> Outcome<&'static str> {
    let (pool, source) = (Pool::new(Mode::Develop), Source::new(&game.rules)?);
    let kind = scripts::load(&pool, &source).await.map_err(|error| game.blame(error))?;
    let about = kind.about();
    scripts::check_id(about.id, catalog.ids()).map_err(|flaw| game.blame(flaw))?;
    let Report { games, finished, stranded, moves, time_in_moves } =
        scripts::check(&pool, &source, &kind).await.map_err(|fault| game.blame(fault))?;
    println!("{} holds. Games played and replayed: {games}, of which {finished} finished. Moves: {moves}.", about.id);
    if let Some(time) = time_in_moves.checked_div(moves) {
        println!("A move takes {time:.1?}.");
    }
    if stranded > 0 && about.lists_moves {
        println!("Games that had no legal move left, and no result either: {stranded}. Should `result` end those?");
    } else if stranded > 0 {
        println!("Games in which no move was known: {stranded}. For more to be checked, add `legalMoves` or `bot`.");
    }
    Ok(about.id)
}
