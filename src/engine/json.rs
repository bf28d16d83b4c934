//! Reading JSON so that a refusal names its cause, and small helpers for writing it.

use std::fmt::Display;

use serde::de::{DeserializeOwned, IgnoredAny, IntoDeserializer, value};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Invalid;
use super::text::shortened;

pub(super) const PATH_CHARS: usize = 80;
const MESSAGE_CHARS: usize = 300;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JsonError {
    #[error("not JSON: {0}")]
    Syntax(serde_json::Error),
    #[error("{0}")]
    Shape(String),
}

/// Reads a JSON object. A byte-order mark is ignored, and no text at all is `{}`.
pub(crate) fn read_object<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, JsonError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let bytes = if bytes.trim_ascii().is_empty() { b"{}" } else { bytes };
    // Serde would fill a struct from an array, by position.
    let is_object = bytes.trim_ascii_start().starts_with(b"{");
    if is_object && let Ok(value) = serde_json::from_slice(bytes) {
        return Ok(value);
    }
    // Only a failure pays for the slower readings that explain it.
    serde_json::from_slice::<IgnoredAny>(bytes).map_err(JsonError::Syntax)?;
    if !is_object {
        return Err(JsonError::Shape("expected a JSON object, as in {\"field\": \"value\"}".into()));
    }
    read_shape(&mut serde_json::Deserializer::from_slice(bytes)).map_err(JsonError::Shape)
}

pub(crate) fn read_options<T: DeserializeOwned>(options: &str) -> Result<T, Invalid> {
    read_object(options.as_bytes()).map_err(|error| Invalid::new(format!("options: {error}")))
}

/// Deserialises a value, and on failure names the field at fault.
///
/// ```
/// let rows = serde_json::json!([[1], ["two"]]);
/// assert!(turnkeep::json::read_shape::<Vec<Vec<u8>>, _>(&rows).unwrap_err().starts_with("[1][0]: "));
/// ```
///
/// # Errors
/// If `source` is no `T`. The text is short enough for an [`Invalid`].
pub fn read_shape<'de, T: Deserialize<'de>, D: Deserializer<'de>>(source: D) -> Result<T, String> {
    serde_path_to_error::deserialize(source).map_err(|error| describe(&error))
}

/// An error's path and message, both of a limited length.
pub(super) fn describe(error: &serde_path_to_error::Error<impl Display>) -> String {
    let message = error.inner().to_string();
    let message = shortened(message.rsplit_once(" at line ").map_or(&message, |(message, _)| message), MESSAGE_CHARS);
    match error.path().iter().next() {
        Some(_) => format!("{}: {message}", shortened(&error.path().to_string(), PATH_CHARS)),
        None => message,
    }
}

/// For `#[serde(deserialize_with)]`: reads an enum's value in any letter case, and trimmed.
///
/// # Errors
/// If the value is no string, or names no variant.
pub fn any_case<'de, T: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<T, D::Error> {
    let word = String::deserialize(source)?.trim().to_lowercase();
    T::deserialize(word.into_deserializer()).map_err(|error: value::Error| de::Error::custom(error))
}

/// Reads an optional enum value in any letter case.
pub(crate) fn any_case_option<'de, T: DeserializeOwned, D: Deserializer<'de>>(
    source: D,
) -> Result<Option<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(bound = "T: DeserializeOwned")]
    struct AnyCase<T>(#[serde(deserialize_with = "any_case")] T);
    Ok(Option::deserialize(source)?.map(|AnyCase(value)| value))
}

pub(crate) fn raw(value: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("a game's options, views and events can be written as JSON")
}

/// The word by which JSON spells an enum's value.
pub(crate) fn word(value: &impl Serialize) -> String {
    raw(value).get().trim_matches('"').to_owned()
}

/// A JSON Schema that stands alone: the types it refers to are inside it.
pub(crate) fn schema_of<T: utoipa::ToSchema>() -> Value {
    let mut parts = Vec::new();
    T::schemas(&mut parts);
    let mut schema = json!(T::schema());
    if !parts.is_empty() {
        schema["components"] = json!({"schemas": parts.into_iter().collect::<std::collections::BTreeMap<_, _>>()});
    }
    schema
}
