//! Reading a request's path and query, so that each fault is a problem document.

use std::time::Duration;

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;
use time::format_description::well_known::Rfc3339;
use time::macros::format_description;
use time::{Date, OffsetDateTime};
use utoipa::ToSchema;

use crate::engine::Timestamp;
use crate::engine::text::quoted;
use crate::service::{Code, Error, Result};

/// Marks a request that an MCP tool sends. A player that it makes is a program, and it gets a game in both formats.
#[derive(Clone, Copy)]
pub(super) struct FromTool {
    /// Whether the request has been counted already, as the tool's call.
    pub(super) is_counted: bool,
}

/// The one variable of a route's path.
pub(crate) struct Segment<T = String>(pub(crate) T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Segment<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Path(text) =
            Path::from_request_parts(parts, state).await.map_err(|_| Code::BadRequest.with("the path is not UTF-8"))?;
        refuse_nul(parts.uri.path())?;
        Ok(Self(text))
    }
}

/// The UUID in a route's path.
pub(crate) struct Id<T>(pub(crate) T);

impl<S: Send + Sync, T: std::str::FromStr> FromRequestParts<S> for Id<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Segment(text) = <Segment>::from_request_parts(parts, state).await?;
        text.trim()
            .parse()
            .map(Self)
            .map_err(|_| Code::BadRequest.with(format!("the id {} in the path is no UUID", quoted(&text))))
    }
}

pub(crate) struct Params<T>(pub(crate) T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        refuse_nul(parts.uri.query().unwrap_or_default())?;
        let refusal = |error: axum::extract::rejection::QueryRejection| {
            Code::BadRequest.with(
                error
                    .body_text()
                    .replace("Failed to deserialize query string", "the query")
                    .chars()
                    .take(400)
                    .collect::<String>(),
            )
        };
        Query::try_from_uri(&parts.uri).map(|Query(params)| Self(params)).map_err(refusal)
    }
}

/// Refuses an address that holds a NUL character, which not every database takes as text.
fn refuse_nul(encoded: &str) -> Result<()> {
    if encoded.contains("%00") { Err(Code::BadRequest.with("the address holds a NUL character")) } else { Ok(()) }
}

/// The most items on one page of a list, from 1 to 1000.
#[derive(Clone, Copy, ToSchema)]
#[schema(value_type = u32, default = 20)]
pub(super) struct Limit(pub(super) usize);

impl Limit {
    pub(super) fn read(text: &str) -> Option<Self> {
        text.trim().parse().ok().filter(|limit| (1..=1000).contains(limit)).map(Self)
    }
}

impl Default for Limit {
    fn default() -> Self {
        Self(20)
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::read(&String::deserialize(source)?).ok_or_else(|| de::Error::custom("must be a number from 1 to 1000"))
    }
}

/// Reads an optional field so that null, `Some(None)`, differs from a field that is left out, `None`.
pub(super) fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    source: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(source).map(Some)
}

/// Reads a time in a query: in RFC 3339, or a day for its start in UTC.
pub(super) fn moment<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Timestamp>, D::Error> {
    // An offset's `+` arrives as a space unless the client has escaped it.
    let text = String::deserialize(source)?.trim().replace(' ', "+");
    let day = || read_date(&text).ok().map(|day| day.midnight().assume_utc());
    let moment = OffsetDateTime::parse(&text, &Rfc3339).ok().or_else(day);
    moment
        .map(|moment| Some(moment.into()))
        .ok_or_else(|| de::Error::custom("must be a time such as 2026-12-25T10:00:00Z, or a day"))
}

/// Reads a query's `true` or `false` in any letter case; `1` and `0` will do too.
pub(super) fn flag<'de, D: Deserializer<'de>>(source: D) -> Result<bool, D::Error> {
    match String::deserialize(source)?.trim().to_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(de::Error::custom("must be true or false")),
    }
}

/// Reads a field that may be a JSON string or an integer of any length, as text.
pub(super) fn text_of(field: &str, value: &RawValue) -> Result<String> {
    let digits = value.get().strip_prefix('-').unwrap_or(value.get());
    if digits.bytes().all(|mark| mark.is_ascii_digit()) {
        return Ok(value.get().to_owned());
    }
    serde_json::from_str(value.get()).map_err(|_| Error::invalid(format!("{field} must be a string or an integer")))
}

pub(crate) fn read_date(text: &str) -> Result<Date> {
    let date = Date::parse(text.trim(), format_description!("[year]-[month]-[day]"))
        .ok()
        .filter(|date| (1..9999).contains(&date.year()));
    date.ok_or_else(|| Code::BadRequest.with(format!("date {} is no day written as YYYY-MM-DD", quoted(text))))
}

/// Reads the query's `wait`.
pub(crate) fn read_wait(seconds: f64) -> Result<Duration> {
    const MAX_WAIT: Duration = Duration::from_secs(60);
    let wait = Duration::try_from_secs_f64(seconds).ok().filter(|wait| *wait <= MAX_WAIT);
    wait.ok_or_else(|| Code::BadRequest.with("wait must be from 0 to 60 seconds"))
}
