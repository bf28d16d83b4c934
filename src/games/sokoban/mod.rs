//! Sokoban: push every box onto a goal.

mod error;
mod files;
mod layout;
mod map;
mod solver;
#[cfg(test)]
mod tests;
mod warehouse;

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::grid::{Direction, Square, read_directions};
use crate::levels::{LevelFile, Levels, Mark, Puzzle, PuzzleOptions, is_level_id};
use crate::search::{Budget, Found, Optimize, Search};
use crate::{About, Chance, Ending, Events, Help, Invalid, Leaderboard, Metric, Outcome, Rules, Seat, Unranked};
use map::Map;
use warehouse::{State, Step, Warehouse};

const BY_MOVES: &[Metric] = &[Metric::Fewer("moves"), Metric::Fewer("pushes")];
const BY_PUSHES: &[Metric] = &[Metric::Fewer("pushes"), Metric::Fewer("moves")];

/// The rules of Sokoban.
#[derive(Clone, Debug)]
pub struct Sokoban {
    puzzle: Puzzle<Map>,
    warehouse: Warehouse,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct View {
    /// The board as it stands, in XSB.
    rows: Vec<String>,
    #[schema(value_type = Vec<u32>)]
    player: Square,
    #[schema(value_type = Vec<Vec<u32>>)]
    boxes: Vec<Square>,
    #[schema(value_type = Vec<Vec<u32>>)]
    goals: Vec<Square>,
    pushes: u32,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Walk { from: [u8; 2], to: [u8; 2] },
    Push { from: [u8; 2], to: [u8; 2] },
}

impl Rules for Sokoban {
    const ABOUT: About = About::new("sokoban", "Sokoban").help(
        "up, right, down or left, or u, r, d, l. A batch may be LURD, with run lengths and groups: 3l2(uR)",
        "Push every box in the warehouse onto a goal. You can push one box at a time, and never pull. \
         Undo is free. On a board drawn as text, you are @, a box is $ and a goal is a dot.",
    );

    type Options = PuzzleOptions;
    type State = State;
    type Move = Direction;
    type Event = Event;
    type View = View;

    fn new(options: PuzzleOptions) -> Result<Self, Invalid> {
        let puzzle = Puzzle::new::<Self>(options)?;
        Ok(Self { warehouse: Warehouse::new(&puzzle.map), puzzle })
    }

    fn options(&self) -> PuzzleOptions {
        self.puzzle.options()
    }

    fn start(&self, _: &mut Chance) -> State {
        self.warehouse.start().clone()
    }

    fn legal_moves(&self, state: &State) -> Vec<Direction> {
        Direction::ALL.into_iter().filter(|&way| self.warehouse.step(state, way).is_ok()).collect()
    }

    fn play(
        &self,
        state: &mut State,
        way: Direction,
        _: &mut Chance,
        events: &mut Events<Event>,
    ) -> Result<(), Invalid> {
        let step =
            self.warehouse.step(state, way).map_err(|cause| Invalid::new(format!("cannot go {way}: {cause}")))?;
        events.push(Event::Walk { from: state.player, to: step.player_to });
        if let Some(to) = step.box_to {
            events.push(Event::Push { from: step.player_to, to });
        }
        self.warehouse.take(state, step);
        Ok(())
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        self.warehouse.is_solved(state).then_some(Outcome::Won)
    }

    fn view(&self, state: &State, _: Option<Seat>) -> View {
        View {
            rows: self.warehouse.rows(state),
            player: state.player,
            boxes: self.warehouse.squares().filter(|&square| self.warehouse.has_box(state, square)).collect(),
            goals: self.warehouse.squares().filter(|&square| self.warehouse.is_goal(square)).collect(),
            pushes: state.pushes,
        }
    }

    fn draw(&self, view: &View, _: Option<Seat>, _: &[&str]) -> String {
        view.rows.join("\n") + "\n"
    }

    fn score(&self, state: &State) -> Option<i64> {
        Some(state.boxes_on_goals.into())
    }

    fn read_moves(text: &str) -> Result<Vec<Direction>, Invalid> {
        read_directions(text)
    }

    fn write_move(&self, state: &State, &way: &Direction, notation: &mut String) {
        let pushes = matches!(self.warehouse.step(state, way), Ok(Step { box_to: Some(_), .. }));
        notation.push(if pushes { way.letter().to_ascii_uppercase() } else { way.letter() });
    }

    fn plays_for(&self, help: Help) -> Result<Vec<String>, Unranked> {
        let level = self.puzzle.ranked_level(help)?;
        Ok(vec![format!("sokoban-{level}"), format!("sokoban-{level}-pushes")])
    }

    fn leaderboard(id: &str) -> Option<Leaderboard> {
        let rest = id.strip_prefix("sokoban-")?;
        let (level, title, metrics) = match rest.strip_suffix("-pushes") {
            Some(level) => (level, "Sokoban, fewest pushes", BY_PUSHES),
            None => (rest, "Sokoban", BY_MOVES),
        };
        is_level_id(level).then(|| Leaderboard::of_games(title, metrics).for_level(level))
    }

    fn metrics(&self, state: &State, _: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        (ending.outcome == Outcome::Won).then(|| vec![("moves", ending.moves), ("pushes", state.pushes.into())])
    }
}

impl Search for Sokoban {
    const OPTIMIZES: &'static [Optimize] = &[Optimize::Moves, Optimize::Pushes];

    fn search(&self, state: &State, optimize: Optimize, budget: &Budget) -> Found<Direction> {
        solver::solve(&self.warehouse.rows(state), optimize, budget)
    }
}

impl Levels for Sokoban {
    type Map = Map;

    const STARTER: &'static str = include_str!("starter.sok");

    fn read_map(map: &Value) -> Result<Map, Invalid> {
        Map::from_json(map)
    }

    fn size(map: &Map) -> (usize, usize) {
        map.size()
    }

    fn layouts(map: &Map) -> Vec<Vec<Mark>> {
        layout::layouts(map)
    }

    fn read_file(bytes: &[u8]) -> Result<LevelFile<Map>, Invalid> {
        files::read(bytes)
    }

    fn write_file(file: &LevelFile<Map>) -> String {
        files::write(file)
    }
}
