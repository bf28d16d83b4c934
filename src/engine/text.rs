//! Reading files as text, and repeating a client's text in an error.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use icu_properties::props::GeneralCategory::{self, Control, LineSeparator, ParagraphSeparator};
use icu_properties::props::{BidiControl, BinaryProperty, EnumeratedProperty};
use quick_xml::Reader;
use quick_xml::events::Event;
use unicode_normalization::UnicodeNormalization;

/// How much of a client's text an error repeats.
const QUOTED_CHARS: usize = 40;

/// Decodes a file by its byte-order mark, or else by the encoding that it declares or its bytes suggest.
///
/// ```
/// assert_eq!(turnkeep::text::decode(b"\xff\xfeH\0i\0"), "Hi");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_as(bytes, None).0
}

/// A file's text, and the encoding it was read in: that of its byte-order mark, else the given one, else the one
/// that it declares as XML, else a guess.
pub(crate) fn decode_as<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> (Cow<'a, str>, &'static Encoding) {
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    let (text, encoding, _) = encoding.or_else(|| declared(bytes)).unwrap_or_else(guess).decode(bytes);
    (text, encoding)
}

/// The encoding that an XML file declares, unless the declaration or the bytes are UTF-8: an editor that converts a
/// file leaves its declaration as it was.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes.trim_ascii_start()).read_event() else { return None };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
        .filter(|encoding| encoding.output_encoding() != UTF_8 && str::from_utf8(bytes).is_err())
}

/// The form in which names are compared: without letter case, and with one spelling for equivalent characters.
pub(crate) fn folded(text: &str) -> String {
    caseless::default_case_fold_str(text.nfkc().collect::<String>().trim()).nfkc().collect()
}

/// Whether a character would steer the terminal, line or direction of the text around it.
pub(crate) fn is_unprintable(character: char) -> bool {
    matches!(GeneralCategory::for_char(character), Control | LineSeparator | ParagraphSeparator)
        || BidiControl::for_char(character)
}

/// Lines of text for a terminal, without any character that would steer it.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|character| is_unprintable(character) && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

/// A client's text for an error message: in quotes, escaped, and not too long.
///
/// ```
/// assert_eq!(turnkeep::text::quoted("up\n"), r#""up\n""#);
/// ```
pub fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text, QUOTED_CHARS))
}

pub(crate) fn shortened(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
