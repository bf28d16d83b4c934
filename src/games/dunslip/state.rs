//! The state of a Dunslip game, and how one move changes it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::dungeon::Dungeon;
use super::map::{ExitOpens, Map};
use super::squares::SquareSet;
use crate::grid::{Direction, Square};

/// All that changes in a Dunslip game. Equal positions have equal states, so a search can use them as keys.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct State {
    pub(super) player: Square,
    pub(super) treasures: SquareSet,
    pub(super) goblins: SquareSet,
    pub(super) turns_left: Option<u32>,
    pub(super) failed: Option<Failure>,
}

/// Why an attempt at a Dunslip level cannot go on.
// Snapshots store the variants by number: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Failure {
    Pit,
    OutOfTurns,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Slide { from: [u8; 2], to: [u8; 2] },
    Flee { from: [u8; 2], to: [u8; 2] },
    Take { at: [u8; 2] },
    Kill { at: [u8; 2] },
    Fall { at: [u8; 2] },
}

impl State {
    pub(super) fn new(map: &Map) -> Self {
        let set_of = |squares: &[Square]| SquareSet::new(map.width, map.height, squares.iter().copied());
        Self {
            player: map.player,
            treasures: set_of(&map.treasures),
            goblins: set_of(&map.goblins),
            turns_left: map.turn_limit,
            failed: None,
        }
    }

    pub(super) fn is_exit_open(&self, dungeon: &Dungeon) -> bool {
        match dungeon.exit_opens {
            ExitOpens::Always => true,
            ExitOpens::Treasures => self.treasures.is_empty(),
            ExitOpens::Goblins => self.goblins.is_empty(),
            ExitOpens::All => self.treasures.is_empty() && self.goblins.is_empty(),
        }
    }

    pub(super) fn is_won(&self, dungeon: &Dungeon) -> bool {
        self.player == dungeon.exit && self.is_exit_open(dungeon)
    }

    /// Whether the player can move that way. Only a wall prevents it: any other square is entered, or cleared.
    pub(super) fn can_move(&self, dungeon: &Dungeon, way: Direction) -> bool {
        !self.is_over(dungeon) && dungeon.beyond(self.player, way).is_some()
    }

    /// Plays a move that [`State::can_move`] allows. It allocates nothing, and with `drop` for `tell`
    /// its events cost nothing either.
    pub(super) fn step(&mut self, dungeon: &Dungeon, way: Direction, mut tell: impl FnMut(Event)) {
        let mut killed = None;
        match self.slide(dungeon, way, &mut tell) {
            Some(at) if self.treasures.remove(at) => tell(Event::Take { at }),
            Some(at) => {
                self.goblins.remove(at);
                killed = Some(at);
                tell(Event::Kill { at });
            }
            None => {}
        }
        if !self.is_over(dungeon) {
            for danger in killed.into_iter().chain([self.player]) {
                self.scatter_goblins(dungeon, danger, &mut tell);
            }
        }
        self.turns_left = self.turns_left.map(|turns| turns - 1);
        if self.turns_left == Some(0) && !self.is_over(dungeon) {
            self.failed = Some(Failure::OutOfTurns);
        }
    }

    fn is_over(&self, dungeon: &Dungeon) -> bool {
        self.failed.is_some() || self.is_won(dungeon)
    }

    fn is_occupied(&self, square: Square) -> bool {
        self.treasures.contains(square) || self.goblins.contains(square)
    }

    /// Slides the player, and gives the square of the treasure or goblin that ended the slide, if one did.
    fn slide(&mut self, dungeon: &Dungeon, way: Direction, tell: &mut impl FnMut(Event)) -> Option<Square> {
        let from = self.player;
        let open_exit = self.is_exit_open(dungeon).then_some(dungeon.exit);
        let (to, struck) = self.trace(dungeon, from, way, open_exit);
        self.player = to;
        if to != from {
            tell(Event::Slide { from, to });
        }
        if dungeon.pits.contains(to) {
            self.failed = Some(Failure::Pit);
            tell(Event::Fall { at: to });
        }
        struck
    }

    /// Makes the goblins around `danger` run away. They run along different lines, so their order only orders the
    /// events.
    fn scatter_goblins(&mut self, dungeon: &Dungeon, danger: Square, tell: &mut impl FnMut(Event)) {
        for way in Direction::ALL {
            let Some(from) = dungeon.beyond(danger, way) else { continue };
            if !self.goblins.remove(from) {
                continue;
            }
            let (to, _) = self.trace(dungeon, from, way, None);
            if to != from {
                tell(Event::Flee { from, to });
            }
            if dungeon.pits.contains(to) {
                tell(Event::Fall { at: to });
            } else {
                self.goblins.insert(to);
            }
        }
    }

    /// Where a slide ends (in a pit, on `goal`, or before an obstacle), and the occupied square that stopped it.
    fn trace(&self, dungeon: &Dungeon, from: Square, way: Direction, goal: Option<Square>) -> (Square, Option<Square>) {
        let mut here = from;
        while let Some(next) = dungeon.beyond(here, way) {
            if self.is_occupied(next) {
                return (here, Some(next));
            }
            here = next;
            if dungeon.pits.contains(here) || goal == Some(here) {
                break;
            }
        }
        (here, None)
    }
}
