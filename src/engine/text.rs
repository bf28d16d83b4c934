use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use icu_properties::props::GeneralCategory::{self, Control, LineSeparator, ParagraphSeparator};
use icu_properties::props::{BidiControl, BinaryProperty, EnumeratedProperty};

/// A file's text, and the encoding it was read in: that of its byte-order mark, else the given one, else a guess.
pub(crate) fn decode<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> (Cow<'a, str>, &'static Encoding) {
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    let (text, encoding, _) = encoding.unwrap_or_else(guess).decode(bytes);
    (text, encoding)
}

/// Whether a character would steer the terminal, line or direction of the text around it.
pub(crate) fn is_unprintable(mark: char) -> bool {
    matches!(GeneralCategory::for_char(mark), Control | LineSeparator | ParagraphSeparator)
        || BidiControl::for_char(mark)
}
