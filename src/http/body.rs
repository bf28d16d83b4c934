//! Reading request bodies within bounds of size, time and memory.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::engine::json::{self, JsonError};
use crate::service::{Error, Result};

const JSON_BYTES: usize = 1 << 20;
const TIME_PER_MIB: Duration = Duration::from_secs(15);
/// Larger bodies share one allowance while they arrive; smaller ones are bounded by the connections.
const SMALL_BYTES: usize = 16 << 10;
static ROOM_FOR_BODIES: Semaphore = Semaphore::const_new(256 << 20);

/// Reads a small body ahead of its handler, so that a refusal need not end the connection. Says
/// whether it was small.
pub(super) async fn read_if_small(body: &mut Body) -> Result<bool> {
    match body.size_hint().upper() {
        Some(0) => {}
        Some(bytes) if bytes <= SMALL_BYTES as u64 => {
            *body = read_bytes(std::mem::take(body), JSON_BYTES).await?.into()
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Reads a body as JSON, whatever its content type. Handlers call it after they have checked who
/// is asking for what, since those refusals come first.
pub(super) async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T> {
    json::read_object(&read_bytes(body, JSON_BYTES).await?).map_err(|error| match error {
        JsonError::Syntax(_) => Error::BadRequest(format!("the body is {error}")),
        JsonError::Shape(cause) => Error::invalid(cause),
    })
}

pub(super) async fn read_bytes(body: Body, limit: usize) -> Result<Bytes> {
    let mebibytes = limit >> 20;
    let too_large = || Error::TooLarge(format!("the body is larger than {mebibytes} MiB"));
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let expected = body.size_hint().upper().map_or(limit, |bytes| bytes as usize);
    let busy = |_| Error::Unavailable("too many large bodies are arriving".into());
    let _room = (expected > SMALL_BYTES)
        .then(|| ROOM_FOR_BODIES.try_acquire_many(expected as u32))
        .transpose()
        .map_err(busy)?;
    let patience = TIME_PER_MIB * mebibytes as u32;
    match tokio::time::timeout(patience, Limited::new(body, limit).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Error::BadRequest("the body broke off before its end".into())),
        Err(_) => Err(Error::TimedOut(patience)),
    }
}
