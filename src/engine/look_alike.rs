//! Which texts a reader cannot tell apart, by Unicode's own data.

use icu_properties::props::{BinaryProperty, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory};
use unicode_normalization::UnicodeNormalization;

/// Whether a character is drawn as nothing. Some scripts and emoji need these.
pub(crate) fn is_invisible(character: char) -> bool {
    DefaultIgnorableCodePoint::for_char(character) || GeneralCategory::for_char(character) == GeneralCategory::Format
}

/// What texts that look alike have in common: the skeleton of UTS 39, without case or spare spaces.
/// It is empty for text that shows nothing.
///
/// Skeletons are stored. A change here, or in the crates' data, needs a migration that clears them.
pub(crate) fn skeleton(text: &str) -> String {
    let prototypes = |text: &str| unicode_security::skeleton(text).collect::<String>();
    // Prototypes come first, since folding would part the Cyrillic `М` from `M`, and `ϲ` from `c`.
    let plain: String = prototypes(text).nfkd().filter(|&character| !is_invisible(character)).collect();
    // `I` looks like `l`, and `m` like `rn`, so each case of a Latin letter has look-alikes of its own.
    let lower = prototypes(&prototypes(&plain.to_ascii_uppercase()).to_ascii_lowercase());
    caseless::default_case_fold_str(&lower).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a reader could take one name for the other. Two ASCII names never count, or `p1` would
/// bar `pl`, and `Bern` would bar `Bem`.
pub(crate) fn look_alike(one: &str, other: &str) -> bool {
    !(one.is_ascii() && other.is_ascii()) && skeleton(one) == skeleton(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_of_other_scripts_look_alike_in_either_case() {
        for (one, other) in [
            ("\u{41c}ilo", "Milo"),
            ("\u{41c}ILO", "milo"),
            ("\u{406}van", "ivan"),
            ("\u{456}van", "Ivan"),
            ("\u{3f2}at", "cat"),
            ("ｍil\u{3bf}", "Milo"),
            ("p1\u{41e}", "p10"),
            ("Zo\u{451}", "Zoë"),
            ("a\u{2800} b\u{2800}", "a b"),
        ] {
            assert!(look_alike(one, other), "{one} {other}");
        }
    }

    #[test]
    fn ordinary_names_do_not() {
        for (one, other) in [
            ("p1", "pl"),
            ("player0", "playerO"),
            ("Bern", "Bem"),
            ("Zoë", "Zoe"),
            ("Søren", "Soren"),
            ("Мило", "Milo"),
            ("Гля", "Уля"),
            ("猫1", "猫10"),
        ] {
            assert!(!look_alike(one, other), "{one} {other}");
        }
    }

    /// Fails if an update of Unicode's data changes a skeleton, which would outdate the stored ones.
    #[test]
    fn skeletons_are_those_that_are_stored() {
        assert_eq!(unicode_security::UNICODE_VERSION, (18, 0, 0));
        assert_eq!(skeleton(" Milo  Zoë 10 Ж猫"), "rnllo zoe\u{308} lo ж猫");
    }
}
