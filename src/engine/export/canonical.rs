//! The canonical form of JSON (RFC 8785), which is the same however a text is spaced, ordered or escaped.

use std::borrow::Cow;

use serde_json::Value;
use serde_json::value::RawValue;
use serde_transcode::Transcoder;

/// The canonical form of a JSON text. It has none if it names a member twice, or holds half of a surrogate pair.
pub(super) fn of(text: &[u8]) -> serde_json::Result<String> {
    // A `Value` in between would drop one of two members of a name, and another reader may drop the other.
    let mut source = serde_json::Deserializer::from_slice(text);
    let canonical = serde_json_canonicalizer::to_string(&Transcoder::new(&mut source))?;
    source.end().map(|()| canonical)
}

/// Reads a game's state so that it has a canonical form: half of a surrogate pair, which a script's text may hold,
/// becomes U+FFFD.
pub(super) fn mended(state: &RawValue) -> serde_json::Result<Value> {
    let (mut text, mut from) = (Cow::from(state.get()), 0);
    while let Some(escape) = text.get(from..).and_then(|rest| rest.find('\\')).map(|found| from + found) {
        let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
        from = match (unit_at(escape), unit_at(escape + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => escape + 12,
            (Some(0xD800..0xE000), _) => {
                text.to_mut().replace_range(escape + 2..escape + 6, "fffd");
                escape + 6
            }
            _ => escape + 2,
        };
    }
    serde_json::from_str(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_by_utf16_and_numbers_are_spelt_as_doubles() {
        let text = r#"{"\ufb33": 1.50, "😀": [1e21, -0.0, 9007199254740993, 0.1], "a": "\u00e9\/\u001F"}"#;
        let canonical = "{\"a\":\"é/\\u001f\",\"😀\":[1e+21,0,9007199254740992,0.1],\"\u{fb33}\":1.5}";
        assert_eq!(of(text.as_bytes()).unwrap(), canonical);
    }

    #[test]
    fn only_lone_surrogates_are_mended() {
        let state =
            RawValue::from_string(r#"["\ud83d\ud83d\ude00\uDE00", "\\ud800", {"\udc00": "é\""}]"#.into()).unwrap();
        assert!(of(state.get().as_bytes()).is_err());
        assert_eq!(mended(&state).unwrap(), serde_json::json!(["\u{fffd}😀\u{fffd}", "\\ud800", {"\u{fffd}": "é\""}]));
    }
}
