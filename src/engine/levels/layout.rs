//! What makes two maps the same puzzle, beyond their spelling.

use sha2::{Digest, Sha256};

/// A place on a map, and a number that says what is there.
pub type Mark = ([i32; 2], u8);

/// Hashes a layout, so that layouts which differ only by a shift, a turn or a reflection get one hash.
pub(super) fn fingerprint(marks: &[Mark]) -> String {
    let image = |symmetry: i32| {
        let (flip_x, flip_y) = (1 - (symmetry & 1) * 2, 1 - (symmetry & 2));
        let turned = |[x, y]: [i32; 2]| if symmetry < 4 { [x * flip_x, y * flip_y] } else { [y * flip_x, x * flip_y] };
        let mut marks: Vec<_> = marks.iter().map(|&(place, what)| (turned(place), what)).collect();
        marks.sort_unstable();
        let [left, top] = marks.first().map_or([0, 0], |&(place, _)| place);
        Vec::from_iter(marks.into_iter().map(|([x, y], what)| (x - left, y - top, what)))
    };
    hex::encode(Sha256::digest(postcard::to_stdvec(&(0..8).map(image).min()).expect("numbers can be serialised")))
}
