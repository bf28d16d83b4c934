//! One version of a script, as a kind of game.

use std::sync::Arc;
use std::time::Duration;

use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::boards::Boards;
use super::instance::Purpose;
use super::manifest::{Manifest, OnTimeout};
use super::options::{Options, PLAYERS, TURN_SECONDS};
use super::pool::{Job, Pool, PoolError};
use super::source::Source;
use super::state::ScriptState;
use super::worker;
use crate::engine::{
    About, AnyKind, AnySetup, AnyState, Chance, Fault, GameSize, Help, Invalid, Leaderboard, MAX_BATCH, MoveText,
    RulesHash, Seed, Unranked, interned, json, ratings,
};

const MAX_MOVE_CHARS: usize = 256;
/// Scripts that are no kind yet queue under this name, so that a kind that is overloaded can still be replaced.
pub(super) const LOADING: &str = "(loading)";

/// It holds no source, so that games of many versions can be in memory at once.
#[derive(Clone)]
pub(crate) struct ScriptKind {
    about: About,
    pub(super) rules: Arc<Declared>,
}

pub(super) struct Declared {
    pub(super) hash: RulesHash,
    manifest: Box<str>,
    pub(super) options: Options,
    boards: Option<Boards>,
    pub(super) ranks_only_wins: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    /// In words for the script's author.
    #[error(transparent)]
    Invalid(Invalid),
    #[error(transparent)]
    Pool(PoolError),
}

/// Loads a script and checks its fields, and starts and draws one game. It gets version 1.
pub(crate) async fn load(pool: &Pool, source: &Arc<Source>) -> Result<ScriptKind, LoadError> {
    let job = Job { kind: LOADING, client: None, source: source.clone(), purpose: Purpose::Play };
    let source = source.clone();
    match pool.run(job, move || try_out(&source)).await {
        Ok((loaded, _)) => loaded.map_err(|flaw| LoadError::Invalid(Invalid::new(flaw))),
        Err(PoolError::Stuck(fault)) => Err(LoadError::Invalid(Invalid::new(fault.with_message()))),
        Err(error) => Err(LoadError::Pool(error)),
    }
}

fn try_out(source: &Source) -> Result<ScriptKind, String> {
    let manifest: Box<RawValue> =
        worker::call(source.hash, "manifest", &[], None).map_err(|fault| fault.with_message())?;
    let kind = ScriptKind::new(manifest.get(), source.hash, 1).map_err(|flaw| {
        let field = flaw.split_once(": ").and_then(|(path, _)| path.rsplit('.').next());
        format!("{}: {flaw}", source.place_of(field.unwrap_or_default()))
    })?;
    let setup = kind.set_up("{}").map_err(|flaw| flaw.to_string())?;
    let drawn = setup.start(&mut Chance::new([0; 32], 0)).and_then(|state| state.draw(Some(0), &[]));
    drawn.map(|_| kind).map_err(|fault| fault.with_message())
}

impl ScriptKind {
    /// From a [`ScriptKind::manifest`], without running the script.
    pub(crate) fn new(manifest_json: &str, hash: RulesHash, version: u32) -> Result<Self, String> {
        let manifest = Manifest::read(manifest_json)?;
        let (min_seats, max_seats) = manifest.seats();
        let about = About {
            version,
            min_seats,
            max_seats,
            has_chance: true,
            has_secrets: manifest.secrets,
            has_secret_moves: manifest.secrets,
            has_ratings: max_seats > 1,
            has_open_seed: manifest.open_seed,
            allows_help: !manifest.secrets,
            lists_moves: manifest.legal_moves.is_some(),
            has_bot: manifest.bot.is_some(),
            forfeits_on_timeout: manifest.on_timeout == OnTimeout::Forfeit,
            move_help: interned::text(&manifest.move_help),
            rules_text: interned::text(&manifest.description),
            ..About::new(interned::text(&manifest.id), interned::text(manifest.name.trim()))
        };
        let rules = Declared {
            hash,
            manifest: manifest_json.into(),
            boards: Boards::of(&manifest)?,
            ranks_only_wins: manifest.leaderboard.is_some_and(|ranking| ranking.won_only),
            options: Options::new(manifest.options, (min_seats, max_seats))?,
        };
        Ok(Self { about, rules: Arc::new(rules) })
    }

