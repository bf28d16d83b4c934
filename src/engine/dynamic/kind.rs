//! The adapter from a Rust game's own types to the traits that hide them.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use compact_str::ToCompactString;
use serde_json::Value;
use serde_json::value::RawValue;

use super::drawing::Drawing;
use super::fault::{Fault, NotPlayed};
use super::{AnyKind, AnySearch, AnySetup, AnyState, MoveText, lacks};
use crate::engine::levels::{AnyLevels, Levels, LevelsOf};
use crate::engine::search::{Budget, Found, Optimize, Search};
use crate::engine::{
    About, Chance, Context, Ending, Events, GameSize, Help, Invalid, Leaderboard, MAX_BATCH, Outcome, Rules,
    RulesAccess, Seat, Seats, Timestamp, Unranked, json,
};

/// A game as it is offered by a server: its rules, and what it adds to them.
///
/// ```
/// let kind = turnkeep::Kind::<turnkeep::games::Sokoban>::new().with_levels().with_search();
/// ```
pub struct Kind<R: Rules> {
    rules: PhantomData<fn() -> R>,
    levels: Option<Box<dyn AnyLevels>>,
    search: Option<Box<dyn AnySearch>>,
    event_schema: Option<Value>,
}

impl<R: Rules> Kind<R> {
    /// Makes a kind with the rules `R`, and without levels or a search.
    pub fn new() -> Self {
        Self { rules: PhantomData, levels: None, search: None, event_schema: None }
    }

    /// Describes the game's events in the OpenAPI document, beside its options and state.
    pub fn with_event_schema(self) -> Self
    where
        R::Event: utoipa::ToSchema,
    {
        Self { event_schema: Some(json::schema_of::<R::Event>()), ..self }
    }

    /// Adds hints and the `best` autoplay to the kind, and the solver if the kind has levels.
    pub fn with_search(self) -> Self
    where
        R: Search,
    {
        Self { search: Some(Box::new(SearchOf::<R>(PhantomData))), ..self }
    }

    /// Adds levels to the kind: packs, level files and a built-in pack.
    pub fn with_levels(self) -> Self
    where
        R: Levels,
    {
        Self { levels: Some(Box::new(LevelsOf::<R>(PhantomData))), ..self }
    }
}

impl<R: Rules> Default for Kind<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Rules> AnyKind for Kind<R> {
    fn about(&self) -> &About {
        &R::ABOUT
    }

    fn options_schema(&self) -> Value {
        json::schema_of::<R::Options>()
    }

    fn state_schema(&self) -> Value {
        json::schema_of::<R::View>()
    }

    fn type_and_event_schema(&self) -> Option<(&'static str, Option<Value>)> {
        Some((std::any::type_name::<R>().split('<').next()?.rsplit("::").next()?, self.event_schema.clone()))
    }

    fn set_up(&self, options: &str) -> Result<Arc<dyn AnySetup>, Invalid> {
        Ok(Arc::new(TypedSetup(R::new(json::read_options(options)?)?)))
    }

    fn read_move(&self, text: &str) -> Result<MoveText, Invalid> {
        Ok(text.trim().to_lowercase().parse::<R::Move>()?.to_compact_string())
    }

    fn read_moves(&self, notation: &str) -> Result<Vec<MoveText>, Invalid> {
        let moves = R::read_moves(&notation.to_lowercase())?;
        if moves.len() > MAX_BATCH {
            return Err(Invalid::too_many_moves());
        }
        Ok(moves.iter().map(ToCompactString::to_compact_string).collect())
    }

    fn leaderboard(&self, id: &str) -> Option<Leaderboard> {
        R::leaderboard(id)
    }

    fn levels(&self) -> Result<&dyn AnyLevels, Invalid> {
        self.levels.as_deref().ok_or_else(|| lacks(&R::ABOUT, "levels"))
    }

    fn search(&self) -> Result<&dyn AnySearch, Invalid> {
        self.search.as_deref().ok_or_else(|| lacks(&R::ABOUT, "solver"))
    }
}

struct TypedSetup<R>(R);

impl<R: Rules> TypedSetup<R> {
    fn with_state(self: Arc<Self>, state: R::State) -> Box<dyn AnyState> {
        Box::new(TypedState { setup: self, state, events: Events::default() })
    }
}

impl<R: Rules> AnySetup for TypedSetup<R> {
    fn options(&self) -> Box<RawValue> {
        json::raw(&self.0.options())
    }

    fn seats(&self) -> usize {
        self.0.seats()
    }

