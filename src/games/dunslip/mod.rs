//! Dunslip: slide through a dungeon to its exit, with no way to stop but to hit something.

mod drawing;
mod dungeon;
mod map;
mod reading;
mod solver;
mod squares;
mod state;
#[cfg(test)]
mod tests;
mod writing;

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::grid::{Direction, Square, read_directions};
use crate::levels::{LevelFile, Levels, Mark, Puzzle, PuzzleOptions, is_level_id};
use crate::{About, Chance, Ending, Events, Help, Invalid, Leaderboard, Metric, Outcome, Rules, Seat, Unranked};
use dungeon::Dungeon;
use map::Map;
use state::{Event, Failure, State};

const METRICS: &[Metric] = &[Metric::Fewer("moves"), Metric::More("treasures")];

/// The rules of Dunslip.
#[derive(Clone, Debug)]
pub struct Dunslip {
    puzzle: Puzzle<Map>,
    dungeon: Dungeon,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct View {
    #[schema(value_type = Vec<u32>, min_items = 2, max_items = 2)]
    player: Square,
    /// The treasures not yet taken, by x and then by y.
    #[schema(value_type = Vec<Vec<u32>>)]
    treasures: Vec<Square>,
    /// The living goblins, by x and then by y.
    #[schema(value_type = Vec<Vec<u32>>)]
    goblins: Vec<Square>,
    exit_open: bool,
    /// How many turns the player has left; null if the map has no turn limit.
    turns_left: Option<u32>,
    /// Why the attempt has failed, so that no move is legal until one is undone; null if it has not.
    failed: Option<Failure>,
}

impl Dunslip {
    fn treasures_taken(&self, state: &State) -> i64 {
        (self.puzzle.map.treasures.len() - state.treasures.len()) as i64
    }
}

impl Rules for Dunslip {
    const ABOUT: About = About::new("dunslip", "Dunslip").help(
        "up, right, down or left, or u, r, d, l. A batch may have run lengths and groups: l2(ur)",
        "Slide through a dungeon to its exit, past treasures, goblins and pits. \
          You slide until you hit a wall, a treasure, which you take, or a goblin, which you \
         kill. Goblins next to you or to a kill run away. A pit swallows whoever enters it. Some exits open only \
         once the treasures or goblins are gone, and some levels limit your turns.",
    );

    type Options = PuzzleOptions;
    type State = State;
    type Move = Direction;
    type Event = Event;
    type View = View;

    fn new(options: PuzzleOptions) -> Result<Self, Invalid> {
        let puzzle = Puzzle::new::<Self>(options)?;
        Ok(Self { dungeon: Dungeon::new(&puzzle.map), puzzle })
    }

    fn options(&self) -> PuzzleOptions {
        self.puzzle.options()
    }

    fn start(&self, _: &mut Chance) -> State {
        State::new(&self.puzzle.map)
    }

    fn legal_moves(&self, state: &State) -> Vec<Direction> {
        Direction::ALL.into_iter().filter(|&way| state.can_move(&self.dungeon, way)).collect()
    }

    fn play(
        &self,
        state: &mut State,
        way: Direction,
        _: &mut Chance,
        events: &mut Events<Event>,
    ) -> Result<(), Invalid> {
        if !state.can_move(&self.dungeon, way) {
            return Err(Invalid::new(match state.failed {
                Some(Failure::Pit) => "the player has fallen into a pit; undo or resign".into(),
                Some(Failure::OutOfTurns) => "no turns are left; undo or resign".into(),
                None => format!("a wall blocks the way {way}"),
            }));
        }
        state.step(&self.dungeon, way, |event| events.push(event));
        Ok(())
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.is_won(&self.dungeon).then_some(Outcome::Won)
    }

    fn view(&self, state: &State, _: Option<Seat>) -> View {
        View {
            player: state.player,
            treasures: state.treasures.sorted(),
            goblins: state.goblins.sorted(),
            exit_open: state.is_exit_open(&self.dungeon),
            turns_left: state.turns_left,
            failed: state.failed,
        }
    }

    fn draw(&self, view: &View, _: Option<Seat>, _: &[&str]) -> String {
        drawing::draw(&self.dungeon, view)
    }

    fn score(&self, state: &State) -> Option<i64> {
        Some(self.treasures_taken(state))
    }

    fn read_moves(text: &str) -> Result<Vec<Direction>, Invalid> {
        read_directions(text)
    }

    fn write_move(&self, _: &State, way: &Direction, notation: &mut String) {
        notation.push(way.letter());
    }

    fn plays_for(&self, help: Help) -> Result<Vec<String>, Unranked> {
        Ok(vec![format!("dunslip-{}", self.puzzle.ranked_level(help)?)])
    }

    fn leaderboard(id: &str) -> Option<Leaderboard> {
        let level = id.strip_prefix("dunslip-").filter(|level| is_level_id(level))?;
        Some(Leaderboard::of_games("Dunslip", METRICS).for_level(level))
    }

    fn metrics(&self, state: &State, _: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        let is_won = ending.outcome == Outcome::Won;
        is_won.then(|| vec![("moves", ending.moves), ("treasures", self.treasures_taken(state))])
    }
}

impl Levels for Dunslip {
    type Map = Map;

    const STARTER: &'static str = include_str!("starter.json");

    fn read_map(map: &Value) -> Result<Map, Invalid> {
        reading::read_map(map)
    }

    fn size(map: &Map) -> (usize, usize) {
        (map.width.into(), map.height.into())
    }

    fn layouts(map: &Map) -> Vec<Vec<Mark>> {
        map.layouts()
    }

    fn write_file(file: &LevelFile<Map>) -> String {
        writing::write(file)
    }
}
