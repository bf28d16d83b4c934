//! The names of players and rooms: which are allowed, and the keys by which they are compared.

use rand::seq::IndexedRandom;
use unicode_normalization::UnicodeNormalization;

use crate::engine::Invalid;
use crate::engine::levels::label;
use crate::engine::look_alike::{is_invisible, look_alike, skeleton};
use crate::engine::text::{folded, is_unprintable};
use crate::model::{Name, Player};

const MAX_CHARS: usize = 32;
/// The longest text that can normalise to a name of the allowed length. Longer text is refused at once.
const MAX_BYTES: usize = MAX_CHARS * 4 * 4;

pub(crate) fn player_name(text: &str) -> Result<Name, Invalid> {
    visible("name", printable("name", text, 1, MAX_CHARS)?)
}

/// Tidies the name of a pack or a contest, and refuses one that shows nothing.
pub(crate) fn checked_name(name: String) -> Result<String, Invalid> {
    label(Some(name)).ok_or_else(|| Invalid::new("name has no visible character"))
}

/// Whether a name could be taken for that of the site, its admin, or players who have left or are banned.
pub(super) fn is_reserved(name: &Name) -> bool {
    [Player::DELETED_NAME, Player::BANNED_NAME, "admin", "turnkeep"]
        .into_iter()
        .any(|reserved| name.key == reserved || look_alike(&name.shown, reserved))
}

/// The two keys that a room's name may be stored under: with its invisible characters, as older rooms are, and without.
pub(crate) fn room_keys(text: &str) -> Result<(String, Result<String, Invalid>), Invalid> {
    const FIELD: &str = "the room's name";
    let name = printable(FIELD, text, 3, 15)?;
    Ok((folded(&name), visible(FIELD, name).map(|name| name.key)))
}

pub(super) fn guest_name() -> Name {
    let shown = format!("{}{}", Name::GUEST_PREFIX, random_text(b"abcdefghjkmnpqrstuvwxyz23456789", 9));
    Name { key: shown.clone(), shown }
}

pub(super) fn random_text(alphabet: &[u8], length: usize) -> String {
    alphabet.choose_iter(&mut rand::rng()).into_iter().flatten().take(length).map(|&byte| char::from(byte)).collect()
}

fn printable(field: &str, text: &str, min_chars: usize, max_chars: usize) -> Result<String, Invalid> {
    let text = text.trim();
    let shown: String = if text.len() <= MAX_BYTES { text.nfc().collect() } else { String::new() };
    if !(min_chars..=max_chars).contains(&shown.chars().count()) {
        return Err(Invalid::new(format!("{field} must have {min_chars} to {max_chars} characters")));
    }
    if let Some(mark) = shown.chars().find(|&mark| is_unprintable(mark)) {
        return Err(Invalid::new(format!("{field} holds U+{:04X}, a control or direction character", u32::from(mark))));
    }
    Ok(shown)
}

fn visible(field: &str, shown: String) -> Result<Name, Invalid> {
    if skeleton(&shown).is_empty() {
        return Err(Invalid::new(format!("{field} has no visible character")));
    }
    Ok(Name { key: key_of(&shown), shown })
}

/// The key by which a name, or a part of one, is compared. Text that shows nothing is kept, or it would match any name.
pub(super) fn key_of(text: &str) -> String {
    Some(folded(&text.replace(is_invisible, ""))).filter(|key| !key.is_empty()).unwrap_or_else(|| folded(text))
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
    fn a_character_that_shows_nothing_is_no_name_and_makes_no_other() {
        let blanks = "\u{2800}\u{17b4}\u{180b}\u{2065}\u{206a}\u{fff0}\u{fff9}\u{1d173}\u{e0020}\u{ad}\u{115f}\u{fe0f}";
        for mark in blanks.chars() {
            assert_eq!(player_name(&mark.to_string()), Err(Invalid::new("name has no visible character")), "{mark:?}");
            assert!(look_alike(&player_name(&format!("ada{mark}")).unwrap().shown, "ada"), "{mark:?}");
        }
    }

    #[test]
    fn only_control_line_and_direction_characters_are_unprintable() {
        let others: String =
            (char::MIN..=char::MAX).filter(|&mark| is_unprintable(mark) != mark.is_control()).collect();
        assert_eq!(
            others,
            "\u{61c}\u{200e}\u{200f}\u{2028}\u{2029}\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}\u{2066}\u{2067}\u{2068}\u{2069}"
        );
    }

    #[test]
    fn length_is_counted_in_composed_characters() {
        assert!(player_name(&"e\u{301}".repeat(32)).is_ok());
        for name in ["", "  ", &"猫".repeat(33), "a\u{202e}b", "a\u{2028}b", "a\tb", "\u{200b}", "\u{3164}"] {
            assert!(player_name(name).is_err(), "{name:?}");
        }
    }
}
