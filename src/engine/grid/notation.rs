//! Reading a batch of directions.

use super::run_lengths::{self, RunError};
use super::{Direction, no_move};
use crate::engine::{Invalid, MAX_BATCH};

/// Reads directions from lower-case words or letters, with run lengths and groups.
///
/// Spaces, commas and line breaks may stand anywhere, even inside a number.
///
/// ```
/// use turnkeep::grid::{Direction::*, read_directions};
///
/// assert_eq!(read_directions("left, 2(ur)")?, [Left, Up, Right, Up, Right]);
/// # Ok::<(), turnkeep::Invalid>(())
/// ```
///
/// # Errors
/// If a word is no direction, or there are more than [`MAX_BATCH`] of them.
pub fn read_directions(text: &str) -> Result<Vec<Direction>, Invalid> {
    let mut letters = Vec::with_capacity(text.len());
    for word in text.split(|character: char| character.is_whitespace() || character == ',') {
        let mut rest = word;
        while let Some(&character) = rest.as_bytes().first() {
            if !b"urdl0123456789()".contains(&character) {
                return Err(no_move(word));
            }
            // No name is also a run of letters, so the longer reading is always the right one.
            let named = Direction::ALL.iter().find_map(|way| rest.strip_prefix(way.name()));
            rest = named.unwrap_or(&rest[1..]);
            letters.push(character);
        }
    }
    let letters = run_lengths::expand(&letters, MAX_BATCH).map_err(|error| match error {
        RunError::TooLong => Invalid::too_many_moves(),
        other => Invalid::new(format!("the moves cannot be read: {other}")),
    })?;
    Ok(letters
        .into_iter()
        .filter_map(|letter| Direction::ALL.into_iter().find(|way| way.letter() == char::from(letter)))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn letters(text: &str) -> String {
        read_directions(text).unwrap().into_iter().map(Direction::letter).collect()
    }

    #[test]
    fn words_letters_runs_and_groups_mix() {
        assert_eq!(letters("left, up"), "lu");
        assert_eq!(letters("3l2(ur)"), "lllurur");
        assert_eq!(letters("2 down updl 2(r2(left))"), "ddudlrllrll");
        assert_eq!(letters("1\r\n2r"), "r".repeat(12));
        assert_eq!(letters(" ,"), "");
    }

    #[test]
    fn a_refusal_names_the_word() {
        assert!(read_directions("up sideways").unwrap_err().to_string().contains("\"sideways\""));
        assert!(read_directions("lé").unwrap_err().to_string().contains("\"lé\""));
    }

    #[test]
    fn the_limit_counts_expanded_moves() {
        assert_eq!(read_directions("50000(lr)").unwrap().len(), MAX_BATCH);
        assert_eq!(read_directions("50000(lr)u"), Err(Invalid::too_many_moves()));
    }
}
