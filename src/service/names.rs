use rand::seq::IndexedRandom;
use unicode_normalization::UnicodeNormalization;

use crate::engine::Invalid;
use crate::engine::text::is_unprintable;
use crate::store::Name;

const MAX_CHARS: usize = 32;
/// No character decomposes into more, so longer text is refused before it is normalised.
const MAX_BYTES: usize = MAX_CHARS * 4 * 4;

pub(super) fn player_name(text: &str) -> Result<Name, Invalid> {
    checked("name", text, 1, MAX_CHARS)
}

/// A room's name, as it is stored and shown.
pub(crate) fn room_key(text: &str) -> Result<String, Invalid> {
    Ok(checked("the room's name", text, 3, 15)?.key)
}

pub(super) fn guest_name() -> Name {
    let letters = b"abcdefghjkmnpqrstuvwxyz23456789"
        .choose_iter(&mut rand::rng())
        .into_iter()
        .flatten()
        .take(9)
        .copied()
        .collect::<Vec<_>>();
    let shown = format!("guest-{}", String::from_utf8_lossy(&letters));
    Name { key: shown.clone(), shown }
}

fn checked(field: &str, text: &str, min_chars: usize, max_chars: usize) -> Result<Name, Invalid> {
    let text = text.trim();
    let shown: String = if text.len() <= MAX_BYTES { text.nfc().collect() } else { String::new() };
    if !(min_chars..=max_chars).contains(&shown.chars().count()) {
        return Err(Invalid::new(format!("{field} must have {min_chars} to {max_chars} characters")));
    }
    if let Some(mark) = shown.chars().find(|&mark| is_unprintable(mark)) {
        return Err(Invalid::new(format!("{field} holds U+{:04X}, a control or direction character", u32::from(mark))));
    }
    let visible: String = shown.nfkc().filter(|&mark| !is_invisible(mark)).collect();
    let key: String = caseless::default_case_fold_str(visible.trim()).nfkc().collect();
    if key.is_empty() {
        return Err(Invalid::new(format!("{field} has no visible character")));
    }
    Ok(Name { shown, key })
}

/// Some scripts and emoji need these, but they must not make two names differ.
fn is_invisible(mark: char) -> bool {
    matches!(mark, '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_read_alike_share_a_key() {
        for (one, other) in [("Zoe\u{308}", "ZOË"), ("Straße", "STRASSE"), ("ａｄａ", " Ada "), ("ada", "a\u{200b}da")]
        {
            assert_eq!(player_name(one).unwrap().key, player_name(other).unwrap().key);
        }
        assert_eq!(player_name(" Zoe\u{308} ").unwrap().shown, "Zoë");
    }

    #[test]
    fn length_is_counted_in_composed_characters() {
        assert!(player_name(&"e\u{301}".repeat(32)).is_ok());
        for name in ["", "  ", &"猫".repeat(33), "a\u{202e}b", "a\u{2028}b", "a\tb", "\u{200b}", "\u{3164}"] {
            assert!(player_name(name).is_err(), "{name:?}");
        }
    }
}