    pub(crate) fn with_version(self, version: u32) -> Self {
        Self { about: self.about.version(version), ..self }
    }

    /// The script's fields, as JSON.
    pub(crate) fn manifest(&self) -> &str {
        &self.rules.manifest
    }

    pub(crate) fn boards(&self) -> Option<&Boards> {
        self.rules.boards.as_ref()
    }
}

impl AnyKind for ScriptKind {
    fn about(&self) -> &About {
        &self.about
    }

    fn rules_hash(&self) -> Option<RulesHash> {
        Some(self.rules.hash)
    }

    fn options_schema(&self) -> Value {
        self.rules.options.schema()
    }

    fn state_schema(&self) -> Value {
        json!({"description": "As the game's rules.js makes it"})
    }

    fn set_up(&self, options: &str) -> Result<Arc<dyn AnySetup>, Invalid> {
        let chosen = self.rules.options.read(options)?;
        Ok(Arc::new(ScriptSetup { kind: self.clone(), options: json::raw(&chosen), chosen }))
    }

    fn read_move(&self, text: &str) -> Result<MoveText, Invalid> {
        match text.trim() {
            text if (1..=MAX_MOVE_CHARS).contains(&text.chars().count()) => Ok(text.into()),
            _ => Err(Invalid::new(format!("a move is text of 1 to {MAX_MOVE_CHARS} characters"))),
        }
    }

    fn read_moves(&self, notation: &str) -> Result<Vec<MoveText>, Invalid> {
        if notation.split_whitespace().nth(MAX_BATCH).is_some() {
            return Err(Invalid::too_many_moves());
        }
        notation.split_whitespace().map(|text| self.read_move(text)).collect()
    }

    fn leaderboard(&self, id: &str) -> Option<Leaderboard> {
        let mut parts = id.split('.');
        parts.next().filter(|kind| *kind == self.about.id)?;
        self.boards()?.board(self.about.name, &parts.collect::<Vec<_>>())
    }
}

pub(super) struct ScriptSetup {
    pub(super) kind: ScriptKind,
    chosen: Map<String, Value>,
    /// `chosen`, as JSON.
    pub(super) options: Box<RawValue>,
}

impl ScriptSetup {
    /// One of the options that the server adds to a game for several players.
    fn table_option(&self, name: &str) -> Option<u64> {
        self.chosen.get(name).filter(|_| self.kind.about.max_seats > 1)?.as_u64()
    }
}

impl AnySetup for ScriptSetup {
    fn options(&self) -> Box<RawValue> {
        self.options.clone()
    }

    fn seats(&self) -> usize {
        self.table_option(PLAYERS).unwrap_or(1) as usize
    }

    fn turn_time(&self) -> Option<Duration> {
        self.table_option(TURN_SECONDS).filter(|_| self.seats() > 1).map(Duration::from_secs)
    }

    fn plays_for(&self, help: Help) -> Result<Vec<String>, Unranked> {
        if self.seats() > 1 {
            return Ok(vec![ratings::board_id(self.kind.about.id)]);
        }
        let Declared { options, boards, .. } = &*self.kind.rules;
        boards.iter().map(|boards| boards.id_for(self.kind.about.id, options, &self.chosen, help)).collect()
    }

    /// Each state says how large it is.
    fn size(self: Arc<Self>) -> GameSize {
        GameSize { shown: self.options.get().len() as u32, snapshot: 0 }
    }

    fn start(self: Arc<Self>, chance: &mut Chance) -> Result<Box<dyn AnyState>, Fault> {
        Ok(Box::new(ScriptState::start(self, chance)?))
    }

    fn restore(self: Arc<Self>, saved: &[u8]) -> Result<Option<Box<dyn AnyState>>, Fault> {
        Ok(ScriptState::restore(self, saved)?.map(|state| Box::new(state) as _))
    }

    fn notation(&self, moves: &[MoveText], _: Seed) -> String {
        moves.join(" ")
    }
}
