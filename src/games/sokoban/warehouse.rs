//! A map laid out for play, so that a move looks at no more than two squares.

use serde::{Deserialize, Serialize};

use super::map::{BOXES, GOALS, Map, PLAYERS};
use crate::grid::{Direction, Square};

/// The fixed parts of a Sokoban level, and where its player and boxes begin.
#[derive(Clone, Debug)]
pub(super) struct Warehouse {
    width: u8,
    height: u8,
    walls: Bits,
    goals: Bits,
    goal_count: u16,
    start: State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub(super) player: Square,
    boxes: Bits,
    pub(super) boxes_on_goals: u16,
    pub(super) pushes: u32,
}

/// A legal Sokoban move, as the squares that it changes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) player_to: Square,
    /// Where the box on `player_to` goes, if there is one.
    pub(super) box_to: Option<Square>,
}

impl Warehouse {
    pub(super) fn new(map: &Map) -> Self {
        let (width, height) = map.size();
        let empty = Bits(vec![0; (width * height).div_ceil(8)]);
        let (mut walls, mut goals, mut goal_count) = (empty.clone(), empty.clone(), 0);
        let mut start = State { player: [0, 0], boxes: empty, boxes_on_goals: 0, pushes: 0 };
        for (y, row) in map.rows().enumerate() {
            for (x, character) in row.bytes().enumerate() {
                let index = y * width + x;
                walls.set(index, character == b'#');
                goals.set(index, GOALS.contains(&character));
                goal_count += u16::from(GOALS.contains(&character));
                start.boxes.set(index, BOXES.contains(&character));
                start.boxes_on_goals += u16::from(character == b'*');
                if PLAYERS.contains(&character) {
                    start.player = [x as u8, y as u8];
                }
            }
        }
        Self { width: width as u8, height: height as u8, walls, goals, goal_count, start }
    }

    pub(super) fn start(&self) -> &State {
        &self.start
    }

    /// Every square, in reading order.
    pub(super) fn squares(&self) -> impl Iterator<Item = Square> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| [x, y]))
    }

    pub(super) fn is_wall(&self, square: Square) -> bool {
        self.walls.get(self.index(square))
    }

    pub(super) fn is_goal(&self, square: Square) -> bool {
        self.goals.get(self.index(square))
    }

    pub(super) fn has_box(&self, state: &State, square: Square) -> bool {
        state.boxes.get(self.index(square))
    }

    /// Whether the level is won. A level may start with every box on a goal, so a win takes at least one push.
    pub(super) fn is_solved(&self, state: &State) -> bool {
        state.boxes_on_goals == self.goal_count && state.pushes > 0
    }

    /// The next square in that direction, unless it is a wall.
    pub(super) fn floor_beside(&self, square: Square, way: Direction) -> Option<Square> {
        way.step(square, self.width, self.height).filter(|&next| !self.is_wall(next))
    }

    /// What a move would do, or what stops it.
    pub(super) fn step(&self, state: &State, way: Direction) -> Result<Step, &'static str> {
        let player_to = self.floor_beside(state.player, way).ok_or("a wall is in the way")?;
        if !self.has_box(state, player_to) {
            return Ok(Step { player_to, box_to: None });
        }
        let box_to = self.floor_beside(player_to, way).ok_or("the box is against a wall")?;
        if self.has_box(state, box_to) {
            return Err("the box is against another box");
        }
        Ok(Step { player_to, box_to: Some(box_to) })
    }

    pub(super) fn take(&self, state: &mut State, Step { player_to, box_to }: Step) {
        state.player = player_to;
        if let Some(box_to) = box_to {
            state.boxes.set(self.index(player_to), false);
            state.boxes.set(self.index(box_to), true);
            state.boxes_on_goals += u16::from(self.is_goal(box_to));
            state.boxes_on_goals -= u16::from(self.is_goal(player_to));
            state.pushes += 1;
        }
    }

    /// The board as XSB rows, without trailing floor.
    pub(super) fn rows(&self, state: &State) -> Vec<String> {
        let character = |square| match (self.has_box(state, square), state.player == square, self.is_goal(square)) {
            _ if self.is_wall(square) => '#',
            (true, _, true) => '*',
            (true, _, false) => '$',
            (_, true, true) => '+',
            (_, true, false) => '@',
            (_, _, true) => '.',
            (_, _, false) => ' ',
        };
        let row = |y| {
            let mut row: String = (0..self.width).map(|x| character([x, y])).collect();
            row.truncate(row.trim_end().len());
            row
        };
        (0..self.height).map(row).collect()
    }

    fn index(&self, [x, y]: Square) -> usize {
        usize::from(y) * usize::from(self.width) + usize::from(x)
    }
}

/// A set of squares, with one bit for each.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Bits(Vec<u8>);

impl Bits {
    fn get(&self, index: usize) -> bool {
        self.0[index / 8] & (1 << (index % 8)) != 0
    }

    fn set(&mut self, index: usize, value: bool) {
        if self.get(index) != value {
            self.0[index / 8] ^= 1 << (index % 8);
        }
    }
}
