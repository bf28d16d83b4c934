//! The board as plain text, with the walls between its squares.

use super::View;
use super::dungeon::Dungeon;
use super::map::ExitOpens;
use super::state::Failure;
use crate::grid::{Direction, Square};

const LEGEND: &str = "@ you  E open exit  X closed exit  $ treasure  g goblin  O pit  | and --- walls\n";

pub(super) fn draw(dungeon: &Dungeon, view: &View) -> String {
    let is_walled = |square, side| dungeon.beyond(square, side).is_none();
    let mut text = format!("+{}\n", "---+".repeat(dungeon.width.into()));
    for y in 0..dungeon.height {
        let (mut row, mut below) = (String::from("|"), String::from("+"));
        for square in (0..dungeon.width).map(|x| [x, y]) {
            row.extend(characters(dungeon, view, square));
            row.push(if is_walled(square, Direction::Right) { '|' } else { ' ' });
            below += if is_walled(square, Direction::Down) { "---+" } else { "   +" };
        }
        text.extend([&row, "\n", &below, "\n"]);
    }
    text += LEGEND;
    text.extend(notes(dungeon, view).map(|note| note + "\n"));
    text
}

/// The three characters that draw a square. A piece on the exit or in a pit is drawn beside it, to hide nothing.
fn characters(dungeon: &Dungeon, view: &View, square: Square) -> [char; 3] {
    let first_that_holds = |characters: [(bool, char); 3]| {
        characters.into_iter().find_map(|(holds, character)| holds.then_some(character))
    };
    let piece = first_that_holds([
        (square == view.player, '@'),
        (view.goblins.binary_search(&square).is_ok(), 'g'),
        (view.treasures.binary_search(&square).is_ok(), '$'),
    ]);
    let ground = first_that_holds([
        (square == dungeon.exit && view.exit_open, 'E'),
        (square == dungeon.exit, 'X'),
        (dungeon.pits.contains(square), 'O'),
    ]);
    [' ', piece.or(ground).unwrap_or(' '), piece.and(ground).unwrap_or(' ')]
}

fn notes(dungeon: &Dungeon, view: &View) -> impl Iterator<Item = String> {
    let obstacles = match dungeon.exit_opens {
        ExitOpens::Always => None,
        ExitOpens::Treasures => Some("treasure"),
        ExitOpens::Goblins => Some("goblin"),
        ExitOpens::All => Some("treasure and no goblin"),
    };
    let exit = obstacles.filter(|_| !view.exit_open).map(|what| format!("The exit opens when no {what} is left."));
    let turns = view.turns_left.map(|turns| format!("Turns left: {turns}"));
    let failure = view.failed.map(|failure| match failure {
        Failure::Pit => "You fell into a pit. Undo to try another way.".into(),
        Failure::OutOfTurns => "You ran out of turns. Undo to try a shorter way.".into(),
    });
    [exit, turns, failure].into_iter().flatten()
}
