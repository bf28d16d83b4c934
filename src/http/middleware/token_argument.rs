//! Finds the `token` among a tool call's arguments, so that the call is counted as if the token were in its header.

use std::sync::Arc;

use axum::body::Body;
use headers::Authorization;
use headers::authorization::Bearer;
use serde::Deserialize;

use crate::http::body::{JSON, is_small, read_bytes};
use crate::limits::Meter;
use crate::service::Result;

#[derive(Deserialize)]
struct Message {
    params: Params,
}

#[derive(Deserialize)]
struct Params {
    arguments: Arguments,
}

#[derive(Deserialize)]
struct Arguments {
    token: String,
}

/// Reads the token, and leaves the body to be read again. A large body counts against `sender`, since its token is not
/// known until it has arrived.
pub(super) async fn read(sender: &Arc<Meter>, body: &mut Body) -> Result<Option<Authorization<Bearer>>> {
    let (is_small, unread) = (is_small(body), std::mem::take(body));
    let reading = async move { read_bytes(unread, JSON).await.map(|bytes| (token_in(&bytes), bytes)) };
    let (token, bytes) = if is_small {
        reading.await?
    } else {
        sender.admit()?;
        sender.run(reading).await??
    };
    *body = bytes.into();
    Ok(token)
}

fn token_in(message: &[u8]) -> Option<Authorization<Bearer>> {
    let token = serde_json::from_slice::<Message>(message).ok()?.params.arguments.token;
    // Models fill in arguments that they have no use for with empty text.
    let token = Some(token.trim()).filter(|token| !token.is_empty())?;
    // A text that no header can carry must be a wrong token, and not a missing one.
    Authorization::bearer(&token.escape_default().to_string()).ok()
}

/// Asserts, for fuzzing, that any text is found as a token unless it is blank, and is taken for no other token.
#[cfg(any(fuzzing, test))]
pub(crate) fn check_token_argument(text: &str) {
    let _ = token_in(text.as_bytes());
    let message = serde_json::json!({"params": {"arguments": {"token": text}}}).to_string();
    let found = token_in(message.as_bytes());
    assert_eq!(found.is_none(), text.trim().is_empty());
    assert!(found.is_none_or(|found| found.token() == text.trim() || found.token().contains('\\')));
}
