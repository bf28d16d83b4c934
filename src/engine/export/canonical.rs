//! The canonical form of JSON (RFC 8785), which is the same however a text is spaced, ordered or escaped.

use std::borrow::Cow;

use serde::ser::{SerializeMap, Serializer as _};
use serde_json::value::RawValue;
use serde_transcode::Transcoder;

use super::LogEntry;

/// The canonical form of a JSON text. It has none if it names a member twice.
pub(super) fn of(text: &str) -> serde_json::Result<String> {
    let text = without_lone_surrogates(text);
    // A `Value` in between would drop one of two members of a name, and another reader may drop the other.
    let mut source = serde_json::Deserializer::from_str(&text);
    let canonical = serde_json_canonicalizer::to_string(&Transcoder::new(&mut source))?;
    source.end().map(|()| canonical)
}

/// Appends a log entry's canonical form. Only its state takes the general way, which is many times slower: of strings
/// and small whole numbers, serde_json writes that form itself.
pub(super) fn write_entry(text: &mut Vec<u8>, entry: &LogEntry) -> serde_json::Result<()> {
    let LogEntry { at, by, count, milliseconds, r#move, note, order, score, seat, state, r#type, version } = entry;
    let state = state.as_ref().map(|state| RawValue::from_string(of(state.get())?)).transpose()?;
    let score = score.map(|score| RawValue::from_string(serde_json_canonicalizer::to_string(&score)?)).transpose()?;
    let mut serializer = serde_json::Serializer::new(text);
    let mut members = serializer.serialize_map(None)?;
    members.serialize_entry("at", at)?;
    members.serialize_entry("by", by)?;
    count.iter().try_for_each(|count| members.serialize_entry("count", count))?;
    milliseconds.iter().try_for_each(|milliseconds| members.serialize_entry("milliseconds", milliseconds))?;
    members.serialize_entry("move", r#move)?;
    note.iter().try_for_each(|note| members.serialize_entry("note", note))?;
    order.iter().try_for_each(|order| members.serialize_entry("order", order))?;
    score.iter().try_for_each(|score| members.serialize_entry("score", score))?;
    members.serialize_entry("seat", seat)?;
    state.iter().try_for_each(|state| members.serialize_entry("state", state))?;
    members.serialize_entry("type", r#type)?;
    members.serialize_entry("version", version)?;
    members.end()
}

/// Puts U+FFFD for each half of a surrogate pair, which a script's state may hold and the RFC has no form for.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let (mut text, mut from) = (Cow::from(text), 0);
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
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_by_utf16_and_numbers_are_spelt_as_doubles() {
        let text = r#"{"\ufb33": 1.50, "😀": [1e21, -0.0, 9007199254740993, 0.1], "a": "\u00e9\/\u001F"}"#;
        let canonical = "{\"a\":\"é/\\u001f\",\"😀\":[1e+21,0,9007199254740992,0.1],\"\u{fb33}\":1.5}";
        assert_eq!(of(text).unwrap(), canonical);
    }

    #[test]
    fn a_log_entry_has_the_same_form_by_either_way() {
        let plain = r#""version": 1, "type": "join", "seat": null, "by": "bot", "at": "2027-01-02T03:04:05.678Z""#;
        let rest = r#", "move": "é", "note": "\u0000\u007f/😀", "count": 2, "milliseconds": 3, "order": [1, 0],
            "state": {"b": 1.0, "a": []}, "score": 9007199254740993"#;
        for text in [format!("{{{plain}}}"), format!("{{{plain}{rest}}}")] {
            let (entry, mut quick) = (serde_json::from_str(&text).unwrap(), Vec::new());
            write_entry(&mut quick, &entry).unwrap();
            assert_eq!(String::from_utf8(quick).unwrap(), of(&serde_json::to_string(&entry).unwrap()).unwrap());
        }
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let text = r#"["\ud83d\ud83d\ude00\uDE00", "\\ud800", {"\udc00": "é\""}]"#;
        assert_eq!(of(text).unwrap(), r#"["?😀?","\\ud800",{"?":"é\""}]"#.replace('?', "\u{fffd}"));
    }
}