    fn turn_time(&self) -> Option<Duration> {
        self.0.turn_time()
    }

    fn plays_for(&self, help: Help) -> Result<Vec<String>, Unranked> {
        self.0.plays_for(help)
    }

    fn size(self: Arc<Self>) -> GameSize {
        let start = self.clone().with_state(self.0.start(&mut Chance::new([0; 32], 0)));
        let shown = self.options().get().len() + start.view(None).get().len();
        GameSize { shown: shown as u32, snapshot: start.save().len() as u32 }
    }

    fn start(self: Arc<Self>, chance: &mut Chance, _: Timestamp, _: RulesAccess) -> Result<Box<dyn AnyState>, Fault> {
        let state = self.0.start(chance);
        Ok(self.with_state(state))
    }

    fn restore(self: Arc<Self>, saved: &[u8], _: RulesAccess) -> Result<Option<Box<dyn AnyState>>, Fault> {
        Ok(postcard::from_bytes(saved).ok().map(|state| self.with_state(state)))
    }

    fn notation(&self, moves: &[MoveText], chance: &dyn Fn(u32) -> Chance) -> String {
        let (mut state, mut notation) = (self.0.start(&mut chance(0)), String::new());
        for (step, number) in moves.iter().map_while(|step| step.parse().ok()).zip(1..) {
            self.0.write_move(&state, &step, &mut notation);
            if self.0.play(&mut state, step, &mut chance(number), &mut Events::default()).is_err() {
                break;
            }
        }
        notation
    }
}

struct TypedState<R: Rules> {
    setup: Arc<TypedSetup<R>>,
    state: R::State,
    events: Events<R::Event>,
}

impl<R: Rules> AnyState for TypedState<R> {
    fn fork(&self) -> Box<dyn AnyState> {
        self.setup.clone().with_state(self.state.clone())
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.state).expect("a game's state can be serialised")
    }

    fn play(&mut self, step: &str, mut context: Context, _: RulesAccess) -> Result<(), NotPlayed> {
        let mut events = Events::default();
        self.setup.0.play(&mut self.state, step.parse()?, &mut context.chance, &mut events)?;
        self.events = events;
        Ok(())
    }

    fn resign(&mut self, seat: Seat) -> Option<Outcome> {
        self.setup.0.resign(&mut self.state, seat)
    }

    fn forget_events(&mut self) {
        self.events = Events::default();
    }

    fn legal_moves(&self, _: Seat) -> Vec<MoveText> {
        self.setup.0.legal_moves(&self.state).iter().map(ToCompactString::to_compact_string).collect()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.setup.0.outcome(&self.state)
    }

    fn places(&self) -> Option<Vec<u64>> {
        Some(self.setup.0.places(&self.state)?.into_iter().map(u64::from).collect())
    }

    fn turns(&self) -> Seats {
        Seats::from_iter([self.setup.0.turn(&self.state)])
    }

    fn score(&self) -> Option<i64> {
        self.setup.0.score(&self.state)
    }

    fn view(&self, viewer: Option<Seat>) -> Box<RawValue> {
        json::raw(&self.setup.0.view(&self.state, viewer))
    }

    fn events(&self, viewer: Option<Seat>) -> Box<RawValue> {
        json::raw(&self.events.seen_by(viewer).collect::<Vec<_>>())
    }

    fn draw(&self, viewer: Option<Seat>, names: &[&str], _: RulesAccess) -> Result<Drawing, Fault> {
        Ok(Drawing::of_text(self.setup.0.draw(&self.setup.0.view(&self.state, viewer), viewer, names)))
    }

    fn metrics(&self, seat: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        self.setup.0.metrics(&self.state, seat, ending)
    }
}

struct SearchOf<R>(PhantomData<fn() -> R>);

impl<R: Search> AnySearch for SearchOf<R> {
    fn optimizes(&self) -> &'static [Optimize] {
        R::OPTIMIZES
    }

    fn search(&self, game: &dyn AnyState, optimize: Optimize, budget: &Budget) -> Found<MoveText> {
        let game: &TypedState<R> = (game as &dyn Any).downcast_ref().expect("a kind searches only its own games");
        match game.setup.0.search(&game.state, optimize, budget) {
            Found::Move(step) => Found::Move(step.to_compact_string()),
            Found::Solution { moves, optimal } => {
                Found::Solution { moves: moves.iter().map(ToCompactString::to_compact_string).collect(), optimal }
            }
            Found::Unsolvable => Found::Unsolvable,
            Found::Unknown => Found::Unknown,
        }
    }
}
