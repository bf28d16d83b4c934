//! The parts of a map by which it is known after it has been played on for a while, or had its walls changed.

use std::collections::HashSet;

use super::map::{GOALS, Map, PLAYERS};
use crate::levels::Mark;

/// The layouts that identify a map: its floor with the goals, and its pieces alone, as far as the player can reach.
pub(super) fn layouts(map: &Map) -> Vec<Vec<Mark>> {
    let rows: Vec<_> = map.rows().map(str::as_bytes).collect();
    let at = |[x, y]: [i32; 2]| rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(b'#');
    let all = rows.iter().zip(0..).flat_map(|(row, y)| (0..row.len() as i32).map(move |x| [x, y]));
    let (mut pending, mut floor) = (Vec::from_iter(all.filter(|&place| PLAYERS.contains(&at(place)))), HashSet::new());
    while let Some(place @ [x, y]) = pending.pop() {
        if at(place) != b'#' && floor.insert(place) {
            pending.extend([[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]]);
        }
    }
    let squares = || floor.iter().map(|&place| (place, at(place)));
    let pieces = squares().filter(|&(_, mark)| mark != b' ');
    vec![squares().map(|(place, mark)| (place, GOALS.contains(&mark).into())).collect(), pieces.collect()]
}
