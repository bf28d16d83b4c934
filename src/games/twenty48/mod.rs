//! 2048: slide the tiles, and merge equal ones.

mod ai;
mod board;
mod drawing;
mod options;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use crate::grid::{Direction, read_directions};
use crate::{About, Chance, Ending, Events, Help, Invalid, Leaderboard, Metric, Outcome, Rules, Seat, Unranked};
use board::{Board, Power};
use options::{DEFAULT_FOUR_CHANCE, Options};

/// The longest side of a ranked 2048 board. On a larger one, mindless play never ends, so a score says little.
const LONGEST_RANKED_SIDE: u8 = 5;
const METRICS: &[Metric] = &[Metric::More("score"), Metric::Fewer("moves"), Metric::Shown("max_tile")];

/// The rules of 2048.
#[derive(Clone, Debug)]
pub struct Twenty48 {
    /// The board before the first spawn: empty, unless the client gave a start position.
    start: Board,
    goal: Power,
    stop_at_goal: bool,
    four_chance: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    board: Board,
    score: i64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct View {
    /// The tiles' values, in rows from the top; 0 is an empty square.
    board: Vec<Vec<u64>>,
    max_tile: u64,
    /// Whether a tile on the board is at least `goal`.
    won: bool,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Slide {
        from: [u8; 2],
        to: [u8; 2],
    },
    Merge {
        at: [u8; 2],
        #[schema(value_type = u64)]
        value: Tile,
    },
    Spawn {
        at: [u8; 2],
        #[schema(value_type = u64)]
        value: Tile,
    },
}

/// A tile, written as its value but held as its power of two, since every game in memory keeps its last events.
#[derive(Debug, PartialEq)]
pub struct Tile(Power);

impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(board::value(self.0))
    }
}

impl Twenty48 {
    fn has_won(&self, state: &State) -> bool {
        state.board.highest() >= self.goal
    }

    fn spawn(&self, board: &mut Board, chance: &mut Chance) -> Event {
        let chosen = chance.below(board.empty_squares().count());
        let index = board.empty_squares().nth(chosen).expect("the choice is below the count");
        let power = if chance.below(100) < self.four_chance.into() { 2 } else { 1 };
        board.tiles[index] = power;
        Event::Spawn { at: board.square(index), value: Tile(power) }
    }
}

impl Rules for Twenty48 {
    const ABOUT: About = About::new("2048", "2048").with_chance().help(
        "up, right, down or left, or u, r, d, l. A batch may have run lengths and groups: 3l2(ur)",
        "Slide the tiles together, and merge your way up to 2048. \
         A move slides all tiles one way. Two equal tiles that meet become one, and you score its value. \
         A new tile appears after every move. Reach the goal tile before the board jams.",
    );

    type Options = Options;
    type State = State;
    type Move = Direction;
    type Event = Event;
    type View = View;

    fn new(options: Options) -> Result<Self, Invalid> {
        options.check()
    }

    fn options(&self) -> Options {
        self.into()
    }

    fn start(&self, chance: &mut Chance) -> State {
        let mut board = self.start.clone();
        if board.is_empty() {
            self.spawn(&mut board, chance);
            self.spawn(&mut board, chance);
        }
        State { board, score: 0 }
    }

    fn legal_moves(&self, state: &State) -> Vec<Direction> {
        Direction::ALL.into_iter().filter(|&way| state.board.can_slide(way)).collect()
    }

    fn play(
        &self,
        state: &mut State,
        way: Direction,
        chance: &mut Chance,
        events: &mut Events<Event>,
    ) -> Result<(), Invalid> {
        if !state.board.can_slide(way) {
            return Err(Invalid::new(format!("no tile can move {way}")));
        }
        state.score += state.board.slide(way, |event| events.push(event));
        events.push(self.spawn(&mut state.board, chance));
        Ok(())
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        match (self.has_won(state), state.board.is_jammed()) {
            (true, _) if self.stop_at_goal => Some(Outcome::Won),
            (true, true) => Some(Outcome::Overvictory),
            (false, true) => Some(Outcome::Lost),
            (_, false) => None,
        }
    }

    fn view(&self, state: &State, _: Option<Seat>) -> View {
        View { board: state.board.rows(), max_tile: board::value(state.board.highest()), won: self.has_won(state) }
    }

    fn draw(&self, view: &View, _: Option<Seat>, _: &[&str]) -> String {
        drawing::draw(view)
    }

    fn score(&self, state: &State) -> Option<i64> {
        Some(state.score)
    }

    fn resign(&self, state: &mut State, _: Seat) -> Option<Outcome> {
        Some(if self.has_won(state) { Outcome::Won } else { Outcome::Resigned })
    }

    fn read_moves(text: &str) -> Result<Vec<Direction>, Invalid> {
        read_directions(text)
    }

    fn write_move(&self, _: &State, way: &Direction, notation: &mut String) {
        notation.push(way.letter());
    }

    fn plays_for(&self, help: Help) -> Result<Vec<String>, Unranked> {
        let Board { width, height, .. } = self.start;
        if !self.start.is_empty() {
            return Err(Unranked::CustomStart);
        }
        if self.four_chance != DEFAULT_FOUR_CHANCE || width.max(height) > LONGEST_RANKED_SIDE {
            return Err(Unranked::CustomRules);
        }
        // An undo counts as help, since it shows the next spawn.
        let suffix = if help.undone || help.assisted { "-assisted" } else { "" };
        Ok(vec![format!("2048-{width}x{height}{suffix}")])
    }

    fn leaderboard(id: &str) -> Option<Leaderboard> {
        let size = id.strip_prefix("2048-")?;
        let (size, note) = size.strip_suffix("-assisted").map_or((size, ""), |size| (size, ", assisted"));
        let &[width, b'x', height] = size.as_bytes() else { return None };
        let [width, height] = [width, height].map(|digit| digit.wrapping_sub(b'0'));
        let is_ranked = [width, height].iter().all(|side| (2..=LONGEST_RANKED_SIDE).contains(side));
        is_ranked.then(|| Leaderboard::of_games(format!("2048 on {width} × {height}{note}"), METRICS))
    }

    fn metrics(&self, state: &State, _: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        let max_tile = board::value(state.board.highest()) as i64;
        (state.score > 0).then(|| vec![("score", state.score), ("moves", ending.moves), ("max_tile", max_tile)])
    }
}
