//! Run lengths and groups, as in `3l2(ur)`, which both moves and boards are written in.

const MAX_DEPTH: usize = 64;

/// Why text with run lengths cannot be expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The expanded text would be longer than the limit.
    #[error("its run lengths expand too far")]
    TooLong,
    /// The text's brackets do not match.
    #[error("its brackets do not match")]
    Unbalanced,
    /// The text's brackets nest more than 64 deep.
    #[error("its brackets nest more than {MAX_DEPTH} deep")]
    TooDeep,
    /// A number has nothing after it to repeat.
    #[error("a number has nothing after it to repeat")]
    DanglingCount,
    /// A run length is 0.
    #[error("a run length is 0")]
    ZeroCount,
}

/// Expands run lengths and groups, to at most `limit` bytes.
///
/// ```
/// assert_eq!(turnkeep::grid::run_lengths::expand(b"3#2(ab)", 100).unwrap(), b"###abab");
/// ```
///
/// # Errors
/// If a count or a bracket is misplaced, or the result would pass `limit`. No memory is spent on the excess.
pub fn expand(text: &[u8], limit: usize) -> Result<Vec<u8>, RunError> {
    let mut characters = Vec::new();
    let mut open_groups = Vec::new();
    let mut count: Option<usize> = None;
    for &character in text {
        if character.is_ascii_digit() {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add((character - b'0').into()));
            continue;
        }
        match (character, count.take()) {
            (_, Some(0)) => return Err(RunError::ZeroCount),
            (b'(', _) if open_groups.len() == MAX_DEPTH => return Err(RunError::TooDeep),
            (b'(', times) => open_groups.push((characters.len(), times.unwrap_or(1))),
            (b')', Some(_)) => return Err(RunError::DanglingCount),
            (b')', None) => {
                let (start, times) = open_groups.pop().ok_or(RunError::Unbalanced)?;
                repeat(&mut characters, start, times, limit)?;
            }
            (_, times) => {
                let start = characters.len();
                characters.push(character);
                repeat(&mut characters, start, times.unwrap_or(1), limit)?;
            }
        }
    }
    match (count, open_groups.is_empty()) {
        (Some(_), _) => Err(RunError::DanglingCount),
        (None, false) => Err(RunError::Unbalanced),
        (None, true) => Ok(characters),
    }
}

/// Repeats the characters from `start` on, so that they occur `times` in all.
fn repeat(characters: &mut Vec<u8>, start: usize, times: usize, limit: usize) -> Result<(), RunError> {
    let end = characters.len();
    let total = (end - start).saturating_mul(times).saturating_add(start);
    if total > limit {
        return Err(RunError::TooLong);
    }
    while characters.len() < total {
        characters.extend_from_within(start..end);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_nest() {
        assert_eq!(expand(b"a2(b3(c)d)", 11).unwrap(), b"abcccdbcccd");
        assert_eq!(expand(b"99999999999999999999999()a", 1).unwrap(), b"a");
    }

    #[test]
    fn each_fault_has_its_name() {
        for (text, error) in [
            ("999999999(999999999(lr))", RunError::TooLong),
            ("2(l", RunError::Unbalanced),
            ("l)", RunError::Unbalanced),
            ("l2", RunError::DanglingCount),
            ("(l2)", RunError::DanglingCount),
            ("0l", RunError::ZeroCount),
            (&"(".repeat(65), RunError::TooDeep),
        ] {
            assert_eq!(expand(text.as_bytes(), 100), Err(error), "{text}");
        }
    }
}
