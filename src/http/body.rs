//! Reading request bodies within bounds of size, time and memory.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use crate::engine::json::{self, JsonError};
use crate::limits;
use crate::service::{Code, Error, Result};

const TIME_PER_MIB: Duration = Duration::from_secs(15);
/// The largest body that is read before its client is known, and so is bounded only by the number of connections.
const SMALL_BYTES: u64 = 16 << 10;

/// The limits on one route's request body.
#[derive(Clone, Copy)]
pub(super) struct BodyLimit {
    pub(super) mebibytes: u32,
    /// How many times its length a body takes in memory, until its request is done with it.
    pub(super) memory_factor: usize,
}

pub(super) const JSON: BodyLimit = BodyLimit { mebibytes: 1, memory_factor: 8 };

/// Reads a small body ahead of its handler, so that a refusal need not end the connection. Says
/// whether it was small.
pub(super) async fn read_if_small(body: &mut Body) -> Result<bool> {
    let is_small = is_small(body);
    if is_small && body.size_hint().upper() != Some(0) {
        *body = read_bytes(std::mem::take(body), JSON).await?.into();
    }
    Ok(is_small)
}

pub(super) fn is_small(body: &Body) -> bool {
    body.size_hint().upper().is_some_and(|length| length <= SMALL_BYTES)
}

/// Reads a body as JSON, whatever its content type. Handlers call it after they have checked who
/// is asking for what, since those refusals come first.
pub(super) async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T> {
    json::read_object(&read_bytes(body, JSON).await?).map_err(|error| match error {
        JsonError::Syntax(_) => Code::BadRequest.with(format!("the body is {error}")),
        // Serde marks names as code, and a `detail` is plain text.
        JsonError::Shape(cause) => Error::invalid(cause.replace('`', "\"")),
    })
}

/// Reads a body, and reserves memory only as it arrives, since announcing a length costs a client nothing.
pub(super) async fn read_bytes(mut body: Body, limit: BodyLimit) -> Result<Bytes> {
    let allowed = TIME_PER_MIB * limit.mebibytes;
    let mut deadline = None;
    let mut bytes = Vec::new();
    loop {
        let expected = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX).saturating_add(bytes.len());
        let limit_bytes = (limit.mebibytes as usize) << 20;
        if expected > limit_bytes {
            return Err(Error::BodyTooLarge { limit: limit_bytes });
        }
        if body.is_end_stream() {
            break;
        }
        // A body that stalls gives its memory back long before the time for the whole is up.
        let now = Instant::now();
        let (whole, next_piece) = (*deadline.get_or_insert(now + allowed), now + TIME_PER_MIB);
        let time = if whole <= next_piece { allowed } else { TIME_PER_MIB };
        let late = |_| Code::Timeout.with(format!("the body did not arrive within {} s", time.as_secs()));
        let Some(frame) = timeout_at(whole.min(next_piece), body.frame()).await.map_err(late)? else { break };
        let frame = frame.map_err(|_| Code::BadRequest.with("the body broke off before its end"))?;
        let piece = frame.into_data().unwrap_or_default();
        limits::reserve_and_offload(piece.len() * limit.memory_factor).await?;
        bytes.extend_from_slice(&piece);
    }
    // The client may have run up a debt since the headers were admitted.
    limits::check_debt()?;
    limits::charge_bytes(bytes.len());
    Ok(bytes.into())
}
