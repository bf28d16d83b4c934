//! The parts of a game that never change.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::snapshot::{SCRIPT_SNAPSHOT_EVERY, SNAPSHOT_EVERY};
use crate::engine::{
    About, AnyKind, AnySetup, Chance, ContestDeal, GameId, GameSize, Help, Invalid, Leaderboard, PlayerId, Seed,
    Timestamp,
};

/// What is settled when a game is created, apart from its kind and options.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) id: GameId,
    pub(crate) seed: Seed,
    pub(crate) seed_chosen: bool,
    pub(crate) creator: PlayerId,
    pub(crate) created_at: Timestamp,
    pub(crate) contest: Option<Box<ContestDeal>>,
    /// The seed of the set-up alone, in a contest whose games each have their own luck.
    pub(crate) deal_seed: Option<Box<Seed>>,
    /// Whether strangers are shown the game's room, and find the game in lists while it waits.
    pub(crate) is_listed: bool,
}

impl Origin {
    /// Makes the origin of a game in no contest and no lobby, whose seed the server has picked.
    pub(crate) fn new(id: GameId, seed: Seed, creator: PlayerId, created_at: Timestamp) -> Self {
        Self { id, seed, seed_chosen: false, creator, created_at, contest: None, deal_seed: None, is_listed: false }
    }

    pub(crate) fn deal_seed_hash(&self) -> Option<Seed> {
        self.deal_seed.as_deref().map(Seed::hash)
    }

    pub(crate) fn chance(&self, step: u32) -> Chance {
        Chance::new(self.deal_seed.as_deref().filter(|_| step == 0).unwrap_or(&self.seed).0, step.into())
    }
}

/// A kind with its options read. Games with the same options can share one.
#[derive(Clone)]
pub(crate) struct Variant {
    kind: Arc<dyn AnyKind>,
    pub(crate) setup: Arc<dyn AnySetup>,
    options: Arc<RawValue>,
    pub(crate) size: GameSize,
}

impl Variant {
    pub(crate) fn new(kind: Arc<dyn AnyKind>, options: &str) -> Result<Self, Invalid> {
        let setup = kind.set_up(options)?;
        Ok(Self { kind, options: setup.options().into(), size: setup.clone().size(), setup })
    }

    pub(crate) fn game(self, origin: Origin) -> Arc<Game> {
        let Self { kind, setup, options, size } = self;
        Arc::new(Game { seed_hash: origin.seed.hash(), origin, kind, setup, options, size })
    }
}

/// The part of a game that never changes. With its history, it gives every position.
pub(crate) struct Game {
    pub(crate) origin: Origin,
    pub(crate) kind: Arc<dyn AnyKind>,
    pub(crate) setup: Arc<dyn AnySetup>,
    /// The options with their defaults, written once for all responses.
    pub(crate) options: Arc<RawValue>,
    pub(crate) seed_hash: Seed,
    pub(crate) size: GameSize,
}

impl Game {
    pub(crate) fn new(kind: Arc<dyn AnyKind>, options: &str, origin: Origin) -> Result<Arc<Self>, Invalid> {
        Ok(Variant::new(kind, options)?.game(origin))
    }

    pub(crate) fn about(&self) -> &About {
        self.kind.about()
    }

    pub(crate) fn seats(&self) -> usize {
        self.setup.seats()
    }

    pub(crate) fn has_undo(&self) -> bool {
        self.seats() == 1 && self.about().allows_help && self.origin.contest.is_none()
    }

    /// Whether the one seat on turn at this table may take back its moves of that turn.
    pub(crate) fn has_undo_in_turn(&self) -> bool {
        self.seats() > 1 && self.about().has_undo_in_turn
    }

    /// Whether a seat that resigns or forfeits retires, and the others play on.
    pub(crate) fn plays_on(&self) -> bool {
        self.seats() > 2 && self.about().plays_on
    }

    pub(crate) fn is_in_round_robin(&self) -> bool {
        self.origin.contest.is_some() && self.seats() == 2
    }

    pub(crate) fn is_scripted(&self) -> bool {
        self.kind.rules_hash().is_some()
    }

    /// How many moves lie between two snapshots, at most.
    pub(crate) fn moves_per_snapshot(&self) -> u32 {
        if self.is_scripted() { SCRIPT_SNAPSHOT_EVERY } else { SNAPSHOT_EVERY }
    }

    pub(crate) fn chance(&self, step: u32) -> Chance {
        self.origin.chance(step)
    }

    /// The first leaderboard that the game's options play for, or would if its map were a level. A contest takes its
    /// metrics from that leaderboard.
    pub(crate) fn first_board(&self) -> Option<Leaderboard> {
        let boards = |setup: &dyn AnySetup| setup.plays_for(Help::default()).ok();
        let as_level = || {
            let map = self.kind.levels().ok()?.map_in(self.options.get())?;
            boards(&*self.kind.set_up(&format!(r#"{{"level":"{}","map":{}}}"#, map.id, map.json)).ok()?)
        };
        self.kind.leaderboard(boards(&*self.setup).or_else(as_level)?.first()?)
    }
}
