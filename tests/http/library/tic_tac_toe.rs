//! Tic-tac-toe: a whole game for turnkeep, as `docs/rust-games.md` explains it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use turnkeep::{About, Chance, Ending, Events, Help, Invalid, Leaderboard, Metric, Outcome, Rules, Seat, Unranked};
use utoipa::ToSchema;

const ID: &str = "tic-tac-toe";
const MARKS: [char; 2] = ['x', 'o'];
const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const METRICS: &[Metric] = &[Metric::More("won"), Metric::Fewer("lost"), Metric::Shown("played")];

pub struct TicTacToe {
    options: Options,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The seat that begins: 0 or 1.
    first: Seat,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    squares: [Option<Seat>; 9],
    turn: Seat,
    winner: Option<Seat>,
}

/// A square, counted from 0 here and from 1 by players.
pub struct Square(usize);

impl FromStr for Square {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.parse::<usize>() {
            Ok(number @ 1..=9) => Ok(Self(number - 1)),
            _ => Err(Invalid::new("a move is the number of a square, from 1 to 9")),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.0 + 1)
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Mark { seat: Seat, square: usize },
    Line { squares: [usize; 3] },
}

#[derive(Serialize, ToSchema)]
pub struct View {
    /// Three rows of `x`, `o` and `.`, from the top.
    rows: Vec<String>,
    winner: Option<Seat>,
}

impl Rules for TicTacToe {
    const ABOUT: About = About::new(ID, "Tic-tac-toe").seats(2, 2).help(
        "The number of a free square, from 1 at the top left to 9 at the bottom right",
        "Take turns to mark a square. Three of your marks in a line win.",
    );

    type Options = Options;
    type State = State;
    type Move = Square;
    type Event = Event;
    type View = View;

    fn new(options: Options) -> Result<Self, Invalid> {
        if options.first > 1 {
            return Err(Invalid::new("first must be seat 0 or seat 1"));
        }
        Ok(Self { options })
    }

    fn options(&self) -> Options {
        self.options.clone()
    }

    fn start(&self, _: &mut Chance) -> State {
        State { squares: [None; 9], turn: self.options.first, winner: None }
    }

    fn turn(&self, state: &State) -> Seat {
        state.turn
    }

    fn legal_moves(&self, state: &State) -> Vec<Square> {
        (0..9).filter(|&index| state.squares[index].is_none()).map(Square).collect()
    }

    fn play(&self, state: &mut State, step: Square, _: &mut Chance, events: &mut Events<Event>) -> Result<(), Invalid> {
        if state.squares[step.0].is_some() {
            return Err(Invalid::new(format!("square {step} is taken")));
        }
        let seat = state.turn;
        state.squares[step.0] = Some(seat);
        state.turn = 1 - seat;
        events.push(Event::Mark { seat, square: step.0 + 1 });
        if let Some(line) = LINES.iter().find(|line| line.iter().all(|&index| state.squares[index] == Some(seat))) {
            state.winner = Some(seat);
            events.push(Event::Line { squares: line.map(|index| index + 1) });
        }
        Ok(())
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.winner.is_some() || !state.squares.contains(&None)).then_some(Outcome::Completed)
    }

    fn resign(&self, state: &mut State, seat: Seat) -> Option<Outcome> {
        state.winner = Some(1 - seat);
        Some(Outcome::Resigned)
    }

    fn view(&self, state: &State, _: Option<Seat>) -> View {
        let marks = state.squares.map(|square| square.map_or('.', |seat| MARKS[seat]));
        View { rows: marks.chunks(3).map(String::from_iter).collect(), winner: state.winner }
    }

    fn draw(&self, view: &View, _: Option<Seat>, names: &[&str]) -> String {
        let players = MARKS.iter().zip(names).map(|(mark, name)| format!("{mark} is {name}"));
        view.rows.iter().cloned().chain(players).map(|line| line + "\n").collect()
    }

    fn plays_for(&self, _: Help) -> Result<Vec<String>, Unranked> {
        Ok(vec![ID.into()])
    }

    fn leaderboard(id: &str) -> Option<Leaderboard> {
        (id == ID).then(|| Leaderboard::of_totals("Tic-tac-toe", METRICS))
    }

    fn metrics(&self, state: &State, seat: Seat, ending: Ending) -> Option<Vec<(&'static str, i64)>> {
        let (won, lost) = (state.winner == Some(seat), state.winner == Some(1 - seat));
        (ending.outcome != Outcome::Abandoned).then(|| vec![("won", won.into()), ("lost", lost.into()), ("played", 1)])
    }
}

#[test]
fn it_passes_the_test_kit() {
    turnkeep::testkit::check::<TicTacToe>("{}");
    turnkeep::testkit::check::<TicTacToe>(r#"{"first": 1}"#);
}
