//! Runs a request under its meter, and keeps that meter until the last byte of the response is sent.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use http_body_util::BodyExt;

use crate::limits::{Meter, SMALL_REQUEST_BYTES};
use crate::service::{Error, Result};

pub(super) async fn run(meter: Arc<Meter>, request: Request, next: Next) -> Result<Response> {
    let is_read = request.method().is_safe();
    if is_read {
        meter.begin_read().await?;
    }
    let mut response = meter.run(next.run(request)).await?;
    meter.end_read();
    let Some(length) = response.body().size_hint().exact().map(|length| length as usize) else {
        return Ok(response.map(|body| metered_stream(meter, body)));
    };
    meter.charge_bytes(length, false);
    if length > SMALL_REQUEST_BYTES {
        // A write has happened by now, so it cannot be refused; it keeps what it reserved.
        meter.keep_only(length).or_else(|refusal| if is_read { Err(refusal) } else { Ok(()) })?;
        let bytes = response.body_mut().collect().await.map_err(|error| Error::Internal(error.to_string()))?.to_bytes();
        *response.body_mut() = Unsent::keeping(meter, bytes).into();
    }
    Ok(response)
}

/// Charges a streamed body as it is sent. A client past their limit is slowed, and never refused halfway.
fn metered_stream(meter: Arc<Meter>, body: Body) -> Body {
    let next_piece = async |(meter, mut pieces, pause): (Arc<Meter>, axum::body::BodyDataStream, Duration)| {
        if !pause.is_zero() {
            Box::pin(tokio::time::sleep(pause)).await;
        }
        let (piece, pieces) = meter
            .run(async { (pieces.next().await, pieces) })
            .await
            .map_err(|error| axum::Error::new(Error::from(error)))?;
        let Some(piece) = piece.transpose()? else { return Ok::<_, axum::Error>(None) };
        let pause = meter.charge_bytes(piece.len(), true);
        Ok(Some((Unsent::keeping(meter.clone(), piece), (meter, pieces, pause))))
    };
    Body::from_stream(stream::try_unfold((meter, body.into_data_stream(), Duration::ZERO), next_piece))
}

/// Bytes that hold their request's permits until the connection has written and dropped them.
struct Unsent {
    bytes: Bytes,
    _meter: Arc<Meter>,
}

impl Unsent {
    fn keeping(meter: Arc<Meter>, bytes: Bytes) -> Bytes {
        Bytes::from_owner(Self { bytes, _meter: meter })
    }
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
